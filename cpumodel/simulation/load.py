"""How busy a simulated node's CPUs and containers are."""

import math
import random
from collections.abc import Sequence

from cpumodel.report import ContainerCounters, CpuCounters, short_id
from cpumodel.simulation.pods import Pod, shared_pool
from cpumodel.topology import Topology

_CPUS_OF_A_SHARED_POD = 4


def busy_percent(
    topology: Topology, pods: Sequence[Pod], age_seconds: float, is_saturated: bool, noise: random.Random
) -> bytearray:
    """By CPU number. The load swells and ebbs once a day. What is always full is set so high that noise cannot tell."""
    swell = 1 + 0.25 * math.sin(age_seconds / 86400 * math.tau + len(pods))
    shared = shared_pool(topology, pods)
    demand = _CPUS_OF_A_SHARED_POD * sum(pod.workload.busy for pod in pods if not pod.grant)
    usual = dict.fromkeys(shared, 120 if is_saturated else (demand / max(8, len(shared)) + 3) * swell)
    for pod in pods:
        usual.update(dict.fromkeys(pod.grant, 130 if pod.workload.busy == 100 else pod.workload.busy * swell))
    return bytearray(min(100, int(usual[cpu] * (0.8 + 0.4 * noise.random()))) for cpu in topology.online)


def advance_counters(pod: Pod, interval_ms: int, has_quota: bool) -> ContainerCounters:
    usage_usec = interval_ms * 10 * pod.workload.busy * (len(pod.grant) or _CPUS_OF_A_SHARED_POD)
    periods = interval_ms // 100 if has_quota else 0
    pod.usage_usec += usage_usec
    pod.periods += periods
    total, recent = _counters(pod.usage_usec, pod.periods), _counters(usage_usec, periods)
    return ContainerCounters(short_id(pod.container_id), total, recent, interval_ms)


def _counters(usage_usec: int, periods: int) -> CpuCounters:
    """Where there is a quota, it cuts one period in four short by 20 ms."""
    return CpuCounters(usage_usec, periods, periods // 4, periods // 4 * 20_000)
