"""Helm and Docker Compose, and what they make of our files."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
import yaml

from tests.support.needs import REPOSITORY, require
from tests.support.servers import clean_environment

CHART = REPOSITORY / "deploy/chart"
_FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "coreatlas-tests/packaging/bin"

SHARED = {name: {"existingSecret": "store"} for name in ("database", "redis", "secretKey")}
EVERYTHING = {
    **SHARED,
    "publicUrl": "https://Tools.example.com:8443/coreatlas/",
    "image": {"registry": "registry.example.com:5000/tools", "pullSecrets": ["pull"]},
    "logs": {"format": "json", "level": "info"},
    "agent": {
        "readEnvironments": True,
        "maxUnavailable": 5,
        "priorityClassName": "system-node-critical",
        "mounts": {"nri": True, "cmk": True, "extra": ["/etc/kubernetes/kubelet/", "/etc/cmk"]},
    },
    "dashboard": {
        "replicas": 3,
        "trustedProxies": ["10.0.0.0/8", "fd00::/8"],
        "podLabels": {"team": "platform"},
        "podAnnotations": {"example.com/audited": "true"},
        "tolerations": [{"key": "infra", "operator": "Exists"}],
        "extraEnv": [{"name": "COREATLAS_HISTORY_DAYS", "value": "90"}],
        "extraVolumes": [{"name": "backups", "emptyDir": {}}],
        "extraVolumeMounts": [{"name": "backups", "mountPath": "/backups"}],
    },
    "worker": {"replicas": 2},
    "watcher": {"cmkNamespace": "default"},
    "ingress": {"enabled": True, "className": "nginx", "existingSecret": "site"},
    "tls": {"existingSecret": "tls", "ca": {"existingConfigMap": "ca"}},
    "oidc": {
        "issuer": "https://id.example.com/realms/main",
        "clientId": "coreatlas",
        "existingSecret": "oidc",
        "ca": {"existingSecret": "oidc"},
        "adminGroups": ["sre", "cn=CPU admins,dc=example"],
        "operatorGroups": ["on-call"],
        "viewerGroups": ["staff"],
        "namespaceGroups": {"team-a": ["shop", "web"]},
        "groupsClaim": "roles",
        "usernameClaim": "email",
        "scopes": "openid email",
        "label": 'The "firm": $(HOME)',
    },
    "alerts": {
        "config": {"receivers": [], "rules": []},
        "receiverSecret": "receivers",
        "heartbeat": {"existingSecret": "alerts"},
        "smtp": {"existingSecret": "alerts"},
        "emailFrom": "coreatlas@example.com",
    },
    "serviceMonitor": {"enabled": True, "existingSecret": "prometheus", "labels": {"release": "monitoring"}},
    "networkPolicy": {"enabled": True, "from": [{"namespaceSelector": {"matchLabels": {"role": "ingress"}}}]},
}
VARIANTS = {
    "default": {},
    "postgresql": {"database": {"existingSecret": "store"}, "persistence": {"storageClass": "fast"}},
    "shared": SHARED,
    "everything": EVERYTHING,
    "maintenance": {**SHARED, "maintenance": True, "dashboard": {"replicas": 2}},
    "shared-token": {"agent": {"existingSecret": "agents"}, "watcher": {"enabled": False}},
    "agents-only": {
        "dashboard": {"enabled": False},
        "agent": {"server": "https://coreatlas.example.com", "existingSecret": "agents", "kubelet": {"hide": []}},
    },
    "openshift": {"openshift": {"enabled": True}, "publicUrl": "https://cpus.example", "ingress": {"enabled": True}},
}


def program(name):
    return require(shutil.which(name, path=f"{_FOLDER}{os.pathsep}{os.environ['PATH']}"), name)


def helm(*arguments, values=None):
    """It knows of no cluster but one that the arguments name."""
    command = [program("helm"), *map(str, arguments), "--values", "-"]
    environment = {"KUBECONFIG": os.devnull, "HOME": str(Path.home())}
    return subprocess.run(command, input=json.dumps(values or {}), capture_output=True, text=True, env=environment)


def render(values, *flags, release="coreatlas"):
    result = helm("template", release, CHART, "--namespace", "atlas", "--kube-version", "1.34.3", *flags, values=values)
    assert result.returncode == 0, result.stderr
    return [raw for raw in yaml.load_all(result.stdout, yaml.CSafeLoader) if raw]


@cache
def variant(name):
    return render(VARIANTS[name])


def of_kind(objects, *kinds):
    return [raw for raw in objects if raw["kind"] in kinds]


def pods(objects):
    """Each workload's pod spec, by component."""
    templates = (raw["spec"]["template"] for raw in of_kind(objects, "Deployment", "DaemonSet"))
    return {pod["metadata"]["labels"]["app.kubernetes.io/component"]: pod["spec"] for pod in templates}


def variables(pod):
    return {variable["name"]: variable.get("value") for variable in pod["containers"][0]["env"]}


@contextmanager
def running(arguments, log, given):
    """Yields a check that fails the test, with the log, once the process has ended."""
    with log.open("w") as file:
        process = subprocess.Popen(arguments, env=clean_environment(**given), stdout=file, stderr=file, cwd=log.parent)
    try:
        yield lambda: process.poll() is None or pytest.fail(log.read_text())
    finally:
        process.kill()
        process.wait()


class Checkout:
    """A copy of the compose file, so that nobody's own .env is read or written."""

    def __init__(self, folder):
        self.folder = folder
        self.env_file = folder / ".env"
        (folder / "deploy").mkdir()
        for name in ("docker-compose.yml", "deploy/make-env"):
            shutil.copy(REPOSITORY / name, folder / name)

    def make_env(self):
        subprocess.run([self.folder / "deploy/make-env"], check=True, capture_output=True)
        return self

    def config(self, profile="", **variables):
        command = [program("docker-compose"), "--profile", profile, "config", "--format", "json"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, env=variables)

    def services(self, profile="", **variables):
        result = self.config(profile, **variables)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)["services"]
