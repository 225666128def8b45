"""Prompts a rescan when files change. It is only a hint: the periodic scan is the source of truth."""

import asyncio
import logging
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

from nodeagent.roots.base import ReadError
from nodeagent.roots.folder import FolderRoot

logger = logging.getLogger(__name__)

_PARTITION_FILES = ("cpuset.cpus.partition", "cpuset.cpus.exclusive")  # A write to one bears on other cgroups.


class Watcher:
    def __init__(self, root: FolderRoot, on_change: Callable[[], None]) -> None:
        self._root = root
        self._on_change = on_change
        self._watches: dict[int, str | None] = {}  # Each one's folder, unless it stands in for a missing one.
        self._inotify = None
        self.sees_everything = False
        if sys.platform != "linux":
            return
        from inotify_simple import INotify, flags

        self._structure = flags.CREATE | flags.DELETE | flags.MOVED_TO | flags.MOVED_FROM | flags.ONLYDIR
        self._content = self._structure | flags.MODIFY
        self._not_a_write = flags.ISDIR | flags.IGNORED | flags.Q_OVERFLOW | flags.UNMOUNT
        try:
            self._inotify = INotify(nonblocking=True)
        except OSError as error:
            logger.warning("cannot use inotify (%s); scanning every second instead", error.strerror)
            return
        self.take_writes()

    def take_writes(self) -> set[str] | None:
        """The folders whose files changed since the last call, or `None` if more may have. The next change is told."""
        if self._inotify is None:
            return None
        events = self._inotify.read(timeout=0)
        asyncio.get_running_loop().add_reader(self._inotify.fileno(), self._tell)
        folders = {
            None if event.mask & self._not_a_write or event.name in _PARTITION_FILES else self._watches.get(event.wd)
            for event in events
        }
        return set(filter(None, folders)) if self.sees_everything and all(folders) else None

    def follow(self, folders: Iterable[str]) -> bool:
        """Watch these folders and no others. True if one is new, as it may have filled before its watch existed."""
        if self._inotify is None:
            return False
        known, self._watches, self.sees_everything = self._watches, {}, True
        # Ancestors that stand in for a missing folder come first, so that a folder's own mask is the one that stays.
        for folder in sorted(folders, key=len, reverse=True):
            self._watch(folder)
        for stale in known.keys() - self._watches.keys():
            with suppress(OSError):
                self._inotify.rm_watch(stale)
        return bool(self._watches.keys() - known.keys())

    def close(self) -> None:
        if self._inotify:
            asyncio.get_running_loop().remove_reader(self._inotify.fileno())
            self._inotify.close()

    def _watch(self, folder: str) -> None:
        assert self._inotify
        # systemd writes to its own cgroups all day; of those, only new folders matter.
        mask = self._structure if folder.startswith("sys/fs/cgroup") and "kubepods" not in folder else self._content
        wanted = folder
        while True:
            try:
                watch = self._inotify.add_watch(self._root.real_folder(folder), mask)
                self._watches[watch] = folder if folder == wanted else None
                return
            except (FileNotFoundError, NotADirectoryError):
                if not folder:
                    self.sees_everything = False
                    return
                folder, mask = folder.rpartition("/")[0], self._structure
            except (PermissionError, ReadError):
                return  # It cannot be read either.
            except OSError:  # Out of watches, which all processes of this user share.
                self.sees_everything = False
                return

    def _tell(self) -> None:
        """Once is enough: a new shared pool makes a thousand events, and waking for each costs more than the scan."""
        assert self._inotify
        asyncio.get_running_loop().remove_reader(self._inotify.fileno())
        self._on_change()
