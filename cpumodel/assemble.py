"""From a node's report to its document."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from cpumodel.codec import to_json
from cpumodel.containers import running_containers, usage_of
from cpumodel.containers_from_pods import containers_in, pods_by_node_uid, with_names, with_requests
from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Finding, NodeDocument, Pool, Unchecked, by_subject, severity_rank
from cpumodel.layout import lay_out
from cpumodel.managers import MANAGERS
from cpumodel.objects import NO_OBJECTS, UNWATCHED, ClusterObjects
from cpumodel.report import ContainerCounters, NodeReport, Source, short_id
from cpumodel.rules import STATE_RULES
from cpumodel.rules.host_task_on_exclusive import host_tasks
from cpumodel.rules.strict import with_strictness
from cpumodel.state import NodeState
from cpumodel.topology import shared


def build_document(
    name: str,
    observed_at: datetime,
    report: NodeReport,
    counters: Sequence[ContainerCounters] = (),
    simulated: bool = False,
    objects: ClusterObjects = NO_OBJECTS,
    is_single_moment: bool = False,
) -> NodeDocument:
    return document_of(explain_node(name, report, objects), observed_at, counters, simulated, is_single_moment)


def document_of(
    state: NodeState,
    observed_at: datetime,
    counters: Sequence[ContainerCounters] = (),
    simulated: bool = False,
    is_single_moment: bool = False,
) -> NodeDocument:
    """The findings are before any settling. A single moment cannot show those that need a duration."""
    report, objects = state.report, state.objects
    results = [result for rule in (*STATE_RULES, *(manager.faults for manager in MANAGERS)) for result in rule(state)]
    if is_single_moment:
        results = [_without_duration(result) for result in results]
    findings = [result for result in results if isinstance(result, Finding) and result.holds_at(observed_at)]
    usage = {reading.short_id: usage_of(reading) for reading in counters}
    containers = [with_requests(container, state.pods.get(container.pod_uid)) for container in state.containers]
    containers = [
        replace(c, owned=owned) if (c.exclusive or state.terms) and (owned := state.owned_by(c)) else c
        for c in containers
    ]
    if usage:
        containers = [replace(c, usage=usage.get(short_id(c.id))) if c.id else c for c in containers]
    return NodeDocument(
        name=state.name,
        observed_at=observed_at,
        simulated=simulated,
        deleted=objects.is_deleted,
        labels=objects.node.labels if objects.node else None,
        topology=report.topology,
        layout=lay_out(report.topology) if report.topology else [],
        managers=state.managers,
        grants_known=state.grants_known,
        pools=state.pools,
        capacity=total_capacity(state.pools),
        containers=sorted(containers, key=by_subject),
        interrupts=report.rates.interrupts if report.rates else None,
        host_tasks=host_tasks(state),
        kernel_args=report.kernel_args,
        findings=sorted(with_strictness(state, findings), key=worst_first),
        unchecked=list({to_json(r): r for r in results if isinstance(r, Unchecked)}.values()),
        sources=report.sources,
    )


def explain_node(name: str, report: NodeReport, objects: ClusterObjects) -> NodeState:
    pods = pods_by_node_uid(report, objects.pods or [])
    topology, sources = report.topology and shared(report.topology), [*report.sources, *_object_sources(objects)]
    report = replace(with_names(report, pods), topology=topology, sources=sources)
    containers = containers_in(pods) if report.pods is None else running_containers(report)
    state = NodeState(name, report, objects, list(containers), pods=pods)
    for manager in MANAGERS:
        state = manager.explain(state)
    return state


def _object_sources(objects: ClusterObjects) -> Iterator[Source]:
    if objects.unavailable == UNWATCHED.unavailable:
        yield Source("cluster", "absent", UNWATCHED.unavailable["pods"])
    elif objects.unavailable:
        yield Source("cluster", "error", "; ".join(dict.fromkeys(objects.unavailable.values())))
    elif objects.skipped:
        more = f" (and {len(objects.skipped) - 1} more)" if len(objects.skipped) > 1 else ""
        yield Source("cluster", "error", f"skipped {objects.skipped[0]}{more}")
    elif objects != NO_OBJECTS:
        yield Source("cluster", "ok")


def _without_duration(result: Finding | Unchecked) -> Finding | Unchecked:
    if result.code == "pin-missing":  # It waits only for the watcher, and a single moment has none.
        return result
    if isinstance(result, Finding) and result.settle_seconds and result.severity != "info":
        return Unchecked(result.code, f"it needs {result.settle_seconds} s of history", result.subjects)
    return result


def worst_first(finding: Finding) -> tuple[int, str, list[str]]:
    return -severity_rank(finding.severity), finding.code, finding.subjects


def total_capacity(pools: list[Pool]) -> Capacity | None:
    parts = [pool.capacity for pool in pools if pool.capacity]
    if not parts:
        return None
    if len({pool.manager for pool in pools if pool.capacity}) > 1 and _may_overlap(
        [p.cpus for p in pools if p.capacity]
    ):
        return Capacity(None, None, None, None, None)  # Two managers hand out the same CPUs.
    free_sets = [part.free_cpus for part in parts if part.free_cpus is not None]
    fits = [part.largest_fit for part in parts if part.largest_fit is not None]
    return Capacity(
        total=_sum([part.total for part in parts]),
        held=_sum([part.held for part in parts]),
        free=_sum([part.free for part in parts]),
        free_cpus=CpuSet.union(free_sets) if len(free_sets) == len(parts) else None,
        free_cores=_sum([part.free_cores for part in parts]),
        largest_fit=max(fits) if len(fits) == len(parts) else None,
    )


def _may_overlap(sets: list[CpuSet | None]) -> bool:
    known = [cpus for cpus in sets if cpus is not None]
    return len(known) < len(sets) or sum(map(len, known)) > len(CpuSet.union(known))


def _sum(numbers: list[int | None]) -> int | None:
    return None if None in numbers else sum(number or 0 for number in numbers)
