"""Sends the outbox. A courier that dies leaves its lease to run out, and the next one sends the message again."""

import logging
import threading
import time
import uuid
from collections.abc import Callable

from django.db.models import F, Min, Q, QuerySet

from cpumodel.moments import DAY, MINUTE, SECOND
from dashboard import clock
from dashboard.alerts.background import stopping
from dashboard.alerts.models import Alert, Delivery, Receiver
from dashboard.alerts.outbox import alerts_in
from dashboard.alerts.transports import TRANSPORTS
from dashboard.alerts.transports.base import DeliveryError, Message
from dashboard.history import sql
from dashboard.history.locks import short_transaction, short_update

logger = logging.getLogger(__name__)

LEASE_MS = 15 * SECOND
_RENEWAL_SECONDS = 4
_LONGEST_SEND_SECONDS = 60
_LONGEST_BACK_OFF_MS = 5 * MINUTE
_GIVE_UP_MS = 3 * DAY
_ANY_WAITING = "SELECT 1 FROM alerts_delivery WHERE state = 'waiting'"


def receivers_due(now: int) -> list[int]:
    """Those with a message to be sent, and no courier at work."""
    if not sql.fetch_one(_ANY_WAITING):
        return []
    return list(
        Receiver.objects.filter(_is_free(now), pk__in=_due(now).values("receiver")).values_list("pk", flat=True)
    )


def deliver_to(receiver: int) -> None:
    """Send what is due, unless someone else is doing that."""
    name, now = uuid.uuid4().hex, clock.now()
    free = Receiver.objects.filter(_is_free(now), pk=receiver)
    if not short_update(free, courier=name, leased_until=now + LEASE_MS):
        return
    mine = Receiver.objects.filter(pk=receiver, courier=name)

    def renew() -> bool:
        return bool(short_update(mine, leased_until=clock.now() + LEASE_MS))

    while not stopping.is_set() and renew() and (delivery := _take(receiver, clock.now())):
        _record(delivery, _attempt(delivery, renew), clock.now())
    short_update(mine, leased_until=0)


def _is_free(now: int) -> Q:
    return ~Q(leased_until__range=(now, now + 4 * LEASE_MS))  # A lease far ahead is from before the clock went back.


def _due(now: int) -> QuerySet[Delivery]:
    """Only the oldest message of each rule may go, so that an alert's end never overtakes its start."""
    waiting = Delivery.objects.filter(state="waiting")
    oldest = waiting.values("receiver", "rule_id").annotate(first=Min("pk")).values("first")
    is_due = Q(due_at__lte=now) | Q(created_at__gt=now + MINUTE)
    return waiting.filter(is_due, Q(receiver__is_enabled=True) | Q(kind="test"), pk__in=oldest)


def _take(receiver: int, now: int) -> Delivery | None:
    """Counting the attempt closes the message to further alerts, so it is read only after that."""
    chosen = _due(now).filter(receiver=receiver).order_by("due_at").values_list("pk", flat=True).first()
    if chosen is None:
        return None
    short_update(Delivery.objects.filter(pk=chosen), attempts=F("attempts") + 1)
    return Delivery.objects.filter(pk=chosen).select_related("receiver").first()


def _attempt(delivery: Delivery, renew: Callable[[], bool]) -> DeliveryError | None:
    """A receiver can trickle its answer past any socket's timeout, so the sending is watched from outside."""
    receiver = delivery.receiver
    message = Message(delivery.identity, delivery.kind, alerts_in(delivery), clock.now(), _closed_by(delivery))
    outcome: list[DeliveryError | None] = []

    def send() -> None:
        try:
            TRANSPORTS[receiver.kind].send(receiver, message)
            outcome.append(None)
        except DeliveryError as error:
            outcome.append(error)
        except Exception as error:  # Its text might quote the address.
            outcome.append(DeliveryError(f"Sending failed with {type(error).__name__}."))

    sender, deadline = (
        threading.Thread(target=send, name="sender", daemon=True),
        time.monotonic() + _LONGEST_SEND_SECONDS,
    )
    sender.start()
    sender.join(_RENEWAL_SECONDS)
    while sender.is_alive() and time.monotonic() < deadline and renew():
        sender.join(_RENEWAL_SECONDS)
    return outcome[0] if outcome else DeliveryError(f"It did not finish its answer within {_LONGEST_SEND_SECONDS} s.")


def _closed_by(delivery: Delivery) -> list[str]:
    if delivery.kind != "resolved" or delivery.rule_id is None:
        return []
    alerts = Alert.objects.filter(rule_id=delivery.rule_id)
    firing = set(alerts.filter(resolved_at=None).values_list("pk", flat=True))
    began_at = alerts.filter(pk__in=delivery.alert_ids).aggregate(at=Min("fired_at"))["at"] or 0
    openers = delivery.receiver.deliveries.filter(rule_id=delivery.rule_id, kind="firing", finished_at__gte=began_at)
    return [
        identity
        for identity, ids in openers.values_list("identity", "alert_ids")
        if firing.isdisjoint(ids) and not set(ids).isdisjoint(delivery.alert_ids)
    ]


@short_transaction()
def _record(delivery: Delivery, error: DeliveryError | None, now: int) -> None:
    row, receiver = Delivery.objects.filter(pk=delivery.pk), Receiver.objects.filter(pk=delivery.receiver_id)
    if error is None:
        receiver.update(delivered_at=now, error=None)
        if delivery.kind == "refresh":
            row.delete()  # One a minute would bury the log.
        else:
            row.update(state="delivered", finished_at=now)
        return
    if str(error) != delivery.receiver.error:
        logger.warning("could not notify the receiver %r: %s", delivery.receiver.name, error)
    receiver.update(error=str(error))
    if error.is_final or delivery.kind == "test" or now - delivery.created_at > _GIVE_UP_MS:
        row.update(state="failed", finished_at=now, error=str(error))
    else:
        back_off_ms = min(SECOND << min(delivery.attempts, 20), _LONGEST_BACK_OFF_MS)
        row.update(due_at=now + max(back_off_ms, round(error.retry_seconds * SECOND)), error=str(error))
