"""Summarises finished hours and days into coarser chunks."""

from django.db.models import QuerySet

from cpumodel.moments import MINUTE
from dashboard.history.locks import short_transaction
from dashboard.history.models import Chunk
from dashboard.usage import readings
from dashboard.usage.slots import Slots
from dashboard.usage.tiers import ROLL_UPS, Tier

_LATE_SAMPLES_MS = 2 * MINUTE  # By then a span's last minute is committed. Later ones just cause another roll-up.


def due_chunks(fine: Tier, coarse: Tier, now: int) -> QuerySet[Chunk]:
    finished_before = coarse.chunk_start(now - _LATE_SAMPLES_MS)
    return Chunk.objects.filter(step_seconds=fine.step_seconds, is_rolled_up=False, start__lt=finished_before)


def roll_up_one(now: int) -> bool:
    """Make or remake one coarse chunk, in one short transaction. False when none is due."""
    for fine, coarse in ROLL_UPS:
        due = due_chunks(fine, coarse, now).order_by("start").values_list("node_id", "start").first()
        if due:
            _roll_up(due[0], coarse.chunk_start(due[1]), fine, coarse)
            return True
    return False


@short_transaction()
def _roll_up(node_id: int, start: int, fine: Tier, coarse: Tier) -> None:
    # Locking the finer chunks makes a second worker wait, and then find the same result.
    chunks = Chunk.objects.select_for_update().filter(
        node_id=node_id, start__gte=start, start__lt=start + coarse.span_ms
    )
    finer = list(chunks.filter(step_seconds=fine.step_seconds).order_by("start"))
    existing = list(chunks.filter(step_seconds=coarse.step_seconds))
    slots = Slots.of_chunks(existing).overlaid_with(Slots.of_chunks(finer).regrouped(coarse.step_ms))
    finer_counters = readings.regrouped(readings.readings_in(finer), coarse.step_ms)
    counters = readings.overlaid(readings.readings_in(existing), finer_counters)
    chunk = existing[0] if existing else Chunk(node_id=node_id, step_seconds=coarse.step_seconds, start=start)
    chunk.usage, chunk.counters, chunk.is_rolled_up = slots.packed(start), readings.packed(counters, start), False
    chunk.save()
    Chunk.objects.filter(pk__in=[done.pk for done in finer]).update(is_rolled_up=True)
