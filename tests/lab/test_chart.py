"""The chart's pods on a real kubelet, from images that the Dockerfile's steps make. `make test-lab ARGS=chart`."""

import json
import os
import subprocess

import httpx
import pytest

from cpumodel import __version__
from tests.deploy.tools import CHART, helm
from tests.lab.conftest import RIG
from tests.lab.images import add_python, build_stages
from tests.support.servers import wait_for

pytestmark = pytest.mark.lab
PATIENCE_SECONDS = 1200  # Django starts on emulated CPUs.
COMPARED = ("topology", "managers", "pools", "capacity")
OF_A_CONTAINER = ("namespace", "pod", "name", "id", "qos", "exclusive", "declared", "enforced", "affinity")
VOLUME = {
    "apiVersion": "v1",
    "kind": "PersistentVolume",
    "metadata": {"name": "data"},
    "spec": {"capacity": {"storage": "20Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/srv/data"}},
}


def rig(*arguments, stdin=None):
    return subprocess.run([RIG / "lab", *arguments], input=stdin, check=True, stdout=subprocess.PIPE, text=True).stdout


def kubectl(*arguments):
    return rig("kubectl", "--namespace", "coreatlas", *arguments).strip()


def pod_of(component):
    (pod,) = json.loads(kubectl("get", "pods", "-l", f"app.kubernetes.io/component={component}", "-o", "json"))["items"]
    return pod


def install(workload, **agent):
    flags = ("--namespace", "coreatlas", "--kubeconfig", os.environ["KUBECONFIG"])
    result = helm("upgrade", "--install", "coreatlas", CHART, *flags, values={"agent": agent})
    assert result.returncode == 0, result.stderr
    kubectl("rollout", "status", workload, f"--timeout={PATIENCE_SECONDS}s")


def in_agent(script):
    return kubectl("exec", "daemonset/coreatlas-agent", "--container", "agent", "--", "sh", "-c", script)


class Release:
    def __init__(self):
        install("deployment/coreatlas-web")
        self.url = f"http://{pod_of('web')['status']['podIP']}:8000"  # The lab has no DNS and no kube-proxy.
        create = ("coreatlas", "token", "create", "tests", "--role", "viewer")
        self._token = kubectl("exec", "deployment/coreatlas-web", "--container", "web", "--", *create)

    def run_agent(self, **values):
        install("daemonset/coreatlas-agent", server=self.url, **values)

    def get(self, path):
        headers = {"Authorization": f"Bearer {self._token}"}
        return httpx.get(f"{self.url}/api/v1/{path}", headers=headers, timeout=300, trust_env=False)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    stages = build_stages(tmp_path_factory.mktemp("stages"))
    for stage, name in (("agent", "coreatlas-agent"), ("dashboard", "coreatlas")):
        add_python(stages[stage])
        rig("image", f"localhost/{name}:{__version__}", stages[stage])
    rig("ssh", "install -d -o 10001 /srv/data")  # The kubelet applies no fsGroup to a host's folder.
    rig("kubectl", "create", "-f", "-", stdin=json.dumps(VOLUME))
    kubectl("create", "namespace", "coreatlas")
    return Release()


def essentials(document):
    containers = [[container[key] for key in OF_A_CONTAINER] for container in document.get("containers", ())]
    return {key: document.get(key) for key in COMPARED} | {"containers": sorted(containers, key=str)}


def test_the_pod_reports_what_inspect_sees_on_the_node(lab, release):
    release.run_agent()
    lab("pod telco/upf guaranteed app=3 && pod shop/web burstable app=250m && reconciled")

    inspected = json.loads(rig("ssh", "PYTHONPATH=/opt/coreatlas python3 -m coreatlas inspect --json"))
    wait_for(lambda: len(essentials(release.get("nodes/lab-node/").json())["containers"]) == 4, seconds=300)
    reported = release.get("nodes/lab-node/").json()

    assert essentials(reported) == essentials(inspected)
    assert [(c["pod"], c["asked"]) for c in reported["containers"] if c["exclusive"]] == [("upf", 3)]
    assert all(container["affinity"] for container in reported["containers"])
    assert {source["status"] for source in reported["sources"]} == {"ok"}
    assert {s["name"] for s in reported["sources"]} == {s["name"] for s in inspected["sources"]} | {"cluster", "dra"}
    assert pod_of("agent")["status"]["qosClass"] == "Burstable"


def test_the_agent_has_no_capability_and_sees_no_other_pods_secrets(release):
    release.run_agent()

    assert in_agent("grep CapBnd /proc/self/status").split() == ["CapBnd:", "0" * 16]
    assert in_agent("ls -A /host/var/lib/kubelet/pods") == ""
    assert "Permission denied" in in_agent("ls /host/proc/1/root/ 2>&1 || true")
    assert in_agent("ls /var/run/secrets 2>/dev/null || true") == ""
    mounts = [line.split() for line in in_agent("cat /proc/self/mounts").splitlines()]
    writable = [path for _, path, _, options, *_ in mounts if path.startswith("/host") and options.startswith("rw")]
    assert [path for path in writable if not path.startswith(("/host/var/lib/kubelet/pods/", "/host/proc/sys/"))] == []


def test_only_on_request_may_it_read_environments(release):
    pid = rig("ssh", "pgrep -of '[c]oreatlas serve'").strip()
    script = f"grep -c COREATLAS_DATA_DIR /host/proc/{pid}/environ 2>&1 || true"

    release.run_agent()
    assert "Permission denied" in in_agent(script)
    release.run_agent(readEnvironments=True)
    assert in_agent(script) == "1"


def test_it_is_refused_as_another_node(release):
    release.run_agent(extraEnv=[{"name": "COREATLAS_NODE", "value": "other-node"}])

    def log():
        return kubectl("logs", "daemonset/coreatlas-agent", "--container", "agent")

    wait_for(lambda: "this token speaks only for the node lab-node" in log(), "the refusal", 300)
    assert release.get("nodes/other-node/").status_code == 404
