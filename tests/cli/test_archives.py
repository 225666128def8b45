"""Reading archives, and writing them with `capture`."""

import gzip
import io
import json
import tarfile

import pytest

from nodeagent.roots import archive as archive_root
from tests.support.hosts import CHECKPOINT, CONFIG, CPU, source
from tests.support.needs import CAPTURES

DRIFT = CAPTURES / "drift/capture.tar.gz"


@pytest.fixture
def read(cli):
    def document(root):
        return {**json.loads(cli("inspect", "--json", "--node", "n", "--root", root).out), "observed_at": None}

    return document


def write_archive(file, *members):
    with tarfile.open(file, "w") as archive:
        for name, content, fields in members:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            for field, value in fields.items():
                setattr(member, field, value)
            archive.addfile(member, io.BytesIO(content))
    return file


@pytest.mark.parametrize(("mode", "top"), [("w", "."), ("w:gz", "node-1"), ("w:bz2", "/tmp/x"), ("w:xz", "")])
def test_an_archive_reads_like_its_folder(read, host, tmp_path, mode, top):
    with tarfile.open(tmp_path / "node.bin", mode) as archive:
        archive.add(host.root, top)

    assert read(tmp_path / "node.bin") == read(host.root)


def test_an_archives_time_is_that_of_its_newest_file(cli, tmp_path):
    file = write_archive(tmp_path / "a.tar", ("proc/a", b"", {"mtime": 1767582720}), ("proc/b", b"", {"mtime": 5}))

    assert json.loads(cli("inspect", "--json", "--root", file).out)["observed_at"] == "2026-01-05T03:12:00Z"


def test_members_cannot_reach_outside(read, tmp_path):
    (tmp_path / "outside").write_text("0-3\n")
    file = write_archive(
        tmp_path / "a.tar",
        (f"{CPU}/online", b"", {"type": tarfile.SYMTYPE, "linkname": str(tmp_path / "outside")}),
        (CHECKPOINT, b"", {"type": tarfile.LNKTYPE, "linkname": str(tmp_path / "outside")}),
        (CONFIG, b"", {"type": tarfile.SYMTYPE, "linkname": "../" * 30 + str(tmp_path / "outside")}),
        ("../" * 30 + str(tmp_path / "written"), b"x", {}),
        (str(tmp_path / "written"), b"x", {}),
    )

    assert {source["status"] for source in read(file)["sources"]} == {"absent"}
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: b"some text\n" * 200, id="text"),
        pytest.param(lambda data: data[: len(data) // 2], id="cut"),
        pytest.param(lambda data: data[:-4], id="cut-in-the-trailer"),
        pytest.param(lambda data: data[:5000] + bytes(50) + data[5050:], id="overwritten"),
        pytest.param(lambda data: gzip.decompress(data)[:1024], id="plain-tar-cut-between-members"),
        pytest.param(lambda data: (tar := gzip.decompress(data))[:512] + b"x" + tar[513:], id="bad-header"),
    ],
)
def test_a_broken_archive_exits_2(cli, tmp_path, damage):
    (tmp_path / "broken.tar.gz").write_bytes(damage(DRIFT.read_bytes()))

    assert cli("inspect", "--root", tmp_path / "broken.tar.gz").is_refusal("broken.tar.gz")


def test_an_archive_past_the_limit_is_refused_by_its_header(cli, tmp_path):
    member = tarfile.TarInfo("proc/kcore")
    member.size = archive_root.MAX_ARCHIVE_BYTES + 1
    (tmp_path / "huge.tar").write_bytes(member.tobuf())

    assert cli("inspect", "--root", tmp_path / "huge.tar").is_refusal("limit")


def test_an_oversized_member_spoils_only_its_source(read, tmp_path):
    document = read(write_archive(tmp_path / "a.tar", (CHECKPOINT, bytes(9 * 2**20), {}), (f"{CPU}/online", b"0", {})))

    assert (source(document, "kubelet-checkpoint")["status"], document["topology"]["online"]) == ("error", "0")


@pytest.mark.parametrize("name", ["drift", "offline-v1", "smt-alignment"])
def test_a_capture_reads_like_its_node(cli, read, tmp_path, name):
    assert cli("capture", tmp_path / "out.tar.gz", "--root", CAPTURES / name / "capture.tar.gz").status == 0

    assert read(tmp_path / "out.tar.gz") == read(CAPTURES / name / "capture.tar.gz")


def test_a_capture_writes_through_a_link(cli, read, host, tmp_path):
    """Standard output's device is one, and leads to a file when that is redirected."""
    (tmp_path / "out.tar.gz").touch()
    (tmp_path / "link").symlink_to("out.tar.gz")

    cli("capture", tmp_path / "link", "--root", host.root)

    assert (tmp_path / "link").is_symlink()
    assert read(tmp_path / "out.tar.gz") == read(host.root)


def test_an_interrupted_capture_leaves_no_draft(cli, host, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.replace", interrupt)

    assert cli("capture", tmp_path / "out.tar.gz", "--root", host.root).status == 130
    assert list(tmp_path.glob("out.*")) == []


def test_a_capture_keeps_what_could_not_be_read(cli, read, host, tmp_path):
    host.remove(CHECKPOINT)
    (host.root / CHECKPOINT).mkdir()

    cli("capture", tmp_path / "out.tar.gz", "--root", host.root)

    assert read(tmp_path / "out.tar.gz") == read(host.root)


@pytest.mark.parametrize("config", ["staticPodURLHeader: {Authorization: [SECRET]}\n", "{SECRET: broken\n"])
def test_a_capture_holds_no_secret(cli, host, tmp_path, config):
    pid = host.pids["shop/web/app"]
    log = next((host.root / "var/log/containers").iterdir()).relative_to(host.root)
    for path in (f"proc/{pid}/environ", f"proc/{pid}/cmdline", "var/lib/kubelet/pki/kubelet.key", log):
        host.write(path, "SECRET")
    host.write("proc/cmdline", "isolcpus=2 rd.iscsi.password=SECRET")
    host.write(CONFIG, config)

    cli("capture", tmp_path / "out.tar.gz", "--root", host.root)

    saved = gzip.decompress((tmp_path / "out.tar.gz").read_bytes())
    assert b"isolcpus=2" in saved
    assert b"SECRET" not in saved
