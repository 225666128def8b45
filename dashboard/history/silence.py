"""Opens and resolves `node-silent`, the one finding that follows the dashboard's clock instead of the node's."""

from msgspec.structs import replace

from cpumodel.events import change_of
from cpumodel.rules import node_silent
from cpumodel.settling import Episode
from cpumodel.timeline import GAP_MS, Entries
from dashboard.history.entries import episode_of, unresolved
from dashboard.history.models import Node


def note_silence(node: Node, entries: Entries, now: int, listening_since: int) -> None:
    """Add the change, if there is one, to the entries and to the node."""
    assert node.heard_at is not None
    is_current = abs(now - node.heard_at) <= GAP_MS
    # After the dashboard's clock went back, the last report lies ahead and says nothing about now.
    heard_at = node.heard_at if node.heard_at <= now + GAP_MS else listening_since
    if node.is_silent and is_current:
        row = unresolved().get(node=node, code=node_silent.CODE)
        episode = replace(episode_of(row), state="resolved", changed_at=max(now, row.start))
    elif not node.is_silent and (finding := node_silent.check(node.name, heard_at, listening_since, now, GAP_MS)):
        since = max(heard_at, listening_since) + GAP_MS
        episode = Episode(finding, "open", since, changed_at=since, opened_at=since)
    else:
        return
    entries.episodes.append(episode)
    if change := change_of(episode, was_open=node.is_silent):
        entries.add_event(node.name, episode.changed_at, change)
    node.is_silent = not node.is_silent
