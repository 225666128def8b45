"""A container's CPU time and throttling."""

import re

from cpumodel.report import CpuCounters
from nodeagent.readers.cgroup_tree import CGROUP_FOLDER, CgroupTree
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import parse_word

_AS_THE_KERNEL_WRITES = re.compile(r"(?:[a-z_.]+ [0-9]{1,18}\n)+")


def read_counters(source: SourceReader, tree: CgroupTree, folder: str, own_folder: str) -> CpuCounters | None:
    if tree.is_v1:
        return _read_v1(source, folder.removeprefix(tree.top))
    # The scope's time covers its children, but a quota throttles only the cgroup that has it.
    stats = [source.parsed(f"{path}/cpu.stat", parse_stat) or {} for path in dict.fromkeys((folder, own_folder))]
    quota = max(stats, key=lambda stat: (stat.get("nr_throttled", -1), stat.get("nr_periods", -1)))
    if not any(stats):
        return None
    usage_usec = next((stat["usage_usec"] for stat in stats if "usage_usec" in stat), None)
    return CpuCounters(usage_usec, quota.get("nr_periods"), quota.get("nr_throttled"), quota.get("throttled_usec"))


def parse_stat(text: str) -> dict[str, int]:
    if _AS_THE_KERNEL_WRITES.fullmatch(text):
        words = text.split()
        return dict(zip(words[::2], map(int, words[1::2]), strict=True))
    rows = [line.split() for line in text.splitlines() if line.strip()]
    if not rows or any(len(row) != 2 for row in rows):
        raise ValueError("it is not lines of a name and a number")
    return {name: _parse_count(value) for name, value in rows}


def _parse_count(text: str) -> int:
    word = parse_word(text)
    if not (word.isascii() and word.isdigit() and len(word) < 20 and int(word) < 2**63):
        raise ValueError("it holds something other than a count")
    return int(word)


def _read_v1(source: SourceReader, path: str) -> CpuCounters | None:
    usage_ns = stat = None
    for hierarchy in ("cpu,cpuacct", "cpuacct", "cpu"):
        folder = f"{CGROUP_FOLDER}/{hierarchy}{path}"
        usage_ns = source.parsed(f"{folder}/cpuacct.usage", _parse_count) if usage_ns is None else usage_ns
        stat = stat or source.parsed(f"{folder}/cpu.stat", parse_stat)
    if usage_ns is None and stat is None:
        return None
    stat = stat or {}
    return CpuCounters(
        _usec(usage_ns), stat.get("nr_periods"), stat.get("nr_throttled"), _usec(stat.get("throttled_time"))
    )


def _usec(nanoseconds: int | None) -> int | None:
    return None if nanoseconds is None else nanoseconds // 1000
