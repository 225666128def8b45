"""The quick ways of reading give what the plain ones would."""

import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from cpumodel.cpuset import CpuSet
from nodeagent.readers.affinity_call import ask_kernel, cpus_in
from nodeagent.readers.interrupts import read_interrupts
from nodeagent.readers.processes import read_masks
from nodeagent.readers.source import SourceReader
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
