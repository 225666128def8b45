import json

import pytest

from cpumodel.fit.manifest import MAX_MANIFEST_BYTES, WhichWorkloadError, read_manifest
from cpumodel.fit.pinning import needs_of, why_shared
from tests.support.manifests import container, demand_of, pod

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: upf
spec:
  replicas: 3
  template:
    spec:
      containers:
        - name: app
          image: upf:1
          resources:
            requests: {memory: 1024Mi}
            limits:
              cpu: 2
              memory: 1Gi
"""
SERVICE = "# Source: chart/service.yaml\n---\nkind: Service\nmetadata: {name: upf}\n---\n---\n"


def sizes(demand):
    return {need.name: need.cpus for need in needs_of(demand.pod)}


@pytest.mark.parametrize(
    "text",
    [
        *(DEPLOYMENT.replace("cpu: 2", f"cpu: {spelling}") for spelling in ('"2"', "2.0", "2000m", "2e0", "2 # cores")),
        SERVICE + "\ufeff" + DEPLOYMENT,
        DEPLOYMENT + "---\nkind: Pod\nmetadata: {name: test, annotations: {helm.sh/hook: test}}\n",
        "x: [&a {cpu: 9}, &a {cpu: 2}, &b {memory: 1Gi}]\n"
        + DEPLOYMENT.replace("cpu: 2", "<<: *a").replace("memory: 1Gi", "<<: *b"),
        "\ufeff" + DEPLOYMENT.replace("\n", "\r\n"),
        SERVICE + DEPLOYMENT + "---\nkind: ConfigMap\ndata: {page: '{{ .Title }}'}\n",
        DEPLOYMENT.replace("requests: {memory: 1024Mi}\n            limits:", "requests: &size")
        + "            limits: *size",
        DEPLOYMENT.replace(
            "requests: {memory: 1024Mi}", "requests: &size {cpu: 2, memory: 5Mi}\n            limits: {<<: *size}"
        ).partition("\n            limits:\n")[0],
    ],
)
def test_a_manifest_reads_alike_however_it_is_written(text):
    assert read_manifest(text) == read_manifest(DEPLOYMENT)
    assert (sizes(read_manifest(text)), read_manifest(text).replicas) == ({"app": 2}, 3)


@pytest.mark.parametrize(
    ("kind", "spec", "replicas"),
    [
        ("StatefulSet", lambda template: {"replicas": 2, "template": template}, 2),
        ("DaemonSet", lambda template: {"template": template}, None),
        ("Job", lambda template: {"parallelism": 4, "template": template}, 4),
        ("CronJob", lambda template: {"jobTemplate": {"spec": {"template": template}}}, 1),
    ],
)
def test_every_kind_of_workload_as_json_in_a_list(kind, spec, replicas):
    workload = {"kind": kind, "metadata": {"name": "upf"}, "spec": spec({"spec": pod(2.0)["spec"]})}

    demand = read_manifest(json.dumps({"kind": "List", "items": [workload]}))

    assert (demand.pod.workload, sizes(demand), demand.replicas) == (f"{kind}/upf", {"app": 2}, replicas)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cpu: 2", "cpu: {{ .Values.cpu }}", "line 15 is an unrendered template"),
        ("cpu: 2", "cpu: {{cpu}}", "line 15 is an unrendered template"),
        ("spec:\n  replicas", "{{- if .Values.on }}\nspec:\n  replicas", "line 5 is an unrendered template"),
        ("cpu: 2", 'cpu: "{{ .Values.cpu }}"', r"containers\[0\].resources.limits.cpu: .* Render the template first"),
        ("cpu: 2", "cpu: ${CPUS}", r"limits.cpu: '\$\{CPUS\}' is not a quantity .* Render the template first"),
        (
            "cpu: 2",
            "cpu: 2 cores",
            r"Deployment upf: spec.template.spec.containers\[0\].resources.limits.cpu: '2 cores'",
        ),
        ("cpu: 2", "cpu: -2", "limits.cpu: '-2' is not a quantity"),
        ("cpu: 2", "cpu: 1,5", "limits.cpu: '1,5' is not a quantity"),
        ("1024Mi", "1GB", "requests.memory: '1GB' is not a quantity"),
        ("1024Mi", "2Gi", "requests.memory is above its limit"),
        ("cpu: 2", "cpus: 2", "resources.limits.cpus is not a field"),
        ("            limits:", "            limit:", "resources.limit is not a field"),
        (
            "replicas: 3",
            "nodeSelector: {a: b}",
            "spec.nodeSelector is not a field; it belongs under spec.template.spec",
        ),
        ("image: upf:1", "tolerations: []", r"containers\[0\].tolerations is not a field"),
        ("      containers:", "      nodeSelector: {a: '{{ .a }}'}\n      containers:", "nodeSelector: .* Render the"),
        ("  replicas", "  x: |\n    a: {{ b }}\n  y: 1\n  z: 1\n replicas", "not valid YAML or JSON .line 10"),
        ("replicas: 3", "replicas: many", "spec.replicas: 'many' is not a whole number"),
        ("containers:", "container:", "spec.template.spec.containers is missing"),
        ("kind: Deployment", "kind: Deploymnet", "it holds no Pod, .* only 'Deploymnet'"),
        ("  replicas", "\treplicas", "line 6"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_manifest(DEPLOYMENT.replace(old, new))


def test_one_of_several_workloads_must_be_picked():
    text = DEPLOYMENT + "---\n" + json.dumps(pod(4, name="probe"))

    with pytest.raises(WhichWorkloadError, match="pick one of Deployment/upf and Pod/probe"):
        read_manifest(text)
    assert [sizes(read_manifest(text, name)) for name in ("deployment/upf", "probe")] == [{"app": 2}, {"app": 4}]


def test_namesakes_are_told_apart_by_their_namespace():
    text = json.dumps([pod(cpus) | {"metadata": {"name": "p", "namespace": f"ns{cpus}"}} for cpus in (1, 2)])

    with pytest.raises(WhichWorkloadError, match="ns1/Pod/p and ns2/Pod/p"):
        read_manifest(text)
    assert sizes(read_manifest(text, "ns2/Pod/p")) == {"app": 2}


def test_aliases_and_sheer_size_are_refused():
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(60))

    with pytest.raises(ValueError, match="with its aliases it has more than the limit"):
        read_manifest(DEPLOYMENT + bomb)
    with pytest.raises(ValueError, match="larger than the limit of 512 KiB"):
        read_manifest(DEPLOYMENT + "#" * MAX_MANIFEST_BYTES)


def with_resources(name, **resources):
    return {"name": name, "resources": resources}


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (pod("1500m"), "container app has a resources.requests.cpu of 1500m"),
        (pod(with_resources("app", limits={"cpu": 2})), "container app has no resources.limits.memory"),
        (pod(with_resources("app", requests={"cpu": 2})), "container app has no resources.limits.cpu"),
        (pod(2, initContainers=[{"name": "wait"}]), "container wait has no resources.limits.cpu"),
        (
            pod(2, with_resources("proxy", requests={"cpu": "100m"}, limits={"cpu": 2, "memory": "1Gi"})),
            "container proxy has a resources.requests.cpu that differs from its resources.limits.cpu",
        ),
        (pod(2, resources={"limits": {"cpu": 2}}), "sets spec.resources"),
    ],
)
def test_what_would_not_be_pinned_names_the_container_and_the_field(manifest, words):
    new = demand_of(manifest).pod

    assert words in why_shared(new, new.container("app"))


def test_a_fractional_container_leaves_its_whole_siblings_pinned():
    assert sizes(demand_of(pod(2, container("logs", "250m")))) == {"app": 2, "logs": 0}
