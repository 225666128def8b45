"""A root that remembers what was read through it, to save it as an archive."""

import io
import tarfile
from collections.abc import Collection
from typing import IO

from nodeagent.roots.archive import UNREADABLE_NOTE
from nodeagent.roots.base import SMALL_FILE_BYTES, HostRoot, ReadError, environment_of, saved_reply


class RecordingRoot(HostRoot):
    """Links are flattened, and a file that was only listed is saved empty."""

    def __init__(self, inner: HostRoot) -> None:
        super().__init__()
        self._inner = inner
        self.files: dict[str, bytes] = {}
        self.unreadable: dict[str, str] = {}
        self._folders: set[str] = set()

    def read(self, path: str, limit: int = SMALL_FILE_BYTES) -> bytes | None:
        try:
            data = self._inner.read(path, limit)
        except ReadError as error:
            self.unreadable[path] = error.reason
            raise
        if data is not None:
            self.files[path] = data
        return data

    def entries(self, path: str) -> dict[str, bool] | None:
        try:
            entries = self._inner.entries(path)
        except ReadError as error:
            self.unreadable[path] = error.reason
            raise
        if entries is not None:
            self._folders.add(path)
            self._folders.update(f"{path}/{name}" for name, is_folder in entries.items() if is_folder)
        return entries

    def names(self, path: str) -> list[str] | None:
        names = super().names(path)
        for name in names or ():
            self.files.setdefault(f"{path}/{name}", b"")
        return names

    def call(self, socket: str, method: str) -> bytes | None:
        try:
            reply = self._inner.call(socket, method)
        except ReadError as error:
            self.unreadable[saved_reply(method)] = error.reason
            raise
        if reply is not None:
            self.files[saved_reply(method)] = reply
        return reply

    def cpu_variables(self, pid: int, names: Collection[str]) -> dict[str, str] | None:
        variables = self._inner.cpu_variables(pid, names)
        if variables:
            path, kept = environment_of(pid), "".join(f"{name}={cpus}\0" for name, cpus in variables.items())
            self.files[path] = self.files.get(path, b"") + kept.encode()
        return variables

    def redact(self, path: str, harmless: bytes | None) -> None:
        if harmless is None:
            self.unreadable.pop(path, None)
        if self.files.pop(path, None) is not None and harmless is not None:
            self.files[path] = harmless

    def save(self, file: IO[bytes], time_seconds: int) -> None:
        with tarfile.open(fileobj=file, mode="w:gz", format=tarfile.PAX_FORMAT) as archive:
            for path in sorted(self._folders | self.files.keys() | self.unreadable.keys()):
                member, data = tarfile.TarInfo(path), self.files.get(path, b"")
                member.mtime = time_seconds
                if path in self.unreadable:
                    member.pax_headers, data = {"comment": UNREADABLE_NOTE + self.unreadable[path]}, b""
                elif path in self._folders:
                    member.type, member.mode, data = tarfile.DIRTYPE, 0o755, b""
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))

    def _link_target(self, resolved_path: str) -> str | None:
        return None  # The inner root follows links.
