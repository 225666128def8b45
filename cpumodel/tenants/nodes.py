"""A node's document and summary. The machine is everybody's."""

from collections.abc import Iterator
from typing import TypeVar

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, HostTask, Pool, Severity, TrackedNode, Unchecked, severity_rank
from cpumodel.managers.nri.balloons import IDLE_POOL
from cpumodel.managers.nri.common import NAME as NRI
from cpumodel.summary import Summary
from cpumodel.tenants.findings import findings_for
from cpumodel.tenants.tenant import OTHERS, Tenant, keeping

D = TypeVar("D", bound=TrackedNode)
S = TypeVar("S", bound=Summary)

_OF_BOTH = ("name", "observed_at", "simulated", "deleted", "labels", "managers", "capacity")
_OF_DOCUMENT = (
    *_OF_BOTH,
    *("topology", "layout", "grants_known", "interrupts", "kernel_args"),
    *("agent_version", "clock_offset_seconds"),
)
_OF_SUMMARY = (*_OF_BOTH, "in_gap", "has_agent", "online", "map")
_HIDDEN_REASON = "the node lacks some data, and the details can name other tenants"


def node_for(tenant: Tenant, node: D) -> D:
    own = [container for container in node.containers if container.namespace in tenant.namespaces]
    taken = CpuSet.union(c.owned for c in node.containers if c.owned and c.namespace not in tenant.namespaces)
    tasks = node.host_tasks and [HostTask(0, "", task.cpus, task.pinned) for task in node.host_tasks]
    return keeping(
        node,
        _OF_DOCUMENT,
        containers=[*own, _stand_in(taken)] if taken else own,
        pools=_pools_for(node, own),
        host_tasks=tasks,
        findings=findings_for(tenant, node.findings),
        unchecked=list(_unchecked_for(tenant, node.unchecked)),
        sources=[keeping(source, ("name", "status")) for source in node.sources],
    )


def summary_for(tenant: Tenant, summary: S) -> S:
    findings = findings_for(tenant, summary.findings)
    alarms: list[Severity] = [one.severity for one in findings if getattr(one, "acceptance", None) is None]
    return keeping(
        summary,
        _OF_SUMMARY,
        findings=findings,
        severity=max(alarms, key=severity_rank, default=None),
        pods=[pod for pod in summary.pods if pod.partition("/")[0] in tenant.namespaces],
        holders={pod: cpus for pod, cpus in summary.holders.items() if pod.partition("/")[0] in tenant.namespaces},
    )


def _stand_in(taken: CpuSet) -> Container:
    """One for all, so that not even the number or the sizes of the others' pods show."""
    unknown = dict.fromkeys(("namespace", "pod", "name", "id", "running", "qos"))
    return Container(**unknown, pod_uid="", subject=OTHERS, exclusive=True, declared=taken, owned=taken)


def _pools_for(node: TrackedNode, own: list[Container]) -> list[Pool]:
    """A balloon is often named after the namespace or the workload that it is for."""
    if all(manager.policy != "balloons" for manager in node.managers):
        return node.pools
    known = {IDLE_POOL, *(container.pool for container in own)}
    hidden = [pool for pool in node.pools if (pool.manager, pool.role) == (NRI, "shared") and pool.name not in known]
    cpus = None if any(pool.cpus is None for pool in hidden) else CpuSet.union(p.cpus for p in hidden if p.cpus)
    return [pool for pool in node.pools if pool not in hidden] + [Pool(NRI, OTHERS, "shared", cpus)] * bool(hidden)


def _unchecked_for(tenant: Tenant, gaps: list[Unchecked]) -> Iterator[Unchecked]:
    for gap in gaps:
        own = [subject for subject in gap.subjects if tenant.owns(subject)]
        if own or not gap.subjects:
            yield Unchecked(gap.code, _HIDDEN_REASON, own)
