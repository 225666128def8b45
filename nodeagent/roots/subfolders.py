"""Spares listing a cgroup again, whose seventy files hide its one or two children."""

import os
import stat
from collections.abc import Mapping

_FILES_WORTH_A_STAT = 8
OWN_LINKS = 2  # A folder's name and its `.`; each child's `..` adds one.


class KnownSubfolders:
    """A folder's link count tells how many children it has, and if the known ones are all there, they are all of them.

    Not every file system keeps that count, so it is believed only on one where it was seen to match.
    """

    def __init__(self) -> None:
        self._known: dict[str, list[str]] = {}
        self._older: dict[str, list[str]] = {}
        self._counting_devices: set[int] = set()

    def note(self, folder: str, children: list[str], files: int) -> None:
        if files >= _FILES_WORTH_A_STAT * (1 + len(children)):
            self._known[folder] = children
        else:
            self._known.pop(folder, None)

    def confirmed(self, folder: str) -> list[str] | None:
        """`None` if the folder has to be listed."""
        children = self._known.get(folder, self._older.get(folder))
        if children is None:
            return None
        try:
            found = os.lstat(folder)
            if found.st_nlink != OWN_LINKS + len(children) or not stat.S_ISDIR(found.st_mode):
                return None
            if not all(stat.S_ISDIR(os.lstat(f"{folder}/{child}").st_mode) for child in children):
                return None
        except OSError:
            return None
        if children:
            self._counting_devices.add(found.st_dev)
        self._known[folder] = children
        return children if found.st_dev in self._counting_devices else None

    def keep(self) -> None:
        """As if every folder had been asked about."""
        self._known = self._older | self._known

    def age(self) -> None:
        """Forget the folders that nobody has asked about since the previous call."""
        self._older, self._known = self._known, {}


def counts_match(prefix: str, top: str, shape: Mapping[str, int | None]) -> bool:
    """The same for a whole tree. Its top has children, so a match also shows that the file system keeps the count."""
    if not shape.get(top):
        return False
    try:
        descriptor = os.open(prefix + top, os.O_RDONLY | os.O_DIRECTORY)
        try:
            device, start = os.fstat(descriptor).st_dev, len(top) + 1
            for folder, children in shape.items():
                found = os.lstat(folder[start:] or ".", dir_fd=descriptor)
                is_same = children is None or found.st_nlink == OWN_LINKS + children
                if not (is_same and stat.S_ISDIR(found.st_mode) and found.st_dev == device):
                    return False
        finally:
            os.close(descriptor)
    except OSError:
        return False
    return True
