"""The one-line files of sysfs and cgroupfs."""

import re

from cpumodel.cpuset import CpuSet
from cpumodel.text import excerpt

CPU_FOLDER = "sys/devices/system/cpu"
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def parse_word(text: str) -> str:
    return text.strip(" \t\r\n\0")


def parse_number(text: str) -> int:
    word = parse_word(text)
    if not _NUMBER.fullmatch(word):
        raise ValueError(f"{excerpt(word)} is not a number")
    return int(word)


def parse_some_cpus(text: str) -> CpuSet:
    """A list that the kernel never leaves empty."""
    cpus = CpuSet.parse(text)
    if not cpus:
        raise ValueError("it is empty")
    return cpus
