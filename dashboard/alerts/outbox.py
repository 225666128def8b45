"""Puts alerts into messages. Those of one rule that change at about the same time share one."""

import uuid
from collections.abc import Sequence

from cpumodel import alert_shapes as shapes
from cpumodel.codec import to_builtins
from cpumodel.moments import MINUTE, SECOND
from cpumodel.rules import node_silent
from dashboard.alerts.describing import dashboard_url, describe_alert
from dashboard.alerts.messages import headline
from dashboard.alerts.models import Alert, Delivery, Receiver, Rule
from dashboard.history.locks import short_transaction
from dashboard.history.packing import pack, unpack

MOST_ALERTS = 1000
_GATHER_MS = 3 * SECOND
# Agents report, and reconnect, 10 s apart, so a rack goes silent and comes back over that long.
_GATHER_SILENT_MS = 11 * SECOND


def enqueue(receiver: Receiver, rule: Rule | None, kind: str, rows: Sequence[Alert], now: int) -> None:
    """`rows` are of one rule, which may have been deleted, and are all simulated or all real."""
    base_url, first = dashboard_url(), rows[0]
    alerts = [describe_alert(row, base_url) for row in rows]
    if open_one := _still_gathering(receiver, kind, first, alerts):
        _fill(open_one, [*alerts_in(open_one), *alerts]).save()
        return
    due_at = now + _wait_ms(receiver, rule, kind, rows, now)
    for start in range(0, len(alerts), MOST_ALERTS):
        delivery = _new(receiver, kind, now, due_at)
        delivery.rule_id, delivery.rule_name, delivery.simulated = first.rule_id, first.rule_name, first.simulated
        _fill(delivery, alerts[start : start + MOST_ALERTS]).save()


@short_transaction()
def enqueue_test(receiver: Receiver, by: str, now: int) -> Delivery:
    account = shapes.Account(
        title="This is a test",
        message=f"{by} sent a test to the receiver {receiver.name}. Nothing is wrong.",
        remedy="Nothing needs to be done.",
        url="/alerts",
    )
    row = Alert(pk=0, rule_id=0, rule_name="CoreAtlas test", code="test", severity="info", simulated=False, details={})
    row.account, row.state, row.since, row.fired_at = to_builtins(account), "firing", now, now
    delivery = _fill(_new(receiver, "test", now, now), [describe_alert(row, dashboard_url())])
    delivery.alert_ids = []
    delivery.save()
    return delivery


def alerts_in(delivery: Delivery) -> list[shapes.Alert]:
    return unpack(delivery.alerts, list[shapes.Alert])


def _still_gathering(receiver: Receiver, kind: str, first: Alert, alerts: list[shapes.Alert]) -> Delivery | None:
    """The lock keeps a courier from taking it meanwhile."""
    unsent = Delivery.objects.filter(receiver=receiver, rule_id=first.rule_id, state="waiting", attempts=0)
    subjects = {_subject(alert) for alert in alerts}
    for delivery in unsent.filter(simulated=first.simulated).select_for_update().order_by("-pk")[:10]:
        held = alerts_in(delivery)
        if not subjects.isdisjoint(map(_subject, held)):
            return None  # News of a subject must not overtake older news of it.
        if delivery.kind == kind and len(held) + len(alerts) <= MOST_ALERTS:
            return delivery
    return None


def _subject(alert: shapes.Alert) -> frozenset[tuple[str, str]]:
    return frozenset(label for label in alert.labels.items() if label[0] != "severity")


def _wait_ms(receiver: Receiver, rule: Rule | None, kind: str, rows: Sequence[Alert], now: int) -> int:
    if kind not in ("firing", "resolved") or receiver.kind == "alertmanager":
        return 0
    wait_ms = _GATHER_SILENT_MS if any(row.code == node_silent.CODE for row in rows) else _GATHER_MS
    # A rule that can wait to fire can also wait between messages, so that a spreading fault is not one per node.
    spacing_ms = min(rule.spec.for_seconds * SECOND, MINUTE) if rule else 0
    earlier = Delivery.objects.filter(receiver=receiver, rule_id=rows[0].rule_id, kind=kind).order_by("-pk")
    last_at = earlier.values_list("created_at", flat=True).first() if spacing_ms else None
    return wait_ms if last_at is None else max(wait_ms, min(spacing_ms, last_at + 2 * spacing_ms - now))


def _new(receiver: Receiver, kind: str, now: int, due_at: int) -> Delivery:
    return Delivery(identity=uuid.uuid4().hex, receiver=receiver, kind=kind, created_at=now, due_at=due_at)


def _fill(delivery: Delivery, alerts: list[shapes.Alert]) -> Delivery:
    delivery.alerts, delivery.alert_ids = pack(alerts), [alert.id for alert in alerts]
    delivery.summary = headline(delivery.kind, alerts)
    return delivery
