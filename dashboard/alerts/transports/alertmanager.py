"""Alertmanager's API, which then groups, routes and repeats by its own configuration."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import httpx

from cpumodel.alert_shapes import Alert
from cpumodel.codec import to_json
from cpumodel.moments import HOUR, MINUTE, to_datetime
from dashboard.alerts.models import Receiver
from dashboard.alerts.transports import http
from dashboard.alerts.transports.base import Message
from dashboard.alerts.transports.webhook import annotations_of

_PATH = "/api/v2/alerts"
# Alertmanager resolves an alert that is not sent again by then, which an outage of the dashboard must not bring about.
_VALID_MS = 24 * HOUR
_TEST_VALID_MS = 5 * MINUTE


def send(receiver: Receiver, message: Message) -> None:
    url = httpx.URL(receiver.url)
    url = url.copy_with(path=url.path.rstrip("/").removesuffix(_PATH) + _PATH)
    headers = {"Authorization": f"Bearer {receiver.secret}"} if receiver.secret else {}
    http.request(str(url), to_json(list(_alerts(message))), headers)


def _alerts(message: Message) -> Iterator[dict[str, Any]]:
    valid_until = to_datetime(message.now + (_TEST_VALID_MS if message.kind == "test" else _VALID_MS))
    for alert in message.alerts:
        if alert.escalated_from and message.kind != "refresh":  # With another label it is another alert there.
            yield _alert(alert, alert.escalated_from, to_datetime(message.now))
        yield _alert(alert, alert.severity, alert.resolved_at or valid_until)


def _alert(alert: Alert, severity: str, ends_at: datetime) -> dict[str, Any]:
    return {
        "labels": {name: value for name, value in {**alert.labels, "severity": severity}.items() if value},
        "annotations": annotations_of(alert),
        "startsAt": min(alert.since, ends_at),
        "endsAt": ends_at,
        **({"generatorURL": alert.url} if alert.url.startswith("http") else {}),
    }
