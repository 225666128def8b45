"""The chart before a real API server. No pod runs here; tests/lab/test_chart.py runs them."""

import pytest

from tests.deploy.tools import CHART, EVERYTHING, SHARED, VARIANTS, helm, of_kind, pods, render, variant
from tests.support.kube import _collection, running_cluster, write_kubeconfig
from tests.support.servers import wait_for

# Their operators' own definitions are not ours to copy, so the API server does not see these.
CUSTOM = ("ServiceMonitor", "SecurityContextConstraints")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        for name, level in (("atlas", "privileged"), ("restricted", "restricted"), ("installed", "privileged")):
            labels = {"pod-security.kubernetes.io/enforce": level}
            cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
        yield cluster


def tried(cluster, raw):
    path = _collection(raw).replace("ingresss", "ingresses")
    return cluster.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", raw)


def tried_as_pod(cluster, spec, namespace):
    metadata = {"name": "pod", "namespace": namespace}
    return tried(cluster, {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})


def complaints(cluster, objects):
    replies = [tried(cluster, raw) for raw in objects if raw["kind"] not in CUSTOM]
    assert replies
    return [
        reply.headers.get("Warning", reply.text) for reply in replies if reply.is_error or "Warning" in reply.headers
    ]


@pytest.mark.parametrize("name", VARIANTS)
def test_every_object_is_accepted_without_a_warning(cluster, name):
    assert complaints(cluster, variant(name)) == []


def test_the_longest_release_name_is_accepted(cluster):
    assert complaints(cluster, render(EVERYTHING, release="a.b" + "c" * 50)) == []


def test_an_unknown_field_would_be_noticed(cluster):
    (service,) = of_kind(variant("default"), "Service")

    assert "unknown field" in complaints(cluster, [{**service, "spec": {**service["spec"], "prots": []}}])[0]


@pytest.mark.parametrize("name", ["default", "everything"])
def test_all_pods_but_the_agent_meet_the_restricted_standard(cluster, name):
    replies = {component: tried_as_pod(cluster, pod, "restricted") for component, pod in pods(variant(name)).items()}

    assert [component for component, reply in replies.items() if reply.is_error] == ["agent"]
    assert "violates PodSecurity" in replies["agent"].text


def test_a_guaranteed_agent_has_no_whole_cpu(cluster):
    amounts = {"cpu": 0.999, "memory": "256Mi"}
    agent = pods(render({"agent": {"resources": {"requests": amounts, "limits": amounts}}}))["agent"]

    stored = tried_as_pod(cluster, agent, "atlas").json()

    assert stored["spec"]["containers"][0]["resources"]["requests"]["cpu"] == "999m"
    assert tried_as_pod(cluster, pods(variant("default"))["agent"], "atlas").json()["status"]["qosClass"] == "Burstable"


def test_install_then_upgrade_to_replicas_gives_each_account_its_rights(cluster, tmp_path):
    user, trust = {"token": cluster._token}, {"certificate-authority": str(cluster.certificate)}
    kubeconfig = write_kubeconfig(tmp_path / "kubeconfig", f"https://127.0.0.1:{cluster.port}", user, **trust)

    def install(values):
        flags = ("--namespace", "installed", "--kubeconfig", kubeconfig)
        result = helm("upgrade", "--install", "cpus", CHART, *flags, values=values)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def who_may(verb, resource, **where):
        def may(component):
            account = f"system:serviceaccount:installed:cpus-coreatlas-{component}"
            review = {"spec": {"user": account, "resourceAttributes": {"verb": verb, "resource": resource, **where}}}
            reply = cluster.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
            return reply.json()["status"]["allowed"]

        return [component for component in ("agent", "web", "worker", "beat", "watcher") if may(component)]

    assert "exec deployment/cpus-coreatlas-web --container web -- coreatlas login-link" in install({})
    wait_for(lambda: who_may("watch", "pods") == ["web"], "the web pod's rights")

    install({**SHARED, "dashboard": {"replicas": 2}, "watcher": {"cmkNamespace": "default"}})
    wait_for(lambda: who_may("watch", "pods") == ["watcher"], "the watcher's rights")
    wait_for(lambda: who_may("list", "configmaps", namespace="default") == ["watcher"], "the rights for CMK")
    assert who_may("create", "tokenreviews", group="authentication.k8s.io") == ["web"]
    assert who_may("list", "configmaps") == who_may("list", "secrets") == who_may("delete", "pods") == []
    claims = cluster.request("GET", "/api/v1/namespaces/installed/persistentvolumeclaims").json()["items"]
    assert [claim["metadata"].get("deletionTimestamp") for claim in claims] == [None]
