"""A node as a self-contained picture."""

import textwrap
from html import escape

from cpumodel.document import NodeDocument
from cpumodel.drawing.cells import (
    OWNER_COLOURS,
    Cell,
    cells,
    headline,
    is_accepted,
    is_settled,
    map_notes,
    owner_letter,
    owners,
    title,
    unchecked_notes,
)
from cpumodel.layout import Box
from cpumodel.text import printable

_WIDTH, _MARGIN, _PADDING, _LINE = 1000, 16, 8, 20
_CELL_WIDTH, _CELL_HEIGHT, _GAP = 44, 26, 3
_LINE_CHARACTERS = 135
_INK, _MUTED, _FAULT = "#1b2230", "#566175", "#c62418"
_ROLE_FILLS = {
    "reserved": "#6b7587",
    "mixed": "#bfe3f2",
    "shared": "#dfe5ec",
    "offline": "#ffffff",
    "unknown": "#f3ead2",
}
_SEVERITY_COLOURS = {"critical": _FAULT, "warning": "#9a5b00", "info": _MUTED}


def draw_svg(document: NodeDocument) -> str:
    picture = _Picture(document)
    height = picture.draw()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13"><title>{_text(title(document))}</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(picture.shapes)}</svg>\n'
    )


def _text(text: str) -> str:
    return escape(printable(text))


class _Picture:
    """Each method draws from the given position downwards, and returns the y at which it ended."""

    def __init__(self, document: NodeDocument) -> None:
        self.shapes: list[str] = []
        self._document = document
        self._cells = cells(document)
        self._owners = owners(document)

    def draw(self) -> int:
        document = self._document
        self._write(_MARGIN, _MARGIN, title(document), style='font-size="18" font-weight="700"')
        y = self._write(_MARGIN, _MARGIN + 26, headline(document), _MUTED) + _PADDING
        y = self._legend(self._boxes(document.layout, _MARGIN, y, _WIDTH - 2 * _MARGIN))
        for finding in filter(is_settled, document.findings):
            y += _PADDING
            mark = "accepted" if is_accepted(finding) else finding.severity
            for line in textwrap.wrap(f"{mark}: {finding.message}", _LINE_CHARACTERS):
                y = self._write(_MARGIN, y, line, _SEVERITY_COLOURS.get(mark, _MUTED))
        y += _PADDING
        for note in (*map_notes(document), *unchecked_notes(document.unchecked)):
            for line in textwrap.wrap(note, _LINE_CHARACTERS):
                y = self._write(_MARGIN, y, line, _MUTED)
        return y + _MARGIN

    def _boxes(self, boxes: list[Box], x: int, y: int, width: int) -> int:
        """As many side by side as fit with their cores in few rows."""
        wanted = max((_natural_width(box) for box in boxes), default=width)
        across = max(1, min(len(boxes), (width + _PADDING) // (wanted + _PADDING)))
        each = (width + _PADDING) // across - _PADDING
        for start in range(0, len(boxes), across):
            row = enumerate(boxes[start : start + across])
            y = max([self._box(box, x + place * (each + _PADDING), y, each) for place, box in row]) + _PADDING
        return y

    def _box(self, box: Box, x: int, y: int, width: int) -> int:
        frame = len(self.shapes)
        self.shapes.append("")  # The frame goes behind its content, but its height is known only afterwards.
        inner_x, inner_width = x + _PADDING, width - 2 * _PADDING
        bottom = self._write(inner_x, y + 4, box.label, style='font-weight="600"') if box.label else y + _PADDING
        bottom = self._boxes(box.boxes, inner_x, bottom, inner_width)
        per_row = max(1, (inner_width + _GAP) // (_CELL_WIDTH + _GAP))
        for start in range(0, len(box.cores), per_row):
            row = box.cores[start : start + per_row]
            for column, core in enumerate(row):
                for thread, cpu in enumerate(core):
                    self._cell(cpu, inner_x + column * (_CELL_WIDTH + _GAP), bottom + thread * (_CELL_HEIGHT + 1))
            bottom += max(map(len, row)) * (_CELL_HEIGHT + 1) + _PADDING
        self.shapes[frame] = (
            f'<rect x="{x}" y="{y}" width="{width}" height="{bottom - y}" rx="6" '
            'fill="#64748b" fill-opacity=".05" stroke="#c5ccd6"/>'
        )
        return bottom

    def _cell(self, cpu: int, x: int, y: int) -> None:
        cell = self._cells.get(cpu, Cell("unknown", None, False))
        holder = f", granted to {self._owners[cell.owner].subject}" if cell.owner is not None else ""
        fill = _ROLE_FILLS.get(cell.role) or OWNER_COLOURS[(cell.owner or 0) % len(OWNER_COLOURS)]
        outline = f'stroke="{_FAULT}" stroke-width="3"' if cell.is_faulty else 'stroke="#c5ccd6" stroke-width=".5"'
        letter = "" if cell.owner is None else owner_letter(cell.owner)
        ink = "#fff" if cell.role in ("exclusive", "reserved") else _INK
        self.shapes.append(
            f'<g data-cpu="{cpu}"><title>CPU {cpu}: {cell.role}{_text(holder)}</title>'
            f'<rect x="{x}" y="{y}" width="{_CELL_WIDTH}" height="{_CELL_HEIGHT}" rx="3" fill="{fill}" {outline}/>'
            f'<text x="{x + 4}" y="{y + 17}" font-size="11" fill="{ink}">{cpu}</text>'
            f'<text x="{x + _CELL_WIDTH - 3}" y="{y + 17}" font-size="11" font-weight="700" text-anchor="end" '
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
            enforced = "not running" if owner.running is False else f"enforced {owner.enforced or 'unknown'}"
            colour = OWNER_COLOURS[place % len(OWNER_COLOURS)]
            entries.append((colour, f"{owner_letter(place)}  {owner.subject}: declared {owner.declared}, {enforced}"))
        for fill, label in entries:
            self.shapes.append(
                f'<rect x="{_MARGIN}" y="{y + 3}" width="12" height="12" rx="2" fill="{fill}" stroke="#c5ccd6"/>'
            )
            y = self._write(_MARGIN + 18, y, label)
        return y

    def _write(self, x: int, y: int, text: str, colour: str = _INK, style: str = "") -> int:
        self.shapes.append(f'<text x="{x}" y="{y + 14}" fill="{colour}" {style}>{_text(text)}</text>')
        return y + _LINE


def _natural_width(box: Box) -> int:
    content = max(
        (_natural_width(inner) for inner in box.boxes), default=min(len(box.cores), 10) * (_CELL_WIDTH + _GAP)
    )
    return max(content, 8 * len(box.label)) + 2 * _PADDING
