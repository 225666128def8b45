"""Isolated and tickless CPUs: from sysfs, or from the kernel's arguments where sysfs does not say."""

import re

from cpumodel.cpuset import NO_CPUS, CpuSet
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import CPU_FOLDER, parse_word

_STRIDE = re.compile(r"([0-9]+-[0-9]+):([0-9]{1,5})/([0-9]{1,5})")


def read_isolation(source: SourceReader, online: CpuSet) -> tuple[CpuSet | None, CpuSet | None]:
    """The online CPUs that the scheduler does not balance, and those without a tick."""
    isolated = source.parsed(f"{CPU_FOLDER}/isolated", _parse_optional_list)
    tickless = source.parsed(f"{CPU_FOLDER}/nohz_full", _parse_optional_list)
    if isolated is None and (arguments := source.parsed("proc/cmdline", str.split)) is not None:
        isolated, asked_tickless = parse_boot_isolation(arguments, online)
        # A kernel that has `isolated` but no `nohz_full` was built without it, whatever it was asked for.
        tickless = asked_tickless if tickless is None else tickless
    elif isolated is not None and tickless is None:
        tickless = NO_CPUS
    return (None if isolated is None else isolated & online, None if tickless is None else tickless & online)


def parse_boot_isolation(arguments: list[str], online: CpuSet) -> tuple[CpuSet, CpuSet]:
    isolated = tickless = NO_CPUS
    for argument in arguments[: arguments.index("--")] if "--" in arguments else arguments:
        name, _, value = argument.replace('"', "").partition("=")
        items = value.split(",")
        flags = {item for item in items if re.fullmatch(r"[a-z_]+", item) and item != "all"}
        if name in ("isolcpus", "nohz_full"):
            cpus = _boot_list([item for item in items if item not in flags], online)
            if name == "nohz_full" or "nohz" in flags:
                tickless |= cpus - CpuSet.of([0])  # The boot CPU keeps its tick.
            if name == "isolcpus" and ("domain" in flags or not flags & {"nohz", "managed_irq"}):
                isolated |= cpus
    return isolated, tickless


def _boot_list(items: list[str], online: CpuSet) -> CpuSet:
    cpus = NO_CPUS
    try:
        for item in items:
            item = item.lower().replace("all", "0-n").replace("n", str(online.last))
            if match := _STRIDE.fullmatch(item):
                cpus |= _strided(CpuSet.parse(match[1]), int(match[2]), int(match[3]))
            else:
                cpus |= CpuSet.parse(item)
    except (ValueError, ZeroDivisionError):
        return NO_CPUS  # The kernel ignores an argument that it cannot parse.
    return cpus


def _strided(span: CpuSet, used: int, group: int) -> CpuSet:
    """The first `used` CPUs of each `group` in the span."""
    bits = ("1" * min(used, group)).rjust(group, "0") * (len(span) // group + 1)
    return CpuSet(int(bits, 2) << span.first) & span


def _parse_optional_list(text: str) -> CpuSet:
    return NO_CPUS if parse_word(text) == "(null)" else CpuSet.parse(text)
