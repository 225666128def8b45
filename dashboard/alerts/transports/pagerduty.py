"""PagerDuty's Events API. Apprise can only trigger, so the end of an alert would page someone again."""

from typing import Any

from cpumodel.codec import to_json
from dashboard.alerts.messages import body, headline, worst
from dashboard.alerts.transports import http
from dashboard.alerts.transports.base import Message

_LONGEST_SUMMARY = 1024


def send(service: Any, message: Message) -> None:
    """`service` is Apprise's reading of the address. A rule has one incident, which ends with its last alert."""
    from apprise.plugins.pagerduty import PAGERDUTY_API_LOOKUP

    if message.kind == "resolved" and message.others_firing:
        return
    first = message.alerts[0]
    rule = message.id if message.kind == "test" else f"{first.rule_id}{'-simulated' * first.simulated}"
    event = {
        "routing_key": service.integration_key,
        "dedup_key": f"coreatlas-{service.source}-{rule}"[-255:],
        "event_action": "resolve" if message.kind == "resolved" else "trigger",
        "payload": {
            "summary": headline(message.kind, message.alerts)[:_LONGEST_SUMMARY],
            "severity": service.severity or worst(message.alerts),
            "source": first.node or "CoreAtlas",
            "class": first.code,
            "custom_details": {"details": body(message.alerts)},
        },
        "client": "CoreAtlas",
        "links": [{"href": first.url, "text": "Open in CoreAtlas"}] if first.url.startswith("http") else [],
    }
    http.request(PAGERDUTY_API_LOOKUP[service.region_name], to_json(event))
