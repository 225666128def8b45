"""Joins claims that were written without a UID with the node, which knows them only by theirs."""

from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.kinds.claims import Claim
from cpumodel.kinds.slices import Device
from cpumodel.managers.dra.scheduled import scheduled_for, size_of
from cpumodel.state import NodeState


def claims_by_uid(state: NodeState, prepared: dict[str, CpuSet], devices: dict[str, Device] | None) -> dict[str, Claim]:
    """A claim without a UID takes that of the only CDI entry that can be its own, or else keeps its made-up one."""
    claims = {claim.uid: claim for claim in state.objects.claims or ()}
    for claim in [claim for claim in claims.values() if not claim.has_uid]:
        loose = {uid: cpus for uid, cpus in prepared.items() if uid not in claims}
        if uids := next((uids for uids in _candidates(state, claim, loose, devices) if len(uids) == 1), None):
            claims[uids[0]] = replace(claims.pop(claim.uid), uid=uids[0])
    return claims


def _candidates(
    state: NodeState,
    claim: Claim,
    loose: dict[str, CpuSet],
    devices: dict[str, Device] | None,
) -> Iterator[list[str]]:
    """The best evidence first."""
    listed = state.report.pod_resources.containers if state.report.pod_resources else []
    uses = [use for one in listed for use in one.claims if (use.namespace, use.name) == (claim.namespace, claim.name)]
    yield [uid for uid in loose if any(device.endswith(f"=claim-{uid}") for use in uses for device in use.cdi_devices)]
    scheduled = scheduled_for(claim, devices).cpus
    yield [uid for uid, cpus in loose.items() if cpus == scheduled]
    holders = [
        container
        for container in state.running
        if (pod := state.pods.get(container.pod_uid)) and pod.namespace == claim.namespace
        if (spec := pod.container(container.name)) and claim.name in spec.claims
    ]
    of_its_size = {uid: cpus for uid, cpus in loose.items() if len(cpus) == size_of(claim.results)}
    yield [uid for uid, cpus in of_its_size.items() if any(c.enforced and cpus <= c.enforced for c in holders)]
    # A claim whose container runs has been prepared.
    yield list(loose) if holders and sum(not other.has_uid for other in state.objects.claims or ()) == 1 else []
