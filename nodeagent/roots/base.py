"""What every root has in common: paths and symlinks resolve inside it, and sizes are bounded."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping

SMALL_FILE_BYTES = 64 * 1024
MAX_FOLDER_ENTRIES = 100_000
MAX_REPLY_BYTES = 8 * 2**20
MAX_PATH_LENGTH = 4096  # The kernel's PATH_MAX.
MAX_PATH_DEPTH = 128
_MAX_LINKS = 40
_MAX_ENVIRONMENT_BYTES = 4 * 2**20
_NO_FILE_NAME = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")  # The other surrogates stand for bytes.
_CPU_LIST = re.compile(rb"([0-9,-]{1,50000})\0")


class RootError(Exception):
    """The root as a whole is unusable."""


class ReadError(Exception):
    """Something exists but cannot be read or understood."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"/{path}: {reason}")
        self.path = path
        self.reason = reason


class HostRoot(ABC):
    """Paths are relative to the root, with no leading slash. `None` means that there is no such file or folder."""

    def __init__(self) -> None:
        self._resolved: dict[str, str] = {"": ""}

    @abstractmethod
    def read(self, path: str, limit: int = SMALL_FILE_BYTES) -> bytes | None: ...

    @abstractmethod
    def entries(self, path: str) -> dict[str, bool] | None:
        """Each name in a folder, and whether it is itself a folder (a link to one is not)."""

    @abstractmethod
    def _link_target(self, resolved_path: str) -> str | None: ...

    def names(self, path: str) -> list[str] | None:
        entries = self.entries(path)
        return None if entries is None else sorted(entries)

    def subfolders(self, path: str) -> list[str] | None:
        entries = self.entries(path)
        return None if entries is None else sorted(name for name, is_folder in entries.items() if is_folder)

    def subfolders_in_any_order(self, path: str) -> list[str] | None:
        """For a folder with thousands of them, and few files."""
        return self.subfolders(path)

    def read_in_pieces(self, path: str, limit: int) -> Iterator[bytes]:
        """For a file too large to be held whole. There are none if it is missing."""
        if data := self.read(path, limit):
            yield data

    def skim(self, folder: str, subfolders: list[str], name: str) -> Iterator[bytes | None]:
        """A short cut to a small file in each of a folder's `subfolders`. Where it gives `None`, `read` must tell."""
        return (None for _ in subfolders)

    def skim_lines(self, folder: str, name: str, start: bytes) -> set[bytes] | None:
        """The same, to the distinct lines that begin with `start` in that file of every numbered subfolder."""
        return None

    def stamp(self, path: str) -> object | None:
        """What differs once the file is made anew, if this root can tell."""
        return None

    def has_shape(self, top: str, shape: Mapping[str, int | None]) -> bool:
        """A short cut to knowing that a tree is as it was. Where it gives `False`, listing must tell.

        `shape` has each folder's number of subfolders, or `None` for any, from `top` down and parents first.
        """
        return False

    def shares_our_pids(self) -> bool:
        """Whether a thread id read here may be given to a system call."""
        return False

    def call(self, socket: str, method: str) -> bytes | None:
        """The reply to a gRPC call without arguments. Where there is no such socket, a capture's copy of it."""
        return self.read(saved_reply(method), MAX_REPLY_BYTES)

    def cpu_variables(self, pid: int, names: Collection[str]) -> dict[str, str] | None:
        """Those of `names` that hold a CPU list in a process's environment, or `None` where that is closed.

        An environment holds secrets, so this is the only way to read one, and the rest of it is dropped here.
        """
        try:
            environment = self.read(environment_of(pid), _MAX_ENVIRONMENT_BYTES)
        except ReadError:
            return None
        if environment is None:
            return None
        entries, found = b"\0%b\0" % environment, {}
        for name in names:
            key = f"\0{name}=".encode()
            if (start := entries.find(key)) >= 0 and (cpus := _CPU_LIST.match(entries, start + len(key))):
                found[name] = cpus[1].decode()
        return found

    def redact(self, path: str, harmless: bytes | None) -> None:  # noqa: B027  Only a recording keeps anything.
        """A file that was read may hold secrets: a capture is to hold this instead, or nothing for `None`."""

    def forget(self) -> None:
        """Start a new reading: links may have changed since the last one."""
        self._resolved = {"": ""}

    def _resolve_folder(self, path: str) -> str:
        if path not in self._resolved:
            self._resolved[path] = self._resolve(path)
        return self._resolved[path]

    def _resolve(self, path: str) -> str:
        """Follow links as a chroot would: neither `/` nor `..` leads out."""
        # Flags and links name paths too, and any process can call itself the kubelet.
        if len(path) > MAX_PATH_LENGTH or path.count("/") > MAX_PATH_DEPTH or _NO_FILE_NAME.search(path):
            raise ReadError(path, "no file has such a path")
        parent, _, name = path.rpartition("/")
        resolved, remaining, links = self._resolve_folder(parent), [name], 0
        while remaining:
            part = remaining.pop()
            if part == "..":
                resolved = resolved.rpartition("/")[0]
            elif part not in ("", "."):
                candidate = f"{resolved}/{part}" if resolved else part
                if len(candidate) > MAX_PATH_LENGTH:
                    raise ReadError(path, "its links lead to too long a path")
                target = self._link_target(candidate)
                if target is None:
                    resolved = candidate
                    continue
                links += 1
                if links > _MAX_LINKS:
                    raise ReadError(path, "too many levels of symbolic links")
                resolved = "" if target.startswith("/") else resolved
                remaining.extend(reversed(target.split("/")))
        return resolved


def environment_of(pid: int) -> str:
    return f"proc/{pid}/environ"


def saved_reply(method: str) -> str:
    return f"coreatlas/{method.rpartition('/')[2]}.pb"


def too_large(path: str, limit: int) -> ReadError:
    return ReadError(path, f"it is larger than the limit of {limit // 1024} KiB")
