"""A device interrupt fires on a CPU that was granted exclusively."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.facts.host import Interrupt
from cpumodel.rules.common import grant_key, unchecked_for, unknown_grants
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "irq-on-exclusive"
_ANNOTATION = "irq-load-balancing.crio.io"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    yield from unknown_grants(CODE, state)
    owners, rates = state.pinned, state.report.rates
    if not owners:
        return
    if rates is None or rates.interrupts is None:
        yield Unchecked(CODE, "it needs two readings of the host's /proc/interrupts")
        return
    doubtful, interrupted = [], CpuSet.of(interrupt.cpu for interrupt in rates.interrupts)
    for owner in owners:
        if not (grant := state.owned_by(owner)).meets(interrupted):
            continue
        has_housekeeping = _has_housekeeping(state, owner)
        firing = [interrupt for interrupt in rates.interrupts if interrupt.cpu in grant]
        spared = NO_CPUS if has_housekeeping is False else _first_core(state, grant)
        if unwanted := [interrupt for interrupt in firing if interrupt.cpu not in spared]:
            yield _finding(owner, unwanted)
        elif has_housekeeping is None:
            doubtful.append(owner)
    yield from unchecked_for(CODE, "only the API tells whether a pod asked for housekeeping CPUs", state, doubtful)


def _has_housekeeping(state: NodeState, container: Container) -> bool | None:
    """CRI-O can leave a container's first core to interrupts."""
    pod = state.pods.get(container.pod_uid)
    if pod is None:
        return None if state.manager("openshift") or "/crio-" in (container.cgroup or "") else False
    return (
        pod.annotations.get(f"{_ANNOTATION}/{container.name}") or pod.annotations.get(_ANNOTATION)
    ) == "housekeeping"


def _first_core(state: NodeState, grant: CpuSet) -> CpuSet:
    core_of = state.report.topology.core_of if state.report.topology else {}
    return core_of.get(grant.first) or CpuSet.of([grant.first])


def _finding(owner: Container, interrupts: list[Interrupt]) -> Finding:
    cpus = CpuSet.of(interrupt.cpu for interrupt in interrupts)
    interrupts = sorted(interrupts, key=lambda interrupt: (-interrupt.per_second, interrupt.irq, interrupt.cpu))
    doings = [
        f"IRQ {one.irq} ({one.name}) fires over {one.per_second} times a second on {one.cpu}" for one in interrupts
    ]
    return Finding(
        code=CODE,
        key=grant_key(owner),
        severity="info",
        title="Interrupts fire on an exclusive CPU",
        cpus=cpus,
        subjects=[owner.subject],
        message=f"{owner.subject} was granted {cpus_phrase(cpus)} exclusively, but {listed(doings)}.",
        remedy="Unless the device is the container's own, steer the interrupt to the reserved CPUs: with irqaffinity= "
        "and irqbalance's banned CPUs, or isolcpus=managed_irq for queues that the kernel places itself.",
        confirm=f"grep -E '^ *(CPU|{interrupts[0].irq}:)' /proc/interrupts",
    )
