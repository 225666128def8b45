"""Prints answers, whatever the terminal's encoding."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec

from cpumodel.codec import to_json
from cpumodel.document import NodeDocument
from cpumodel.drawing.reports import preflight_lines, verdict_lines
from cpumodel.drawing.svg import draw_svg
from cpumodel.drawing.terminal import draw_terminal
from cpumodel.preflight import Preflight
from cpumodel.verdict.shapes import PodVerdict


def print_text(text: str) -> None:
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))


def print_lines(lines: Iterable[str]) -> None:
    print_text("".join(f"{line}\n" for line in lines))


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.format(to_json(value)) + b"\n")


def print_node(document: NodeDocument, form: str | None) -> None:
    """`form` is `json`, `svg`, or `None` for the map."""
    if form == "json":
        print_json(document)
    elif form == "svg":
        sys.stdout.buffer.write(draw_svg(document).encode())
    else:
        print_text(draw_terminal(document, _width(), _has_colour()))


def print_verdict(verdict: PodVerdict) -> None:
    print_lines(verdict_lines(verdict, _width(), _has_colour()))


def print_preflight(nodes: Sequence[Preflight]) -> None:
    print_lines(preflight_lines(nodes, _width()))


def utc_text(time: datetime | None) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}" if time else "never"


def _width() -> int:
    return max(40, shutil.get_terminal_size((100, 24)).columns)


def _has_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))
