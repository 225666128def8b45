"""Reads one small file in each of thousands of folders, with no system call to spare.

The kernel's small files come whole in one read. Unlike `read`, `pread` refuses a pipe or a terminal.
"""

import os
from collections.abc import Iterable, Iterator

from nodeagent.roots.base import MAX_FOLDER_ENTRIES
from nodeagent.roots.subfolders import OWN_LINKS

OPEN_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY  # A pipe must not hang the agent.
_MOST_BYTES = 4000  # The kernel hands over a longer list a page at a time.


def read_each(folder: int, subfolders: Iterable[str], name: str) -> Iterator[bytes | None]:
    for subfolder in subfolders:
        try:
            descriptor = os.open(f"{subfolder}/{name}", OPEN_FLAGS, dir_fd=folder)
            try:
                data = os.pread(descriptor, _MOST_BYTES, 0)
            finally:
                os.close(descriptor)
        except OSError:
            data = b""
        yield data if 0 < len(data) < _MOST_BYTES else None


def distinct_lines(folder: int, name: str, start: bytes) -> set[bytes] | None:
    subfolders = _numbered_subfolders(folder)
    if subfolders is None:
        return None
    lines, line, place = set(), b"", 0
    for data in read_each(folder, subfolders, name):
        if data is None:
            return None
        if not (line and data.startswith(line, place)):  # Mostly it is the same line in the same place.
            place = data.rfind(b"\n" + start)
            line = data[place : data.find(b"\n", place + 1) + 1]
            if place < 0 or not line:
                return None
            lines.add(line)
    return lines


def _numbered_subfolders(folder: int) -> list[str] | None:
    """`None` if there is anything else in the folder. The link count tells that none of the names is a link."""
    count = os.fstat(folder).st_nlink - OWN_LINKS
    names = os.listdir(folder) if 0 < count <= MAX_FOLDER_ENTRIES else []
    return names if len(names) == count and "".join(names).isdecimal() else None
