"""A real kube-apiserver and etcd on free loopback ports. There are no controllers and no kubelet."""

import json
import os
import secrets
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import yaml

from tests.support.certificates import Authority
from tests.support.needs import REPOSITORY, require
from tests.support.servers import wait_for
from tests.support.services import free_port

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_FOLDERS = [_CACHE / name / "kubernetes-1.34.3/bin" for name in ("coreatlas-tests", "coreatlas-lab")]
_CLUSTER_SCOPED = ("Namespace", "Node", "ResourceSlice", "PerformanceProfile", "CustomResourceDefinition")


def find_program(name):
    return require(shutil.which(name, path=os.pathsep.join([*map(str, _FOLDERS), os.environ["PATH"]])), name)


def write_kubeconfig(path, server, user=None, **cluster):
    config = {
        "clusters": [{"name": "test", "cluster": {"server": server, **cluster}}],
        "users": [{"name": "test", "user": user or {}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    path.write_text(json.dumps(config))
    return path


class Cluster:
    """Its methods act as the administrator."""

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.certificate = folder / "certs/apiserver.crt"
        self._programs = {name: find_program(name) for name in ("kube-apiserver", "etcd")}
        self._etcd_url = f"http://127.0.0.1:{free_port()}"
        self._token = secrets.token_hex(16)
        self._processes = {}

    def start(self):
        (self.folder / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n")
        self._clients = Authority(self.folder, "clients")
        self._clients.issue("accounts", stem="accounts")  # For its key, which signs pods' tokens.
        peer = f"http://127.0.0.1:{free_port()}"
        self._spawn(
            "etcd",
            "--data-dir=etcd",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        )
        self.start_api()

    def start_api(self, port=None):
        """On another port than `self.port`, the cluster can change where no watcher sees it."""
        self._url = f"https://127.0.0.1:{port or self.port}"
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers={self._etcd_url}",
            f"--secure-port={port or self.port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--client-ca-file=clients.crt",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://issuer.invalid",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--disable-admission-plugins=ServiceAccount",  # No controller makes the default account.
        )
        wait_for(self._is_ready, "kube-apiserver", seconds=180)

    def stop_api(self):
        self._stop("kube-apiserver")

    def close(self):
        for name in list(self._processes):
            self._stop(name)

    def compact(self):
        """Make etcd forget every revision but the present one."""
        with httpx.Client(base_url=f"{self._etcd_url}/v3/kv", trust_env=False, timeout=60) as etcd:
            revision = etcd.post("range", json={"key": "AA=="}).json()["header"]["revision"]
            etcd.post("compaction", json={"revision": revision, "physical": True}).raise_for_status()

    def request(self, method, path, body=None, token=None, content_type="application/json"):
        return httpx.request(
            method,
            self._url + path,
            content=body and json.dumps(body),
            headers={"Authorization": f"Bearer {token or self._token}", "Content-Type": content_type},
            verify=ssl.create_default_context(cafile=self.certificate),
            trust_env=False,
            timeout=60,
        )

    def create(self, raw):
        """With its status, which the API takes only in a request of its own."""
        created = _accepted(self.request("POST", _collection(raw), raw))
        if "status" in raw and raw["kind"] != "Node":
            self.patch(raw, {"status": raw["status"]}, "/status")
        return created

    def patch(self, raw, change, subresource=""):
        path = f"{_collection(raw)}/{raw['metadata']['name']}{subresource}"
        _accepted(self.request("PATCH", path, change, content_type="application/merge-patch+json"))

    def delete(self, raw):
        _accepted(self.request("DELETE", f"{_collection(raw)}/{raw['metadata']['name']}?gracePeriodSeconds=0"))

    def apply_rbac(self):
        for raw in yaml.safe_load_all((REPOSITORY / "deploy/rbac.yaml").read_text()):
            self.create(raw)

    def watcher_token(self):
        """A token of the watcher's account, and the Secret whose deletion revokes it."""
        name = f"token-{secrets.token_hex(4)}"
        secret = self.create(
            {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "coreatlas", "name": name}}
        )
        request = {"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": "Secret", "name": name}}}
        path = "/api/v1/namespaces/coreatlas/serviceaccounts/coreatlas-watcher/token"
        return _accepted(self.request("POST", path, request))["status"]["token"], secret

    def pod_token(self, account, node, audience="coreatlas"):
        """What the kubelet projects into a new pod of the account NAMESPACE/NAME, and that pod."""
        namespace, name = account.split("/")
        metadata = {"namespace": namespace, "name": f"{name}-{secrets.token_hex(4)}"}
        spec = {"serviceAccountName": name, "nodeName": node, "containers": [{"name": "app", "image": "app"}]}
        pod = self.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        bound = {"apiVersion": "v1", "kind": "Pod", "name": metadata["name"]}
        request = {"spec": {"audiences": [audience], "boundObjectRef": bound}}
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token"
        return _accepted(self.request("POST", path, request))["status"]["token"], pod

    def watcher_certificate(self):
        """The paths of a client certificate for the watcher's account, and of its key."""
        return self._clients.issue("watcher", stem="system:serviceaccount:coreatlas:coreatlas-watcher")

    def _is_ready(self):
        for name, process in self._processes.items():
            assert process.poll() is None, (self.folder / f"{name}.log").read_text()[-3000:]
        try:
            return self.request("GET", "/readyz").status_code == 200
        except (httpx.TransportError, OSError):
            return False

    def _spawn(self, name, *arguments):
        with (self.folder / f"{name}.log").open("a") as log:
            command = [self._programs[name], *arguments]
            self._processes[name] = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)

    def _stop(self, name):
        process = self._processes.pop(name)
        process.kill()  # An orderly stop waits a minute for open watches.
        process.wait()


@contextmanager
def running_cluster(folder):
    cluster = Cluster(folder)
    try:
        cluster.start()
        cluster.apply_rbac()
        yield cluster
    finally:
        cluster.close()


def _collection(raw):
    root = f"/apis/{raw['apiVersion']}" if "/" in raw["apiVersion"] else "/api/v1"
    plural = f"{raw['kind'].lower()}s".replace("policys", "policies")
    is_global = raw["kind"] in _CLUSTER_SCOPED or raw["kind"].startswith("Cluster")
    return f"{root}{'' if is_global else '/namespaces/' + raw['metadata']['namespace']}/{plural}"


def _accepted(reply):
    assert reply.is_success, reply.text
    return reply.json()
