"""Writes many alerts at once. Ingest waits meanwhile, and a rack or a whole fleet can go silent together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db import connection, connections

from dashboard.alerts.models import Alert
from dashboard.history import sql
from dashboard.queries.common import batches

# Those that an evaluation may change. The API writes the acknowledgement meanwhile, so whole rows are never saved.
_FIELDS = (
    *("rule_revision", "severity", "escalated_from", "account", "state", "is_stale", "counted_from", "fired_at"),
    *("clear_since", "resolved_at", "resolution"),
)
_COLUMNS = [field.attname for field in Alert._meta.concrete_fields if not field.primary_key]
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
        self._new_rows = _stored_values(self._new, _COLUMNS)
        self._updates = [Update(its_alerts, fields) for fields, its_alerts in changed.items()]

    def write(self) -> None:
        # First, since a new alert may have the rule and key of one that has just ended.
        for some in batches(self._unfired):
            Alert.objects.filter(pk__in=some).delete()
        for update in self._updates:
            update.write()
        sql.insert(Alert, " ".join(_COLUMNS), self._new_rows)
        if fired := {(alert.rule_id, alert.key): alert for alert in self._new if alert.fired_at}:  # These are told.
            rows = Alert.objects.filter(resolved_at=None, fired_at__in={alert.fired_at for alert in fired.values()})
            for pk, rule, key in rows.values_list("pk", "rule_id", "key"):
                if (rule, key) in fired:
                    fired[rule, key].pk = pk


class Update:
    """One statement for them all, which takes a twentieth of the time of `save` or `bulk_update`."""

    def __init__(self, alerts: Sequence[Alert], names: Sequence[str]) -> None:
        assignments = ", ".join(f'"{name}" = %s' for name in names)
        self._statement = f"UPDATE {Alert._meta.db_table} SET {assignments} WHERE id = %s"
        self._rows = _stored_values(alerts, [*names, "id"])

    def write(self) -> None:
        if self._rows:
            with connection.cursor() as cursor:
                cursor.executemany(self._statement, self._rows)


def _stored_values(alerts: Sequence[Alert], names: Sequence[str]) -> list[sql.Row]:
    store, fields = connections[connection.alias], {field.attname: field for field in Alert._meta.concrete_fields}
    return [tuple(fields[name].get_db_prep_save(getattr(alert, name), store) for name in names) for alert in alerts]


def _changed(alert: Alert, was: dict[str, Any]) -> Iterator[str]:
    yield from (name for name, value in was.items() if getattr(alert, name) != value)
    if was["fired_at"] and alert.severity != was["severity"]:  # It got worse, which everyone must hear anew.
        alert.is_worse_than_told = True
        alert.acknowledged_by, alert.acknowledged_at, alert.acknowledgement = None, None, ""
        yield from ("is_worse_than_told", "acknowledged_by", "acknowledged_at", "acknowledgement")
