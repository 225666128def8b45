"""A simulated node as its agent and the Kubernetes API would describe it."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS
from cpumodel.object_files import ObjectSet
from cpumodel.objects import KINDS, ClusterObjects
from cpumodel.report import NodeReport, PodCgroup, Source

RawObject = dict[str, Any]


class Scene(NamedTuple):
    """`objects` are as the API serves them: the Node, a Pod for each of the report's, then whatever a manager adds."""

    name: str
    report: NodeReport
    objects: list[RawObject]

    @property
    def pods(self) -> list[RawObject]:
        return [raw for raw in self.objects if raw["kind"] == "Pod"]


def kubelet_scene(name: str, pool: str, report: NodeReport) -> Scene:
    """The plain scene, which a manager's `dress` turns into its own. Each pod has one container, `app`."""
    cpus = {"cpu": str(len(report.topology.online if report.topology else NO_CPUS))}
    labels = {"kubernetes.io/hostname": name, "pool": pool, "coreatlas.io/simulated": "true"}
    node = {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "status": {"capacity": dict(cpus), "allocatable": dict(cpus)},
    }
    return Scene(name, report, [node, *(_pod(name, report, pod) for pod in report.pods or ())])


def objects_of(scene: Scene) -> ClusterObjects:
    """As the watcher would store them."""
    objects = ObjectSet({kind.field: {} for kind in KINDS})
    objects.add(scene.objects)
    return objects.of_node(scene.name)


def with_source(report: NodeReport, name: str) -> NodeReport:
    return replace(report, sources=[*report.sources, Source(name, "ok")])


def rejected_pod(node: str, cpus: int) -> RawObject:
    resources = {"limits": {"cpu": str(cpus), "memory": "1Gi"}}
    message = "Pod was rejected: Resources cannot be allocated with Topology locality"
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": "ran", "name": f"du-{node}", "uid": f"rejected-on-{node}"},
        "spec": {"nodeName": node, "containers": [{"name": "app", "resources": resources}]},
        "status": {"phase": "Failed", "qosClass": "Guaranteed", "reason": "TopologyAffinityError", "message": message},
    }


def _pod(node: str, report: NodeReport, pod: PodCgroup) -> RawObject:
    name, (cgroup,) = report.pod_names[pod.uid], pod.containers
    grant = report.checkpoint.entries.get(pod.uid, {}).get("app") if report.checkpoint else cgroup.enforced
    size = {"cpu": str(len(grant)) if grant and pod.qos == "Guaranteed" else "250m", "memory": "1Gi"}
    resources = {"requests": dict(size), **({"limits": dict(size)} if pod.qos == "Guaranteed" else {})}
    owner = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": name.name.rpartition("-")[0], "controller": True}
    status = {"name": "app", "containerID": f"containerd://{cgroup.id}", "state": {"running": {}}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": name.namespace, "name": name.name, "uid": pod.uid, "ownerReferences": [owner]},
        "spec": {"nodeName": node, "containers": [{"name": "app", "resources": resources}]},
        "status": {"phase": "Running", "qosClass": pod.qos, "containerStatuses": [status]},
    }
