"""The fields by which a pod picks its nodes, and a node its pods."""

from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.text import excerpt

_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


class Taint(Struct, frozen=True, omit_defaults=True):
    key: str
    effect: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.key}{self.value and f'={self.value}'}:{self.effect}"


class Toleration(Struct, frozen=True, omit_defaults=True, gc=False):
    """What is `None` matches anything."""

    key: str | None = None
    effect: str | None = None
    value: str | None = None

    def covers(self, taint: Taint) -> bool:
        return (
            self.key in (None, taint.key) and self.effect in (None, taint.effect) and self.value in (None, taint.value)
        )


class Match(Struct, frozen=True, omit_defaults=True, gc=False):
    """A condition on a node's label or, if `is_field`, on its name."""

    key: str
    operator: str
    values: list[str] = []
    is_field: bool = False


class Scheduling(Struct, frozen=True, omit_defaults=True, gc=False):
    """One of `terms` must match in full. `other_rules` names the pod's rules that are not followed here."""

    selector: dict[str, str] = {}
    terms: list[list[Match]] | None = None
    tolerations: list[Toleration] = []
    other_rules: list[str] = []


def read_taints(spec: Fields) -> list[Taint]:
    """Those that keep pods away."""
    taints = (Taint(t.required("key"), t.required("effect"), t.text("value") or "") for t in spec.children("taints"))
    return [taint for taint in taints if taint.effect != "PreferNoSchedule"]


def read_scheduling(spec: Fields) -> Scheduling:
    affinity = spec.child("affinity", "nodeAffinity", _REQUIRED)
    ports = (port for container in spec.children("containers") for port in container.children("ports"))
    other_rules = {
        "pod-affinity": any(spec.children("affinity", kind, _REQUIRED) for kind in ("podAffinity", "podAntiAffinity")),
        "topology-spread": spec.children("topologySpreadConstraints"),
        "host-ports": any(port.text("hostPort") or spec.flag("hostNetwork") for port in ports),
        "volumes": any(
            {"persistentVolumeClaim", "ephemeral"} & volume.raw.keys() for volume in spec.children("volumes")
        ),
    }
    return Scheduling(
        selector=spec.text_map("nodeSelector"),
        terms=[_term(term) for term in affinity.children("nodeSelectorTerms")] if affinity else None,
        tolerations=[_toleration(toleration) for toleration in spec.children("tolerations")],
        other_rules=[name for name, is_used in other_rules.items() if is_used],
    )


def _term(term: Fields) -> list[Match]:
    return [
        Match(match.required("key"), _operator(match), match.texts("values"), is_field=key == "matchFields")
        for key in ("matchExpressions", "matchFields")
        for match in term.children(key)
    ]


def _operator(match: Fields) -> str:
    operator = match.required("operator")
    if operator not in _OPERATORS:
        raise ValueError(f"{match.place}.operator: {excerpt(operator)} is not one of {', '.join(_OPERATORS)}")
    return operator


def _toleration(toleration: Fields) -> Toleration:
    value = None if toleration.text("operator") == "Exists" else toleration.text("value") or ""
    return Toleration(toleration.text("key"), toleration.text("effect"), value)
