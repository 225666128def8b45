"""Stores hours of the workload's samples through the dashboard's own code, rolls them up, and lets them expire.

The arguments are the number of nodes, that of hours, and `usage` or `both`, which adds the counters.
"""

import random
import sys
import time
from collections.abc import Callable

import msgspec

from benchmarks.disk import Written
from benchmarks.workload import node as workload
from benchmarks.workload.load import SEED, samples
from coreatlas.store import open_store
from cpumodel.moments import DAY, HOUR, MINUTE

open_store(None)  # Models can be imported only after this.

from django.db import transaction  # noqa: E402

from dashboard.history import sql  # noqa: E402
from dashboard.history.models import Node  # noqa: E402
from dashboard.history.packing import pack  # noqa: E402
from dashboard.history.retention import expire_some  # noqa: E402
from dashboard.usage.roll_up import roll_up_one  # noqa: E402
from dashboard.usage.samples import Samples, store_minutes  # noqa: E402
from dashboard.usage.tiers import FIVE_MINUTES, RAW, kept_ms  # noqa: E402

_START = 20_000 * DAY
_JITTER_MS = 8  # Of the agent's timer and its scan.


def write(count: int, hours: int, has_counters: bool) -> Written:
    nodes = [workload.Node(number) for number in range(count)]
    ids = [Node.objects.create(name=node.name, heard_at=_START + DAY).pk for node in nodes]
    loads, rng = [samples(node.number) for node in nodes], random.Random(SEED)
    empty_bytes, sample_count, reading_count = _compacted_bytes(), 0, 0
    for start in range(_START, _START + hours * HOUR, MINUTE):
        minutes = {}
        for node_id, node, load in zip(ids, nodes, loads, strict=True):
            times = [at + rng.randrange(_JITTER_MS) for at in range(start, start + MINUTE, RAW.step_ms)]
            readings = node.counters() if has_counters else []
            minutes[node_id, start] = Samples(
                {at: next(load) for at in times}, {times[0]: pack(readings)} if readings else {}
            )
            sample_count, reading_count = sample_count + len(times), reading_count + len(readings)
        with transaction.atomic():
            store_minutes(minutes)
    cpu_seconds = _run(roll_up_one, _START + 2 * DAY)
    stored_bytes = _compacted_bytes() - empty_bytes
    cpu_seconds += _run(expire_some, _START + 2 * DAY + kept_ms(FIVE_MINUTES))
    return Written(sample_count, reading_count, stored_bytes, cpu_seconds)


def _run(step: Callable[[int], bool], now: int) -> float:
    began = time.process_time()
    while step(now):
        pass
    return time.process_time() - began


def _compacted_bytes() -> int:
    sql.execute("VACUUM")
    return int(sql.fetch("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(write(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "both")))
