"""CMK's two ConfigMaps for a node: its pools, and the moves of a reconfigure. Only their names tell them."""

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.cmk import CpuList, check_size, parse_pid
from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind
from cpumodel.structured import parse_documents
from cpumodel.text import printable

EXCLUSIVE_POOLS = ("exclusive", "exclusive-non-isolcpus")
_POOLS_PREFIX = "cmk-config-"
_MOVES_PREFIX = "cmk-reconfigure-"
_MAX_CHARACTERS = 2**20  # The API server's own limit for a ConfigMap.
_MAX_VALUES = 100_000


class Move(Struct, frozen=True):
    pid: int
    cpus: CpuSet


class CmkConfig(Struct, frozen=True, omit_defaults=True):
    """It has `lists` or `moves`, or else a `problem`. `owner` is the pod that holds the lock.

    `resource_version` is kept only under the lock: it changes at each reconcile pass, and history would too.
    """

    name: str
    namespace: str
    node: str
    owner: str | None = None
    resource_version: str | None = None
    lists: list[CpuList] | None = None
    moves: list[Move] | None = None
    problem: str | None = None

    @property
    def is_reconfigure(self) -> bool:
        return self.name.startswith(_MOVES_PREFIX)


def pool_configs(configs: list[CmkConfig] | None) -> list[CmkConfig]:
    """Any of these overrules the node's directory, which an upgrade leaves behind."""
    return [config for config in configs or () if not config.is_reconfigure]


def trim(fields: Fields) -> CmkConfig | None:
    metadata = fields.child("metadata")
    name = metadata.text("name") or ""
    node = next((name.removeprefix(prefix) for prefix in (_POOLS_PREFIX, _MOVES_PREFIX) if name.startswith(prefix)), "")
    if not node:
        return None
    owner = metadata.text("annotations", "Owner")
    version = metadata.text("resourceVersion") if owner else None
    config = CmkConfig(name, metadata.text("namespace") or "default", node, owner, version)
    try:
        document = fields.parsed(_parse_document, "data", "config") or Fields(None)
        if config.is_reconfigure:
            return replace(config, moves=_moves(document))
        return replace(config, lists=_lists(document))
    except ValueError as error:
        # Skipping it would make CMK seem gone, or bring back a directory that an upgrade left behind.
        return replace(config, problem=printable(str(error)[:500]))


def _parse_document(text: str) -> Fields:
    if len(text) > _MAX_CHARACTERS:
        raise ValueError("it is larger than a ConfigMap can be")
    documents = parse_documents(text, _MAX_VALUES)
    if len(documents) > 1:
        raise ValueError("it holds several documents")
    return Fields(documents[0] if documents else None)


def _lists(pools: Fields) -> list[CpuList]:
    lists = []
    for pool in pools.raw:
        sockets = pools.child(pool)
        for socket in map(sockets.child, sockets.raw):
            for cpus in socket.raw:
                pids = sorted({parse_pid(pid) for pid in socket.texts(cpus)})
                lists.append(CpuList(printable(pool[:100]), pool in EXCLUSIVE_POOLS, CpuSet.parse(cpus), pids))
    if not lists:
        raise ValueError("data.config has no CPU lists")
    check_size(lists)
    return sorted(lists, key=lambda one: (one.pool, one.cpus.first))


def _moves(document: Fields) -> list[Move]:
    moves = document.child("process_map")
    return [Move(parse_pid(pid), moves.cpus(pid, "new_clist") or NO_CPUS) for pid in sorted(moves.raw)]


KIND = Kind("ConfigMap", "cmk_configs", "", ["v1"], "configmaps", trim, lambda one: [one.node], needs_namespace=True)
