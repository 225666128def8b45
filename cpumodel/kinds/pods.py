"""Pods, less their environments, commands, volumes and all annotations but those of CPU managers."""

import re

from msgspec import Struct, field

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind
from cpumodel.kinds.pod_containers import PodContainer, read_containers, requests_in
from cpumodel.kinds.rejections import REASONS, Rejection
from cpumodel.kinds.scheduling import Scheduling, read_scheduling
from cpumodel.report import Qos

_DOMAINS = ("crio.io", "workload.openshift.io", "koordinator.sh", "nri.io", "coreatlas.io")
_QOS: dict[str | None, Qos] = {"Guaranteed": "Guaranteed", "Burstable": "Burstable", "BestEffort": "BestEffort"}
_SCHEDULED_JOB = re.compile(r"(.+)-[0-9]{8,}")  # A CronJob names its Jobs by the minute since 1970.


class PodObject(Struct, frozen=True, omit_defaults=True, gc=False):
    """`uid` is the one that the node knows, which for a static pod is not its mirror's `api_uid`."""

    namespace: str
    name: str
    uid: str
    api_uid: str
    node: str
    workload: str
    phase: str | None = None
    qos: Qos | None = None
    runtime_class: str | None = None
    has_pod_resources: bool = False
    resize_pending: str | None = None  # `Infeasible` or `Deferred`.
    resize_message: str | None = None
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    containers: list[PodContainer] = []
    pod_millicores: int | None = None  # The request in `spec.resources`.
    overhead_millicores: int = 0
    scheduling: Scheduling = field(default_factory=Scheduling)
    rejection: Rejection | None = None

    @property
    def is_finished(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    def container(self, name: str | None) -> PodContainer | None:
        for container in self.containers:  # Much quicker than a generator, and asked for every container.
            if container.name == name:
                return container
        return None


def trim(pod: Fields) -> PodObject | None:
    metadata, spec = pod.child("metadata"), pod.child("spec")
    name = metadata.required("name")
    return read_pod(metadata, spec, pod.child("status"), name) if spec.text("nodeName") else None


def read_pod(metadata: Fields, spec: Fields, status: Fields, name: str) -> PodObject:
    """It also reads a template, which has no status and mostly no node."""
    namespace, node = metadata.text("namespace") or "default", spec.text("nodeName") or ""
    api_uid = metadata.text("uid") or f"{namespace}.{name}"
    resize_pending, resize_message = _pending_resize(status)
    containers = read_containers(spec, status)
    reason = status.text("reason") if status.text("phase") == "Failed" else None
    rejected_at = status.text("startTime") or metadata.text("creationTimestamp")
    return PodObject(
        namespace=namespace,
        name=name,
        uid=metadata.text("annotations", "kubernetes.io/config.mirror") or api_uid,
        api_uid=api_uid,
        node=node,
        workload=_workload(metadata, name),
        phase=status.text("phase"),
        qos=_QOS.get(status.text("qosClass")),
        runtime_class=spec.text("runtimeClassName"),
        has_pod_resources=bool(spec.child("resources")),
        resize_pending=resize_pending,
        resize_message=resize_message,
        labels=_of_cpu_managers(metadata.child("labels")),
        annotations=_of_cpu_managers(metadata.child("annotations")),
        containers=containers,
        pod_millicores=_pod_request(spec.child("resources"), containers),
        overhead_millicores=spec.millicores("overhead", "cpu") or 0,
        scheduling=read_scheduling(spec),
        rejection=Rejection(node, namespace, name, api_uid, reason, status.text("message") or "", rejected_at)
        if reason and reason in REASONS
        else None,
    )


def _pod_request(resources: Fields, containers: list[PodContainer]) -> int | None:
    """A pod's missing request is its containers' sum, and its limit only where none of them has one."""
    is_summed = any(container.asked_millicores for container in containers)
    return (resources.child("requests") if is_summed else requests_in(resources)).millicores("cpu")


def _of_cpu_managers(fields: Fields) -> dict[str, str]:
    return Fields({k: v for k, v in fields.raw.items() if k.partition("/")[0].endswith(_DOMAINS)}).text_map()


def _workload(metadata: Fields, pod_name: str) -> str:
    """The top controller, as `Kind/name`. The names that controllers give tell it, with no more rights."""
    owner = next((owner for owner in metadata.children("ownerReferences") if owner.flag("controller")), None)
    if owner is None or owner.text("kind") == "Node":
        return f"Pod/{pod_name}"
    kind, name = owner.required("kind"), owner.required("name")
    template_hash = metadata.text("labels", "pod-template-hash")
    if kind == "ReplicaSet" and template_hash and name.endswith(f"-{template_hash}"):
        return f"Deployment/{name.removesuffix(f'-{template_hash}')}"
    scheduled = _SCHEDULED_JOB.fullmatch(name) if kind == "Job" else None
    return f"CronJob/{scheduled[1]}" if scheduled else f"{kind}/{name}"


def _pending_resize(status: Fields) -> tuple[str | None, str | None]:
    for condition in status.children("conditions"):
        if condition.text("type") == "PodResizePending" and condition.text("status") != "False":
            return condition.text("reason") or "Deferred", condition.text("message")
    before_1_33 = status.text("resize")
    return before_1_33 if before_1_33 in ("Infeasible", "Deferred") else None, None


KIND = Kind("Pod", "pods", "", ["v1"], "pods", trim, lambda pod: [pod.node])
