"""Removes what has outlived its setting, a little at a time."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db.models import Exists, F, OuterRef, QuerySet

from cpumodel.moments import DAY
from dashboard.history.entries import INTERVAL_TABLES
from dashboard.history.models import Chunk, Event, FindingVersion, Node, ObjectsVersion, Presence, Report
from dashboard.usage.tiers import HOURLY, ROLL_UPS, kept_ms

_ROWS_PER_STEP = 500


def horizon(now: int) -> int:
    """Where history begins."""
    return now - round(settings.HISTORY_DAYS * DAY)


def expire_some(now: int) -> bool:
    """Delete one small batch. False when nothing is due."""
    oldest = horizon(now)
    for due in (*_due_history(oldest), *_due_chunks(now)):
        if ids := list(due.values_list("pk", flat=True)[:_ROWS_PER_STEP]):
            due.filter(pk__in=ids).delete()
            return True
    # What began before the horizon is no longer whole there, so that time becomes a gap.
    Presence.objects.filter(first__lt=oldest, last__gte=oldest).update(first=oldest)
    forgotten = Node.objects.filter(~Exists(Chunk.objects.filter(node=OuterRef("pk"))), heard_at__lt=oldest)
    if node := forgotten.first():
        forgotten.filter(pk=node.pk).delete()
    return node is not None


def _due_history(horizon: int) -> Iterator[QuerySet[Any]]:
    for table in INTERVAL_TABLES:
        yield table.objects.filter(end__lt=horizon)
    yield FindingVersion.objects.filter(end__lt=horizon)
    yield FindingVersion.objects.filter(end=None, start__lt=horizon, state="resolved")
    yield Event.objects.filter(at__lt=horizon)
    # What was valid at the horizon stays, however old it is. So does a node's last presence.
    for versions in (Report.objects, ObjectsVersion.objects):
        superseding = versions.filter(node=OuterRef("node"), at__gt=OuterRef("at"), at__lte=horizon)
        yield versions.filter(Exists(superseding), at__lt=horizon)
    yield Presence.objects.filter(last__lt=horizon).exclude(last=F("node__heard_at"))


def _due_chunks(now: int) -> Iterator[QuerySet[Any]]:
    for fine, coarse in ROLL_UPS:
        # Never before it is rolled up, and only once the whole of its coarser chunk is due.
        chunks = Chunk.objects.filter(step_seconds=fine.step_seconds, is_rolled_up=True)
        yield chunks.filter(start__lt=coarse.chunk_start(now - kept_ms(fine))).order_by("start")
    hourly = Chunk.objects.filter(step_seconds=HOURLY.step_seconds, is_rolled_up=False)
    yield hourly.filter(start__lt=HOURLY.chunk_start(now - kept_ms(HOURLY)))
