"""Pods, less their environments, commands, volumes and all annotations but those of CPU managers."""

import re
from typing import Literal

from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind
from cpumodel.report import Qos

ContainerKind = Literal["app", "init", "sidecar", "ephemeral"]

_DOMAINS = ("crio.io", "workload.openshift.io", "koordinator.sh", "nri.io", "coreatlas.io")
_QOS: dict[str | None, Qos] = {"Guaranteed": "Guaranteed", "Burstable": "Burstable", "BestEffort": "BestEffort"}
_SCHEDULED_JOB = re.compile(r"(.+)-[0-9]{8,}")  # A CronJob names its Jobs by the minute since 1970.


class PodContainer(Struct, frozen=True, omit_defaults=True):
    """`admitted_millicores` lags `asked_millicores` during a resize. `waiting_reason` is such as `CrashLoopBackOff`."""

    name: str
    kind: ContainerKind = "app"
    id: str | None = None
    state: Literal["running", "waiting", "terminated"] | None = None
    waiting_reason: str | None = None
    asked_millicores: int | None = None
    admitted_millicores: int | None = None
    is_guaranteed: bool = False  # Its own CPU and memory requests equal its limits.
    extended_resources: dict[str, str] = {}
    claims: list[str] = []  # The names of ResourceClaims in the pod's namespace.


class PodObject(Struct, frozen=True, omit_defaults=True):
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

    @property
    def is_finished(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    def container(self, name: str | None) -> PodContainer | None:
        return next((container for container in self.containers if container.name == name), None)


def trim(pod: Fields) -> PodObject | None:
    metadata, spec, status = pod.child("metadata"), pod.child("spec"), pod.child("status")
    name, node = metadata.required("name"), spec.text("nodeName")
    if node is None:
        return None
    namespace = metadata.text("namespace") or "default"
    api_uid = metadata.text("uid") or f"{namespace}.{name}"
    resize_pending, resize_message = _pending_resize(status)
    return PodObject(
        namespace=namespace,
        name=name,
        uid=metadata.text("annotations", "kubernetes.io/config.mirror") or api_uid,
        api_uid=api_uid,
        node=node,
        workload=_workload(metadata),
        phase=status.text("phase"),
        qos=_QOS.get(status.text("qosClass")),
        runtime_class=spec.text("runtimeClassName"),
        has_pod_resources=bool(spec.child("resources")),
        resize_pending=resize_pending,
        resize_message=resize_message,
        labels=_of_cpu_managers(metadata.child("labels")),
        annotations=_of_cpu_managers(metadata.child("annotations")),
        containers=_containers(spec, status),
    )


def _of_cpu_managers(fields: Fields) -> dict[str, str]:
    return Fields({k: v for k, v in fields.raw.items() if k.partition("/")[0].endswith(_DOMAINS)}).text_map()


def _workload(metadata: Fields) -> str:
    """The top controller, as `Kind/name`. The names that controllers give tell it, with no more rights."""
    owner = next((owner for owner in metadata.children("ownerReferences") if owner.flag("controller")), None)
    if owner is None or owner.text("kind") == "Node":
        return f"Pod/{metadata.required('name')}"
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


def _containers(spec: Fields, status: Fields) -> list[PodContainer]:
    made = {made.text("name"): made.text("resourceClaimName") for made in status.children("resourceClaimStatuses")}
    claims = {
        claim.text("name"): claim.text("resourceClaimName") or made.get(claim.text("name"))
        for claim in spec.children("resourceClaims")
    }
    lists: tuple[tuple[ContainerKind, str, str], ...] = (
        ("init", "initContainers", "initContainerStatuses"),
        ("app", "containers", "containerStatuses"),
        ("ephemeral", "ephemeralContainers", "ephemeralContainerStatuses"),
    )
    containers = []
    for kind, specs, statuses in lists:
        by_name = {one.text("name"): one for one in status.children(statuses)}
        containers += [
            _container(c, by_name.get(c.text("name"), Fields(None)), kind, claims) for c in spec.children(specs)
        ]
    return containers


def _container(spec: Fields, status: Fields, kind: ContainerKind, claims: dict[str | None, str | None]) -> PodContainer:
    limits = spec.child("resources", "limits")
    requests = Fields({**limits.raw, **spec.child("resources", "requests").raw}, f"{spec.place}.resources.requests")
    admitted = status.millicores("allocatedResources", "cpu") or status.millicores("resources", "requests", "cpu")
    states: tuple[Literal["running", "waiting", "terminated"], ...] = ("running", "waiting", "terminated")
    return PodContainer(
        name=spec.required("name"),
        kind="sidecar" if kind == "init" and spec.text("restartPolicy") == "Always" else kind,
        id=(status.text("containerID") or "").rpartition("/")[2] or None,
        state=next((state for state in states if state in status.child("state").raw), None),
        waiting_reason=status.text("state", "waiting", "reason"),
        asked_millicores=requests.millicores("cpu"),
        admitted_millicores=admitted,
        is_guaranteed=all(limits.text(r) and limits.text(r) == requests.text(r) for r in ("cpu", "memory")),
        extended_resources={name: amount for name, amount in requests.text_map().items() if "/" in name},
        claims=[name for claim in spec.children("resources", "claims") if (name := claims.get(claim.text("name")))],
    )


KIND = Kind("Pod", "pods", "", ["v1"], "pods", trim, lambda pod: [pod.node])
