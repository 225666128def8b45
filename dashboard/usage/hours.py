"""An hour of a node's samples in one chunk, which takes about half the room of its minutes and loses nothing."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from cpumodel.wire import UNKNOWN_PERCENT
from dashboard.history.models import Chunk, Minute, Node
from dashboard.history.packing import Blob, pack
from dashboard.usage.columns import from_column, to_column
from dashboard.usage.readings import Readings
from dashboard.usage.samples import ByTime, Samples, minute_of, store_minutes
from dashboard.usage.tables import PackedTable, pack_table, unpack_table
from dashboard.usage.tiers import FIVE_MINUTES, HOURLY, RAW

_UNKNOWN = bytes([UNKNOWN_PERCENT])


def percents_of(samples: list[bytes]) -> NDArray[np.uint8]:
    """A row per sample and a column per CPU number."""
    width = max(map(len, samples), default=0)
    padded = b"".join([percent.ljust(width, _UNKNOWN) for percent in samples])
    return np.frombuffer(padded, np.uint8).reshape(len(samples), width)


def pack_usage(usage: ByTime, start: int) -> bytes:
    times = sorted(usage)
    samples = [usage[at] for at in times]
    # Less the usual interval, only the timer's jitter is left.
    lateness = np.array(times, np.int64) - start - np.arange(len(times)) * RAW.step_ms
    heads = np.array([lateness, list(map(len, samples))], np.int64).astype(np.uint32)
    return to_column((pack_table(heads), pack_table(percents_of(samples).T)))


def unpack_usage(blob: Blob, start: int) -> ByTime:
    heads, percents = map(unpack_table, from_column(blob, tuple[PackedTable, PackedTable]))
    times = heads[0].astype(np.int32) + np.arange(heads.shape[1]) * RAW.step_ms + start
    samples = zip(times.tolist(), heads[1].tolist(), np.ascontiguousarray(percents.T), strict=True)
    return {at: percent.tobytes()[:length] for at, length, percent in samples}


def minutes_in(chunk: Chunk) -> dict[int, Samples]:
    """What the chunk was made of, by start."""
    minutes: dict[int, Samples] = defaultdict(Samples)
    for at, percent in unpack_usage(chunk.usage, chunk.start).items():
        minutes[minute_of(at)].add_usage(at, percent)
    for at, containers in Readings.unpacked(chunk.counters, chunk.start).by_time().items():
        minutes[minute_of(at)].add_counters(at, pack(containers))
    return minutes


def forget_usage_after(node: Node, at: int) -> None:
    """Of a node that is locked. The hour and the day that are cut go back into their parts, to be rolled up again."""
    chunks, hour, day = Chunk.objects.filter(node=node), RAW.chunk_start(at), HOURLY.chunk_start(at)
    if chunks.filter(step_seconds=FIVE_MINUTES.step_seconds, start__gte=day).update(is_rolled_up=False):
        chunks.filter(step_seconds=HOURLY.step_seconds, start=day).delete()
    for chunk in chunks.filter(step_seconds=RAW.step_seconds, start=hour):
        store_minutes({(node.pk, start): samples for start, samples in minutes_in(chunk).items()})
        chunks.filter(start=hour, step_seconds__lte=FIVE_MINUTES.step_seconds).delete()
    chunks.filter(start__gt=at).delete()
    Minute.objects.filter(node=node, start__gt=at).delete()
