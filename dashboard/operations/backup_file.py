"""The backup's format: lines of JSON in gzip. docs/operations.md describes it. Every later release must read it."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any, TypeVar

import msgspec
from msgspec import Struct

from dashboard.operations.errors import StoreError

T = TypeVar("T")

FORMAT_VERSION = 1
_START = b'{"format":"coreatlas-backup",'
_GZIP = b"\x1f\x8b"
_MAX_LINE_BYTES = 128 * 2**20
_BUFFER_BYTES = 2**18


class BadBackupError(StoreError):
    """The file cannot be restored. The message goes on from its name."""


class Header(Struct, tag_field="format", tag="coreatlas-backup"):
    version: int
    release: str
    taken_at: datetime
    migrations: list[tuple[str, str]]


class Table(Struct, tag=str.lower):
    """Its rows follow, each an array."""

    name: str
    columns: list[str]


class _End(Struct, tag="end"):
    sha256: str  # Of every line before this one.


class _Version(Struct):
    version: int


class BackupWriter:
    def __init__(self, file: IO[bytes]) -> None:
        # Most of a store is compressed already, so a higher level costs much and saves little.
        self._file, self._deflater = file, zlib.compressobj(1, wbits=31)
        self._hash, self._lines, self._encoder = hashlib.sha256(), bytearray(), msgspec.json.Encoder()

    def write(self, value: Header | Table | list[Any]) -> None:
        self._add(value)
        if len(self._lines) > _BUFFER_BYTES:
            self._flush()

    def finish(self) -> None:
        self._flush()
        self._add(_End(self._hash.hexdigest()))
        self._flush()
        self._file.write(self._deflater.flush())
        self._file.flush()

    def _add(self, value: object) -> None:
        self._encoder.encode_into(value, self._lines, -1)
        self._lines += b"\n"

    def _flush(self) -> None:
        self._hash.update(self._lines)
        self._file.write(self._deflater.compress(self._lines))
        self._lines.clear()


class BackupReader:
    """Reads once from start to end, so the file may be a pipe. It may also have been unpacked."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._stream = gzip.GzipFile(fileobj=file) if file.peek(1)[:1] == _GZIP[:1] else file
        self._hash, self._number, self._line = hashlib.sha256(), 0, b""
        start = self._read(len(_START))
        if start != _START:
            raise BadBackupError("it is empty" if not start else "it is not a backup of CoreAtlas")
        self._advance(start)
        if (version := self.decoded(_Version).version) > FORMAT_VERSION:
            raise BadBackupError(f"it is in format {version}, from a newer release: restore it with that one")
        self.header = self.decoded(Header)
        self._advance()

    def tables(self) -> Iterator[Table]:
        """Read each table's `rows` before the next. Only an iterator that ends vouches for the whole file."""
        while isinstance(part := self.decoded(Table | _End), Table):  # type: ignore[arg-type]
            self._advance()
            yield part
        if part.sha256 != self._hash.hexdigest():
            raise BadBackupError("it is damaged (its checksum does not match)")
        if self._read(1):
            raise BadBackupError("it is damaged (something follows its end)")

    def rows(self, shape: Any) -> Iterator[tuple[Any, ...]]:
        while self._line.startswith(b"["):
            yield self.decoded(shape)
            self._advance()

    def decoded(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self._line, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadBackupError(f"it is damaged (line {self._number}: {error})") from error

    def check_rest(self) -> None:
        """Damage may first show as a row that the database refuses. This names the real cause."""
        while not self._line.startswith(b'{"type":"end"'):
            self._advance()
        next(self.tables(), None)

    def _advance(self, start: bytes = b"") -> None:
        self._hash.update(self._line)
        self._line, self._number = start + self._read(_MAX_LINE_BYTES), self._number + 1
        if not self._line.endswith(b"\n"):
            is_long = len(self._line) >= _MAX_LINE_BYTES
            raise BadBackupError(f"it is damaged (line {self._number} has no end)" if is_long else "it is cut short")

    def _read(self, limit: int) -> bytes:
        try:
            return self._stream.readline(limit)
        except EOFError as error:
            raise BadBackupError("it is cut short") from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise BadBackupError(f"it is damaged ({error})") from error


def is_backup(path: str) -> bool:
    """Going by its start alone."""
    with open(path, "rb") as file:
        try:
            BackupReader(file)
        except BadBackupError:
            return False
    return True
