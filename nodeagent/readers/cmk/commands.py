"""Tells `cmk isolate` from other programs."""

import re
from typing import Literal, NamedTuple

from nodeagent.readers.source import SourceReader

_COMMAND_LINE_BYTES = 4 * 2**20
_PROGRAMS = ("cmk", "cmk.py")
_NAME = re.compile(r"^Name:[ \t]*(\S*)", re.MULTILINE)


class Command(NamedTuple):
    """`program` is `None` for a process without a command line to read, as in a partial copy of /proc."""

    program: Literal["isolate", "other"] | None
    no_affinity: bool = False
    is_named_cmk: bool = False


def read_command(source: SourceReader, pid: int, is_listed: bool = False) -> Command | None:
    """`None` when there is no such process."""
    name = source.parsed(f"proc/{pid}/comm", str.strip)
    # Reading a command line waits for the process's memory lock, so the name goes first. The kubelet's command
    # line is another reader's to redact.
    if name and not name.startswith(("cmk", "python")) and (not is_listed or name == "kubelet"):
        return Command("other")
    path = f"proc/{pid}/cmdline"
    command = source.parsed(path, parse_command_line, _COMMAND_LINE_BYTES)
    if command:
        source.root.redact(path, _harmless(command))
        return command
    name = name or source.parsed(f"proc/{pid}/status", _parse_name)
    if name is None and not source.subfolders(f"proc/{pid}/task"):
        return None
    return Command(None, is_named_cmk=name in _PROGRAMS)


def parse_command_line(text: str) -> Command:
    words = text.split("\0")
    if words[0].rpartition("/")[2].startswith("python"):
        words = words[next((at for at, word in enumerate(words) if at and not word.startswith("-")), 0) :]
    own = words[1 : words.index("--")] if "--" in words else words[1:]  # The rest is the workload's.
    if words[0].rpartition("/")[2] not in _PROGRAMS or "isolate" not in own:
        return Command("other")
    # CMK's parser takes any unambiguous start of a flag.
    return Command("isolate", any(word.startswith("--no-a") and "--no-affinity".startswith(word) for word in own), True)


def _harmless(command: Command) -> bytes:
    if command.program != "isolate":
        return b"redacted\0"
    return b"cmk\0isolate\0" + b"--no-affinity\0" * command.no_affinity


def _parse_name(status: str) -> str:
    match = _NAME.search(status)
    return match[1] if match else ""
