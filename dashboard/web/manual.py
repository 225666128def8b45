"""The manual's page about each kind of finding. It imports no Django, since `coreatlas explain` reads it too."""

from pathlib import Path

from cpumodel.rules import CODES

_HERE = Path(__file__).parent
# A wheel has a copy; a checkout has only the originals.
_FOLDERS = (_HERE / "finding_pages", _HERE.parent.parent / "docs" / "findings")


def finding_page(code: str) -> str | None:
    """In Markdown, or `None` if there is no such code."""
    files = (folder / f"{code}.md" for folder in _FOLDERS if code in CODES)
    return next((file.read_text(encoding="utf-8") for file in files if file.is_file()), None)
