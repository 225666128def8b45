"""The quick ways of reading give what the plain ones would."""

import os
import random
import shutil
import sys
from types import SimpleNamespace

import pytest

from cpumodel.cpuset import CpuSet
from nodeagent.readers.affinity_call import ask_kernel, cpus_in
from nodeagent.readers.cpu_times import parse_cpu_times
from nodeagent.readers.interrupts import parse_interrupts, read_interrupts
from nodeagent.readers.processes import read_masks
from nodeagent.readers.source import SourceReader
from nodeagent.roots import skimming
from nodeagent.roots.folder import FolderRoot

STATUS = "Name:\tworker\nCpus_allowed_list:\t{}\n"


def source_of(folder):
    return SourceReader(FolderRoot(str(folder)), "test")


@pytest.fixture
def crowded(tmp_path):
    """A folder with many files and one child, which a root has listed more than once."""
    (tmp_path / "pod/old").mkdir(parents=True)
    for folder in ("pod", "pod/old"):
        for number in range(40):
            (tmp_path / folder / f"file-{number}").touch()
    root = FolderRoot(str(tmp_path))
    for _ in range(2):
        assert (root.subfolders("pod"), root.subfolders("pod/old")) == (["old"], [])
        root.forget()
    return root


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        pytest.param(lambda pod: (pod / "new").mkdir(), ["new", "old"], id="added"),
        pytest.param(lambda pod: shutil.rmtree(pod / "old"), [], id="removed"),
        pytest.param(lambda pod: (pod / "old").rename(pod / "new"), ["new"], id="replaced"),
        pytest.param(
            lambda pod: ((pod / "old").rename(pod / "new"), (pod / "old").symlink_to("/")), ["new"], id="link"
        ),
        pytest.param(shutil.rmtree, None, id="gone"),
    ],
)
def test_a_folder_that_was_listed_before_shows_its_change(crowded, tmp_path, change, expected):
    change(tmp_path / "pod")

    assert crowded.subfolders("pod") == expected


def test_link_counts_are_not_believed_on_a_file_system_that_keeps_none(crowded, tmp_path, monkeypatch):
    root, lstat = FolderRoot(str(tmp_path)), os.lstat
    monkeypatch.setattr(os, "lstat", lambda path: SimpleNamespace(st_nlink=2, st_dev=1, st_mode=lstat(path).st_mode))
    assert root.subfolders("pod/old") == []
    (tmp_path / "pod/old/new").mkdir()

    assert root.subfolders("pod/old") == ["new"]


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        pytest.param(lambda file: file.write_text(STATUS.format(2)), {"1", "2"}, id="plain"),
        pytest.param(lambda file: file.write_text(STATUS.format(2), "utf-16"), {"1", "2"}, id="utf-16"),
        pytest.param(lambda file: file.write_text("Groups:" + " 1" * 9000 + STATUS.format(2)), {"1", "2"}, id="long"),
        pytest.param(lambda file: file.symlink_to("/proc/7/task/7/status"), {"1"}, id="link-inside-the-root"),
        pytest.param(lambda file: None, {"1"}, id="vanished"),
        pytest.param(lambda file: file.write_text(STATUS.format("many")), None, id="malformed"),
        pytest.param(os.mkfifo, None, id="pipe"),
    ],
)
def test_a_threads_file_of_any_kind(tmp_path, write, expected):
    for thread in (7, 8):
        (tmp_path / f"proc/7/task/{thread}").mkdir(parents=True)
    (tmp_path / "proc/7/task/7/status").write_text(STATUS.format(1))
    write(tmp_path / "proc/7/task/8/status")
    source = source_of(tmp_path)

    masks = read_masks(source, [7], by_system_call=False)

    assert (masks and set(map(str, masks)), source.failures) == (expected, expected is None)


def test_a_link_among_the_threads_is_not_followed(tmp_path):
    for folder, mask in (("root/proc/7/task/7", 1), ("outside", 2)):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "status").write_text(STATUS.format(mask))
    (tmp_path / "root/proc/7/task/8").symlink_to(tmp_path / "outside")

    assert read_masks(source_of(tmp_path / "root"), [7], by_system_call=False) == {CpuSet.of([1])}


def test_masks_that_begin_alike_are_told_apart(tmp_path):
    masks = ["1", "1-2", "1", "12", "1,3", "1"]
    for thread, mask in enumerate(masks):
        (tmp_path / f"proc/7/task/{thread}").mkdir(parents=True)
        (tmp_path / f"proc/7/task/{thread}/status").write_text(STATUS.format(mask))

    assert set(map(str, read_masks(source_of(tmp_path), [7], by_system_call=False))) == set(masks)


@pytest.mark.parametrize("cpus", [1, 15, 16, 17, 48, 50])
def test_interrupts_read_the_same_however_they_are_aligned(cpus):
    rng = random.Random(cpus)
    rows = [[rng.choices([0, 7, 10, 2**32, 10**11], [60, 1, 1, 1, 1])[0] for _ in range(cpus)] for _ in range(200)]
    expected = {irq: ("eth0", fired) for irq, row in enumerate(rows) if (fired := [p for p in enumerate(row) if p[1]])}

    for width in (10, 1, 21):
        lines = (f"{irq}:{''.join(f' {n:{width}}' for n in row)}  MSI 1-edge  eth0\n" for irq, row in enumerate(rows))
        found = parse_interrupts(iter(["".join(f" CPU{cpu}" for cpu in range(cpus)) + "\n", *lines]))

        assert {irq: (r.name, list(zip(r.cpus, r.counts, strict=True))) for irq, r in found.items()} == expected


@pytest.mark.parametrize("gap", [" ", "  "])
def test_cpu_times_read_the_same_however_they_are_spaced(gap):
    columns = " ".join(str(2**power) for power in range(10))

    assert parse_cpu_times(f"cpu  {columns}\ncpu0 {columns}\ncpu2{gap}{columns}\nintr 5\n") == {
        0: (231, 24),
        2: (231, 24),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the call")
def test_the_kernels_masks():
    assert list(ask_kernel([os.getpid(), 999_999_999])) == [CpuSet.of(os.sched_getaffinity(0)), None]
    assert str(cpus_in(bytes(8) + b"\xff" * 8 + bytes(8) + b"\xff" * 8)) == "64-127,192-255"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_no_interrupt_is_lost_between_the_pieces_of_a_large_file(tmp_path, encoding):
    rows = (f"{irq}:{0:>11}{irq:>11}  PCI-MSI 1-edge  queue-{irq}" for irq in range(1, 4000))
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/interrupts").write_text("\n".join(["  CPU0  CPU1", *rows]), encoding)

    found = read_interrupts(source_of(tmp_path))

    assert {irq: (row.name, *row.cpus, *row.counts) for irq, row in found.items()} == {
        irq: (f"queue-{irq}", 1, irq) for irq in range(1, 4000)
    }


def write_threads(root, masks):
    for thread, mask in masks.items():
        (root / f"proc/7/task/{thread}").mkdir(parents=True)
        (root / f"proc/7/task/{thread}/status").write_text(STATUS.format(mask))


@pytest.mark.parametrize("keeps_times", [True, False])
@pytest.mark.parametrize(
    ("gone", "new", "expected"),
    [
        pytest.param([], {9: 3}, {"1", "2", "3"}, id="started"),
        pytest.param([8], {}, {"1"}, id="ended"),
        pytest.param([8], {9: 3}, {"1", "3"}, id="replaced"),
    ],
)
def test_threads_that_were_listed_before_show_their_change(tmp_path, monkeypatch, keeps_times, gone, new, expected):
    def timeless(descriptor, fstat=os.fstat):
        return SimpleNamespace(**{n: getattr(fstat(descriptor), n) for n in fields}, st_ctime_ns=0)

    fields = ("st_dev", "st_ino", "st_nlink", "st_mode")
    if not keeps_times:
        monkeypatch.setattr(skimming, "os", SimpleNamespace(**{**vars(os), "fstat": timeless}))
    write_threads(tmp_path, {7: 1, 8: 2})
    source = source_of(tmp_path)
    read_masks(source, [7], by_system_call=False)
    for thread in gone:
        shutil.rmtree(tmp_path / f"proc/7/task/{thread}")
    write_threads(tmp_path, new)

    assert set(map(str, read_masks(source, [7], by_system_call=False))) == expected


def test_skimming_closes_all_of_its_own_files_and_no_other(tmp_path):
    write_threads(tmp_path, dict.fromkeys(range(100), 1))
    opened = [os.open(tmp_path, os.O_RDONLY) for _ in range(20)]
    for descriptor in opened[::2]:
        os.close(descriptor)
    root, before = FolderRoot(str(tmp_path)), set(os.listdir("/dev/fd"))

    files = list(root.skim("proc/7/task", list(map(str, range(-1, 100))), "status"))

    assert files == [None, *[STATUS.format(1).encode()] * 100]
    assert set(os.listdir("/dev/fd")) == before
    for descriptor in opened[1::2]:
        os.close(descriptor)


@pytest.mark.parametrize("place", range(22))
def test_a_stray_character_among_the_zeros_of_an_interrupt_is_noticed(place):
    counts = f"{0:11}{0:11}"

    with pytest.raises(ValueError, match="malformed"):
        parse_interrupts(iter([f" CPU0 CPU1\n9:{counts[:place]}x{counts[place + 1 :]}  MSI 1-edge  eth0\n"]))
