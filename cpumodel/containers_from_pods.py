"""What the pod objects add to the containers that the node found."""

from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.document import Container
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.report import NodeReport, PodName


def pods_by_node_uid(report: NodeReport, objects: list[PodObject]) -> dict[str, PodObject]:
    """A pod that was written without a UID has `namespace.name` for one, and takes that of its namesake on the node."""
    by_uid = {pod.uid: pod for pod in objects}
    if not (on_node := {pod.uid for pod in report.pods or ()} - by_uid.keys()):
        return by_uid
    uids = {f"{pod.namespace}.{pod.name}": uid for uid, pod in report.pod_names.items() if uid in on_node}
    joined = (replace(pod, uid=uid, api_uid=uid) if (uid := uids.get(pod.uid)) else pod for pod in objects)
    return {pod.uid: pod for pod in joined}


def with_names(report: NodeReport, pods: dict[str, PodObject]) -> NodeReport:
    """Name what has no log yet, or at all."""
    if not pods:
        return report
    names = {container.id: container.name for pod in pods.values() for container in pod.containers if container.id}
    cgroups = report.pods
    if cgroups and not names.keys().isdisjoint([c.id for pod in cgroups for c in pod.containers if not c.name]):
        cgroups = [
            replace(pod, containers=[replace(c, name=c.name or names.get(c.id)) for c in pod.containers])
            for pod in cgroups
        ]
    pod_names = {uid: report.pod_names.get(uid) or PodName(pod.namespace, pod.name) for uid, pod in pods.items()}
    return replace(report, pods=cgroups, pod_names=pod_names | report.pod_names)


def containers_in(pods: dict[str, PodObject]) -> Iterator[Container]:
    """The running containers by the API's account, for a node whose cgroups are out of sight."""
    for pod in pods.values():
        for spec in pod.containers:
            if spec.state == "running" and not pod.is_finished:
                yield container_of(pod, spec, running=True)


def container_of(pod: PodObject, spec: PodContainer, running: bool | None) -> Container:
    return Container(
        namespace=pod.namespace,
        pod=pod.name,
        pod_uid=pod.uid,
        name=spec.name,
        subject=f"{pod.namespace}/{pod.name}/{spec.name}",
        id=spec.id if running else None,
        running=running,
        qos=pod.qos,
    )


def with_requests(container: Container, pod: PodObject | None) -> Container:
    if pod is None:
        return container
    spec, qos = pod.container(container.name), pod.qos or container.qos
    if spec is None:
        return replace(container, workload=pod.workload, qos=qos)
    admitted = spec.admitted_millicores
    return replace(
        container,
        workload=pod.workload,
        qos=qos,
        kind=spec.kind,
        asked=(spec.asked_millicores or 0) / 1000,
        admitted=None if admitted is None else admitted / 1000,
    )
