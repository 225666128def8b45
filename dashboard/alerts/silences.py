"""Which alerts are not to be announced. Nothing needs to run when a silence starts or expires."""

from django.db.models import Q, QuerySet

from cpumodel import alert_shapes as shapes
from cpumodel.moments import to_datetime
from cpumodel.selector import parse_selector
from dashboard.alerts.models import Alert, Rule, Silence
from dashboard.queries.labels import selected_nodes


def in_state(state: str, now: int) -> Q:
    if state == "ended":
        return Q(expires_at__lte=now)
    return Q(expires_at__gt=now) & (Q(starts_at__lte=now) if state == "active" else Q(starts_at__gt=now))


class Silencer:
    """The silences of one moment, for asking about many alerts."""

    def __init__(self, now: int) -> None:
        self._rule_names = dict(Rule.objects.values_list("pk", "name"))
        self._silences = [
            (one, _nodes_of(one)) for one in Silence.objects.filter(in_state("active", now)).order_by("pk")
        ]

    def covering(self, alert: Alert) -> list[int]:
        if not self._silences:
            return []
        # An alert keeps its labels when its rule is renamed, and answers to both names.
        labels = {*alert.labels.items(), ("alertname", self._rule_names.get(alert.rule_id))}
        return [
            silence.pk
            for silence, nodes in self._silences
            if silence.matchers.items() <= labels and (nodes is None or alert.node_id in nodes)
        ]

    def count_uncovered(self, alerts: QuerySet[Alert]) -> int:
        if not self._silences:
            return alerts.count()
        return sum(not self.covering(alert) for alert in alerts.defer("account", "told"))


def _nodes_of(silence: Silence) -> set[int] | None:
    if silence.selector is None:
        return None
    return set(selected_nodes(parse_selector(silence.selector), None).values_list("pk", flat=True))


def describe_silence(row: Silence, now: int) -> shapes.Silence:
    return shapes.Silence(
        id=row.pk,
        state="ended" if row.expires_at <= now else "active" if row.starts_at <= now else "scheduled",
        matchers=row.matchers,
        selector=row.selector,
        comment=row.comment,
        created_by=row.created_by,
        starts_at=to_datetime(row.starts_at),
        expires_at=to_datetime(row.expires_at),
        ended_by=row.ended_by,
    )
