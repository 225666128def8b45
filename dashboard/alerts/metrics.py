"""Alerting's own health, for /metrics. It comes from the store, so every replica gives the same."""

from collections.abc import Iterator
from datetime import datetime

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cpumodel.moments import SECOND
from dashboard.alerts.status import current_status


class AlertingCollector(Collector):
    def __init__(self, now: int) -> None:
        self._now = now

    def collect(self) -> Iterator[Metric]:
        status = current_status(self._now)
        alerts = GaugeMetricFamily("coreatlas_alerts", "Alerts that have not resolved.", labels=["state"])
        alerts.add_metric(["pending"], status.pending)
        alerts.add_metric(["firing"], status.firing)
        yield alerts
        waited = self._now / SECOND - _seconds(status.oldest_waiting_at) if status.oldest_waiting_at else 0
        gauges = [
            ("last_evaluation_timestamp_seconds", "When the rules were evaluated.", _seconds(status.evaluated_at)),
            ("waiting_deliveries", "Messages that are not yet delivered.", status.waiting_deliveries),
            ("oldest_waiting_seconds", "How long the oldest of them has waited.", max(0, waited)),
            ("failed_deliveries", "Messages given up in the last day.", status.failed_deliveries),
            ("problems", "What keeps alerts from arriving.", len(status.problems) + bool(status.file_problem)),
        ]
        if status.heartbeat:
            sent_at = _seconds(status.heartbeat.sent_at)
            gauges.append(("last_heartbeat_timestamp_seconds", "When the heartbeat was accepted.", sent_at))
        for name, meaning, value in gauges:
            yield GaugeMetricFamily(f"coreatlas_alerting_{name}", meaning, value=value)


def _seconds(time: datetime | None) -> float:
    """Never is 0, so that `time() - x > 60` catches a worker that never ran."""
    return time.timestamp() if time else 0
