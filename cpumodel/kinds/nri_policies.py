"""The configuration objects of the NRI plugins, as far as they say who is not pinned."""

from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import EVERY_NODE, Kind

NODE_PREFIX = "node."


class Expression(Struct, frozen=True):
    key: str
    operator: str
    values: list[str]


class NriPolicy(Struct, frozen=True, omit_defaults=True):
    """A container that matches any expression in `preserve` is left alone."""

    name: str
    pins_cpus: bool = True
    preserve: list[Expression] = []


def trim(fields: Fields) -> NriPolicy:
    spec = fields.child("spec")
    preserve = [
        Expression(one.text("key") or "", one.required("operator"), one.texts("values"))
        for one in spec.children("preserve", "matchExpressions")
    ]
    return NriPolicy(fields.required("metadata", "name"), spec.flag("pinCPU") is not False, preserve)


def _nodes_of(policy: NriPolicy) -> list[str]:
    return [policy.name.removeprefix(NODE_PREFIX) if policy.name.startswith(NODE_PREFIX) else EVERY_NODE]


KINDS = (
    Kind("BalloonsPolicy", "balloons_policies", "config.nri", ["v1alpha1"], "balloonspolicies", trim, _nodes_of),
    Kind("TopologyAwarePolicy", "aware_policies", "config.nri", ["v1alpha1"], "topologyawarepolicies", trim, _nodes_of),
)
