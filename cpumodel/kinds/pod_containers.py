"""A pod's containers: what each asks for, and how it stands."""

from typing import Literal

from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.quantity import parse_amount

ContainerKind = Literal["app", "init", "sidecar", "ephemeral"]
QosGap = Literal["cpu-limit", "memory-limit", "cpu-request", "memory-request"]

_NO_STATUS = Fields(None)


class PodContainer(Struct, frozen=True, omit_defaults=True, gc=False):
    """`admitted_millicores` lags `asked_millicores` during a resize. `waiting_reason` is such as `CrashLoopBackOff`."""

    name: str
    kind: ContainerKind = "app"
    id: str | None = None
    state: Literal["running", "waiting", "terminated"] | None = None
    waiting_reason: str | None = None
    asked_millicores: int | None = None
    admitted_millicores: int | None = None
    qos_gap: QosGap | None = None  # A limit that is missing, or a request that differs from its limit.
    extended_resources: dict[str, str] = {}
    claims: list[str] = []  # The names of ResourceClaims in the pod's namespace.


def read_containers(spec: Fields, status: Fields) -> list[PodContainer]:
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
        if specs in spec.raw or statuses in status.raw:
            by_name = {one.text("name"): one for one in status.children(statuses)}
            for one in spec.children(specs):
                containers.append(_container(one, by_name.get(one.text("name"), _NO_STATUS), kind, claims))
    return containers


def requests_in(resources: Fields) -> Fields:
    """A missing request is its limit, as the API server has it once there is a pod."""
    limits, requests = resources.child("limits"), resources.child("requests")
    for amounts in (limits, requests):  # So that an error names the place where the value was written.
        for name in ("cpu", "memory"):
            amounts.parsed(parse_amount, name)
    given = {name: amount for name, amount in requests.raw.items() if requests.text(name) is not None}
    return requests.holding({**limits.raw, **given})


def _container(spec: Fields, status: Fields, kind: ContainerKind, claims: dict[str | None, str | None]) -> PodContainer:
    resources = spec.child("resources")
    requests = requests_in(resources)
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
        qos_gap=_qos_gap(requests, resources.child("limits")),
        extended_resources={name: amount for name, amount in requests.text_map().items() if "/" in name},
        claims=[name for claim in resources.children("claims") if (name := claims.get(claim.text("name")))],
    )


def _qos_gap(requests: Fields, limits: Fields) -> QosGap | None:
    gaps: tuple[tuple[str, QosGap, QosGap], ...] = (
        ("cpu", "cpu-limit", "cpu-request"),
        ("memory", "memory-limit", "memory-request"),
    )
    for name, no_limit, other_request in gaps:
        if not (limit := limits.parsed(parse_amount, name)):
            return no_limit
        if limit != requests.parsed(parse_amount, name):
            return other_request
    return None
