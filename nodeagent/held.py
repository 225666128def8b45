"""Which CPUs look exclusively held. It only steers the agent's attention: the dashboard decides what is."""

from collections.abc import Iterator
from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.report import NodeReport


class Held(NamedTuple):
    cpus: CpuSet
    containers: set[str]


def held_in(report: NodeReport) -> Held:
    cpus = held_cpus(report)
    return Held(cpus, pinned_containers(report, cpus))


def held_cpus(report: NodeReport) -> CpuSet:
    return CpuSet.union((*_granted(report), *_set_apart(report)))


def pinned_containers(report: NodeReport, held: CpuSet) -> set[str]:
    """Their ids. A shared container that lags on a held CPU is not among them."""
    granted = {*(report.checkpoint.entries if report.checkpoint else ())}
    by_affinity = {process.container_id for process in report.cmk.processes} if report.cmk else set()
    return {
        container.id
        for pod in report.pods or ()
        for container in pod.containers
        if container.running
        and not container.is_pause
        and (pod.uid in granted or container.id in by_affinity or (container.enforced and container.enforced <= held))
    }


def _granted(report: NodeReport) -> Iterator[CpuSet]:
    if report.checkpoint:
        yield from (cpus for grants in report.checkpoint.entries.values() for cpus in grants.values())
        yield from report.checkpoint.entries_by_id.values()
    yield from (container.cpus for container in report.pod_resources.containers) if report.pod_resources else ()
    yield from report.dra.prepared.values() if report.dra else ()
    yield from (grant.exclusive for grant in report.nri.grants.values()) if report.nri else ()
    if report.cmk and report.cmk.lists:
        yield from (one.cpus for one in report.cmk.lists if one.is_exclusive and one.pids)
    elif report.cmk:
        yield from (p.own_affinity or NO_CPUS for p in report.cmk.processes if not (p.is_launcher or p.no_affinity))


def _set_apart(report: NodeReport) -> Iterator[CpuSet]:
    """For managers whose grants only the API knows: a cpuset that one pod has to itself."""
    if report.checkpoint and report.checkpoint.policy == "static":
        return
    users: dict[CpuSet, list[str]] = {}
    for pod in report.pods or ():
        for cpus in {c.enforced for c in pod.containers if c.running and c.has_own_cpuset and c.enforced}:
            users.setdefault(cpus, []).append(pod.qos)
    online = report.topology.online if report.topology else None
    yield from (cpus for cpus, classes in users.items() if classes == ["Guaranteed"] and cpus != online)
