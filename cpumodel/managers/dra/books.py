"""Everything that the API and the node say about the driver's claims, in one place."""

from dataclasses import dataclass
from functools import cached_property

from cpumodel.cpuset import CpuSet
from cpumodel.facts.dra import CDI_KIND
from cpumodel.facts.pod_resources import ListedContainer
from cpumodel.kinds.claims import Claim
from cpumodel.kinds.slices import Device
from cpumodel.managers.dra.devices import current_devices, mode_of, offered_cpus
from cpumodel.managers.dra.identity import claims_by_uid
from cpumodel.managers.dra.scheduled import Scheduled, scheduled_for
from cpumodel.managers.placing import has_failed
from cpumodel.state import NodeState

NAME = "dra"
_CDI_PREFIX = f"{CDI_KIND}=claim-"


@dataclass(frozen=True)
class Books:
    """Claims are known by their UID. `listed` holds PodResources' by (namespace, pod, container).

    Without `has_claims` or `has_files`, `claims` or `prepared` may lack some. `is_blind` is for a failure that
    hides grants. A driver that left nothing but files behind is not `is_active`.
    """

    claims: dict[str, Claim]
    has_claims: bool
    scheduled: dict[str, Scheduled]
    prepared: dict[str, CpuSet]
    has_files: bool
    listed: dict[tuple[str | None, ...], list[str]]
    devices: dict[str, Device] | None
    offered: CpuSet | None
    mode: str | None
    is_active: bool
    is_blind: bool

    @property
    def has_unjoined_claim(self) -> bool:
        """A claim without a UID and a CDI entry without a claim may be one and the same."""
        return bool(self.prepared.keys() - self.claims.keys()) and not all(c.has_uid for c in self.claims.values())

    @cached_property
    def by_name(self) -> dict[tuple[str | None, str], list[tuple[int, str]]]:
        """The position in `claims` and the UID of each claim, by its namespace and name."""
        found: dict[tuple[str | None, str], list[tuple[int, str]]] = {}
        for position, (uid, claim) in enumerate(self.claims.items()):
            found.setdefault((claim.namespace, claim.name), []).append((position, uid))
        return found

    def cpus_of(self, uid: str) -> CpuSet | None:
        """As prepared, or else as scheduled."""
        return self.prepared.get(uid) or self.scheduled.get(uid, Scheduled()).cpus


def books_of(state: NodeState) -> Books | None:
    """`None` on a node that shows no sign of the driver."""
    objects, report, facts = state.objects, state.report, state.report.dra
    containers = report.pod_resources.containers if report.pod_resources else []
    listed: dict[tuple[str | None, ...], list[str]] = {
        (c.namespace, c.pod, c.name): uids for c in containers if (uids := _claim_uids(c))
    }
    reserved = facts.reserved if facts else None
    is_in_use = bool(objects.slices or objects.claims or listed) or reserved is not None
    if not (is_in_use or (facts and (facts.prepared or not facts.is_complete))):
        return None
    devices, prepared = current_devices(objects.slices or []), facts.prepared if facts else {}
    claims = claims_by_uid(state, prepared, devices)
    is_one_skipped = any("ResourceClaim " in problem for problem in objects.skipped)
    has_claims = objects.claims is not None and "claims" not in objects.unavailable and not is_one_skipped
    has_files = facts is not None and facts.is_complete
    names = [*(devices or ()), *(result.device for claim in claims.values() for result in claim.results)]
    scheduled = {uid: scheduled_for(claim, devices) for uid, claim in claims.items()}
    if reserved is None and devices and offered_cpus(devices, report.topology, None) is None:
        claimed = [*prepared.values(), *(one.cpus for one in scheduled.values() if one.cpus)]
        reserved = _kubelets_if_borne_out(state, CpuSet.union(claimed))
    return Books(
        claims=claims,
        has_claims=has_claims,
        scheduled=scheduled,
        prepared=prepared,
        has_files=has_files,
        listed=listed,
        devices=devices,
        offered=offered_cpus(devices, report.topology, reserved),
        mode=next(filter(None, map(mode_of, names)), None),
        is_active=is_in_use or not has_claims,
        is_blind=has_failed(state, NAME) or ("claims" in objects.unavailable and not has_files),
    )


def _kubelets_if_borne_out(state: NodeState, claimed: CpuSet) -> CpuSet | None:
    """Nothing keeps the two reserved sets alike, but a container that has every other CPU shows that they are."""
    config, topology = state.report.kubelet_config, state.report.topology
    if not (config and config.reserved_cpus and topology):
        return None
    offered = topology.online - config.reserved_cpus
    is_shown = any(c.enforced and offered - claimed <= c.enforced <= offered for c in state.running)
    return config.reserved_cpus if is_shown else None


def _claim_uids(container: ListedContainer) -> list[str]:
    devices = (device for claim in container.claims for device in claim.cdi_devices)
    return sorted({device.removeprefix(_CDI_PREFIX) for device in devices if device.startswith(_CDI_PREFIX)})
