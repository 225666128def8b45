"""A node as a self-contained picture."""

import textwrap
from html import escape
from math import ceil

from cpumodel.cpuset import CpuSet
from cpumodel.document import NodeDocument
from cpumodel.drawing.cells import (
    Cell,
    cells,
    headline,
    is_accepted,
    is_settled,
    map_notes,
    owner_colours,
    owner_letter,
    owners,
    title,
    unchecked_notes,
)
from cpumodel.layout import Box
from cpumodel.text import printable

_WIDTH, _MARGIN, _PADDING, _LINE = 1000, 16, 8, 20
_CELL_HEIGHT, _GAP = 26, 3
_CORES_WIDTH = 400  # Two frames of this width fit side by side, three levels deep.
_CHARACTER = 0.65  # Of the font's size: a digit's width in the widest of the usual fonts.
_INK, _MUTED, _FAULT = "#1b2230", "#566175", "#c62418"
_ROLE_FILLS = {
    "reserved": "#aab3c1",
    "mixed": "#c0abee",
    "shared": "#dbe3ed",
    "offline": "#ffffff",
    "unknown": "#f3ead2",
}
_SEVERITY_COLOURS = {"critical": _FAULT, "warning": "#9a5b00", "info": _MUTED}


def draw_svg(document: NodeDocument) -> str:
    picture = _Picture(document)
    height = picture.draw()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}" '
        f'role="img" font-family="system-ui, sans-serif"><title>{_text(title(document))}</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(picture.shapes)}</svg>\n'
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _in_words(cpus: CpuSet | None) -> str:
    return "unknown" if cpus is None else str(cpus) or "none"


class _Picture:
    """Each method draws from the given position downwards, and returns the y at which it ended."""

    def __init__(self, document: NodeDocument) -> None:
        self.shapes: list[str] = []
        self._document = document
        self._cells = cells(document)
        self._owners = owners(document)
        self._kinds = document.topology.kinds if document.topology else []
        # Room for the longest number, the longest letter and an exclamation mark.
        characters = len(f"{max(self._cells, default=0)}{_letter(max(0, len(self._owners) - 1))}!")
        self._cell_width = max(44, 8 * characters + 6)

    def draw(self) -> int:
        document = self._document
        y = self._wrap(_MARGIN, _MARGIN, title(document), size=18, weight=700) + 6
        y = self._wrap(_MARGIN, y, headline(document), _MUTED, size=12) + _PADDING
        # As on the page, CPUs without a place go below the hardware and push none of it aside.
        hardware = [box for box in document.layout if box.hardware]
        for boxes in (hardware, *([box] for box in document.layout if not box.hardware)):
            y = self._boxes(boxes, _MARGIN, y, _WIDTH - 2 * _MARGIN)
        y = self._legend(y)
        for finding in filter(is_settled, document.findings):
            mark = "accepted" if is_accepted(finding) else finding.severity
            y = self._wrap(_MARGIN, y + _PADDING, f"{mark}: {finding.message}", _SEVERITY_COLOURS.get(mark, _MUTED))
        y += _PADDING
        for note in (*map_notes(document), *unchecked_notes(document.unchecked)):
            y = self._wrap(_MARGIN, y, note, _MUTED)
        return y + _MARGIN

    def _boxes(self, boxes: list[Box], x: int, y: int, width: int) -> int:
        """As many side by side as fit with their cores in few rows."""
        wanted = max(map(self._natural_width, boxes), default=width)
        across = _evenly(len(boxes), (width + _PADDING) // (wanted + _PADDING))
        each = (width + _PADDING) // across - _PADDING
        for start in range(0, len(boxes), across):
            row = enumerate(boxes[start : start + across])
            y = max([self._box(box, x + place * (each + _PADDING), y, each) for place, box in row]) + _PADDING
        return y

    def _natural_width(self, box: Box) -> int:
        step = self._cell_width + _GAP
        cores = _evenly(len(box.cores), _CORES_WIDTH // step) * step
        return max(max(map(self._natural_width, box.boxes), default=cores), 9 * len(box.label)) + 2 * _PADDING

    def _box(self, box: Box, x: int, y: int, width: int) -> int:
        frame = len(self.shapes)
        self.shapes.append("")  # The frame goes behind its content, but its height is known only afterwards.
        inner_x, inner_width = x + _PADDING, width - 2 * _PADDING
        bottom = self._write(inner_x, y + 4, box.label, weight=600) if box.label else y + _PADDING
        bottom = self._boxes(box.boxes, inner_x, bottom, inner_width)
        by_kind: dict[str, list[CpuSet]] = {}
        for core in box.cores:
            by_kind.setdefault(next((kind.name for kind in self._kinds if core & kind.cpus), ""), []).append(core)
        for kind, cores in by_kind.items():
            bottom = self._write(inner_x, bottom, kind, _MUTED, size=11) if kind else bottom
            bottom = self._cores(cores, inner_x, bottom, inner_width)
        self.shapes[frame] = (
            f'<rect x="{x}" y="{y}" width="{width}" height="{bottom - y}" rx="6" '
            f'fill="{"#f6f8fa" if box.cores else "none"}" stroke="#c5ccd6"/>'
        )
        return bottom

    def _cores(self, cores: list[CpuSet], x: int, y: int, width: int) -> int:
        step = self._cell_width + _GAP
        per_row = _evenly(len(cores), (width + _GAP) // step)
        for start in range(0, len(cores), per_row):
            row = cores[start : start + per_row]
            for column, core in enumerate(row):
                for thread, cpu in enumerate(core):
                    self._cell(cpu, x + column * step, y + thread * (_CELL_HEIGHT + 1))
            y += max(map(len, row)) * (_CELL_HEIGHT + 1) + _PADDING
        return y

    def _cell(self, cpu: int, x: int, y: int) -> None:
        cell = self._cells.get(cpu, Cell("unknown", None, False))
        holder = f", granted to {self._owners[cell.owner].subject}" if cell.owner is not None else ""
        fill, ink = owner_colours(cell.owner or 0) if cell.role == "exclusive" else (_ROLE_FILLS[cell.role], _INK)
        outline = f'stroke="{_FAULT}" stroke-width="3"' if cell.is_faulty else 'stroke="#c5ccd6" stroke-width=".5"'
        letter = "" if cell.owner is None else _letter(cell.owner)
        width = self._cell_width
        self.shapes.append(
            f'<g data-cpu="{cpu}"><title>CPU {cpu}: {cell.role}{_text(holder)}</title>'
            f'<rect x="{x}" y="{y}" width="{width}" height="{_CELL_HEIGHT}" rx="3" fill="{fill}" {outline}/>'
            f'<text x="{x + 4}" y="{y + 17}" font-size="11" fill="{ink}">{cpu}</text>'
            f'<text x="{x + width - 3}" y="{y + 17}" font-size="11" font-weight="700" text-anchor="end" '
            f'fill="{ink}">{letter}{"!" * cell.is_faulty}</text></g>'
        )

    def _legend(self, y: int) -> int:
        present = {cell.role for cell in self._cells.values()}
        entries: list[tuple[str, str]] = [
            (fill, "in no pool" if role == "shared" and not self._document.pools else role)
            for role, fill in _ROLE_FILLS.items()
            if role in present
        ]
        for place, owner in enumerate(self._owners):
            enforced = "not running" if owner.running is False else f"enforced {_in_words(owner.enforced)}"
            label = f"{_letter(place)} {owner.subject}: declared {_in_words(owner.declared)}, {enforced}"
            entries.append((owner_colours(place)[0], label))
        for fill, label in entries:
            self.shapes.append(
                f'<rect x="{_MARGIN}" y="{y + 3}" width="12" height="12" rx="2" fill="{fill}" stroke="#c5ccd6"/>'
            )
            y = self._wrap(_MARGIN + 18, y, label)
        return y

    def _wrap(self, x: int, y: int, text: str, colour: str = _INK, size: int = 13, weight: int = 400) -> int:
        characters = int((_WIDTH - _MARGIN - x) / (size * _CHARACTER * (1.1 if weight > 400 else 1)))
        for line in textwrap.wrap(printable(text), characters, break_on_hyphens=False):
            y = self._write(x, y, line, colour, size, weight)
        return y

    def _write(self, x: int, y: int, text: str, colour: str = _INK, size: int = 13, weight: int = 400) -> int:
        font = f'font-size="{size}" font-weight="{weight}"'
        self.shapes.append(f'<text x="{x}" y="{y + 14}" fill="{colour}" {font}>{_text(text)}</text>')
        return y + _LINE


def _evenly(count: int, most: int) -> int:
    """How many go in a row, for the fewest rows and the fullest last one."""
    return ceil(count / ceil(count / max(1, most))) if count else 1


def _letter(owner: int) -> str:
    """Unlike a terminal's cell, this one can grow, so no two owners need to share a letter."""
    earlier, place = divmod(owner, 52)
    return (_letter(earlier - 1) if earlier else "") + owner_letter(place)
