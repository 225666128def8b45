"""What the chart renders."""

import pytest
import yaml

from cpumodel import __version__
from tests.deploy.tools import CHART, SHARED, VARIANTS, helm, of_kind, pods, render, variables, variant
from tests.support.needs import REPOSITORY


@pytest.mark.parametrize("name", VARIANTS)
def test_lint(name):
    result = helm("lint", "--strict", CHART, values=VARIANTS[name])

    assert result.returncode == 0, result.stdout


def test_the_default_is_one_replica_on_a_volume():
    (deployment,), (claim,) = (of_kind(variant("default"), kind) for kind in ("Deployment", "PersistentVolumeClaim"))
    web = deployment["spec"]["template"]["spec"]

    assert (deployment["spec"]["replicas"], deployment["spec"]["strategy"]) == (1, {"type": "Recreate"})
    assert web["volumes"][0]["persistentVolumeClaim"]["claimName"] == claim["metadata"]["name"]
    assert claim["metadata"]["annotations"] == {"helm.sh/resource-policy": "keep"}
    assert "--in-cluster" in web["containers"][0]["command"]
    assert web["containers"][0]["image"] == f"localhost/coreatlas:{__version__}"


def test_on_redis_each_process_is_a_pod_and_one_watches():
    found = pods(variant("shared"))

    assert set(found) == {"agent", "web", "worker", "beat", "watcher"}
    assert [name for name, pod in found.items() if "--in-cluster" in pod["containers"][0]["command"]] == ["watcher"]
    assert {name for name, pod in found.items() if pod["automountServiceAccountToken"]} == {"web", "watcher"}
    assert not of_kind(variant("shared"), "PersistentVolumeClaim")


def test_maintenance_leaves_one_idle_pod_with_the_stores_address():
    replicas = {
        raw["metadata"]["name"]: raw["spec"]["replicas"] for raw in of_kind(variant("maintenance"), "Deployment")
    }
    web = pods(variant("maintenance"))["web"]

    assert {name: count for name, count in replicas.items() if count} == {"coreatlas-web": 1}
    assert (web.get("initContainers"), web["containers"][0]["command"]) == (None, ["sleep", "infinity"])
    assert variables(web) == variables(pods(variant("shared"))["web"])


@pytest.mark.parametrize("name", VARIANTS)
def test_no_secret_is_rendered_and_no_service_sets_a_variable(name):
    assert not of_kind(variant(name), "Secret")
    assert {pod["enableServiceLinks"] for pod in pods(variant(name)).values()} == {False}


@pytest.mark.parametrize("name", VARIANTS)
def test_the_agent_only_reads_folders(name):
    agent = pods(variant(name))["agent"]
    containers = [*agent.get("initContainers", ()), *agent["containers"]]
    mounts = [mount for container in containers for mount in container["volumeMounts"]]

    assert all(mount["readOnly"] and "subPath" not in mount for mount in mounts)
    assert {v["hostPath"]["type"] for v in agent["volumes"] if "hostPath" in v} == {"Directory", "DirectoryOrCreate"}
    assert agent["automountServiceAccountToken"] is False
    added = ["SYS_PTRACE", "DAC_READ_SEARCH"] if name == "everything" else []
    assert agent["containers"][0]["securityContext"]["capabilities"] == {"drop": ["ALL"], "add": added}


def test_a_kubelet_folder_elsewhere_is_mounted_where_the_agent_looks():
    agent = pods(render({"agent": {"kubelet": {"folder": "/var/lib/k0s/kubelet/", "hide": ["pki"]}}}))["agent"]
    sources = {volume["name"]: volume.get("hostPath", {}).get("path") for volume in agent["volumes"]}
    mounts = {mount["mountPath"]: sources[mount["name"]] for mount in agent["containers"][0]["volumeMounts"]}

    assert (mounts["/host/var/lib/kubelet"], mounts["/host/var/lib/kubelet/pki"]) == ("/var/lib/k0s/kubelet", None)
    assert [sources[m["name"]] for m in agent["initContainers"][0]["volumeMounts"]] == ["/var/lib/k0s/kubelet/pki"]


def test_the_watchers_rights_are_those_of_the_plain_manifest():
    plain = of_kind(yaml.safe_load_all((REPOSITORY / "deploy/rbac.yaml").read_text()), "ClusterRole")
    roles = of_kind(variant("everything"), "ClusterRole", "Role")
    rules = {role["metadata"]["name"].rpartition(".")[2]: role["rules"] for role in roles}

    assert [rules["watcher"], rules["cmk"]] == [role["rules"] for role in plain]


def test_a_shared_token_without_the_watcher_needs_no_rights():
    assert not of_kind(variant("shared-token"), "ClusterRole", "Role")
    assert {raw["kind"] for raw in variant("agents-only")} == {"ServiceAccount", "DaemonSet"}


def test_the_public_address_shapes_the_ingress():
    (ingress,) = of_kind(variant("everything"), "Ingress")
    (rule,) = ingress["spec"]["rules"]

    assert (rule["host"], rule["http"]["paths"][0]["path"]) == ("tools.example.com", "/coreatlas")
    assert ingress["spec"]["tls"] == [{"hosts": ["tools.example.com"], "secretName": "site"}]
    assert of_kind(variant("openshift"), "Ingress")[0]["spec"]["rules"][0]["http"]["paths"][0]["path"] == "/"


def test_tls_reaches_everyone_who_calls_the_dashboard():
    objects = variant("everything")
    web = pods(objects)["web"]["containers"][0]
    (endpoint,) = of_kind(objects, "ServiceMonitor")[0]["spec"]["endpoints"]

    assert variables(pods(objects)["agent"])["COREATLAS_SERVER"] == "https://coreatlas.atlas.svc:8000"
    assert {web[f"{probe}Probe"]["httpGet"]["scheme"] for probe in ("startup", "liveness", "readiness")} == {"HTTPS"}
    assert "HTTPS" in of_kind(objects, "Ingress")[0]["metadata"]["annotations"].values()
    assert endpoint["scheme"] == "https"
    assert endpoint["authorization"] == {"credentials": {"name": "prometheus", "key": "token"}}
    assert endpoint["tlsConfig"] == {
        "serverName": "coreatlas.atlas.svc",
        "ca": {"configMap": {"name": "ca", "key": "ca.crt"}},
    }


@pytest.mark.parametrize(("store", "sender"), [({}, "web"), (SHARED, "worker")])
def test_only_the_sender_of_alerts_holds_their_secrets(store, sender):
    found = pods(render({**store, "alerts": {"existingSecret": "rules", "receiverSecret": "receivers"}}))

    assert [name for name, pod in found.items() if "COREATLAS_ALERTS_FILE" in variables(pod)] == [sender]
    assert [name for name, pod in found.items() if "receivers" in str(pod["volumes"])] == [sender]


def test_the_web_pod_knows_of_the_mail_server_too():
    found = pods(variant("everything"))

    assert {name for name, pod in found.items() if "COREATLAS_SMTP_URL_FILE" in variables(pod)} == {"web", "worker"}


def test_doctor_sees_the_trusted_proxies_in_the_watchers_pod_too():
    found = pods(variant("everything"))

    assert {variables(found[name])["COREATLAS_TRUSTED_PROXIES"] for name in ("web", "watcher")} == {
        "10.0.0.0/8,fd00::/8"
    }


def test_openshift_picks_the_dashboards_user_and_admits_the_agent():
    objects = render({"openshift": {"enabled": True}, "agent": {"readEnvironments": True}})
    (scc,), agent = of_kind(objects, "SecurityContextConstraints"), pods(objects)["agent"]

    assert not {"runAsUser", "fsGroup"} & set(pods(objects)["web"]["securityContext"])
    assert scc["users"] == [f"system:serviceaccount:atlas:{agent['serviceAccountName']}"]
    assert scc["allowedCapabilities"] == agent["containers"][0]["securityContext"]["capabilities"]["add"]
    assert set(scc["volumes"]) == {key for volume in agent["volumes"] for key in volume} - {"name"}


def test_a_variable_of_ones_own_replaces_the_charts():
    values = {"agent": {"extraEnv": [{"name": "COREATLAS_LOG_FORMAT", "value": "json"}]}}
    env = pods(render(values))["agent"]["containers"][0]["env"]

    assert [variable["value"] for variable in env if variable["name"] == "COREATLAS_LOG_FORMAT"] == ["json"]


def test_a_digest_pins_an_image():
    digest = "sha256:" + "ab" * 32
    found = pods(render({"image": {"registry": "r.example/", "tag": "7", "agent": {"digest": digest}}}))

    assert found["agent"]["containers"][0]["image"] == f"r.example/coreatlas-agent@{digest}"
    assert found["web"]["containers"][0]["image"] == "r.example/coreatlas:7"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("dashbord.replicas=2", "'dashbord' not allowed"),
        ("agent.mounts.cmks=true", "'cmks' not allowed"),
        ("agent.mounts.extra={/var/../}", "/agent/mounts/extra/0"),
        ("publicUrl=coreatlas.example.com", "/publicUrl"),
        ("agent.resources.requests.cpu=1,agent.resources.limits.cpu=1", "under one CPU"),
        ("agent.resources.requests.cpu=2000m", "under one CPU"),
        ("agent.resources.requests.cpu=0.9999", "under one CPU"),  # Kubernetes rounds it up.
        ("agent.resources.requests=null,agent.resources.limits.cpu=1", "under one CPU"),
        ("agent.resources=null", "under one CPU"),
        ("dashboard.replicas=2", "needs database.existingSecret and redis.existingSecret"),
        ("worker.replicas=2,database.existingSecret=s", "worker.replicas above 1"),
        ("redis.existingSecret=s,secretKey.existingSecret=s", "cannot share SQLite"),
        ("redis.existingSecret=s,database.existingSecret=s", "needs secretKey.existingSecret"),
        ("persistence.existingClaim=c,persistence.enabled=false", "would not be used"),
        ("maintenance=true,persistence.enabled=false", "would end with the pod"),
        ("dashboard.enabled=false", "agent.server must say"),
        ("dashboard.enabled=false,agent.enabled=false", "nothing to install"),
        ("dashboard.enabled=false,agent.server=http://d,serviceMonitor.enabled=true", "need dashboard.enabled"),
        ("ingress.enabled=true", "needs a publicUrl"),
        ("ingress.enabled=true,publicUrl=http://10.0.0.1", "with a host name"),
        ("ingress.enabled=true,publicUrl=http://a.example,ingress.existingSecret=s", "an https:// publicUrl"),
        ("tls.existingSecret=s", "agents cannot verify"),
        ("tls.ca.existingSecret=s", "without TLS"),
        ("oidc.ca.existingSecret=s,oidc.ca.existingConfigMap=c", "not both"),
        ("oidc.issuer=https://id.example,oidc.clientId=c,oidc.adminGroups={a}", "OIDC needs"),
        ("oidc.issuer=https://id.example,oidc.clientId=c,publicUrl=https://a.example", "admit nobody"),
        ("serviceMonitor.enabled=true", "--role viewer"),
        ("alerts.existingSecret=s,alerts.config.rules={}", "not both"),
        ("watcher.enabled=false,watcher.cmkNamespace=cmk", "needs watcher.enabled"),
        ("fullnameOverride=5g", "with a letter"),
    ],
)
def test_values_that_cannot_work_are_refused(setting, message):
    result = helm("template", CHART, "--set", setting)

    assert result.returncode != 0
    assert message in result.stderr


def test_an_older_cluster_needs_a_shared_token():
    assert "set agent.existingSecret" in helm("template", CHART, "--kube-version", "v1.29.9-eks-1").stderr
    assert "recursiveReadOnly" not in str(render(VARIANTS["shared-token"], "--kube-version", "v1.29.9-eks-1"))
