from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind
from cpumodel.kinds.scheduling import Taint, read_taints
from cpumodel.quantity import parse_amount

_ANNOTATION_DOMAINS = ("koordinator.sh/", "machineconfiguration.openshift.io/")


class NodeObject(Struct, frozen=True, omit_defaults=True):
    """`extended_capacity` holds the resources with a domain in their name, as the API spells their amounts."""

    name: str
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    extended_capacity: dict[str, str] = {}
    capacity_millicores: int | None = None
    allocatable_millicores: int | None = None
    allocatable_pods: int | None = None
    taints: list[Taint] = []
    is_cordoned: bool = False


def trim(node: Fields) -> NodeObject:
    annotations = node.text_map("metadata", "annotations")
    return NodeObject(
        name=node.required("metadata", "name"),
        labels=node.text_map("metadata", "labels"),
        annotations={key: value for key, value in annotations.items() if any(d in key for d in _ANNOTATION_DOMAINS)},
        extended_capacity={key: value for key, value in node.text_map("status", "capacity").items() if "/" in key},
        capacity_millicores=node.millicores("status", "capacity", "cpu"),
        allocatable_millicores=node.millicores("status", "allocatable", "cpu"),
        allocatable_pods=node.parsed(
            lambda text: min(parse_amount(text) // 1000, 10**9), "status", "allocatable", "pods"
        ),
        taints=read_taints(node.child("spec")),
        is_cordoned=bool(node.flag("spec", "unschedulable")),
    )


KIND = Kind("Node", "nodes", "", ["v1"], "nodes", trim, lambda node: [node.name])
