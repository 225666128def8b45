"""Claims whose allocation breaks the driver's rules."""

import shlex
from collections.abc import Iterator
from itertools import combinations

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.kinds.claims import Claim
from cpumodel.kinds.pods import PodObject
from cpumodel.managers.dra.books import NAME, Books
from cpumodel.managers.dra.devices import span_of
from cpumodel.managers.dra.holders import Holders, named_in_specs
from cpumodel.managers.dra.scheduled import size_of
from cpumodel.managers.placing import has_current_pods
from cpumodel.state import NodeState
from cpumodel.subjects import object_subject
from cpumodel.text import counted, cpus_phrase, listed

CODE = "claim-invalid"
_ALLOCATE_AGAIN = "An allocation cannot be edited: correct the claim or its scheduler, then recreate the pod and claim."
_RECONFIGURED = "Restore the driver's mode and reserved CPUs, or recreate the pod so that it is allocated afresh."


def claim_faults(state: NodeState, books: Books, holders: Holders) -> Iterator[Finding | Unchecked]:
    if not books.has_claims:
        yield Unchecked(CODE, "the ResourceClaims are unknown")
        return
    if reason := books.claims and _what_is_missing(state, books):
        yield Unchecked(CODE, reason, [_subject(claim) for claim in books.claims.values()])
    users: dict[str, list[str]] = {}
    for container, uids in named_in_specs(state, books):
        for uid in uids:
            users.setdefault(uid, []).append(container.subject)
    finished = [pod for pod in state.pods.values() if pod.is_finished]
    for claim in books.claims.values():
        if problem := books.scheduled[claim.uid].problem or _unusable(state, books, claim):
            yield _invalid("allocation", [claim], problem, _ALLOCATE_AGAIN)
        elif problem := _unknown_device(books, claim) or _misprepared(state, books, claim):
            yield _invalid("prepared", [claim], problem, _RECONFIGURED)
        yield from _shared(claim, users.get(claim.uid, []), finished)
    yield from _overlaps(state, books, holders)
    yield from _overdrawn(books)


def _what_is_missing(state: NodeState, books: Books) -> str | None:
    if books.devices is None or "slices" in state.objects.unavailable:
        return "the driver's ResourceSlices are unknown or incomplete"
    if not has_current_pods(state):
        return "the pods are unknown"
    # A node without an agent has no files to lose sight of, and its findings must be able to resolve.
    if state.report.pods is not None and not (books.has_files and state.report.topology):
        return "the CDI files or the topology are unknown"
    unprepared = (one.cpus for uid, one in books.scheduled.items() if uid not in books.prepared)
    if state.report.topology and books.offered is None and any(unprepared):
        return "the driver's reserved CPUs are unknown"
    return None


def _unusable(state: NodeState, books: Books, claim: Claim) -> str | None:
    scheduled, topology = books.scheduled[claim.uid], state.report.topology
    if not scheduled.cpus or claim.uid in books.prepared:  # The driver has accepted it.
        return None
    if topology and (missing := scheduled.cpus - topology.online):
        return f"names {cpus_phrase(missing)}, but only {topology.online} are online"
    if books.offered and (reserved := scheduled.cpus - books.offered):
        return f"names {cpus_phrase(reserved)}, which the driver keeps reserved"
    return None


def _unknown_device(books: Books, claim: Claim) -> str | None:
    gone = [result.device for result in claim.results if books.devices and result.device not in books.devices]
    return f"was allocated {listed(gone)}, which the driver no longer publishes" if gone else None


def _misprepared(state: NodeState, books: Books, claim: Claim) -> str | None:
    prepared, scheduled, size = books.prepared.get(claim.uid), books.scheduled[claim.uid].cpus, size_of(claim.results)
    if prepared is None:
        return None
    if scheduled and scheduled != prepared:
        return f"names {cpus_phrase(scheduled)}, but the driver prepared {prepared}"
    if size is not None and size != len(prepared):
        return f"consumes {counted(size, 'CPU')}, but the driver prepared {cpus_phrase(prepared)}"
    topology = state.report.topology
    spans = [span_of(result.device, topology) for result in claim.results]
    if topology and all(spans) and (outside := (prepared & topology.online) - CpuSet.union(filter(None, spans))):
        devices = listed([result.device for result in claim.results])
        return f"was allocated {devices}, but the driver prepared {cpus_phrase(outside)} outside it"
    return None


def _shared(claim: Claim, containers: list[str], finished_pods: list[PodObject]) -> Iterator[Finding]:
    finished = {pod.api_uid for pod in finished_pods}
    finished_names = {(pod.namespace, pod.name) for pod in finished_pods}  # Without UIDs.
    pods = [
        f"{claim.namespace}/{name}"
        for uid, name in claim.reserved_for.items()
        if uid not in finished and (claim.namespace, name) not in finished_names
    ]
    users = sorted(containers if len(containers) > 1 else pods)
    if len(users) > 1:
        problem = f"is used by {listed(users)}, but the driver gives a claim to one container only"
        yield _invalid("users", [claim], problem, "All but the first fail to start. Give each container its own claim.")


def _overlaps(state: NodeState, books: Books, holders: Holders) -> Iterator[Finding]:
    # Between running holders it is `exclusive-overlap`, wherever that rule can judge.
    judged = set() if state.why_unjudged else {uid for uids in holders.values() for uid in uids}
    twice = CpuSet.repeated(one.cpus for one in books.scheduled.values() if one.cpus)
    named = [(books.claims[uid], one.cpus) for uid, one in books.scheduled.items() if one.cpus and one.cpus & twice]
    for (first, first_cpus), (second, second_cpus) in combinations(named, 2):
        both = first_cpus & second_cpus
        if not both or {first.uid, second.uid} <= judged or any(r.is_admin for r in (*first.results, *second.results)):
            continue
        problem = f"names {cpus_phrase(both)}, and so does {second.namespace}/{second.name}"
        yield _invalid(f"overlap/{second.uid}", [first, second], problem, _ALLOCATE_AGAIN, both)


def _overdrawn(books: Books) -> Iterator[Finding]:
    for device in (books.devices or {}).values():
        if device.cpu is not None or device.size is None:
            continue
        uses = [(c, r) for c in books.claims.values() for r in c.results if r.device == device.name and not r.is_admin]
        consumed = size_of([result for _, result in uses]) or 0
        if consumed > device.size:
            yield Finding(
                code=CODE,
                key=f"{NAME}/device/{device.name}",
                severity="warning",
                title="A CPU device is overcommitted",
                subjects=sorted({_subject(claim) for claim, _ in uses}),
                message=f"Claims consume {counted(consumed, 'CPU')} of {device.name}, which has {device.size}.",
                remedy=_RECONFIGURED,
                confirm="kubectl get resourceslices --field-selector spec.driver=dra.cpu -o yaml",
            )


def _subject(claim: Claim) -> str:
    return object_subject(claim.namespace, "ResourceClaim", claim.name)


def _invalid(rule: str, claims: list[Claim], problem: str, remedy: str, cpus: CpuSet = NO_CPUS) -> Finding:
    claim = claims[0]
    return Finding(
        code=CODE,
        key=f"{NAME}/{claim.uid}/{rule}",
        severity="warning",
        title="A CPU claim breaks the driver's rules",
        cpus=cpus,
        subjects=[_subject(one) for one in claims],
        message=f"The claim {claim.namespace}/{claim.name} {problem}.",
        remedy=remedy,
        confirm=f"kubectl get resourceclaim -n {shlex.quote(claim.namespace)} {shlex.quote(claim.name)} -o yaml",
    )
