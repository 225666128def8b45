"""A notification in words, as plain text. Whatever a node or a user wrote stays on one line."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from cpumodel.alert_shapes import Alert
from cpumodel.document import Severity, severity_rank
from cpumodel.text import counted, cpus_phrase, listed, printable

_WORDS = {"firing": "FIRING", "resolved": "RESOLVED", "repeat": "STILL FIRING", "refresh": "FIRING", "test": "TEST"}
_IN_FULL = 3
_NAMED = 50


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def worst(alerts: Sequence[Alert]) -> Severity:
    severities: list[Severity] = [alert.severity for alert in alerts]
    return max(severities, key=severity_rank)


def headline(kind: str, alerts: Sequence[Alert]) -> str:
    first, places = alerts[0], _places(alerts)
    marks = [_WORDS[kind], *([worst(alerts)] if kind not in ("resolved", "test") else [])]
    marks += ["simulated"] if first.simulated else []
    what = first.title if len({alert.title for alert in alerts}) == 1 else f"{len(alerts)} alerts of {first.rule}"
    where = counted(len(places), "node" if first.node else "group") if len(places) > 2 else places and listed(places)
    return one_line(f"[{', '.join(marks)}] {what}{f' on {where}' if where else ''}")


def body(alerts: Sequence[Alert]) -> str:
    """The worst few in full, and the places of the rest."""
    ordered = sorted(alerts, key=lambda alert: -severity_rank(alert.severity))
    parts = [list(_lines(alert)) for alert in ordered[:_IN_FULL]]
    if rest := ordered[_IN_FULL:]:
        places = _places(rest)
        parts.append([f"And {len(rest)} more{f', on {listed(places, _NAMED)}' if places else ''}."])
    parts.append([f"Rule: {ordered[0].rule}"])
    return "\n\n".join("\n".join(map(one_line, lines)) for lines in parts)


def holders_of(alert: Alert) -> str:
    each = [f"{h.name} ({cpus_phrase(h.cpus) if h.cpus else counted(h.count, 'CPU')})" for h in alert.holders]
    return ", ".join([*each, *([f"and {alert.other_holders} more"] if alert.other_holders else [])])


def _lines(alert: Alert) -> Iterator[str]:
    yield f"{alert.title}{f' on {place}' if (place := _place(alert)) else ''}{' (simulated)' * alert.simulated}"
    yield alert.url
    if alert.resolved_at:
        yield f"Ended: {alert.resolution}"
        yield f"It was: {alert.message}"
        yield f"From {_time(alert.since)} to {_time(alert.resolved_at)}"
        return
    yield alert.message
    yield f"Since: {_time(alert.since)}"
    if alert.escalated_from:
        yield f"It has risen from {alert.escalated_from} to {alert.severity}."
    if alert.stale:
        yield "Its data has stopped; this is the last known state."
    if alert.holders:
        yield f"Held by: {holders_of(alert)}"
    yield f"What to do: {alert.remedy}"


def _place(alert: Alert) -> str | None:
    return alert.node or alert.labels.get("group")


def _places(alerts: Sequence[Alert]) -> list[str]:
    return sorted({place for alert in alerts if (place := _place(alert))})


def _time(time: datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC")
