"""Decides who must hear of which alerts. It runs in the transaction that changed them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import Q

from cpumodel.moments import MINUTE, SECOND
from dashboard.alerts.models import Alert, Delivery, Receiver, Rule
from dashboard.alerts.outbox import enqueue
from dashboard.alerts.silences import Silencer
from dashboard.alerts.storing import Update

REFRESH_MS = MINUTE
_REMINDERS = ("repeat", "refresh")

_Mail = dict[tuple[int, int, str, bool], list[Alert]]  # By receiver, rule, kind, and whether they are simulated.


def receivers_of(rule: Rule, receivers: Sequence[Receiver]) -> list[Receiver]:
    """Those that it names or, if it names none, the default ones."""
    named = {receiver.pk for receiver in rule.receivers.all()}
    return [one for one in receivers if one.is_enabled and (one.pk in named if named else one.is_default)]


def is_refresh_due(now: int) -> bool:
    return any(_needs_refresh(receiver, now) for receiver in Receiver.objects.all())


def announce(alerts: Sequence[Alert], rules: Mapping[int, Rule], now: int, is_complete: bool) -> None:
    """`alerts` are those that are firing or have just resolved: of some rules, or of all if it `is_complete`."""
    if not alerts:
        return
    receivers = {receiver.pk: receiver for receiver in Receiver.objects.all()}
    mail: _Mail = defaultdict(list)
    silencer = Silencer(now)
    loud: dict[int, list[Alert]] = defaultdict(list)
    for alert in alerts:
        if alert.resolved_at:  # Silenced or not: whoever heard of its start must hear of its end.
            _post(mail, alert, alert.told, "resolved")
        elif alert.acknowledged_at is None and not silencer.covering(alert):
            loud[alert.rule_id].append(alert)
    for rule, its_alerts in loud.items():
        _tell(mail, its_alerts, rules[rule], receivers_of(rules[rule], list(receivers.values())), now)
    if is_complete:
        _refresh(mail, [alert for alert in alerts if not alert.resolved_at], list(receivers.values()), now)
    overdue = Delivery.objects.filter(Q(attempts__gt=0) | Q(kind__in=_REMINDERS), state="waiting")
    behind = set(overdue.values_list("receiver", "rule_id")) if mail else set()
    for (receiver, rule, kind, _), its_alerts in mail.items():
        # A receiver that is down gets every change, but no pile of reminders.
        if receiver in receivers and not (kind in _REMINDERS and (receiver, rule) in behind):
            enqueue(receivers[receiver], rules.get(rule), kind, its_alerts, now)


def _tell(mail: _Mail, alerts: list[Alert], rule: Rule, receivers: list[Receiver], now: int) -> None:
    repeat_ms, wanted = rule.spec.repeat_seconds * SECOND, {receiver.pk for receiver in receivers}
    reminded = {receiver.pk for receiver in receivers if receiver.kind != "alertmanager"}  # It repeats by itself.
    # When one is due, all are repeated with it, which keeps a rule's reminders to one message.
    is_repeat_due = bool(repeat_ms) and any(alert.told and now - alert.announced_at >= repeat_ms for alert in alerts)
    changed = []
    for alert in alerts:
        told = set() if alert.is_worse_than_told else set(alert.told)
        _post(mail, alert, sorted(wanted - told), "firing")
        _post(mail, alert, sorted(reminded & told) if is_repeat_due else [], "repeat")
        if wanted - told or is_repeat_due:
            alert.announced_at = now if is_repeat_due or not told else alert.announced_at
            alert.told, alert.is_worse_than_told = sorted({*alert.told, *wanted}), False
            changed.append(alert)
    Update(changed, ["told", "is_worse_than_told", "announced_at"]).write()


def _refresh(mail: _Mail, firing: list[Alert], receivers: list[Receiver], now: int) -> None:
    """Alertmanager forgets its alerts when it restarts, and takes one that is not sent again to be over."""
    for receiver in receivers:
        if _needs_refresh(receiver, now):
            for alert in firing:
                if receiver.pk in alert.told and alert.fired_at != now:
                    _post(mail, alert, [receiver.pk], "refresh")
            Receiver.objects.filter(pk=receiver.pk).update(refreshed_at=now)


def _needs_refresh(receiver: Receiver, now: int) -> bool:
    return receiver.kind == "alertmanager" and receiver.is_enabled and abs(now - receiver.refreshed_at) >= REFRESH_MS


def _post(mail: _Mail, alert: Alert, receivers: Sequence[int], kind: str) -> None:
    for receiver in receivers:
        mail[receiver, alert.rule_id, kind, alert.simulated].append(alert)
