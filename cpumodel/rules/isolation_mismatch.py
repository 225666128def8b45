"""The shared pool holds CPUs that the kernel's scheduler does not balance."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.rules.common import shared_pools
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "isolation-mismatch"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    isolated = state.report.topology.isolated if state.report.topology else None
    pools = shared_pools(state)
    # CMK takes its shared pool from the isolated CPUs on purpose.
    if isolated == NO_CPUS or state.manager("cmk") or not (pools or state.why_unjudged):
        return
    if state.why_unjudged or isolated is None:
        yield Unchecked(CODE, state.why_unjudged or "the kernel's isolated CPUs are unknown")
        return
    if any(pool.cpus is None for pool in pools):
        yield Unchecked(CODE, "the shared pool is unknown")
    held = {f"{pool.manager}/{pool.name}": cpus for pool in pools if (cpus := isolated & (pool.cpus or NO_CPUS))}
    if held:
        cpus = CpuSet.union(held.values())
        yield Finding(
            code=CODE,
            key="shared",
            severity="info",
            title="The shared pool holds isolated CPUs",
            cpus=cpus,
            subjects=list(held),
            message=f"The shared pool {listed(list(held))} holds {cpus_phrase(cpus)}, which isolcpus takes out of "
            "load balancing: a thread that lands there stays there, and no other is moved there.",
            remedy="Drop the domain flag from isolcpus, which is implied when it has no flag. "
            "isolcpus=managed_irq and nohz_full keep noise away without stopping the balancing.",
            confirm="cat /sys/devices/system/cpu/isolated",
        )
