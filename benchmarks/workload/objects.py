"""Pods and Nodes of the size that an API server sends. Most of their bytes are fields that CoreAtlas must skip."""

from typing import Literal, NamedTuple

from cpumodel.cpuset import CpuSet
from cpumodel.simulation.scene import RawObject

Phase = Literal["pending", "running", "ending"]

_CREATED = "2026-01-05T03:12:00Z"
_DIGEST = "sha256:" + "5e" * 32


class Pod(NamedTuple):
    namespace: str
    workload: str
    name: str
    uid: str
    container_id: str
    sandbox_id: str
    grant: CpuSet


def _managed(manager: str, paths: list[str]) -> RawObject:
    fields = {f"f:{path}": {".": {}, "f:name": {}, "f:value": {}} for path in paths}
    return {"manager": manager, "operation": "Update", "time": _CREATED, "fieldsType": "FieldsV1", "fieldsV1": fields}


def _conditions(*kinds: str) -> list[RawObject]:
    return [{"type": kind, "status": "True", "lastProbeTime": None, "lastTransitionTime": _CREATED} for kind in kinds]


# Shared by all objects, so that the load generator can hold 250,000 of them.
_MANAGED = [_managed(name, [f"field-{n}" for n in range(22)]) for name in ("kube-controller-manager", "kubelet")]
_POD_CONDITIONS = _conditions("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
_MOUNTS = [{"name": "kube-api-access", "readOnly": True, "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"}]
_CONTAINER = {
    "name": "app",
    "image": "registry.example/team/app:1.42.0",
    "ports": [{"name": "http", "containerPort": 8080, "protocol": "TCP"}],
    "env": [{"name": f"SETTING_{n}", "value": f"value-of-setting-{n}"} for n in range(8)],
    "volumeMounts": _MOUNTS,
    "readinessProbe": {"httpGet": {"path": "/ready", "port": "http", "scheme": "HTTP"}, "periodSeconds": 10},
    "terminationMessagePath": "/dev/termination-log",
    "imagePullPolicy": "IfNotPresent",
}
_SOURCES = [{"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}}, {"configMap": {"name": "root-ca"}}]
_SPEC = {
    "volumes": [{"name": "kube-api-access", "projected": {"sources": _SOURCES, "defaultMode": 420}}],
    "restartPolicy": "Always",
    "terminationGracePeriodSeconds": 30,
    "dnsPolicy": "ClusterFirst",
    "serviceAccountName": "default",
    "schedulerName": "default-scheduler",
    "tolerations": [
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in ("not-ready", "unreachable")
    ],
    "priority": 0,
    "preemptionPolicy": "PreemptLowerPriority",
}
_SHARED_RESOURCES = {"requests": {"cpu": "500m", "memory": "1Gi"}, "limits": {"memory": "2Gi"}}
_IMAGES = [{"names": [f"registry.example/app-{n}@{_DIGEST}"], "sizeBytes": 10**8} for n in range(50)]
_ROOM = {"memory": "527988292Ki", "pods": "110", "ephemeral-storage": "936312440Ki", "hugepages-1Gi": "0"}


def pod_object(pod: Pod, node: str, phase: Phase) -> RawObject:
    size = {"cpu": str(len(pod.grant)), "memory": "4Gi"}
    resources = {"requests": size, "limits": size} if pod.grant else _SHARED_RESOURCES
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"{pod.workload}-7d9c5b6f48", "controller": True}
    metadata = {
        "namespace": pod.namespace,
        "name": pod.name,
        "uid": pod.uid,
        "creationTimestamp": _CREATED,
        "labels": {"app.kubernetes.io/name": pod.workload, "pod-template-hash": "7d9c5b6f48"},
        "ownerReferences": [owner],
        "managedFields": _MANAGED,
        **({"deletionTimestamp": _CREATED} if phase == "ending" else {}),
    }
    status: RawObject = {"phase": "Pending", "qosClass": "Guaranteed" if pod.grant else "Burstable"}
    if phase != "pending":
        container = {
            "name": "app",
            "containerID": f"containerd://{pod.container_id}",
            "state": {"running": {"startedAt": _CREATED}},
            "ready": True,
            "restartCount": 0,
            "image": _CONTAINER["image"],
            "imageID": _DIGEST,
            "allocatedResources": resources["requests"],
            "resources": resources,
            "volumeMounts": _MOUNTS,
        }
        status |= {"phase": "Running", "conditions": _POD_CONDITIONS, "containerStatuses": [container]}
    spec = {**_SPEC, "nodeName": node, "containers": [{**_CONTAINER, "resources": resources}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def node_object(name: str, number: int, heartbeats: int) -> RawObject:
    labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/os": "linux",
        "topology.kubernetes.io/zone": f"zone-{'abc'[number % 3]}",
        "pool": f"pool-{number % 10}",
        "rack": f"rack-{number // 40:03}",
        "coreatlas.io/simulated": "true",
    }
    status = {
        "capacity": {"cpu": "128", **_ROOM},
        "allocatable": {"cpu": "124", **_ROOM},
        "conditions": [{"type": "Ready", "status": "True", "message": f"status number {heartbeats}"}],
        "images": _IMAGES,
    }
    metadata = {"name": name, "labels": labels, "managedFields": _MANAGED}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": {}, "status": status}
