"""Reads files on behalf of one source, and keeps its failures from spreading."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from cpumodel.report import Source
from cpumodel.structured import decode_text
from cpumodel.text import clean
from nodeagent.roots.base import SMALL_FILE_BYTES, HostRoot, ReadError

T = TypeVar("T")

# A runtime masks a file by mounting /dev/null over it.
_CLOSED = ("permission denied", "operation not permitted", "it is not a regular file")


class SourceReader:
    """What is missing or broken reads as `None`. A broken file also puts the source in `error`."""

    def __init__(self, root: HostRoot, name: str) -> None:
        self.root = root
        self.name = name
        self.failures = 0
        self._first_failure = ""
        self._ahead: dict[str, bytes | None] = {}

    def read_ahead(self, folder: str, subfolders: list[str], name: str) -> None:
        """Halves the cost of `parsed` for the small file `name` in each of `subfolders`, which were just listed."""
        paths = [f"{folder}/{subfolder}/{name}" for subfolder in subfolders]
        self._ahead.update(zip(paths, self.root.skim(folder, subfolders, name), strict=True) if paths else ())

    def parsed(self, path: str, parse: Callable[[str], T], limit: int = SMALL_FILE_BYTES) -> T | None:
        try:
            data = self._ahead.pop(path, None) or self.root.read(path, limit)
            return None if data is None else parse(data.decode() if data.isascii() else decode_text(data))
        except ReadError as error:
            self.fail(error.path, error.reason)
        except ValueError as error:
            self.fail(path, str(error))
        except RecursionError:
            self.fail(path, "it is nested too deeply")
        return None

    def parsed_in_parts(self, path: str, parse: Callable[[Iterator[str]], T], limit: int) -> T | None:
        """`parse` is given some whole lines at a time, and nothing if there is no such file."""
        try:
            return parse(_in_whole_lines(self.root.read_in_pieces(path, limit)))
        except ReadError as error:
            self.fail(error.path, error.reason)
        except ValueError as error:
            self.fail(path, str(error))
        return None

    def parsed_in_each(
        self, folder: str, subfolders: list[str], name: str, parse: Callable[[str], T]
    ) -> list[T | None]:
        """As `parsed` of the file `name` in each of `subfolders`, which were just listed, but for thousands of them."""
        found: list[T | None] = []
        for subfolder, data in zip(subfolders, self.root.skim(folder, subfolders, name), strict=True):
            try:
                if data and data.isascii():
                    found.append(parse(data.decode()))
                    continue
            except ValueError:
                pass
            found.append(self.parsed(f"{folder}/{subfolder}/{name}", parse))
        return found

    def entries(self, path: str) -> dict[str, bool] | None:
        return self._listed(self.root.entries, path)

    def subfolders(self, path: str) -> list[str] | None:
        return self._listed(self.root.subfolders, path)

    def subfolders_in_any_order(self, path: str) -> list[str] | None:
        return self._listed(self.root.subfolders_in_any_order, path)

    def names(self, path: str) -> list[str] | None:
        return self._listed(self.root.names, path)

    def fail(self, path: str, reason: str) -> None:
        self.failures += 1
        self._first_failure = self._first_failure or f"/{path[:1000]}: {reason}"

    def status(self, found: bool, why_absent: str = "") -> Source:
        if not self.failures:
            return Source(self.name, "ok") if found else Source(self.name, "absent", why_absent)
        more = f" (and {self.failures - 1} more)" if self.failures > 1 else ""
        return Source(self.name, "error", clean(self._first_failure + more))

    def _listed(self, list_folder: Callable[[str], T | None], path: str) -> T | None:
        try:
            return list_folder(path)
        except ReadError as error:
            self.fail(error.path, error.reason)
            return None


class OptionalSource(SourceReader):
    """One that only adds checks. It is listed where the node has it, and being closed to the agent is no fault."""

    def listing(self, found: bool) -> list[Source]:
        status = self.status(found)
        if self._first_failure.lower().endswith(_CLOSED):
            return [Source(self.name, "absent", status.detail)]
        return [status] if found or self.failures else []


def _in_whole_lines(pieces: Iterator[bytes]) -> Iterator[str]:
    begun = [next(pieces, b"")]
    if begun[0][:4].isascii():  # A byte-order mark bears on all the rest.
        for piece in pieces:
            lines, newline, rest = piece.rpartition(b"\n")
            if newline:
                yield b"".join([*begun, lines, newline]).decode(errors="replace")
                begun.clear()
            begun.append(rest)
    if last := b"".join([*begun, *pieces]):
        yield decode_text(last)
