"""The kinds of core in a hybrid machine."""

import re

from cpumodel.cpuset import CpuSet
from cpumodel.topology import CoreKind
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import CPU_FOLDER, parse_number

_INTEL_KINDS = {"cpu_core": "performance", "cpu_atom": "efficiency", "cpu_lowpower": "low-power"}
# Cores of one design differ by a few percent (favoured cores, calibration); different designs by far more.
_STEP_BETWEEN_KINDS = 1.15
# Strongest evidence first. The maximum frequency is last because it also varies among equal cores.
_SPEED_FILES = ("cpu_capacity", "cpufreq/base_frequency", "cpufreq/cpuinfo_max_freq")


def read_core_kinds(source: SourceReader, online: CpuSet) -> list[CoreKind]:
    """Fastest first, and empty for a uniform machine."""
    named = [
        CoreKind(name, cpus & online)
        for folder, name in _INTEL_KINDS.items()
        if (cpus := source.parsed(f"sys/devices/{folder}/cpus", CpuSet.parse)) and cpus & online
    ]
    if named:
        return named if len(named) > 1 else []
    if _is_server_with_priority_cores(source, online):
        return []
    for file in _SPEED_FILES:
        classes = _speed_classes(source, online, file)
        if len(classes) > 1:
            return [CoreKind(_name(place, len(classes)), cpus) for place, cpus in enumerate(classes)]
        if classes and file != "cpu_capacity":  # x86 gives every CPU the same capacity, hybrid or not.
            break
    return []


def _is_server_with_priority_cores(source: SourceReader, online: CpuSet) -> bool:
    """Xeons with Speed Select give equal cores different base frequencies. No hybrid has several NUMA nodes."""
    nodes = [name for name in source.subfolders("sys/devices/system/node") or () if re.fullmatch(r"node\d+", name)]
    base = f"{CPU_FOLDER}/cpu{online.first}/cpufreq/base_frequency"
    return len(nodes) > 1 and source.parsed(base, parse_number) is not None


def _speed_classes(source: SourceReader, online: CpuSet, file: str) -> list[CpuSet]:
    speeds = {}
    for cpu in online:
        speed = source.parsed(f"{CPU_FOLDER}/cpu{cpu}/{file}", parse_number)
        if speed is None or speed <= 0:
            return []
        speeds[cpu] = speed
    classes: list[list[int]] = []
    for cpu in sorted(speeds, key=lambda cpu: -speeds[cpu]):
        if not classes or speeds[classes[-1][-1]] > speeds[cpu] * _STEP_BETWEEN_KINDS:
            classes.append([])
        classes[-1].append(cpu)
    return [CpuSet.of(cpus) for cpus in classes]


def _name(place: int, count: int) -> str:
    if place in (0, count - 1):
        return "efficiency" if place else "performance"
    return "middle" if count == 3 else f"middle-{place}"
