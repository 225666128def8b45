"""What each CPU's cell shows, and the words around the map."""

import string
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from cpumodel.answers import FindingDetail
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, NodeDocument, TrackedFinding, Unchecked
from cpumodel.summary import node_map
from cpumodel.text import counted

CellRole = Literal["offline", "exclusive", "mixed", "reserved", "shared", "unknown"]

_WHITE, _BLACK = "#ffffff", "#0d1420"
# The pages' colours, each with the ink that can be read on it. They stay apart under colour blindness.
OWNER_COLOURS = (
    ("#0072b2", _WHITE),
    ("#06b073", _BLACK),
    ("#57c8ff", _BLACK),
    ("#cf8fb5", _BLACK),
    ("#3b32a5", _WHITE),
    ("#9add96", _BLACK),
    ("#853271", _WHITE),
    ("#456762", _WHITE),
)
_WHOLE_POOL_CODES = {"pool-exhausted"}  # Marking every CPU would hide the faults of single ones.


class Cell(NamedTuple):
    """`owner` is a place in `owners(document)`."""

    role: CellRole
    owner: int | None
    is_faulty: bool


def owners(document: NodeDocument) -> list[Container]:
    return [container for container in document.containers if container.owned]


def is_settled(finding: Finding) -> bool:
    return not isinstance(finding, TrackedFinding) or finding.state == "open"


def is_accepted(finding: Finding) -> bool:
    return isinstance(finding, FindingDetail) and finding.acceptance is not None


def cells(document: NodeDocument) -> dict[int, Cell]:
    roles = node_map(document)
    if roles is None or document.topology is None:
        return {}
    # A running container comes last, so that it covers the finished init container whose CPU it reused.
    holders = sorted(enumerate(owners(document)), key=lambda holder: bool(holder[1].running))
    owner_of = {cpu: place for place, container in holders for cpu in container.owned or ()}
    alarms = (f for f in document.findings if f.severity != "info" and is_settled(f) and not is_accepted(f))
    faulty = CpuSet.union(finding.cpus for finding in alarms if finding.code not in _WHOLE_POOL_CODES)

    mixed = CpuSet.union(pool.cpus for pool in document.pools if pool.role == "mixed" and pool.cpus)

    def role(cpu: int) -> CellRole:
        if cpu in roles.offline:
            return "offline"
        if cpu in owner_of:
            return "exclusive"
        if cpu in mixed:
            return "mixed"
        if roles.reserved and cpu in roles.reserved:
            return "reserved"
        return "unknown" if roles.exclusive is None else "shared"

    return {cpu: Cell(role(cpu), owner_of.get(cpu), cpu in faulty) for cpu in document.topology.online | roles.offline}


def node_label(name: str, simulated: bool) -> str:
    return f"{name} (simulated)" if simulated else name


def title(document: NodeDocument) -> str:
    return node_label(document.name, document.simulated)


def headline(document: NodeDocument) -> str:
    parts = ["topology unknown"]
    if topology := document.topology:
        sizes = (len(topology.sockets), len(topology.numa), len(topology.cores), len(topology.online))
        nouns = ("socket", "NUMA node", "core", "CPU")
        parts = [counted(size, noun) for size, noun in zip(sizes, nouns, strict=True) if size]
    unknown = "" if document.grants_known else "(policy unknown)"
    parts += [f"{m.name} {m.policy or unknown}".strip() for m in document.managers] or ["no CPU manager"]
    if document.capacity and document.capacity.free is not None:
        parts.append(f"{document.capacity.free} of {document.capacity.total} free to pin")
    return " · ".join([*parts, f"{document.observed_at:%Y-%m-%d %H:%M:%S} UTC"])


def owner_colours(owner: int) -> tuple[str, str]:
    return OWNER_COLOURS[owner % len(OWNER_COLOURS)]


def owner_letter(owner: int) -> str:
    letters = string.ascii_uppercase + string.ascii_lowercase
    return letters[owner % len(letters)]


def map_notes(document: NodeDocument) -> Iterator[str]:
    """What the cells do not show."""
    if any(pool.role == "reserved" and pool.cpus is None for pool in document.pools):
        yield "The reserved CPUs are unknown, and are drawn as shared."
    if topology := document.topology:
        kinds = [(f"{kind.name} cores", kind.cpus) for kind in topology.kinds]
        for label, cpus in (*kinds, ("isolated", topology.isolated), ("tickless", topology.nohz_full)):
            if cpus:
                yield f"{label}: {cpus}"


def unchecked_notes(gaps: Iterable[Unchecked]) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for unchecked in gaps:
        by_reason.setdefault(unchecked.reason, []).append(unchecked.code)
    return (f"Not checked, because {reason}: {', '.join(codes)}." for reason, codes in by_reason.items())
