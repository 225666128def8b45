"""Only a few CPU lists are read from environments, for the containers concerned, and nothing else is kept."""

import gzip
import json

import pytest

from cpumodel.codec import to_json
from nodeagent.roots.folder import FolderRoot
from nodeagent.scanner import Scanner
from tests.support.cmk_nodes import CmkNode
from tests.support.dra_nodes import only
from tests.support.hosts import codes
from tests.support.openshift_nodes import LAYOUTS, PHY, OpenShiftHost, found, unchecked


class Spy(FolderRoot):
    def __init__(self, host):
        super().__init__(str(host.root))
        self.pids = set()
        Scanner(self).scan()

    def read(self, path, *limit):
        if path.endswith("/environ"):
            self.pids.add(int(path.split("/")[1]))
        return super().read(path, *limit)


def reconfigured(folder, environment):
    node = CmkNode(folder, "directory")
    node.assign("3,11")
    node.assign("2,10", 5002)
    node.write_directory()
    node.host.write("proc/5003/environ", environment)
    return node.host


def stale_container(folder, layout="v2-runc"):
    ocp = OpenShiftHost(folder, layout)
    ocp.set_variables(PHY, OPENSHIFT_SHARED_CPUS="0,8", OPENSHIFT_ISOLATED_CPUS="hunter2")
    return ocp


@pytest.mark.parametrize("layout", LAYOUTS)
def test_openshift_reads_only_mixed_containers(tmp_path, layout):
    ocp = stale_container(tmp_path, layout)
    ocp.add("ran/fraction/app", asks="500m")

    finding = only(ocp.document(), "manager-misconfigured")

    assert finding["message"] == "ran/du/phy has OPENSHIFT_SHARED_CPUS=0,8, but the mixed set is 1,9."
    assert Spy(ocp).pids == {ocp.pids[PHY]}


def test_cmk_reads_only_its_tasks_children(tmp_path):
    assert Spy(CmkNode(tmp_path, "configmap").host).pids == {5003, 6003}


def test_no_other_node_has_an_environment_read(host):
    assert Spy(host).pids == set()


@pytest.mark.parametrize(
    "content",
    [None, "", "OPENSHIFT_SHARED_CPUS=9-1\0", "X=OPENSHIFT_SHARED_CPUS=0\0MY_OPENSHIFT_SHARED_CPUS=0\0", "x" * 2**23],
    ids=["closed", "overwritten", "backwards", "another-variable", "huge"],
)
def test_without_the_variable_the_row_is_unchecked_and_no_warning(tmp_path, content):
    ocp = OpenShiftHost(tmp_path)
    before, path = unchecked(ocp.judged()), f"proc/{ocp.pids[PHY]}/environ"
    ocp.remove(path)
    ocp.write(f"{path}/x", "") if content is None else ocp.write(path, content)  # Root may read any plain file.

    document = ocp.judged()

    assert (found(document), unchecked(document) - before) == ([], {"manager-misconfigured"})


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        pytest.param("CMK_CPUS_ASSIGNED=3,11\0", "CMK_CPUS_ASSIGNED=3,11, so a reconfigure", id="books-moved"),
        pytest.param("CMK_CPUS_ASSIGNED=10,2\0", "those of its start", id="workload-moved"),
        pytest.param("", "A reconfigure can", id="unknown"),
    ],
)
def test_cmks_variable_tells_the_cause_of_drift(tmp_path, environment, words):
    assert words in only(reconfigured(tmp_path, environment).document(), "affinity-drift")["remedy"]


def test_an_old_variable_is_no_fault_once_the_task_has_moved(tmp_path):
    node = CmkNode(tmp_path, "configmap")
    node.host.write("proc/5003/environ", "CMK_CPUS_ASSIGNED=2,10\0")

    assert codes(node.document()) == []


@pytest.mark.parametrize(
    ("build", "kept"),
    [
        (stale_container, b"OPENSHIFT_SHARED_CPUS=0,8"),
        (lambda f: reconfigured(f, "KEY=hunter2\0CMK_CPUS_ASSIGNED=3,11\0PIN=424242\0"), b"CMK_CPUS_ASSIGNED=3,11"),
    ],
    ids=["openshift", "cmk"],
)
def test_a_secret_beside_the_variables_is_in_no_report_and_no_capture(cli, tmp_path, build, kept):
    host, archive = build(tmp_path / "node"), tmp_path / "node.tar.gz"

    cli("capture", archive, "--root", host.root)

    saved = gzip.decompress(archive.read_bytes())
    assert kept in saved
    assert [s for s in ("hunter2", "424242") if s in repr(to_json(host.report())) or s.encode() in saved] == []
    captured, live = (json.loads(cli("inspect", "--json", "--root", r).out)["findings"] for r in (archive, host.root))
    assert captured == live != []


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        pytest.param("CPUS=1\0CPUS=2\0", {"CPUS": "1"}, id="the-first-counts-as-for-getenv"),
        pytest.param("CPUS=hunter2\0CPUS=2\0", {}, id="the-first-is-no-list"),
        pytest.param("A=b\0CPUS=2,10", {"CPUS": "2,10"}, id="unterminated"),
        pytest.param("CPUS=1\nKEY=hunter2\0CPUS_TOO=3\0", {}, id="more-than-a-list"),
    ],
)
def test_a_variable_is_read_as_its_process_would(host, environment, expected):
    host.write("proc/7/environ", environment)

    assert FolderRoot(str(host.root)).cpu_variables(7, ["CPUS"]) == expected
