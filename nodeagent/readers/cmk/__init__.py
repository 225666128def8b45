"""Intel CMK: the directory of v1.3 and v1.4, and the processes that its books may name."""

from cpumodel.facts.cmk import CmkFacts
from nodeagent.readers.cmk.directory import CMK_FOLDER, read_lists
from nodeagent.readers.cmk.tasks import any_isolate, read_processes
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

SOURCE = "cmk"
FOLDERS: tuple[str, ...] = (CMK_FOLDER,)


def read(source: SourceReader, context: ScanContext) -> CmkFacts | None:
    # A node without CMK must not get an error from this search, so its failures go to a reader of their own.
    search = SourceReader(source.root, SOURCE)
    # v1.5 keeps nothing in the folder, but its webhook's mount still makes it.
    has_folder = search.subfolders(CMK_FOLDER) is not None or "cmk" in _folders_in_etc(search)
    if not (has_folder or any_isolate(search, context)):
        return None
    lists = read_lists(source) if has_folder else None
    processes, is_complete = read_processes(source, context, {pid for one in lists or () for pid in one.pids})
    return CmkFacts(lists, processes, is_complete)


def _folders_in_etc(search: SourceReader) -> list[str]:
    """Tells an unreadable /etc/cmk from an unreadable /etc."""
    return (search.subfolders("etc") or []) if search.failures else []
