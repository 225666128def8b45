"""PagerDuty's Events API. Apprise can only trigger, so the end of an alert would page someone again."""

from collections.abc import Iterator
from typing import Any

from cpumodel.codec import to_json
from dashboard.alerts.messages import body, headline, worst
from dashboard.alerts.transports import http
from dashboard.alerts.transports.base import Message

_LONGEST_SUMMARY = 1024


def send(service: Any, message: Message) -> None:
    """`service` is Apprise's reading of the address."""
    from apprise.plugins.pagerduty import PAGERDUTY_API_LOOKUP

    for event in _events(message, service.severity):
        http.request(
            PAGERDUTY_API_LOOKUP[service.region_name], to_json({"routing_key": service.integration_key, **event})
        )


def _events(message: Message, severity: str | None) -> Iterator[dict[str, Any]]:
    """Each firing message is an incident, which ends with its last alert. PagerDuty does its own reminding."""
    for opener in message.closes:
        yield {"event_action": "resolve", "dedup_key": opener}
    if message.kind in ("firing", "test"):
        first = message.alerts[0]
        yield {
            "event_action": "trigger",
            "dedup_key": message.id,
            "payload": {
                "summary": headline(message.kind, message.alerts)[:_LONGEST_SUMMARY],
                "severity": severity or worst(message.alerts),
                "source": first.node or "CoreAtlas",
                "class": first.code,
                "custom_details": {"details": body(message.alerts)},
            },
            "client": "CoreAtlas",
            "links": [{"href": first.url, "text": "Open in CoreAtlas"}] if first.url.startswith("http") else [],
        }
