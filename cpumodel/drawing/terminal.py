"""A node as a coloured map. Every colour has a mark beside it, so the map also reads without colour."""

from collections.abc import Iterator, Sequence

from cpumodel.document import NodeDocument
from cpumodel.drawing.cells import (
    Cell,
    cells,
    headline,
    map_notes,
    owner_colours,
    owner_letter,
    owners,
    title,
    unchecked_notes,
)
from cpumodel.drawing.prose import finding_lines, layers, styled
from cpumodel.layout import Box
from cpumodel.text import printable

_MARKS = {"reserved": "#", "mixed": "+", "shared": ".", "offline": "-", "unknown": "?"}
_ROLE_STYLES = {"reserved": "97;100", "mixed": "30;106", "shared": "", "offline": "2", "unknown": "2"}


def draw_terminal(document: NodeDocument, width: int, colour: bool) -> str:
    return "\n".join(_Terminal(document, max(40, width), colour).lines()) + "\n"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [printable("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows]


class _Terminal:
    def __init__(self, document: NodeDocument, width: int, colour: bool) -> None:
        self._document = document
        self._width = width
        self._colour = colour
        self._cells = cells(document)
        self._digits = len(str(max(self._cells, default=0)))

    def lines(self) -> Iterator[str]:
        document = self._document
        yield self._styled(printable(title(document)), "1")
        yield printable(headline(document))
        for box in document.layout:
            yield ""
            yield from self._box(box, "")
        if self._cells:
            yield from ("", "A-z exclusive   # reserved   + mixed   . shared   - offline   ? unknown   ! fault")
        yield from map(printable, map_notes(document))
        if document.containers:
            yield from ("", *self._containers())
        yield from self._findings()

    def _box(self, box: Box, indent: str) -> Iterator[str]:
        if box.label:
            yield indent + self._styled(box.label, "1")
        for inner in box.boxes:
            yield from self._box(inner, indent + "  ")
        per_row = max(1, (self._width - len(indent) - 2) // (self._digits + 3))
        for start in range(0, len(box.cores), per_row):
            if start:
                yield ""
            columns = [list(core) for core in box.cores[start : start + per_row]]
            for thread in range(max(map(len, columns))):
                row = (self._cell(core[thread]) if thread < len(core) else " " * (self._digits + 2) for core in columns)
                yield f"{indent}  {' '.join(row)}".rstrip()

    def _cell(self, cpu: int) -> str:
        cell = self._cells.get(cpu, Cell("unknown", None, False))
        mark = owner_letter(cell.owner) if cell.owner is not None and cell.role == "exclusive" else _MARKS[cell.role]
        if cell.is_faulty:
            style = "1;97;41"
        elif cell.owner is not None and cell.role == "exclusive":
            fill, ink = (";".join(map(str, bytes.fromhex(colour[1:]))) for colour in owner_colours(cell.owner))
            style = f"38;2;{ink};48;2;{fill}"
        else:
            style = _ROLE_STYLES[cell.role]
        return self._styled(f"{cpu:>{self._digits}}{mark}{'!' if cell.is_faulty else ' '}", style)

    def _containers(self) -> list[str]:
        letters = {id(owner): owner_letter(place) for place, owner in enumerate(owners(self._document))}
        rows = [
            (letters.get(id(c), ""), c.subject, c.qos or "?", *layers(c))
            for c in sorted(self._document.containers, key=lambda container: not container.exclusive)
        ]
        return table([("", "CONTAINER", "QOS", "DECLARED", "ENFORCED", "AFFINITY"), *rows])

    def _findings(self) -> Iterator[str]:
        document = self._document
        for finding in document.findings:
            yield from ("", *finding_lines(finding, self._width, self._colour))
        yield ""
        if not document.findings:
            yield "No findings among what could be checked." if document.unchecked else "No findings."
        yield from map(printable, unchecked_notes(document.unchecked))

    def _styled(self, text: str, style: str) -> str:
        return styled(text, style, self._colour)
