"""A host root that is a tar archive. It is read into memory, so that no member can reach a real file."""

import bz2
import gzip
import lzma
import tarfile
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from typing import IO, Any, Self, cast

from cpumodel.moments import LAST_MOMENT
from nodeagent.roots.base import (
    MAX_PATH_DEPTH,
    MAX_PATH_LENGTH,
    SMALL_FILE_BYTES,
    HostRoot,
    ReadError,
    RootError,
    too_large,
)

MAX_ARCHIVE_BYTES = 1024 * 2**20
MAX_ARCHIVE_MEMBERS = 1_000_000
UNREADABLE_NOTE = "unreadable: "  # Starts the comment of a member that `capture` could not read.
_LARGEST_FILE_BYTES = 8 * 2**20
_LARGEST_HEADER_BYTES = 3 * MAX_PATH_LENGTH  # A name, a link's target and some attributes.
_MOST_HEADER_FIELDS = 200
_FOLDER_BYTES = 2 * tarfile.BLOCKSIZE
_EXTENDED_HEADERS = (b"x", b"X", b"g", b"L", b"K")  # PAX's, Solaris's and GNU's.
_OUTSIZED = "a member's header is larger than any file needs"
_HOST_FOLDERS = {"sys", "proc", "var"}
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_PAST_LIMIT = f"it unpacks to more than the limit of {MAX_ARCHIVE_BYTES // 2**20} MiB or {MAX_ARCHIVE_MEMBERS} members"


class ArchiveRoot(HostRoot):
    def __init__(self, file: str) -> None:
        super().__init__()
        self._files: dict[str, bytes | None] = {}  # None for a file too large to keep.
        self._unreadable: dict[str, str] = {}
        self._links: dict[str, str] = {}
        self._folders: dict[str, dict[str, bool]] = {"": {}}
        self._newest_seconds = 0.0
        self._name_bytes = 0  # Of the folders that members' names imply.
        try:
            with open(file, "rb") as raw:
                decompress = _DECOMPRESSORS.get(raw.peek(2)[:2])
                self._load(_Bounded(decompress(raw) if decompress else raw))
        except (OSError, EOFError, ValueError, RecursionError, tarfile.TarError, zlib.error, lzma.LZMAError) as error:
            reason = error.strerror if isinstance(error, OSError) and error.strerror else error
            raise RootError(f"cannot read {file} as a tar archive: {reason}") from error
        self._top = self._wrapping_folder()

    @property
    def newest_time(self) -> datetime:
        return datetime.fromtimestamp(int(min(self._newest_seconds, LAST_MOMENT // 1000)), UTC)

    def read(self, path: str, limit: int = SMALL_FILE_BYTES) -> bytes | None:
        member = self._member(path, self._resolve(path))
        if member in self._folders:
            raise ReadError(path, "it is not a regular file")
        if member not in self._files:
            return None
        data = self._files[member]
        if data is None or len(data) > limit:
            raise too_large(path, limit)
        return data

    def entries(self, path: str) -> dict[str, bool] | None:
        return self._folders.get(self._member(path, self._resolve_folder(path)))

    def _member(self, path: str, resolved_path: str) -> str:
        member = (self._top + resolved_path).rstrip("/")
        if member in self._unreadable:
            raise ReadError(path, self._unreadable[member])
        return member

    def _link_target(self, resolved_path: str) -> str | None:
        return self._links.get(self._top + resolved_path)

    def _load(self, stream: "_Bounded") -> None:
        declared_bytes = 0
        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|", tarinfo=_Member) as archive:
            for count, member in enumerate(archive):
                declared_bytes += member.size
                if declared_bytes + self._name_bytes > MAX_ARCHIVE_BYTES or member.size < 0:
                    raise ValueError(_PAST_LIMIT)
                if max(count, len(self._folders) - 1) >= MAX_ARCHIVE_MEMBERS:
                    raise ValueError(_PAST_LIMIT)
                if len(member.pax_headers) > _MOST_HEADER_FIELDS:
                    raise ValueError(_OUTSIZED)
                if path := _inside_path(member.name):
                    self._add(path, member, archive)
            end_of_members = archive.offset
        while stream.read(2**20):  # Only its end tells whether a compressed stream is whole.
            pass
        # tarfile takes a missing or damaged header for the end of the archive.
        if not end_of_members + tarfile.BLOCKSIZE <= stream.total or stream.last_data > end_of_members:
            raise ValueError("it is cut short or damaged")

    def _add(self, path: str, member: tarfile.TarInfo, archive: tarfile.TarFile) -> None:
        comment = member.pax_headers.get("comment", "")
        if comment.startswith(UNREADABLE_NOTE):
            self._unreadable[path] = comment.removeprefix(UNREADABLE_NOTE)
        if member.isdir():
            self._folders.setdefault(path, {})
        elif member.issym():
            self._links[path] = member.linkname
        elif member.islnk() and (target := _inside_path(member.linkname)) in self._files:
            self._files[path] = self._files[target]
        elif member.isreg() and (content := archive.extractfile(member)):
            self._files[path] = content.read() if member.size <= _LARGEST_FILE_BYTES else None
            self._newest_seconds = max(self._newest_seconds, member.mtime)
        else:
            return
        is_folder = member.isdir()
        while path:
            path, _, name = path.rpartition("/")
            self._name_bytes += 0 if path in self._folders else len(path) + _FOLDER_BYTES
            self._folders.setdefault(path, {})[name] = is_folder
            is_folder = True

    def _wrapping_folder(self) -> str:
        """`tar -c node-1/` puts the root one or more folders down."""
        top = ""
        while not _HOST_FOLDERS & (entries := self._folders[top.rstrip("/")]).keys():
            folders = [name for name, is_folder in entries.items() if is_folder]
            if len(folders) != 1:
                return ""
            top += f"{folders[0]}/"
        return top


def _inside_path(name: str) -> str:
    """The member's path below the root, or nothing for one that points out of it."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    return "" if ".." in parts or len(parts) > MAX_PATH_DEPTH else "/".join(parts)


class _Member(tarfile.TarInfo):
    """tarfile reads an extended header whole, and searches it in a time that grows with its square."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        member = super().frombuf(buf, encoding, errors)
        if member.type in _EXTENDED_HEADERS and not 0 <= member.size <= _LARGEST_HEADER_BYTES:
            raise ValueError(_OUTSIZED)
        return member


class _Bounded:
    """Counts unpacked bytes, headers included, and stops a decompression bomb."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.total = 0
        self.last_data = 0  # The position after the last byte that is not padding.

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        if content := len(data.rstrip(b"\0")):
            self.last_data = self.total + content
        self.total += len(data)
        if self.total > MAX_ARCHIVE_BYTES:
            raise ValueError(_PAST_LIMIT)
        return data
