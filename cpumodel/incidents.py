"""One cause is one incident: the findings that follow from it on a node, on every node where its workload has it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from msgspec import Struct

from cpumodel.answers import Event, NodeFinding
from cpumodel.document import Severity, severity_rank
from cpumodel.moments import to_moment
from cpumodel.records import fingerprint, history_id
from cpumodel.subjects import object_subject, pod_of

IncidentState = Literal["open", "accepted", "resolved"]
# The workload of each container, as `namespace/Kind/name`, by its node and its subject.
Workloads = Mapping[tuple[str, str], str]

_LULL = timedelta(minutes=10)  # A fault that is back within this time is the same incident.
_TOLD_APART_BY_KEY = ("source-unreadable", "profile-invalid", "profile-drift")


class Incident(Struct, frozen=True, kw_only=True):
    """`code`, `title`, `message` and `remedy` are those of the cause, on the node where it was seen first.

    `findings` has that one first. `changes_before` are that node's events just before it, newest first.
    """

    id: str
    code: str
    title: str
    severity: Severity
    state: IncidentState
    workload: str | None
    simulated: bool
    first_seen: datetime
    last_seen: datetime
    message: str
    remedy: str
    docs_url: str
    codes: list[str]
    nodes: list[str]
    findings: list[NodeFinding]
    changes_before: list[Event] = []


def _always(cause: NodeFinding, effect: NodeFinding) -> bool:
    return True


def _is_intruder(cause: NodeFinding, overlap: NodeFinding) -> bool:
    return not set(cause.subjects).isdisjoint(overlap.subjects[1:])


def _same_container(cause: NodeFinding, effect: NodeFinding) -> bool:
    return not set(cause.subjects).isdisjoint(effect.subjects)


def _same_cpus(cause: NodeFinding, effect: NodeFinding) -> bool:
    return bool(cause.cpus & effect.cpus)


def _is_alarm(cause: NodeFinding, effect: NodeFinding) -> bool:
    return effect.severity != "info"


# For each code, what can cause it on the same node, likeliest first. No chain of these leads back to its start.
_CAUSES: dict[str, dict[str, Callable[[NodeFinding, NodeFinding], bool]]] = {
    "exclusive-overlap": {
        "manager-conflict": _always,
        "shared-pool-empty": _always,
        "cpuset-drift": _is_intruder,
        "affinity-drift": _is_intruder,
        "pin-missing": _is_intruder,
        "claim-invalid": _same_container,
        "restart-unsafe": _same_cpus,
    },
    "cpuset-drift": {"manager-conflict": _always, "pin-missing": _same_container},
    "restart-unsafe": {"shared-pool-empty": _always, "granted-cpu-offline": _same_cpus},
    "reload-unsafe": {"cpuset-drift": _same_container},
    "pool-exhausted": {"admission-loop": _always},
    "pool-fragmented": {"admission-loop": _is_alarm},
}


class _Cause(NamedTuple):
    code: str
    detail: str
    workload: str | None
    simulated: bool


def group_incidents(
    findings: Iterable[NodeFinding], workloads: Workloads, last_seen: Callable[[NodeFinding], datetime]
) -> list[Incident]:
    """Newest first. `last_seen` is asked about the findings that are not resolved."""
    by_node: dict[str, list[NodeFinding]] = {}
    for finding in sorted(findings, key=lambda finding: (finding.since, finding.node, finding.id)):
        by_node.setdefault(finding.node, []).append(finding)
    by_cause: dict[_Cause, list[list[NodeFinding]]] = {}
    for on_node in by_node.values():
        for chain in _chains(on_node):
            by_cause.setdefault(_cause_of(chain[0], workloads), []).append(chain)
    incidents = [_incident(cause, run, last_seen) for cause, chains in by_cause.items() for run in _runs(chains)]
    return sorted(incidents, key=lambda incident: (incident.first_seen, incident.id), reverse=True)


def _chains(findings: Sequence[NodeFinding]) -> Iterable[list[NodeFinding]]:
    """Each root cause on one node, followed by its effects."""
    by_code: dict[str, list[NodeFinding]] = {}
    for finding in findings:
        by_code.setdefault(finding.code, []).append(finding)

    def root_of(effect: NodeFinding) -> NodeFinding:
        for code, explains in _CAUSES.get(effect.code, {}).items():
            for cause in by_code.get(code, ()):
                if _coincide(cause, effect) and explains(cause, effect):
                    return root_of(cause)
        return effect

    chains: dict[str, list[NodeFinding]] = {}
    for finding in findings:
        root = root_of(finding)
        chains.setdefault(root.id, [root]).extend([] if root is finding else [finding])
    return chains.values()


def _coincide(one: NodeFinding, other: NodeFinding) -> bool:
    return all(a.resolved_at is None or b.since < a.resolved_at for a, b in ((one, other), (other, one)))


def _cause_of(root: NodeFinding, workloads: Workloads) -> _Cause:
    subjects = root.subjects[:1] if root.code == "exclusive-overlap" else root.subjects
    named = {workloads.get((root.node, subject)) or _workload_in(subject) for subject in subjects}
    if root.code == "admission-loop":  # Its pods never ran, so it names their workload itself.
        named = set(subjects)
    detail = root.key if root.code in _TOLD_APART_BY_KEY else root.title
    return _Cause(root.code, detail, named.pop() if len(named) == 1 else None, root.simulated)


def _workload_in(subject: str) -> str | None:
    """A pod whose controller is unknown is its own workload. A pool or a source has none."""
    pod = pod_of(subject)
    return object_subject(pod[0], "Pod", pod[1]) if pod else None


def _runs(chains: list[list[NodeFinding]]) -> Iterator[list[NodeFinding]]:
    run: list[NodeFinding] = []
    end: datetime | None = None
    for chain in sorted(chains, key=lambda chain: (chain[0].since, chain[0].node)):
        if end and chain[0].since > end + _LULL:
            yield run
            run = []
        ends = [*([end] if run else []), *(finding.resolved_at for finding in chain)]
        end = None if None in ends else max(filter(None, ends))
        run += chain
    yield run


def _incident(cause: _Cause, findings: list[NodeFinding], last_seen: Callable[[NodeFinding], datetime]) -> Incident:
    first, first_seen = findings[0], min(finding.since for finding in findings)
    lasting = [finding for finding in findings if finding.resolved_at is None]
    alarming = [finding for finding in lasting if finding.acceptance is None]
    identity = fingerprint("", cause)
    return Incident(
        id=identity if lasting else history_id(to_moment(first_seen), identity),
        code=first.code,
        title=first.title,
        severity=max((finding.severity for finding in alarming or lasting or findings), key=severity_rank),
        state="open" if alarming else "accepted" if lasting else "resolved",
        workload=cause.workload,
        simulated=cause.simulated,
        first_seen=first_seen,
        last_seen=max(finding.resolved_at or max(finding.since, last_seen(finding)) for finding in findings),
        message=first.message,
        remedy=first.remedy,
        docs_url=first.docs_url,
        codes=list(dict.fromkeys(finding.code for finding in findings)),
        nodes=list(dict.fromkeys(finding.node for finding in findings)),
        findings=findings,
    )
