"""Removes what has outlived its setting, a little at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from cpumodel.moments import DAY
from cpumodel.records import history_id
from dashboard.history.entries import INTERVAL_TABLES
from dashboard.history.locks import locked, short_transaction
from dashboard.history.models import Chunk, Event, FindingVersion, Minute, Node, ObjectsVersion, Presence, Report
from dashboard.usage.tiers import HOURLY, ROLL_UPS, kept_ms

_ROWS_PER_STEP = 500
_CHUNKS_PER_STEP = 50


def horizon(now: int) -> int:
    """Where history begins."""
    return now - round(settings.HISTORY_DAYS * DAY)


def expire_some(now: int) -> bool:
    """Delete one small batch. False when nothing is due."""
    oldest = horizon(now)
    for due in (*_due_history(oldest), *_due_chunks(now)):
        with _free_rows(due, _CHUNKS_PER_STEP if due.model is Chunk else _ROWS_PER_STEP) as rows:
            if rows.delete()[0]:
                return True
    # What began before the horizon is no longer whole there, so that time becomes a gap.
    with _free_rows(Presence.objects.filter(first__lt=oldest, last__gte=oldest), _ROWS_PER_STEP) as runs:
        if runs.update(first=oldest):
            return True
    never_reported = Q(heard_at=None, objects_at=0, replica="", awaited_since__lt=now - DAY)
    forgotten = Node.objects.filter(
        *(~Exists(table.objects.filter(node=OuterRef("pk"))) for table in (Minute, Chunk)),
        Q(heard_at__lt=oldest) | never_reported,
    )
    with _free_rows(forgotten, 1) as nodes:
        return nodes.delete()[0] > 0


@contextmanager
def _free_rows(rows: QuerySet[Any], most: int) -> Iterator[QuerySet[Any]]:
    """Some of them, locked. Waiting for one that the writer holds could end in a deadlock."""
    if not rows.values_list("pk")[:1]:  # An idle pass then never takes SQLite's write lock.
        yield rows.none()
        return
    with short_transaction():
        yield rows.filter(pk__in=list(locked(rows, wait=False).values_list("pk", flat=True)[:most]))


def _due_history(horizon: int) -> Iterator[QuerySet[Any]]:
    """Each is in the order of an index, so that PostgreSQL never tries its luck with a scan."""
    for table in INTERVAL_TABLES:
        yield table.objects.filter(end__lt=horizon).order_by("end")
    yield FindingVersion.objects.filter(end__lt=horizon).order_by("end")
    yield FindingVersion.objects.filter(end=None, start__lt=horizon, state="resolved").order_by("start")
    yield Event.objects.filter(pk__lt=history_id(max(0, horizon), "")).order_by("pk")
    # What was valid at the horizon stays, however old it is. So does a node's last presence.
    for versions in (Report.objects, ObjectsVersion.objects):
        yield versions.filter(until__lte=horizon).order_by("until")  # Each may need the next, too.
    yield Presence.objects.filter(first__lt=horizon, last__lt=horizon).exclude(last=F("node__heard_at"))


def _due_chunks(now: int) -> Iterator[QuerySet[Any]]:
    """With `in`, SQLite seeks the flag in the index. Without, it would read all of the tier."""
    for fine, coarse in ROLL_UPS:
        # Never before it is rolled up, and only once the whole of its coarser chunk is due.
        chunks = Chunk.objects.filter(step_seconds=fine.step_seconds, is_rolled_up__in=[True])
        yield chunks.filter(start__lt=coarse.chunk_start(now - kept_ms(fine))).order_by("start")
    hourly = Chunk.objects.filter(step_seconds=HOURLY.step_seconds, is_rolled_up__in=[False])
    yield hourly.filter(start__lt=HOURLY.chunk_start(now - kept_ms(HOURLY)))
