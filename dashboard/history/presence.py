"""The runs of time in which a node was heard from."""

from collections.abc import Collection
from dataclasses import dataclass

from cpumodel.timeline import GAP_MS
from dashboard.history import sql
from dashboard.history.models import Presence


@dataclass(slots=True)
class Run:
    """A node's newest. It grows in memory, and `saved_last` says how far the store has it."""

    id: int
    first: int
    last: int
    saved_last: int

    @property
    def gap_at(self) -> int:
        """When a gap begins, unless a message comes by then."""
        return self.last + GAP_MS


def newest_run(node_id: int) -> Run | None:
    newest = 'SELECT id, "first", "last", "last" FROM history_presence WHERE node_id = %s ORDER BY "first" DESC'
    row = sql.fetch_one(newest, [node_id])
    return Run(*row) if row else None


def begin_run(node_id: int, at: int) -> Run:
    """After all of the node's others."""
    sql.insert(Presence, "node_id first last", [(node_id, at, at)])
    run = newest_run(node_id)
    assert run
    return run


def save_runs(runs: Collection[Run]) -> None:
    sql.update_each(Presence, "last", {run.id: run.last for run in runs if run.last != run.saved_last})
    for run in runs:
        run.saved_last = run.last


def add_late_moment(node_id: int, at: int) -> bool:
    """Returns whether it is news. It may join two runs into one, so the newest must be saved before, and read after."""
    runs = Presence.objects.filter(node=node_id)
    latest = runs.filter(first__lte=at + GAP_MS).order_by("-first")[:3]  # Runs are more than a gap apart.
    near = [run for run in latest if run.last >= at - GAP_MS]
    if any(run.first <= at <= run.last for run in near):
        return False
    moments = [at, *(run.first for run in near), *(run.last for run in near)]
    runs.filter(pk__in=[run.pk for run in near]).delete()
    Presence.objects.create(node_id=node_id, first=min(moments), last=max(moments))
    return True
