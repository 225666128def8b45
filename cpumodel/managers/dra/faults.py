"""The driver's own findings: where its files and containers disagree with its claims."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.managers.dra.books import NAME, Books, books_of
from cpumodel.managers.dra.claim_faults import claim_faults
from cpumodel.managers.dra.devices import span_of
from cpumodel.managers.dra.holders import Holders, holders_of
from cpumodel.managers.dra.placement import REMEDY
from cpumodel.managers.dra.scheduled import size_of
from cpumodel.managers.placing import misconfigured
from cpumodel.rules.common import grant_key, show_cpuset
from cpumodel.state import NodeState, key_of
from cpumodel.text import counted, cpus_phrase, listed

_UNPREPARE_SECONDS = 120
_UNJOINED = "a ResourceClaim without metadata.uid cannot be matched with a CDI file"


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    books = books_of(state)
    if books is None:
        return
    holders = holders_of(state, books)
    yield from claim_faults(state, books, holders)
    yield from _stale_files(books, holders)
    if not books.is_active:
        return
    if unknown := [c.subject for c in state.running if key_of(c) not in holders]:
        for code in ("pin-missing", "manager-misconfigured"):
            yield Unchecked(code, "some containers could not be matched with their claims", unknown)
    for container in state.running:
        if uids := holders.get(key_of(container)):
            yield from _unprepared(state, books, container, uids)
    yield from _on_reserved_cpus(state, books)


def _stale_files(books: Books, holders: Holders) -> Iterator[Finding | Unchecked]:
    held = {uid for uids in holders.values() for uid in uids}
    unheld = sorted(books.prepared.keys() - books.claims.keys() - held)
    if not books.has_files:
        yield Unchecked("stale-assignment", "the DRA driver's CDI files are unknown")
    elif unheld and not books.has_claims:
        yield Unchecked("stale-assignment", "the ResourceClaims are unknown")
    elif unheld and books.has_unjoined_claim:
        yield Unchecked("stale-assignment", _UNJOINED)
    for uid in unheld if books.has_claims and not books.has_unjoined_claim else ():
        yield Finding(
            code="stale-assignment",
            key=f"{NAME}/{uid}",
            severity="info",
            title="A CDI file has outlived its claim",
            cpus=books.prepared[uid],
            subjects=[f"claim-{uid}"],
            message=f"A CDI file gives {cpus_phrase(books.prepared[uid])} to the claim {uid}, "
            "which is no longer allocated on this node.",
            remedy="The claim was never unprepared, so its CPUs may be withheld. Restart the driver's pod, "
            "and remove the claim's entry from /var/run/cdi if it stays.",
            confirm=_show_file(uid),
            settle_seconds=_UNPREPARE_SECONDS,
        )


def _unprepared(state: NodeState, books: Books, container: Container, uids: list[str]) -> Iterator[Finding | Unchecked]:
    """A running holder for which no file is in sight."""
    missing = [uid for uid in uids if uid not in books.prepared]
    if not missing:
        return
    subject, enforced, topology = container.subject, container.enforced, state.report.topology
    claims = [books.claims[uid] for uid in uids if uid in books.claims]
    size = size_of([result for claim in claims for result in claim.results]) if len(claims) == len(uids) else None
    if size is None or enforced is None or topology is None or books.is_blind:
        yield Unchecked("pin-missing", "the size of a claim or a cpuset is unknown", [subject])
    elif container.declared is None and not size - len(topology.offline) <= len(enforced) <= size:
        yield Finding(
            code="pin-missing",
            key=f"{NAME}/{grant_key(container)}",
            severity="critical",
            title="A claim's container is not pinned",
            cpus=enforced,
            subjects=[subject],
            message=f"{subject} claims {counted(size, 'CPU')}, but its cgroup allows {cpus_phrase(enforced)}.",
            remedy="Check that the DRA driver runs and that the runtime has NRI and CDI on, then recreate the pod.",
            confirm=show_cpuset(container),
        )
        return
    if not books.has_files:
        yield Unchecked("manager-misconfigured", "the DRA driver's CDI files are unknown", [subject])
        return
    if books.has_unjoined_claim:
        yield Unchecked("manager-misconfigured", _UNJOINED, [subject])
        return
    yield misconfigured(
        f"{NAME}/unprepared/{grant_key(container)}",
        "A running container's claim has no CDI file",
        f"{subject} holds the claim {missing[0]}, but no CDI file records its CPUs.",
        "Recreate the pod: after its next restart the driver would move this container to the shared pool.",
        _show_file(missing[0]),
        [subject],
    )


def _on_reserved_cpus(state: NodeState, books: Books) -> Iterator[Finding | Unchecked]:
    """Where the shared pool is unknown, a container with more of a group than its device offers has reserved CPUs."""
    shared = [c for c in state.running if c.manager == NAME and not c.exclusive and c.declared is None]
    if not shared or state.why_unjudged:
        return
    devices = (books.devices or {}).values()
    groups = [(d, span) for d in devices if (span := span_of(d.name, state.report.topology)) and d.size is not None]
    if not groups:
        yield Unchecked("cpuset-drift", "the DRA driver's shared pool is unknown", [c.subject for c in shared])
    alike: dict[CpuSet, list[Container]] = {}
    for container in shared:
        alike.setdefault(container.enforced or NO_CPUS, []).append(container)
    for enforced, containers in alike.items():
        if over := next(((d, span) for d, span in groups if len(enforced & span) > (d.size or 0)), None):
            device, span = over
            subjects = sorted(container.subject for container in containers)
            yield Finding(
                code="cpuset-drift",
                key=f"{NAME}/reserved:{enforced}",
                severity="warning",
                title="A cpuset includes reserved CPUs",
                subjects=subjects,
                message=f"{listed(subjects)} may run on {cpus_phrase(enforced & span)}, "
                f"but only {device.size} of the CPUs of {device.name} are not reserved.",
                remedy=REMEDY,
                confirm=show_cpuset(containers[0]),
            )


def _show_file(uid: str) -> str:
    return f"grep -r {shlex.quote(f'DRA_CPUSET_{uid}')} /var/run/cdi"
