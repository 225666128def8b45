"""CMK's books as a directory. Its lock is never taken: an observer that held it would keep pods from starting."""

from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.facts.cmk import MAX_LISTS, CpuList, check_size, parse_pid
from cpumodel.kinds.cmk_configs import EXCLUSIVE_POOLS
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

CMK_FOLDER = "etc/cmk"
_POOLS = f"{CMK_FOLDER}/pools"


def read_lists(source: SourceReader) -> list[CpuList] | None:
    """`None` also when a part is unreadable, since the rest would make tasks look misplaced."""
    failures = source.failures
    lists: list[CpuList] = []
    try:
        for visited, (pool, is_exclusive, folder) in enumerate(_folders(source)):
            if visited > 2 * MAX_LISTS:
                raise ValueError(f"it has more than the limit of {MAX_LISTS} CPU lists")
            pids = source.parsed(f"{folder}/tasks", _parse_tasks)
            if pids is not None:
                lists.append(CpuList(clean(pool), is_exclusive, CpuSet.parse(folder.rpartition("/")[2]), pids))
            if pids:
                check_size(lists)
        check_size(lists)
    except ValueError as error:
        source.fail(_POOLS, str(error))
    if source.failures > failures:
        return None
    return sorted(lists, key=lambda one: (one.pool, one.cpus.first)) or None


def _folders(source: SourceReader) -> Iterator[tuple[str, bool, str]]:
    """CMK puts a socket's folder between a pool and its lists. Its documentation does not."""
    for pool in source.subfolders(_POOLS) or ():
        flag = source.parsed(f"{_POOLS}/{pool}/exclusive", str)
        is_exclusive = flag.startswith("1") if flag else pool in EXCLUSIVE_POOLS
        for name in source.subfolders(f"{_POOLS}/{pool}") or ():
            folder = f"{_POOLS}/{pool}/{name}"
            yield pool, is_exclusive, folder
            for inner in source.subfolders(folder) or ():
                yield pool, is_exclusive, f"{folder}/{inner}"


def _parse_tasks(text: str) -> list[int]:
    return sorted({parse_pid(pid) for pid in text.split(",") if pid.strip()})
