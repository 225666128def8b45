"""The checks that run in the agent's image."""

import re
import subprocess
import sys

import pytest

from coreatlas.doctor.names import SETTINGS, check_names
from coreatlas.doctor.node import check_mounts, check_node
from nodeagent.roots.base import ReadError
from nodeagent.roots.folder import FolderRoot
from tests.operations.doctor import Diagnosis
from tests.support.cmk_nodes import CmkNode
from tests.support.hosts import CHECKPOINT, CONFIG, CPU
from tests.support.needs import REPOSITORY
from tests.support.servers import clean_environment


@pytest.fixture
def node(host):
    host.write_interrupts({})
    host.set_allowed_cpus("telco/upf/app", "1,9")
    host.write("proc/stat", "".join(f"cpu{cpu} 9 0 4 70 1 0 2 0 0 0\n" for cpu in ("", *range(16))))
    return host


@pytest.fixture
def doctor(cli, node):
    return lambda: Diagnosis(*cli("doctor", "--root", node.root, "--json")[:2])


def test_a_whole_node_needs_nothing(doctor):
    found = doctor()

    assert found.named("warning") | found.named("error") == set()
    assert {"node-cgroups", "node-processes", "node-kubelet-checkpoint", "node-systemd"} <= found.named("ok")


@pytest.mark.parametrize(
    ("lost", "name", "status", "remedy"),
    [
        (CPU, "topology", "error", "Mount /sys/devices"),
        ("sys/fs/cgroup", "cgroups", "error", "Mount /sys/fs/cgroup"),
        ("sys/fs/cgroup/kubepods.slice", "cgroups", "error", "Mount /sys/fs/cgroup"),
        ("var/log", "container-names", "warning", "Mount /var/log/pods"),
        ("proc", "processes", "warning", "hostPID: true"),
        ("proc/stat", "cpu-usage", "warning", "Mount /proc"),
        ("proc/interrupts", "interrupts", "warning", "Mount /proc"),
        (CHECKPOINT, "kubelet-checkpoint", "warning", "Mount /var/lib/kubelet"),
        (CONFIG, "kubelet-config", "warning", "the kubelet's configuration"),
        ("run/systemd", "systemd", "warning", "Mount /run/systemd/transient"),
    ],
)
def test_a_missing_mount_is_named(doctor, node, lost, name, status, remedy):
    node.remove(lost)

    assert re.fullmatch(f"{status}: .*{remedy}.*", doctor().about(f"node-{name}"))


def test_a_closed_file_is_told_from_a_broken_one(doctor, node):
    class Unprivileged(FolderRoot):  # The tests may run as root, to whom no file is closed.
        def read(self, path, limit=2**22):
            if path == CHECKPOINT:
                raise ReadError(path, "Permission denied")
            return super().read(path, limit)

    (closed,) = (check for check in check_node(Unprivileged(node.root), "/host") if check.status == "error")
    node.write(CHECKPOINT, "{")

    assert (closed.name, "runAsUser: 0" in closed.remedy) == ("node-kubelet-checkpoint", True)
    assert re.match("error: .*cpu_manager_state.*coreatlas capture", doctor().about("node-kubelet-checkpoint"))


def test_environments_matter_only_under_some_managers(cli, doctor, tmp_path):
    cmk = CmkNode(tmp_path / "cmk", "directory")
    cmk.objects()

    def environments():
        return Diagnosis(*cli("doctor", "--root", cmk.host.root, "--json")[:2]).about("node-environments")

    assert doctor().about("node-environments") == ""
    assert "SYS_PTRACE" in environments()
    cmk.host.write("proc/1/environ", "A=b\0")
    assert environments().startswith("ok")


@pytest.mark.parametrize(
    ("mounts", "expected"),
    [
        ({"/my host/proc": "ro", "/my host/proc/sys/fs/binfmt_misc": "rw", "/my hostel": "rw"}, ["ok"]),
        ({"/my host/proc": "ro", "/my host/sys/devices": "rw"}, ["warning"]),
        ({f"/my host/{CHECKPOINT}": "ro"}, ["error"]),
        ({f"/my host/{CHECKPOINT}": "rw", "/my host/var/lib/kubelet": "ro"}, ["ok"]),
        ({}, []),
    ],
)
def test_mounts(mounts, expected):
    lines = [
        f"7 1 8:1 / {point.replace(' ', chr(92) + '040')} {mode},relatime - ext4 /dev/sda1 rw"
        for point, mode in {"/": "rw", **mounts}.items()
    ]

    assert [check.status for check in check_mounts("/my host", "\n".join(lines))] == expected


def test_without_django_a_node_is_checked_and_the_rest_is_refused(node):
    def run(*arguments, **variables):
        program = "import sys; sys.modules.update(django=None, dashboard=None); import coreatlas.__main__"
        environment = clean_environment(COREATLAS_ROOT=str(node.root), **variables)
        return subprocess.run(
            [sys.executable, "-c", program, *arguments], env=environment, capture_output=True, text=True
        )

    whole, refused = run("doctor"), run("backup", "-")
    wrong = run("doctor", COREATLAS_SERVER="https://atlas.example.org", COREATLAS_TOKEN_FILE=str(node.root / "none"))

    assert (whole.returncode, whole.stdout.splitlines()[-1]) == (0, "0 errors, 0 warnings, 0 unchecked.")
    assert (wrong.returncode, "cannot read the token file" in wrong.stdout) == (1, True)
    assert (refused.returncode, len(refused.stderr.splitlines()), "the agent's" in refused.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("COREATLAS_DATBASE_URL", "COREATLAS_DATABASE_URL"),
        ("COREATLAS_LOGLEVEL", "COREATLAS_LOG_LEVEL"),
        ("CORE_ATLAS_REDIS_URL", "COREATLAS_REDIS_URL"),
        ("COREALTAS_PORT", "COREATLAS_PORT"),
        ("coreatlas_secret_key", "COREATLAS_SECRET_KEY"),
    ],
)
def test_a_misspelt_name(name, meant):
    (check,) = check_names({name: "hunter2"})

    assert (check.status, check.remedy, "hunter2" in check.message) == ("warning", f"Did you mean {meant}?", False)


def test_names_that_are_no_mistake():
    links = ("SERVICE_HOST", "SERVICE_PORT_HTTP", "REDIS_PORT_6379_TCP_ADDR")
    variables = {"PATH": "/bin", "COREDNS_PORT": "53", "COREATLAS_WEB_PORT": "tcp://10.0.0.7:80", "COREATLAS_PORT": "1"}

    assert [check.status for check in check_names(variables | {f"COREATLAS_{n}": "1" for n in links})] == ["ok"]
    assert "is ignored" in check_names({"COREATLAS_TOKEN": "a", "COREATLAS_TOKEN_FILE": "b"})[0].message


def test_the_doctor_knows_every_setting_that_the_source_reads():
    """A new one goes into coreatlas/doctor/names.py."""
    source = "".join(
        file.read_text() for top in ("coreatlas", "dashboard") for file in (REPOSITORY / top).rglob("*.py")
    )
    flags = re.findall(r'add_(?:setting|switch)\(\s*\w+,\s*"--([a-z-]+)"', source)
    read = re.findall(r'environment\.\w+\(\s*"(\w+)"', source)
    files = [f"{name}_FILE" for name in re.findall(r'secret\("([A-Z_]+)"', source)]

    assert min(len(flags), len(read), len(files)) > 3
    assert {f"COREATLAS_{name.upper().replace('-', '_')}" for name in (*flags, *read, *files)} - SETTINGS == set()
