"""The one-line files of sysfs and cgroupfs."""

import re

from cpumodel.cpuset import CpuSet
from cpumodel.text import excerpt
from nodeagent.readers.source import SourceReader

CPU_FOLDER = "sys/devices/system/cpu"
NODE_FOLDER = "sys/devices/system/node"
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def numbered_folders(source: SourceReader, folder: str, prefix: str) -> list[int]:
    matches = (re.fullmatch(rf"{prefix}([0-9]{{1,9}})", name) for name in source.subfolders(folder) or ())
    return sorted(int(match[1]) for match in matches if match)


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
