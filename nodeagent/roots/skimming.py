"""Reads one small file in each of thousands of folders, with no system call to spare.

The kernel's small files come whole in one read. Unlike `read`, `pread` refuses a pipe or a terminal.
"""

import os
from collections.abc import Iterator
from itertools import repeat

from nodeagent.roots.base import MAX_FOLDER_ENTRIES
from nodeagent.roots.subfolders import OWN_LINKS

OPEN_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY  # A pipe must not hang the agent.
_MOST_BYTES = 4000  # The kernel hands over a longer list a page at a time.
_OPEN_AT_ONCE = 48
_MOST_REMEMBERED = 2000


def read_each(folder: int, subfolders: list[str], name: str) -> Iterator[bytes | None]:
    for files in _read_in_groups(folder, [f"{subfolder}/{name}" for subfolder in subfolders]):
        yield from [data if 0 < len(data) < _MOST_BYTES else None for data in files]


class NumberedFolders:
    """Such as a process's threads. If as many are there as before, and each of those opens, none is new."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, ...], str] = {}  # As one text, which takes a tenth of a list's memory.

    def distinct_lines(self, folder: int, name: str, start: bytes) -> set[bytes] | None:
        found = os.fstat(folder)
        # procfs keeps no times. Elsewhere they show that no folder was swapped for a link.
        key = found.st_dev, found.st_ino, found.st_ctime_ns, found.st_nlink
        if key in self._known and (lines := _distinct_lines(folder, self._known[key], name, start)):
            return lines
        count = found.st_nlink - OWN_LINKS  # It tells that none of the names is a link.
        names = os.listdir(folder) if 0 < count <= MAX_FOLDER_ENTRIES else []
        if len(names) != count or not "".join(names).isdecimal():
            return None
        if len(self._known) >= _MOST_REMEMBERED:
            self._known = {}
        self._known[key] = " ".join(names)
        return _distinct_lines(folder, self._known[key], name, start)


def _distinct_lines(folder: int, subfolders: str, name: str, start: bytes) -> set[bytes] | None:
    lines, line, place = set(), b"\n" + start, _MOST_BYTES
    for files in _read_in_groups(folder, f"{subfolders} ".replace(" ", f"/{name} ").split()):
        if max(map(len, files)) >= _MOST_BYTES:
            return None
        for data in files:
            if not data.startswith(line, place):  # Mostly it is the same line in the same place.
                place = data.rfind(b"\n" + start)
                line = data[place : data.find(b"\n", place + 1) + 1]
                if place < 0 or not line:
                    return None
                lines.add(line)
    return lines


def _read_in_groups(folder: int, paths: list[str]) -> Iterator[list[bytes]]:
    for first in range(0, len(paths), _OPEN_AT_ONCE):
        yield _read_together(folder, paths[first : first + _OPEN_AT_ONCE])


def _read_together(folder: int, paths: list[str]) -> list[bytes]:
    """A file that cannot be read is given as empty."""
    descriptors = []
    try:
        for path in paths:
            descriptors.append(os.open(path, OPEN_FLAGS, dir_fd=folder))
        return list(map(os.pread, descriptors, repeat(_MOST_BYTES), repeat(0)))
    except OSError:
        if len(paths) == 1:
            return [b""]
    finally:
        _close_all(descriptors)
    return [_read_together(folder, [path])[0] for path in paths]


def _close_all(descriptors: list[int]) -> None:
    """One call closes a range, and one without a gap holds no other thread's file."""
    descriptors.sort()
    while descriptors and descriptors[-1] - descriptors[0] >= len(descriptors):
        os.close(descriptors.pop(0))
    if descriptors:
        os.closerange(descriptors[0], descriptors[-1] + 1)
