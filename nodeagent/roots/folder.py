"""A host root that is a folder: `/`, a mount of it, or a plain copy."""

import errno
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

from nodeagent.roots.base import (
    MAX_FOLDER_ENTRIES,
    MAX_PATH_DEPTH,
    MAX_REPLY_BYTES,
    SMALL_FILE_BYTES,
    HostRoot,
    ReadError,
    RootError,
    too_large,
)
from nodeagent.roots.skimming import OPEN_FLAGS, NumberedFolders, read_each
from nodeagent.roots.subfolders import KnownSubfolders, counts_match

T = TypeVar("T")

# ENODEV and ESRCH are how a cgroup and a process vanish between open and read.
_GONE = {errno.ENOENT, errno.ENOTDIR, errno.ENODEV, errno.ESRCH}


class FolderRoot(HostRoot):
    def __init__(self, folder: str) -> None:
        super().__init__()
        try:
            os.scandir(folder).close()
        except OSError as error:
            raise RootError(f"cannot read the root {folder}: {error.strerror}") from error
        self._prefix = os.path.abspath(folder).rstrip("/") + "/"
        self._subfolders = KnownSubfolders()
        self._numbered = NumberedFolders()
        self._listed: dict[str, Mapping[str, bool]] = {}  # In this reading, which names were seen to be folders.

    def forget(self) -> None:
        super().forget()
        self._subfolders.age()
        self._listed = {}

    def real_folder(self, path: str) -> str:
        return self._prefix + self._resolve_folder(path)

    def read(self, path: str, limit: int = SMALL_FILE_BYTES) -> bytes | None:
        try:
            descriptor = self._open(path)
            try:
                return b"".join(_pieces(descriptor, path, limit))
            finally:
                os.close(descriptor)
        except OSError as error:
            _raise_unless_gone(path, error)
            return None

    def read_in_pieces(self, path: str, limit: int) -> Iterator[bytes]:
        try:
            descriptor = self._open(path)
            try:
                yield from _pieces(descriptor, path, limit)
            finally:
                os.close(descriptor)
        except OSError as error:
            _raise_unless_gone(path, error)

    def skim(self, folder: str, subfolders: list[str], name: str) -> Iterator[bytes | None]:
        try:
            descriptor = os.open(self.real_folder(folder), os.O_RDONLY | os.O_DIRECTORY)
        except (OSError, ReadError):
            yield from super().skim(folder, subfolders, name)
            return
        try:
            yield from read_each(descriptor, subfolders, name)
        finally:
            os.close(descriptor)

    def skim_lines(self, folder: str, name: str, start: bytes) -> set[bytes] | None:
        parent, _, last = folder.rpartition("/")
        try:
            descriptor = os.open(f"{self.real_folder(parent)}/{last}", OPEN_FLAGS | os.O_DIRECTORY)
            try:
                return self._numbered.distinct_lines(descriptor, name, start)
            finally:
                os.close(descriptor)
        except (OSError, ReadError):
            return None

    def stamp(self, path: str) -> object | None:
        try:
            found = os.stat(self._prefix + self._resolve(path))
        except (OSError, ReadError):
            return None
        return found.st_ino, found.st_ctime_ns

    def has_shape(self, top: str, shape: Mapping[str, int | None]) -> bool:
        if self._resolve_folder(top) != top or not counts_match(self._prefix, top, shape):
            return False
        self._resolved.update(zip(shape, shape, strict=True))  # None of them is a link.
        self._subfolders.keep()
        return True

    def subfolders(self, path: str) -> list[str] | None:
        folder = self.real_folder(path)
        names = self._subfolders.confirmed(folder)
        if names is None:
            entries = self.entries(path)
            if entries is None:
                return None
            names = sorted([name for name, is_folder in entries.items() if is_folder])
            self._subfolders.note(folder, names, files=len(entries) - len(names))
        self._listed[path] = dict.fromkeys(names, True)
        return names

    def entries(self, path: str) -> dict[str, bool] | None:
        found = self._list(path, lambda listing: {e.name: e.is_dir(follow_symlinks=False) for e in listing})
        self._listed[path] = found or {}
        return found

    def subfolders_in_any_order(self, path: str) -> list[str] | None:
        return self._list(path, lambda listing: [e.name for e in listing if e.is_dir(follow_symlinks=False)])

    def names(self, path: str) -> list[str] | None:
        return self._list(path, lambda listing: sorted([entry.name for entry in listing]))

    def call(self, socket: str, method: str) -> bytes | None:
        real_path = self._prefix + self._resolve(socket)
        try:
            if stat.S_ISSOCK(os.stat(real_path).st_mode):
                from nodeagent.grpc import call_unary  # Loaded only where there is a socket.

                return call_unary(real_path, method, MAX_REPLY_BYTES)
        except OSError as error:
            _raise_unless_gone(socket, error)
        return super().call(socket, method)

    def shares_our_pids(self) -> bool:
        try:
            proc = self.real_folder("proc")
            return os.readlink(f"{proc}/self") == str(os.getpid()) and os.path.samefile(
                f"{proc}/self/ns/pid", "/proc/self/ns/pid"
            )
        except (OSError, ReadError):
            return False

    def _list(self, path: str, collect: Callable[[Iterator[os.DirEntry[str]]], T]) -> T | None:
        try:
            with os.scandir(self.real_folder(path)) as listing:
                found = collect(islice(listing, MAX_FOLDER_ENTRIES))
                if next(listing, None):
                    raise ReadError(path, f"it has more than the limit of {MAX_FOLDER_ENTRIES} entries")
                return found
        except OSError as error:
            _raise_unless_gone(path, error)
            return None

    def _open(self, path: str) -> int:
        folder, _, name = path.rpartition("/")
        try:
            return os.open(f"{self.real_folder(folder)}/{name}", OPEN_FLAGS)
        except OSError as error:
            if error.errno != errno.ELOOP:
                raise
        return os.open(self._prefix + self._resolve(path), OPEN_FLAGS)

    def _resolve(self, path: str) -> str:
        parent, _, name = path.rpartition("/")
        if parent in self._listed and self._listed[parent].get(name) and path.count("/") <= MAX_PATH_DEPTH:
            return f"{self._resolve_folder(parent)}/{name}".lstrip("/")
        return super()._resolve(path)

    def _link_target(self, resolved_path: str) -> str | None:
        try:
            return os.readlink(self._prefix + resolved_path)
        except OSError:
            return None


def _pieces(descriptor: int, path: str, limit: int) -> Iterator[bytes]:
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        raise ReadError(path, "it is not a regular file")
    size = 0
    # sysfs and procfs misreport sizes, so only reading tells.
    while piece := os.read(descriptor, 65536):
        size += len(piece)
        if size > limit:
            raise too_large(path, limit)
        yield piece


def _raise_unless_gone(path: str, error: OSError) -> None:
    if error.errno not in _GONE:
        raise ReadError(path, error.strerror or str(error)) from error
