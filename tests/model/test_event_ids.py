from cpumodel.events import EVENT_KINDS, Change
from cpumodel.timeline import Entries


def test_the_ids_of_one_moment_sort_by_kind_and_are_equally_long():
    """A kind has one hex digit of the id, so a seventeenth needs another scheme."""
    entries = Entries()
    for kind in reversed(EVENT_KINDS):
        entries.add_event("node", 0, Change(kind, ""))

    assert tuple(entries.events[identity][1].kind for identity in sorted(entries.events)) == EVENT_KINDS
    assert len(set(map(len, entries.events))) == 1
