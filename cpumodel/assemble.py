"""From a node's report to its document."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from cpumodel.containers import running_containers, usage_of
from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Finding, NodeDocument, Pool, Unchecked, severity_rank
from cpumodel.layout import lay_out
from cpumodel.managers import MANAGERS
from cpumodel.report import ContainerCounters, NodeReport, short_id
from cpumodel.rules import STATE_RULES
from cpumodel.state import NodeState


def build_document(
    name: str,
    observed_at: datetime,
    report: NodeReport,
    counters: Sequence[ContainerCounters] = (),
    simulated: bool = False,
) -> NodeDocument:
    """The findings are those of this one moment, before any settling."""
    state = NodeState(report, list(running_containers(report)))
    for explain in MANAGERS:
        state = explain(state)
    results = [result for rule in STATE_RULES for result in rule(state)]
    usage = {reading.short_id: usage_of(reading) for reading in counters}
    containers = [replace(c, usage=usage.get(short_id(c.id))) if c.id else c for c in state.containers]
    return NodeDocument(
        name=name,
        observed_at=observed_at,
        simulated=simulated,
        topology=report.topology,
        layout=lay_out(report.topology) if report.topology else [],
        managers=state.managers,
        pools=state.pools,
        capacity=_total_capacity(state.pools),
        containers=sorted(containers, key=lambda container: container.subject),
        findings=sorted((result for result in results if isinstance(result, Finding)), key=worst_first),
        unchecked=[result for result in results if isinstance(result, Unchecked)],
        sources=report.sources,
    )


def worst_first(finding: Finding) -> tuple[int, str, list[str]]:
    return -severity_rank(finding.severity), finding.code, finding.subjects


def _total_capacity(pools: list[Pool]) -> Capacity | None:
    parts = [pool.capacity for pool in pools if pool.capacity]
    if not parts:
        return None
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


def _sum(numbers: list[int | None]) -> int | None:
    return None if None in numbers else sum(number or 0 for number in numbers)
