"""A CPU that was granted exclusively to a running container is offline."""

from collections.abc import Iterator

from cpumodel.document import Finding, Unchecked
from cpumodel.rules.common import grant_key, unknown_grants
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase

CODE = "granted-cpu-offline"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    topology = state.report.topology
    if state.why_unjudged or topology is None:
        yield Unchecked(CODE, state.why_unjudged or "the topology is unknown")
        return
    yield from unknown_grants(CODE, state)
    for container, grant in state.owners:
        if lost := grant - topology.online:
            yield Finding(
                code=CODE,
                key=grant_key(container),
                severity="critical",
                title="A granted CPU is offline",
                cpus=lost,
                subjects=[container.subject],
                message=f"{container.subject} was granted {cpus_phrase(grant)}, "
                f"but {cpus_phrase(lost)} {'is' if len(lost) == 1 else 'are'} offline.",
                remedy="Bring the CPU back online and restart the container, or move the pod to another node. "
                "The CPU manager goes on counting the CPU.",
                confirm="cat /sys/devices/system/cpu/offline",
            )
