"""Prints answers, whatever the terminal's encoding."""

import os
import shutil
import sys

import msgspec

from cpumodel.codec import to_json
from cpumodel.document import NodeDocument
from cpumodel.drawing.svg import draw_svg
from cpumodel.drawing.terminal import draw_terminal


def print_text(text: str) -> None:
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.format(to_json(value)) + b"\n")


def print_node(document: NodeDocument, form: str | None) -> None:
    """`form` is `json`, `svg`, or `None` for the map."""
    if form == "json":
        print_json(document)
    elif form == "svg":
        sys.stdout.buffer.write(draw_svg(document).encode())
    else:
        colour = not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))
        print_text(draw_terminal(document, shutil.get_terminal_size((100, 24)).columns, colour))
