"""Alertmanager's webhook format, signed as Standard Webhooks specifies."""

import base64
import hmac
import secrets
from collections.abc import Sequence
from typing import Any

from cpumodel.alert_shapes import Alert
from cpumodel.codec import to_json
from cpumodel.moments import SECOND
from dashboard.alerts.describing import dashboard_url
from dashboard.alerts.messages import holders_of, one_line
from dashboard.alerts.models import Receiver
from dashboard.alerts.transports import http
from dashboard.alerts.transports.base import Message

_PREFIX = "whsec_"
_NEVER = "0001-01-01T00:00:00Z"


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def key_in(secret: str) -> bytes:
    """Raises `ValueError` where the prefix promises base64 that is not there."""
    return base64.b64decode(secret[len(_PREFIX) :], validate=True) if secret.startswith(_PREFIX) else secret.encode()


def send(receiver: Receiver, message: Message) -> None:
    body, timestamp = to_json(_body(receiver, message)), str(message.now // SECOND)
    headers = {"webhook-id": message.id, "webhook-timestamp": timestamp}
    if receiver.secret:
        digest = hmac.digest(key_in(receiver.secret), f"{message.id}.{timestamp}.".encode() + body, "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(digest).decode()}"
    http.request(receiver.url, body, headers)


def annotations_of(alert: Alert) -> dict[str, str]:
    found = {
        "summary": alert.title,
        "description": alert.message,
        "remedy": alert.remedy,
        "holders": holders_of(alert),
        "resolution": alert.resolution,
    }
    return {name: one_line(text) for name, text in found.items() if text}


def _body(receiver: Receiver, message: Message) -> dict[str, Any]:
    status, rule = "resolved" if message.kind == "resolved" else "firing", message.alerts[0].rule
    alerts = [
        {
            "status": status,
            "labels": alert.labels,
            "annotations": annotations_of(alert),
            "startsAt": alert.since,
            "endsAt": alert.resolved_at or _NEVER,
            "generatorURL": alert.url,
            "fingerprint": f"{alert.id:016x}",
        }
        for alert in message.alerts
    ]
    return {
        "version": "4",
        "id": message.id,
        "kind": message.kind,
        "groupKey": f"{{}}:{{alertname={to_json(rule).decode()}}}",
        "truncatedAlerts": 0,
        "status": status,
        "receiver": receiver.name,
        "groupLabels": {"alertname": rule},
        "commonLabels": _common([alert.labels for alert in message.alerts]),
        "commonAnnotations": _common([annotations_of(alert) for alert in message.alerts]),
        "externalURL": dashboard_url(),
        "alerts": alerts,
    }


def _common(mappings: Sequence[dict[str, str]]) -> dict[str, str]:
    return {name: value for name, value in mappings[0].items() if all(one.get(name) == value for one in mappings)}
