"""What the Kubernetes API says about one node."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.codec import to_msgpack
from cpumodel.kinds import claims, cmk_configs, nodes, nri_policies, pods, profiles, rejections, slices, topologies
from cpumodel.kinds.base import EVERY_NODE
from cpumodel.kinds.claims import Claim
from cpumodel.kinds.cmk_configs import CmkConfig
from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.nri_policies import NriPolicy
from cpumodel.kinds.pods import PodObject
from cpumodel.kinds.profiles import Profile
from cpumodel.kinds.rejections import Rejection
from cpumodel.kinds.slices import Slice
from cpumodel.kinds.topologies import ResourceTopology

KINDS = (
    *(module.KIND for module in (nodes, pods, rejections, claims, slices, profiles, cmk_configs, topologies)),
    *nri_policies.KINDS,
)

LONGEST_LIST_SECONDS = 300  # For so long, objects may be old while the watcher lists them again.


class ClusterObjects(Struct, frozen=True, kw_only=True):
    """A list is `None` when its kind is unknown, and empty when there are none, or the cluster has no such kind.

    `unavailable` says why a kind that should be known is not, by its field: it is forbidden, or the API is down.
    Its list may then hold the last known objects.
    `skipped` names the objects that were malformed. `is_deleted` is for a node whose Node object has gone.
    """

    nodes: list[NodeObject] | None = None
    pods: list[PodObject] | None = None
    rejections: list[Rejection] | None = None
    claims: list[Claim] | None = None
    slices: list[Slice] | None = None
    profiles: list[Profile] | None = None
    cmk_configs: list[CmkConfig] | None = None
    topologies: list[ResourceTopology] | None = None
    balloons_policies: list[NriPolicy] | None = None
    aware_policies: list[NriPolicy] | None = None
    unavailable: dict[str, str] = {}
    skipped: list[str] = []
    is_deleted: bool = False

    @property
    def node(self) -> NodeObject | None:
        return self.nodes[0] if self.nodes else None


_IDENTIFYING_FIELDS = (
    "nodes",
    "slices",
    "profiles",
    "cmk_configs",
    "topologies",
    "balloons_policies",
    "aware_policies",
)
NO_OBJECTS = ClusterObjects()
UNWATCHED = ClusterObjects(unavailable={kind.field: "no cluster watcher is running" for kind in KINDS})


def with_last_known(objects: ClusterObjects, earlier: ClusterObjects) -> ClusterObjects:
    """The kinds that say which manager runs a node stay while they are unavailable, and stay flagged as that.

    Otherwise the node would be judged by the kubelet's rules for the length of an outage.
    """
    lost = (field for field in _IDENTIFYING_FIELDS if field in objects.unavailable and getattr(objects, field) is None)
    return replace(objects, **{field: getattr(earlier, field) for field in lost})


def objects_for(node: str, trimmed: Mapping[str, Iterable[Any]], **notes: Any) -> ClusterObjects:
    """Pick one node's from trimmed objects by field. Their order does not depend on the order given."""
    lists: dict[str, Any] = {
        kind.field: sorted(
            (o for o in trimmed[kind.field] if {node, EVERY_NODE} & set(kind.nodes_of(o))), key=to_msgpack
        )
        for kind in KINDS
        if kind.field in trimmed
    }
    return ClusterObjects(**lists, **notes)
