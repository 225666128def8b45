"""Judges the exclusive CPUs that are held at a period's end by what they did in it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from django.db.models import Min

from cpumodel.allocator.admission import Kubelet
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding
from cpumodel.fit.waste import Holding, Waste, WastedGrant, WasteKind, grouped, sufficient_size
from cpumodel.moments import DAY, HOUR, MINUTE, SECOND
from cpumodel.tenants.tenant import Tenant
from dashboard.history.at_once import at_once
from dashboard.history.entries import episode_of, unresolved
from dashboard.history.models import Assignment
from dashboard.history.packing import cpu_mask
from dashboard.queries.common import Period, TooLargeError, batches, lasting_in
from dashboard.queries.states import Stored, stored
from dashboard.usage.series import read_usage
from dashboard.usage.slots import Slots
from dashboard.usage.steps import Grid
from dashboard.usage.tiers import FIVE_MINUTES, HOURLY, RAW, kept_ms

MAX_CHUNKS = 150_000
_Starts = dict[tuple[int, str, str, str], int]  # By node, pod, subject and mask.
_KINDS: dict[str, WasteKind] = {"stale-assignment": "stale", "init-stranded": "stranded"}


def waste(
    nodes: Sequence[str],
    period: Period,
    at: int | None,
    now: int,
    namespace: str | None,
    group_by: str,
    tenant: Tenant | None = None,
) -> list[Waste]:
    grid = _grid(period, now)
    findings: dict[int, list[Finding]] = {}
    for row in unresolved(at).filter(code__in=_KINDS, state="open"):
        findings.setdefault(row.node_id, []).append(episode_of(row).finding)
    # The present hour's samples are a row a minute.
    span_ms = next((tier.span_ms for tier in (FIVE_MINUTES, HOURLY) if tier.step_seconds == grid.step_seconds), MINUTE)
    if len(nodes) * (grid.end - grid.start) // span_ms > MAX_CHUNKS:
        raise TooLargeError(f"That is over {MAX_CHUNKS} chunks of usage. Shorten the period, or use a selector.")

    def holdings_on(some: Sequence[str]) -> Iterator[Holding]:
        since = _held_since(some, period)
        for one in stored(some, at, now):
            if not one.is_silent:
                judge = _Judge(one, period, grid, findings.get(one.node.pk, []), since)
                yield from judge.holdings(namespace, tenant)

    return grouped(chain.from_iterable(map(holdings_on, batches(nodes))), group_by == "workload")


def _held_since(nodes: Sequence[str], period: Period) -> _Starts:
    """When each container was first seen with its CPUs. Earlier load on them was somebody else's."""
    rows = Assignment.objects.filter(lasting_in(period), node__name__in=nodes).exclude(owned_mask=cpu_mask(NO_CPUS))
    starts = rows.values_list("node", "pod_uid", "subject", "owned_mask").annotate(first=Min("start")).order_by()
    return {(node, uid, subject, mask): first for node, uid, subject, mask, first in at_once(starts)}


def _grid(period: Period, now: int) -> Grid:
    """Peaks survive rolling up, so a coarser step only errs on the side of more CPUs."""
    length, age = period.end - period.start, now - period.start
    fine_enough = (tier for tier, longest in ((RAW, HOUR), (FIVE_MINUTES, 2 * DAY)) if length <= longest)
    tier = next((tier for tier in fine_enough if age <= kept_ms(tier)), HOURLY)
    return Grid.covering(*period, tier.step_seconds)


class _Judge:
    def __init__(self, one: Stored, period: Period, grid: Grid, findings: list[Finding], since: _Starts) -> None:
        self._node, self._state = one.node, one.explain()
        self._period, self._grid, self._findings, self._since = period, grid, findings, since

    def holdings(self, namespace: str | None, tenant: Tenant | None) -> Iterator[Holding]:
        pods: dict[str, list[Container]] = {}
        for container in self._state.containers:
            is_shown = tenant is None or container.namespace in tenant.namespaces
            if is_shown and self._state.owned_by(container) and namespace in (None, container.namespace):
                pods.setdefault(container.pod_uid, []).append(container)
        return (self._holding(uid, containers) for uid, containers in pods.items())

    def _holding(self, uid: str, containers: list[Container]) -> Holding:
        pod, owned_by = self._state.pods.get(uid), self._state.owned_by
        held = unclaimed = CpuSet.union(map(owned_by, containers))
        wasted, judged = [], NO_CPUS
        for finding in self._findings:
            subject = next((c.subject for c in containers if c.subject in finding.subjects), None)
            if subject and (cpus := finding.cpus & unclaimed):
                kind = _KINDS[finding.code]
                wasted.append(
                    WastedGrant(kind=kind, node=self._node.name, subject=subject, cpus=cpus, wasted=len(cpus))
                )
                unclaimed, judged = unclaimed - cpus, judged | cpus
        for container in containers:  # Those that share one grant are judged once.
            if container.running and (cpus := owned_by(container) & unclaimed):
                unclaimed -= cpus
                if grant := self._by_load(container, cpus):
                    judged |= cpus
                    wasted += [grant] if grant.wasted else []
        workload = pod.workload if pod else None
        return Holding(containers[0].namespace, workload, self._node.simulated, len(held), len(held - judged), wasted)

    def _by_load(self, container: Container, cpus: CpuSet) -> WastedGrant | None:
        """`None` with too few samples: under an hour's, or half the period's if that is less."""
        grant = (self._node.pk, container.pod_uid, container.subject, cpu_mask(self._state.owned_by(container)))
        if (since := self._since.get(grant)) is None:
            return None
        whole, columns = self._usage.widened(cpus.last + 1), list(cpus)
        usage = Slots(whole.times, whole.total[:, columns], whole.peak[:, columns], whole.count[:, columns])
        usage = usage.rows((usage.times >= since) & usage.count.all(axis=1))
        samples = int(usage.count.min(axis=1).sum())
        if samples * RAW.step_ms < max(1, min(HOUR, (self._period.end - self._period.start) // 2)):
            return None
        peak = float(usage.peak.sum(axis=1).max()) / 100
        sufficient = min(len(cpus), self._sufficient(usage, cpus, peak))
        return WastedGrant(
            kind="idle",
            node=self._node.name,
            subject=container.subject,
            cpus=cpus,
            wasted=len(cpus) - sufficient,
            sufficient=sufficient,
            mean_used=round(float(usage.total.sum() / usage.count.sum()) * len(cpus) / 100, 2),
            peak_used=round(peak, 2),
            observed_seconds=samples * RAW.step_ms // SECOND,
        )

    def _sufficient(self, usage: Slots, cpus: CpuSet, peak: float) -> int:
        """`usage` has a column for each of the CPUs."""
        kubelet, topology = self._state.admission, self._state.report.topology
        in_cores = (isinstance(kubelet, Kubelet) and kubelet.policy.whole_cores) or self._state.manager("cmk")
        column = {cpu: place for place, cpu in enumerate(cpus)}
        touched = (core.cpus & cpus for core in (topology.cores if topology else ()) if core.cpus.bits & cpus.bits)
        cores = [[column[cpu] for cpu in threads] for threads in touched]
        if not (in_cores and cores):
            return sufficient_size(peak)
        busiest_threads = np.stack([usage.peak[:, core].max(axis=1) for core in cores], axis=1)
        return sufficient_size(peak, float(busiest_threads.sum(axis=1).max()) / 100, max(map(len, cores)))

    @cached_property
    def _usage(self) -> Slots:
        return read_usage(self._node, self._grid)
