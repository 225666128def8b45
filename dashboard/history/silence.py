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
    if node.awaited_since <= now + GAP_MS:
        listening_since = max(listening_since, node.awaited_since)
    # After the dashboard's clock went back, the last report lies ahead and says nothing about now.
    heard_at = node.heard_at if node.heard_at <= now + GAP_MS else listening_since
    finding = None if node.is_silent else node_silent.check(node.name, heard_at, listening_since, now, GAP_MS)
    is_back = node.is_silent and abs(now - node.heard_at) <= GAP_MS
    if is_back or (node.is_silent and node.is_deleted):
        for silence in open_silences(node):
            _add(node, entries, replace(silence, state="resolved", changed_at=max(now, silence.changed_at)))
    elif finding and node.stream and not node.is_deleted:  # Nothing is expected of a node without an agent.
        since = max(heard_at, listening_since) + GAP_MS
        _add(node, entries, Episode(finding, "open", since, changed_at=since, opened_at=since))
    node.is_silent = bool(finding) or (node.is_silent and not is_back)


def open_silences(node: Node) -> list[Episode]:
    return [episode_of(row) for row in unresolved().filter(node=node, code=node_silent.CODE)]


def _add(node: Node, entries: Entries, episode: Episode) -> None:
    entries.episodes.append(episode)
    if change := change_of(episode, was_open=episode.state == "resolved"):
        entries.add_event(node.name, episode.changed_at, change)
