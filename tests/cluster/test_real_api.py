"""`serve` on a real kube-apiserver, as the account of deploy/rbac.yaml. Each test has a node of its own."""

import json
import sqlite3
from base64 import b64encode
from contextlib import closing
from functools import partial

import pytest
import yaml

from cpumodel.objects import KINDS, NO_OBJECTS, ClusterObjects
from dashboard.cluster.api import Api, ApiError
from dashboard.cluster.credentials import read_kubeconfig, read_service_account
from dashboard.history.packing import decoded
from dashboard.history.versions import unfolded
from tests.cluster import builders
from tests.support import nri_nodes
from tests.support.hosts import Host, by_subject
from tests.support.kube import running_cluster, write_kubeconfig
from tests.support.needs import REPOSITORY
from tests.support.servers import Server, wait_for
from tests.support.services import free_port

CMK_NAMESPACE = "cmk-namespace"


class Watched:
    def __init__(self, folder, cluster):
        self.folder, self.cluster = folder, cluster
        self.renew_token()
        authority = {"certificate-authority": str(cluster.certificate)}
        url = f"https://127.0.0.1:{cluster.port}"
        kubeconfig = write_kubeconfig(folder / "kubeconfig", url, {"tokenFile": "token"}, **authority)
        self.server = Server(folder, "--kubeconfig", kubeconfig, "--cmk-namespace", CMK_NAMESPACE)

    def renew_token(self):
        self.token, self.token_secret = self.cluster.watcher_token()
        (self.folder / "token").write_text(self.token)

    def add_node(self, name, **labels):
        """With an agent, since the node document needs a report to show a manager."""
        self.cluster.create(builders.node(name, **labels))
        host = Host(self.folder / name)
        self.server.start_agent(host.root, name)
        return host

    def add_pod(self, host, name, cpus):
        host.uids[f"default/{name}"] = self.cluster.create(builders.pod(name, host.root.name))["metadata"]["uid"]
        host.start(f"default/{name}/app", cpus)

    def asked(self, node):
        document = self.server.node(node)
        return {subject: one["asked"] for subject, one in by_subject(document).items()} if document else {}

    def source(self, node):
        return next((one for one in self.server.node(node).get("sources", []) if one["name"] == "cluster"), {})

    def managers(self, node):
        return [manager["name"] for manager in self.server.node(node).get("managers", [])]

    def versions(self, node):
        query = "SELECT at, body FROM history_objectsversion JOIN history_node n ON n.id = node_id WHERE name = ?"
        with closing(sqlite3.connect(self.server.data_dir / "coreatlas.sqlite3", timeout=20)) as store:
            rows = store.execute(f"{query} ORDER BY at", [node]).fetchall()
        return [decoded(encoded, ClusterObjects) for _, encoded in unfolded(rows)]

    def stored(self, node):
        return [NO_OBJECTS, *self.versions(node)][-1]


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """The watcher with what it said of a node while CMK's ConfigMaps were still forbidden."""
    with running_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.create(builders.raw("v1", "Namespace", CMK_NAMESPACE))
        cluster.create(builders.node("first"))
        watched = Watched(tmp_path_factory.mktemp("dashboard"), cluster)
        try:
            watched.server.start()
            source = wait_for(lambda: watched.source("first"))
            cluster.create(builders.cmk_binding(CMK_NAMESPACE))
            wait_for(lambda: watched.source("first")["status"] == "ok")
            yield watched, source
        finally:
            watched.server.close()
    for secret in ("Traceback", builders.PASSWORD, watched.token):
        assert secret not in watched.server.process.output


@pytest.fixture
def watched(started):
    return started[0]


def test_the_roles_are_minimal_and_documented():
    documents = list(yaml.safe_load_all((REPOSITORY / "deploy/rbac.yaml").read_text()))
    rules = [rule for document in documents for rule in document.get("rules", [])]
    granted = {(g, r, v) for rule in rules for g in rule["apiGroups"] for r in rule["resources"] for v in rule["verbs"]}

    assert granted == {(kind.group, kind.plural, verb) for kind in KINDS for verb in ("list", "watch")}
    manual = (REPOSITORY / "docs/cluster.md").read_text()
    assert [kind.plural for kind in KINDS if f"`{kind.plural}`" not in manual] == []


def test_a_forbidden_kind_is_named_with_its_rule(started):
    watched, source = started
    rule = '{apiGroups: [""], resources: ["configmaps"], verbs: ["list", "watch"]}'

    assert source["status"] == "error"
    assert f"a Role in the namespace {CMK_NAMESPACE} with the rule {rule}" in source["detail"]
    assert watched.server.process.output.count("forbidden") == 1
    assert watched.cluster.request("GET", "/api/v1/configmaps", token=watched.token).status_code == 403


def test_a_pods_service_account_signs_in(watched, monkeypatch):
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(watched.cluster.port))
    monkeypatch.setattr("kubernetes.config.incluster_config.SERVICE_TOKEN_FILENAME", watched.folder / "token")
    monkeypatch.setattr("kubernetes.config.incluster_config.SERVICE_CERT_FILENAME", str(watched.cluster.certificate))

    assert Api(read_service_account).get("/api/v1/nodes")["kind"] == "NodeList"


def exec_plugin(folder, **status):
    version = "client.authentication.k8s.io/v1"
    (folder / "answer").write_text(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}))
    return {"exec": {"apiVersion": version, "command": "cat", "args": [str(folder / "answer")]}}


def signed_in(watched, folder, user):
    url, authority = (
        f"https://127.0.0.1:{watched.cluster.port}",
        {"certificate-authority": str(watched.cluster.certificate)},
    )
    return Api(partial(read_kubeconfig, write_kubeconfig(folder / "kubeconfig", url, user, **authority)))


@pytest.mark.parametrize("way", ["certificate-files", "certificate-data", "plugin-token", "plugin-certificate"])
def test_a_kubeconfig_signs_in_as_the_watcher(watched, tmp_path, way):
    files = dict(zip(("client-certificate", "client-key"), watched.cluster.watcher_certificate(), strict=True))
    certificate, key = (path.read_text() for path in files.values())
    user = {
        "certificate-files": lambda: {name: str(path) for name, path in files.items()},
        "certificate-data": lambda: {f"{name}-data": b64encode(p.read_bytes()).decode() for name, p in files.items()},
        "plugin-token": lambda: exec_plugin(tmp_path, token=watched.token),
        "plugin-certificate": lambda: exec_plugin(tmp_path, clientCertificateData=certificate, clientKeyData=key),
    }[way]()

    api = signed_in(watched, tmp_path, user)

    assert api.get("/api/v1/nodes")["kind"] == "NodeList"
    with pytest.raises(ApiError, match="403"):
        api.get("/api/v1/secrets")


def test_a_plugin_is_run_again_when_its_token_has_expired(watched, tmp_path):
    api = signed_in(watched, tmp_path, exec_plugin(tmp_path, token="old", expirationTimestamp="2001-01-01T00:00:00Z"))
    exec_plugin(tmp_path, token=watched.token)

    assert api.get("/api/v1/nodes")["kind"] == "NodeList"


def test_it_follows_a_node_and_its_pods(watched):
    host = watched.add_node("pods", pool="telco")
    watched.add_pod(host, "upf", "1,9")
    watched.cluster.create(builders.rejection("odd", "pods"))

    wait_for(lambda: watched.asked("pods") == {"default/upf/app": 2})
    assert watched.server.node("pods")["labels"] == {"pool": "telco"}
    assert wait_for(lambda: watched.stored("pods").rejections)[0].reason == "SMTAlignmentError"
    assert builders.PASSWORD not in repr(watched.versions("pods"))
    watched.cluster.delete(builders.pod("upf", "pods"))
    wait_for(lambda: watched.asked("pods") == {"default/upf/app": None})
    watched.cluster.delete(builders.node("pods"))
    wait_for(lambda: watched.server.node("pods")["deleted"])


def test_it_follows_claims_and_slices(watched):
    watched.add_node("dra")
    watched.cluster.create(builders.cpu_slice("dra"))
    watched.cluster.create(claim := builders.cpu_claim("cpus", "dra"))

    wait_for(lambda: "dra" in watched.managers("dra"))
    assert [one.name for one in wait_for(lambda: watched.stored("dra").claims)] == ["cpus"]
    assert len(watched.stored("dra").slices) == 1
    watched.cluster.delete(claim)
    wait_for(lambda: watched.stored("dra").claims == [])


def test_it_follows_cmks_config_map(watched):
    watched.add_node("cmk")
    watched.cluster.create(builders.cmk_config("cmk", "default"))
    watched.cluster.create(builders.cmk_config("cmk", CMK_NAMESPACE))

    wait_for(lambda: "cmk" in watched.managers("cmk"))
    assert [one.namespace for one in watched.stored("cmk").cmk_configs] == [CMK_NAMESPACE]


def test_it_follows_a_kind_that_is_installed_and_removed_later(watched):
    watched.add_node("ran", pool="ran")
    wait_for(lambda: watched.stored("ran").profiles == [])
    watched.cluster.create(builders.balloons_definition())
    watched.cluster.create(builders.profile_definition())
    wait_for(lambda: watched.cluster.request("GET", "/apis/performance.openshift.io/v2/performanceprofiles").is_success)
    watched.cluster.create(builders.profile("ran"))
    wait_for(lambda: watched.cluster.request("GET", "/apis/config.nri/v1alpha1/balloonspolicies").is_success)
    watched.cluster.create(nri_nodes.policy(name="node.ran", namespace="default", pinCPU=False))

    wait_for(lambda: "openshift" in watched.managers("ran"))
    assert [one.pins_cpus for one in wait_for(lambda: watched.stored("ran").balloons_policies)] == [False]
    watched.cluster.delete(builders.profile_definition())
    wait_for(lambda: "openshift" not in watched.managers("ran"))
    assert watched.source("ran")["status"] == "ok"


def test_it_is_right_after_a_restart_a_compaction_and_a_new_token(watched):
    cluster, host = watched.cluster, watched.add_node("restart")
    watched.add_pod(host, "before", "1,9")
    cluster.create(builders.node("doomed"))
    wait_for(lambda: watched.asked("restart") == {"default/before/app": 2} and watched.stored("doomed").node)
    old_token, old_secret = watched.token, watched.token_secret

    cluster.stop_api()
    cluster.start_api(port=free_port())
    cluster.delete(builders.pod("before", "restart"))
    cluster.delete(builders.node("doomed"))
    watched.add_pod(host, "unseen", "2,10")
    watched.renew_token()
    cluster.delete(old_secret)
    cluster.compact()
    cluster.stop_api()
    cluster.start_api()

    assert cluster.request("GET", "/api/v1/nodes", token=old_token).status_code == 401
    wait_for(lambda: watched.asked("restart") == {"default/before/app": None, "default/unseen/app": 2})
    wait_for(lambda: watched.stored("doomed").is_deleted and watched.source("restart")["status"] == "ok")
    watched.add_pod(host, "after", "3,11")
    wait_for(lambda: watched.asked("restart").get("default/after/app") == 2)
