"""The examples in the API's schema."""

from datetime import UTC, datetime, timedelta

from cpumodel import alert_shapes as shapes
from cpumodel.cpuset import CpuSet

_SINCE = datetime(2026, 1, 5, 3, 12, tzinfo=UTC)
_FIRED = _SINCE + timedelta(seconds=90)
_RULE = "Exclusive pool exhausted"

ALERT = shapes.Alert(
    id=7,
    rule=_RULE,
    rule_id=2,
    state="firing",
    labels={"alertname": _RULE, "code": "pool-exhausted", "node": "edge-07", "severity": "warning"},
    node="edge-07",
    code="pool-exhausted",
    severity="warning",
    simulated=False,
    title="The exclusive pool is exhausted",
    message="The exclusive pool kubelet/allocatable of 6 CPUs has none free, so it cannot pin another container.",
    remedy="Running pods are not affected. Add a node, or move or shrink a pinned pod.",
    url="https://coreatlas.example.org/nodes/edge-07?at=2026-01-05T03:13:30Z",
    holders=[shapes.Holder("core5g/upf-0/app", 6, CpuSet.parse("1-3,5-7"))],
    since=_SINCE,
    stale=False,
    fired_at=_FIRED,
    clear_since=None,
    resolved_at=None,
    resolution=None,
    escalated_from=None,
    acknowledgement=None,
    silenced_by=[],
)
RULE = shapes.AlertRule(
    id=2,
    name=_RULE,
    condition="finding",
    codes=["pool-exhausted"],
    for_seconds=60,
    enabled=True,
    receivers=[],
    notifies=["on-call"],
    source="default",
    read_only=False,
    firing=1,
    problem=None,
)
RECEIVER = shapes.Receiver(
    id=1,
    name="on-call",
    kind="webhook",
    enabled=True,
    default=True,
    address="https://hooks.example.org",
    to=None,
    has_secret=True,
    source="api",
    read_only=False,
    waiting=0,
    last_delivered_at=_FIRED,
    last_error=None,
)
DELIVERY = shapes.Delivery(
    id="5f0c1d9e7b3a4c62a1e8d47b90c3f215",
    receiver="on-call",
    rule=_RULE,
    kind="firing",
    state="delivered",
    alerts=[7],
    summary="[FIRING, warning] The exclusive pool is exhausted on edge-07",
    created_at=_FIRED,
    attempts=1,
    delivered_at=_FIRED + timedelta(seconds=4),
    next_attempt_at=None,
    error=None,
)
SILENCE = shapes.Silence(
    id=3,
    state="active",
    matchers={"node": "edge-07"},
    selector=None,
    comment="Its replacement is being racked.",
    created_by="token on-call",
    starts_at=_FIRED,
    expires_at=_FIRED + timedelta(hours=4),
    ended_by=None,
)
