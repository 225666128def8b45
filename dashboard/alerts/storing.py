"""Writes many alerts at once. Ingest waits meanwhile, and a rack or a whole fleet can go silent together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db import connections

from dashboard.alerts.models import Alert
from dashboard.queries.common import batches

# Those that an evaluation may change. The API writes the acknowledgement meanwhile, so whole rows are never saved.
_FIELDS = (
    *("rule_revision", "severity", "escalated_from", "account", "state", "is_stale", "counted_from", "fired_at"),
    *("clear_since", "resolved_at", "resolution"),
)
standing = attrgetter(*_FIELDS)


class Changes:
    """Worked out before the transaction. `before` has the `standing` of each stored alert, by its key."""

    def __init__(self, alerts: Iterable[Alert], before: Mapping[int, tuple[Any, ...]]) -> None:
        self._new: list[Alert] = []
        self._unfired: list[int] = []  # One that ends before it fires leaves no trace.
        changed: dict[tuple[str, ...], list[Alert]] = defaultdict(list)
        for alert in alerts:
            if alert.pk is None:
                self._new.append(alert)
            elif alert.resolved_at and not alert.fired_at:
                self._unfired.append(alert.pk)
            elif standing(alert) != before[alert.pk]:
                changed[tuple(_changed(alert, dict(zip(_FIELDS, before[alert.pk], strict=True))))].append(alert)
        self._updates = [Update(its_alerts, fields) for fields, its_alerts in changed.items()]

    def write(self) -> None:
        # First, since a new alert may have the rule and key of one that has just ended.
        for some in batches(self._unfired):
            Alert.objects.filter(pk__in=some).delete()
        for update in self._updates:
            update.write()
        Alert.objects.bulk_create(self._new, batch_size=200)


class Update:
    """One statement for them all, which takes a twentieth of the time of `save` or `bulk_update`."""

    def __init__(self, alerts: Sequence[Alert], names: Sequence[str]) -> None:
        store = self._store = connections["default"]
        fields = [field for field in Alert._meta.concrete_fields if field.name in names]
        assignments = ", ".join(f"{store.ops.quote_name(field.attname)} = %s" for field in fields)
        self._statement = f"UPDATE {Alert._meta.db_table} SET {assignments} WHERE id = %s"
        self._rows = [
            [*(field.get_db_prep_save(getattr(alert, field.attname), store) for field in fields), alert.pk]
            for alert in alerts
        ]

    def write(self) -> None:
        if self._rows:
            with self._store.cursor() as cursor:
                cursor.executemany(self._statement, self._rows)


def _changed(alert: Alert, was: dict[str, Any]) -> Iterator[str]:
    yield from (name for name, value in was.items() if getattr(alert, name) != value)
    if was["fired_at"] and alert.severity != was["severity"]:  # It got worse, which everyone must hear anew.
        alert.is_worse_than_told = True
        alert.acknowledged_by, alert.acknowledged_at, alert.acknowledgement = None, None, ""
        yield from ("is_worse_than_told", "acknowledged_by", "acknowledged_at", "acknowledgement")
