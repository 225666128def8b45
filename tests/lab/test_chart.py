"""The chart's agent as a pod on a real kubelet. `make test-lab ARGS=chart` starts what this needs.

Both images come from the Dockerfile's steps. The dashboard's would take a quarter of an hour to load into the emulated
node, so its program runs beside the node, with the settings and the account of its pod.
"""

import json
import os
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from cpumodel import __version__
from tests.deploy.tools import CHART, helm, running, variables
from tests.lab.conftest import HOST_SIDE, PATIENCE_SECONDS, RIG
from tests.support.kube import write_kubeconfig
from tests.support.servers import clean_environment, wait_for

pytestmark = pytest.mark.lab
URL = f"http://{HOST_SIDE}:8000"  # The lab has no DNS and no kube-proxy.
OF_A_NODE = ("topology", "managers", "pools", "capacity")
OF_A_CONTAINER = ("namespace", "pod", "name", "id", "qos", "exclusive", "declared", "enforced", "affinity")


def rig(*arguments):
    return subprocess.run([RIG / "lab", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def kubectl(*arguments):
    return rig("kubectl", "--namespace", "coreatlas", *arguments)


def install(**agent):
    flags = ("--namespace", "coreatlas", "--create-namespace", "--kubeconfig", os.environ["KUBECONFIG"])
    values = {"agent": {"server": URL, **agent}, "dashboard": {"replicas": 0}}
    result = helm("upgrade", "--install", "coreatlas", CHART, *flags, values=values)
    assert result.returncode == 0, result.stderr


def await_agent():
    kubectl("rollout", "status", "daemonset/coreatlas-agent", f"--timeout={3 * PATIENCE_SECONDS}s")


def in_agent(script):
    return kubectl("exec", "daemonset/coreatlas-agent", "--container", "agent", "--", "sh", "-c", script)


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory):
    """A viewer's client."""
    stages = Path(os.environ["LAB_STAGES"])
    rig("image", f"localhost/coreatlas-agent:{__version__}", stages / "agent")
    install()
    await_agent()
    folder, program = tmp_path_factory.mktemp("dashboard"), stages / "dashboard-build/opt/coreatlas/bin/coreatlas"
    account = {"token": kubectl("create", "token", "coreatlas-web", "--duration=4h")}
    trust = {"certificate-authority": str(Path(os.environ["KUBECONFIG"]).with_name("ca.crt"))}
    kubeconfig = str(write_kubeconfig(folder / "kubeconfig", f"https://{HOST_SIDE}", account, **trust))
    given = variables(json.loads(kubectl("get", "deployment/coreatlas-web", "-o", "json"))["spec"]["template"]["spec"])
    given |= {"COREATLAS_DATA_DIR": str(folder), "COREATLAS_TOKEN_REVIEW_KUBECONFIG": kubeconfig}
    create = [program, "token", "create", "tests", "--role", "viewer"]
    token = subprocess.check_output(create, env=clean_environment(**given), text=True).strip()
    serve, log = [program, "serve", "--host", HOST_SIDE, "--no-local-agent", "--kubeconfig", kubeconfig], folder / "log"
    with (
        running(serve, log, given) as it_runs,
        httpx.Client(base_url=URL, headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as client,
    ):
        wait_for(lambda: it_runs() and "login-link" in log.read_text(), "the dashboard", PATIENCE_SECONDS)
        yield client


def essentials(document):
    containers = [[container[key] for key in OF_A_CONTAINER] for container in document.get("containers", ())]
    return {key: document.get(key) for key in OF_A_NODE} | {"containers": sorted(containers, key=str)}


def test_the_pod_reports_what_inspect_sees_on_the_node(lab, dashboard):
    lab("pod telco/upf guaranteed app=3 && pod shop/web burstable app=250m && reconciled")

    def settled():
        document = dashboard.get("/api/v1/nodes/lab-node/").json()
        containers = document.get("containers", ())
        return len(containers) == 3 and all(c["enforced"] == c["affinity"] == c["declared"] for c in containers)

    wait_for(settled, "the agent's report", PATIENCE_SECONDS)
    inspected = json.loads(rig("ssh", "PYTHONPATH=/opt/coreatlas python3 -m coreatlas inspect --json"))
    reported = dashboard.get("/api/v1/nodes/lab-node/").json()

    assert essentials(reported) == essentials(inspected)
    assert {c["name"]: c["qos"] for c in reported["containers"] if c["namespace"] == "coreatlas"} == {
        "agent": "Burstable"
    }
    assert [(c["pod"], c["asked"]) for c in reported["containers"] if c["exclusive"]] == [("upf", 3)]
    assert {source["status"] for source in reported["sources"]} == {"ok"}
    assert {s["name"] for s in reported["sources"]} == {s["name"] for s in inspected["sources"]} | {"cluster"}


def test_the_image_carries_the_pages(dashboard):
    assert "cpuset-drift" in dashboard.get("/docs/findings/cpuset-drift").text


def test_the_agent_has_no_capability_and_sees_no_other_pods_secrets(dashboard):
    looks = (
        "grep CapBnd /proc/self/status",
        "ls -A /host/var/lib/kubelet/pods",
        "ls /host/proc/1/root/",
        "ls /var/run/secrets",
        "cat /proc/self/mounts",
    )
    script = "".join(f"{look} 2>&1; echo ---; " for look in looks)
    capabilities, pods, host_root, api_token, table, _ = map(str.strip, in_agent(script).split("---"))

    assert capabilities.split() == ["CapBnd:", "0" * 16]
    assert pods == ""
    assert "Permission denied" in host_root
    assert "No such file" in api_token
    mounts = [line.split() for line in table.splitlines()]
    writable = [path for _, path, _, options, *_ in mounts if path.startswith("/host") and options.startswith("rw")]
    assert [path for path in writable if not path.startswith(("/host/var/lib/kubelet/pods/", "/host/proc/sys/"))] == []


def test_it_is_refused_as_another_node(dashboard):
    install(extraEnv=[{"name": "COREATLAS_NODE", "value": "other-node"}])

    def last_words():
        time.sleep(3)
        return kubectl("get", "pods", "-o", "jsonpath={..containerStatuses..terminated.message}")

    wait_for(lambda: "speaks only for the node lab-node" in last_words(), "the refusal", 3 * PATIENCE_SECONDS)
    assert dashboard.get("/api/v1/nodes/other-node/").status_code == 404


def test_on_request_it_may_read_environments(dashboard):
    rig("ssh", "systemd-run -q --unit told -p User=nobody -E CMK_CPUS_ASSIGNED=3 sleep infinity")
    pid = rig("ssh", "systemctl show --value -p MainPID told")
    script = f"grep -c CMK_CPUS_ASSIGNED /host/proc/{pid}/environ 2>&1 || true"

    install(readEnvironments=True)
    await_agent()

    assert in_agent(script) == "1"
