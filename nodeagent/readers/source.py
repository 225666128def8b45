"""Reads files on behalf of one source, and keeps its failures from spreading."""

from collections.abc import Callable
from typing import TypeVar

from cpumodel.report import Source
from cpumodel.structured import decode_text
from cpumodel.text import clean
from nodeagent.roots.base import SMALL_FILE_BYTES, HostRoot, ReadError

__all__ = ["SourceReader", "clean"]

T = TypeVar("T")


class SourceReader:
    """What is missing or broken reads as `None`. A broken file also puts the source in `error`."""

    def __init__(self, root: HostRoot, name: str) -> None:
        self.root = root
        self.name = name
        self.failures = 0
        self._first_failure = ""

    def parsed(self, path: str, parse: Callable[[str], T], limit: int = SMALL_FILE_BYTES) -> T | None:
        try:
            data = self.root.read(path, limit)
            return None if data is None else parse(decode_text(data))
        except ReadError as error:
            self.fail(error.path, error.reason)
        except ValueError as error:
            self.fail(path, str(error))
        return None

    def subfolders(self, path: str) -> list[str] | None:
        return self._listed(self.root.subfolders, path)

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

    def _listed(self, list_folder: Callable[[str], list[str] | None], path: str) -> list[str] | None:
        try:
            return list_folder(path)
        except ReadError as error:
            self.fail(error.path, error.reason)
            return None
