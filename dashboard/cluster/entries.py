"""What is kept of one object from the API."""

from typing import Any, NamedTuple

from cpumodel.fields import Fields
from cpumodel.kinds import nodes
from cpumodel.kinds.base import EVERY_NODE, Kind
from cpumodel.object_files import label_of
from cpumodel.text import printable


class Entry(NamedTuple):
    """Either `trimmed` or `problem` is `None`."""

    version: str
    nodes: tuple[str, ...]
    trimmed: Any
    problem: str | None = None


def key_of(raw: Any) -> str:
    return "/".join(text_at(raw, "metadata", key) for key in ("namespace", "name", "uid"))


def version_of(raw: Any) -> str:
    return text_at(raw, "metadata", "resourceVersion")


def text_at(raw: Any, *keys: str) -> str:
    """Empty where a malformed object has none."""
    for key in keys:
        raw = raw.get(key) if isinstance(raw, dict) else None
    return raw if isinstance(raw, str) else ""


def entry_of(kind: Kind, raw: Any, earlier: Entry | None) -> Entry | None:
    """`None` for an object of no interest."""
    version = version_of(raw)
    if earlier and version and earlier.version == version:  # Most of a second list.
        return earlier
    try:
        trimmed = kind.trim(Fields(raw))
        return None if trimmed is None else Entry(version, tuple(set(kind.nodes_of(trimmed))), trimmed)
    except Exception as error:  # One object must never stop its kind. Only a `ValueError` is worded for people.
        cause = str(error) if isinstance(error, ValueError) else f"it cannot be read ({type(error).__name__})"
    node = text_at(raw, "metadata", "name") if kind is nodes.KIND else text_at(raw, "spec", "nodeName")
    concerned = (node,) if node else earlier.nodes if earlier else (EVERY_NODE,)
    return Entry(version, concerned, None, printable(f"{label_of(kind.name, raw)}: {cause}"))
