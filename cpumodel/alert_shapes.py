"""Alerts and their settings, as the API gives them."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.document import Severity

Condition = Literal["finding", "free_cpus", "room", "exhaustion"]
Per = Literal["node", "pool", "group"]
Source = Literal["default", "api", "file"]
AlertState = Literal["pending", "firing", "resolved"]
ReceiverKind = Literal["webhook", "alertmanager", "email", "apprise"]
DeliveryKind = Literal["firing", "resolved", "repeat", "refresh", "test"]
DeliveryState = Literal["waiting", "delivered", "failed"]
SilenceState = Literal["scheduled", "active", "ended"]

LABELS = ("alertname", "code", "severity", "node", "key", "namespace", "manager", "pool", "group", "simulated")


class RuleSpec(Struct, frozen=True, kw_only=True):
    """What a rule watches for. The fields of other conditions are null."""

    condition: Condition
    codes: list[str] | None = None
    min_severity: Severity | None = None
    below: int | None = None
    below_percent: float | None = None
    pods: int | None = None
    size: int | None = None
    within_seconds: int | None = None
    per: Per | None = None
    group_by: str | None = None
    severity: Severity | None = None
    selector: str | None = None
    manager: str | None = None
    pool: str | None = None
    namespace: str | None = None
    for_seconds: int = 0
    repeat_seconds: int = 4 * 3600


class AlertRule(RuleSpec, frozen=True, kw_only=True):
    """With no `receivers` it notifies the default ones. `notifies` are those that would hear of it now.

    `problem` says why it could not be evaluated.
    """

    id: int
    name: str
    enabled: bool
    receivers: list[str]
    notifies: list[str]
    source: Source
    read_only: bool
    firing: int
    problem: str | None


class Holder(Struct, frozen=True):
    """A container and its exclusive CPUs; or, for many nodes, a workload and their number."""

    name: str
    count: int
    cpus: CpuSet | None = None


class Account(Struct, frozen=True, kw_only=True):
    """What an alert tells. `holders` are the largest ones, and `finding` is the id of the finding behind it."""

    title: str
    message: str
    remedy: str
    url: str
    finding: str | None = None
    holders: list[Holder] = []
    other_holders: int = 0


class Acknowledgement(Struct, frozen=True):
    by: str
    at: datetime
    comment: str


class PossibleAlert(Account, frozen=True, kw_only=True):
    """`stale` says that its data has stopped, so that it rests on the last known state."""

    labels: dict[str, str]
    node: str | None
    code: str
    severity: Severity
    simulated: bool
    since: datetime
    stale: bool


class Alert(PossibleAlert, frozen=True, kw_only=True):
    """`clear_since` is set while its condition is gone, but not yet for long enough to resolve it.

    `resolution` says why it ended. `silenced_by` holds the ids of silences.
    """

    id: int
    rule: str
    rule_id: int
    state: AlertState
    fired_at: datetime | None
    clear_since: datetime | None
    resolved_at: datetime | None
    resolution: str | None
    escalated_from: Severity | None
    acknowledgement: Acknowledgement | None
    silenced_by: list[int]


class RulePreview(Struct, frozen=True):
    """`total` alerts would fire, once they had lasted; `alerts` has the first 100.

    `nodes` are in the rule's scope, and `unknown` of its subjects cannot be judged for lack of data.
    """

    total: int
    nodes: int
    unknown: int
    alerts: list[PossibleAlert]


class Receiver(Struct, frozen=True, kw_only=True):
    """`address` is a hint without secrets, for admins only, as is `to`.

    `secret` is given once, in the reply that creates a webhook without one.
    """

    id: int
    name: str
    kind: ReceiverKind
    enabled: bool
    default: bool
    address: str | None
    to: list[str] | None
    has_secret: bool
    secret: str | None = None
    source: Source
    read_only: bool
    waiting: int
    last_delivered_at: datetime | None
    last_error: str | None


class Delivery(Struct, frozen=True, kw_only=True):
    """One message to one receiver. Its `id` is the same in every attempt. `error` is that of the last failed one."""

    id: str
    receiver: str
    rule: str | None
    kind: DeliveryKind
    state: DeliveryState
    alerts: list[int]
    summary: str
    created_at: datetime
    attempts: int
    delivered_at: datetime | None
    next_attempt_at: datetime | None
    error: str | None


class Silence(Struct, frozen=True, kw_only=True):
    """It covers the alerts that have all the labels in `matchers`, on nodes that `selector` selects."""

    id: int
    state: SilenceState
    matchers: dict[str, str]
    selector: str | None
    comment: str
    created_by: str
    starts_at: datetime
    expires_at: datetime
    ended_by: str | None


class Heartbeat(Struct, frozen=True):
    sent_at: datetime | None
    problem: str | None


class AlertingStatus(Struct, frozen=True, kw_only=True):
    """`unattended` are the firing alerts that are neither silenced nor acknowledged.

    `unheard_rules` notify no receiver. `problems` are sentences about what keeps alerts from arriving.
    """

    runs_in: Literal["celery", "serve"]
    evaluated_at: datetime | None
    late: bool
    pending: int
    firing: int
    unattended: int
    waiting_deliveries: int
    oldest_waiting_at: datetime | None
    failed_deliveries: int
    unheard_rules: list[str]
    file_problem: str | None
    problems: list[str]
    heartbeat: Heartbeat | None
