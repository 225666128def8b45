"""The CPU lists that a manager told a process at its start."""

from contextlib import suppress

from cpumodel.cpuset import CpuSet
from nodeagent.roots.base import HostRoot


def read_told_cpus(root: HostRoot, pid: int, *names: str) -> dict[str, CpuSet]:
    """Reading takes the right to trace the process, which is optional, so nothing here is an error."""
    told = {}
    for name, text in (root.cpu_variables(pid, names) or {}).items():
        with suppress(ValueError):
            told[name] = CpuSet.parse(text)
    return told
