"""What a kubelet restart, and a `systemctl daemon-reload`, would do to a node."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, NodeDocument, Unchecked

Outcome = Literal["unsafe", "unknown", "safe"]
CODES = _RESTART, _RELOAD = "restart-unsafe", "reload-unsafe"


class Move(Struct, frozen=True, kw_only=True):
    """`lands_on` names the other containers whose exclusive CPUs are among `after_reload`."""

    subject: str
    namespace: str | None
    pod: str | None
    exclusive: bool | None
    declared: CpuSet | None
    enforced: CpuSet
    after_reload: CpuSet
    lands_on: list[str]


class Preflight(Struct, frozen=True, kw_only=True):
    """`outcome` is the worse of `restart` and `reload`. `refusals` say why the kubelet would not start."""

    node: str
    simulated: bool
    observed_at: datetime
    outcome: Outcome
    restart: Outcome
    reload: Outcome
    refusals: list[Finding]
    moves: list[Move]
    unchecked: list[Unchecked]


def preflight(document: NodeDocument) -> Preflight:
    """From the findings before settling, and whether or not they are accepted: the restart would not wait."""
    moves = [move for container in document.containers if (move := _move(document, container))]
    unchecked = [gap for gap in document.unchecked if gap.code in CODES]

    def outcome(code: str) -> Outcome:
        if any(finding.code == code for finding in document.findings):
            return "unsafe"
        return "unknown" if any(gap.code == code for gap in unchecked) else "safe"

    return Preflight(
        node=document.name,
        simulated=document.simulated,
        observed_at=document.observed_at,
        outcome=_worse(outcome(_RESTART), outcome(_RELOAD)),
        restart=outcome(_RESTART),
        reload=outcome(_RELOAD),
        refusals=[finding for finding in document.findings if finding.code == _RESTART],
        moves=moves,
        unchecked=unchecked,
    )


def outdated(last: Preflight) -> Preflight:
    """For a node that is not heard from. What was unsafe stays so, but nothing is known to be safe."""

    def doubted(outcome: Outcome) -> Outcome:
        return _worse(outcome, "unknown")

    unchecked = [Unchecked(code, "the node is silent") for code in CODES]
    return replace(
        last,
        outcome=doubted(last.outcome),
        restart=doubted(last.restart),
        reload=doubted(last.reload),
        unchecked=[*unchecked, *last.unchecked],
    )


def _worse(*outcomes: Outcome) -> Outcome:
    return "unsafe" if "unsafe" in outcomes else "unknown" if "unknown" in outcomes else "safe"


def _move(document: NodeDocument, container: Container) -> Move | None:
    now, then = container.enforced, container.after_reload
    if not container.running or now is None or then is None or now == then:
        return None
    owners = (other for other in document.containers if other.pod_uid != container.pod_uid and other.running)
    return Move(
        subject=container.subject,
        namespace=container.namespace,
        pod=container.pod,
        exclusive=container.exclusive,
        declared=container.declared,
        enforced=now,
        after_reload=then,
        lands_on=[other.subject for other in owners if other.owned and other.owned & then],
    )
