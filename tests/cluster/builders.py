"""Objects as an administrator would send them."""

PASSWORD = "hunter2-in-an-environment"


def raw(api_version, kind, name, namespace=None, **fields):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **fields.pop("metadata", {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def node(name, **labels):
    return raw("v1", "Node", name, metadata={"labels": labels}, status={"capacity": {"cpu": "16"}})


def pod(name, node_name, cpu="2", namespace="default", **spec):
    size = {"cpu": cpu, "memory": "1Gi"}
    container = {
        "name": "app",
        "image": "example.invalid/app",
        "env": [{"name": "PASSWORD", "value": PASSWORD}],
        "resources": {"requests": size, "limits": size},
    }
    return raw("v1", "Pod", name, namespace, spec={"nodeName": node_name, "containers": [container], **spec})


def profile(name):
    spec = {"cpu": {"reserved": "0,8", "isolated": "1-7,9-15"}, "nodeSelector": {"pool": "ran"}}
    return raw("performance.openshift.io/v2", "PerformanceProfile", name, spec=spec)


def profile_definition():
    return _definition("performance.openshift.io", "v2", "PerformanceProfile", "performanceprofiles", "Cluster")


def balloons_definition():
    return _definition("config.nri", "v1alpha1", "BalloonsPolicy", "balloonspolicies", "Namespaced")


def _definition(group, version, kind, plural, scope):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": scope,
        "names": {"kind": kind, "plural": plural},
        "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
    }
    return raw("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}", spec=spec)


def cmk_config(node_name, namespace):
    pools = "exclusive:\n  0:\n    2,10: []\nshared:\n  0:\n    3,11: []\ninfra:\n  0:\n    0,8: []\n"
    return raw("v1", "ConfigMap", f"cmk-config-{node_name}", namespace, data={"config": pools})


def cmk_binding(namespace):
    """What `kubectl create rolebinding` in docs/cluster.md makes."""
    name, group = "coreatlas-watcher-cmk", "rbac.authorization.k8s.io"
    subjects = [{"kind": "ServiceAccount", "name": "coreatlas-watcher", "namespace": "coreatlas"}]
    role = {"apiGroup": group, "kind": "ClusterRole", "name": name}
    return raw(f"{group}/v1", "RoleBinding", name, namespace, roleRef=role, subjects=subjects)


def cpu_slice(node_name):
    devices = [{"name": f"cpudev{cpu:03}", "attributes": {"dra.cpu/cpuID": {"int": cpu}}} for cpu in (2, 3, 10, 11)]
    pool = {"name": node_name, "generation": 1, "resourceSliceCount": 1}
    spec = {"driver": "dra.cpu", "nodeName": node_name, "pool": pool, "devices": devices}
    return raw("resource.k8s.io/v1", "ResourceSlice", f"{node_name}-cpus", spec=spec)


def cpu_claim(name, node_name):
    spec = {"devices": {"requests": [{"name": "cpus", "exactly": {"deviceClassName": "dra.cpu", "count": 2}}]}}
    results = [{"request": "cpus", "driver": "dra.cpu", "pool": node_name, "device": f"cpudev{c:03}"} for c in (2, 10)]
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node_name]}]}
    allocation = {"devices": {"results": results}, "nodeSelector": {"nodeSelectorTerms": [term]}}
    return raw("resource.k8s.io/v1", "ResourceClaim", name, "default", spec=spec, status={"allocation": allocation})


def rejection(pod_name, node_name):
    subject = {"kind": "Pod", "namespace": "default", "name": pod_name}
    fields = {"type": "Warning", "reason": "SMTAlignmentError", "message": "3 is odd", "source": {"host": node_name}}
    return raw("v1", "Event", f"{pod_name}.1", "default", involvedObject=subject, **fields)
