from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind


class ResourceTopology(Struct, frozen=True):
    name: str


def trim(fields: Fields) -> ResourceTopology | None:
    return None


KIND = Kind(
    "NodeResourceTopology",
    "topologies",
    "topology.node.k8s.io",
    ["v1alpha2", "v1alpha1"],
    "noderesourcetopologies",
    trim,
    lambda _: [],
)
