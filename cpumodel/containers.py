"""Turn the cgroups of a report into containers: leave out sandboxes, and name the rest."""

from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, ContainerUsage
from cpumodel.report import ContainerCgroup, ContainerCounters, NodeReport, PodCgroup, Qos, short_id


def running_containers(report: NodeReport) -> Iterator[Container]:
    for pod in report.pods or ():
        for cgroup in _without_sandbox(pod):
            yield describe(report, pod.uid, pod.qos, cgroup.name, cgroup)


def describe(
    report: NodeReport, pod_uid: str, qos: Qos | None, name: str | None, cgroup: ContainerCgroup | None = None
) -> Container:
    """A container as far as the node can name it. Without a cgroup it is not running."""
    pod = report.pod_names.get(pod_uid)
    pod_part = f"{pod.namespace}/{pod.name}" if pod else pod_uid
    return Container(
        namespace=pod.namespace if pod else None,
        pod=pod.name if pod else None,
        pod_uid=pod_uid,
        name=name,
        subject=f"{pod_part}/{name or short_id(cgroup.id if cgroup else '')}",
        id=cgroup.id if cgroup else None,
        running=cgroup is not None,
        qos=qos,
        enforced=cgroup.enforced if cgroup else None,
        affinity=cgroup.affinity if cgroup else None,
        after_reload=_after_reload(report, cgroup) if cgroup else None,
        quota_cpus=cgroup.quota.millicores / 1000 if cgroup and cgroup.quota and cgroup.quota.millicores else None,
        cgroup=cgroup.path if cgroup else None,
    )


def _after_reload(report: NodeReport, cgroup: ContainerCgroup) -> CpuSet | None:
    allowed, enforced, topology = cgroup.allowed_cpus, cgroup.enforced, report.topology
    if allowed is None or enforced is None:
        return None
    if not allowed.bits or allowed == enforced:
        return enforced
    if topology is None:  # The difference may be offline CPUs.
        return None
    # A cpuset that leaves none of its parent's CPUs gets them all.
    scope = allowed & topology.online or topology.online
    is_below_scope = not cgroup.path.endswith(".scope") and cgroup.has_own_cpuset
    return (enforced & scope or scope) if is_below_scope else scope


def pods_of_certain_containers(report: NodeReport, containers: list[Container]) -> set[str]:
    """Of the pods with an unnamed container, those in which it is surely a container of this kubelet's.

    Their pause process was seen. And with logs at hand, a pod that has none belongs to another kubelet, as in a
    kind cluster seen from its host.
    """
    if not (doubtful := {container.pod_uid for container in containers if not container.name}):
        return doubtful
    has_logs = any(source.name == "container-names" and source.status == "ok" for source in report.sources)
    ours = (pod for pod in report.pods or () if pod.uid in doubtful and (pod.uid in report.pod_names or not has_logs))
    return {pod.uid for pod in ours if _has_known_sandbox(pod)}


def _has_known_sandbox(pod: PodCgroup) -> bool:
    for cgroup in pod.containers:  # noqa: SIM110 - Much quicker than a generator, and asked for every pod.
        if cgroup.command and cgroup.is_pause:
            return True
    return False


def _without_sandbox(pod: PodCgroup) -> list[ContainerCgroup]:
    if _has_known_sandbox(pod):
        return [cgroup for cgroup in pod.containers if cgroup.running and (cgroup.name or not cgroup.is_pause)]
    running = [cgroup for cgroup in pod.containers if cgroup.running]
    # Three signs speak against a sandbox: another program than pause, a cpuset, and logs missing for the whole pod.
    has_logs = any(cgroup.name for cgroup in running)
    doubts = {c.id: (c.command is not None) + c.has_own_cpuset + (not has_logs) for c in running if c.name is None}
    candidates = (cgroup for cgroup in running if doubts.get(cgroup.id, 2) < 2)
    sandbox = min(candidates, key=lambda cgroup: doubts[cgroup.id], default=None)
    return [cgroup for cgroup in running if cgroup is not sandbox]


def usage_of(counters: ContainerCounters) -> ContainerUsage:
    total, recent = counters.total, counters.recent
    cpus_used = throttled_percent = None
    if recent and recent.usage_usec is not None and counters.interval_ms:
        cpus_used = round(recent.usage_usec / counters.interval_ms / 1000, 3)
    if recent and recent.periods is not None and recent.throttled_periods is not None:
        throttled_percent = round(100 * recent.throttled_periods / recent.periods, 1) if recent.periods else 0.0
    return ContainerUsage(
        cpu_seconds=seconds_of(total.usage_usec),
        periods=total.periods,
        throttled_periods=total.throttled_periods,
        throttled_seconds=seconds_of(total.throttled_usec),
        cpus_used=cpus_used,
        throttled_percent=throttled_percent,
    )


def seconds_of(microseconds: int | None) -> float | None:
    return None if microseconds is None else microseconds / 1e6
