"""Reads the YAML file of rules and receivers. A mistake is named with its line, and no secret is quoted."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from rest_framework.exceptions import ValidationError

from cpumodel.structured import decode_text, is_null, parse_documents
from cpumodel.text import excerpt

_LIMIT_BYTES = 2**20
_MOST_VALUES = 100_000
_SECTIONS = {"receivers": "receiver", "rules": "rule"}
_LISTS = ("codes", "receivers", "to")


class FileError(ValueError):
    pass


class Entry(NamedTuple):
    """A rule or a receiver. `lines` has the line of each field."""

    kind: str
    fields: dict[str, Any]
    line: int
    lines: dict[str, int]

    def mistake(self, error: ValidationError) -> FileError:
        details: Any = error.detail
        field, problems = next(iter(details.items()))
        name = self.fields.get("name")
        what = f"the {self.kind} {excerpt(name, 100)}" if isinstance(name, str) else f"a {self.kind}"
        line = self.lines.get(field) or self.lines.get(f"{field}_file", self.line)
        return FileError(f"line {line}: {field} of {what}: {problems[0]}")


def read_entries(path: Path) -> list[Entry]:
    """Receivers come first, with what their `url_file` and `secret_file` hold."""
    return [_with_files(entry, path.parent) for entry in _parse_entries(_read_text(path))]


@lru_cache(maxsize=1)  # The file is read in every round, and seldom changes.
def _parse_entries(text: str) -> list[Entry]:
    try:
        documents = parse_documents(text, _MOST_VALUES)
        # Tabs may indent JSON, but not YAML.
        roots = list(yaml.compose_all(text.expandtabs(1), yaml.BaseLoader))
    except (ValueError, yaml.YAMLError) as error:
        raise FileError(str(error) if isinstance(error, ValueError) else "it is not valid YAML") from error
    roots = [root for root in roots if root.value and not is_null(root)]
    if not documents or not roots:  # A file that is being written is empty for a moment.
        raise FileError("it is empty; to remove everything that it defined, write `rules: []`")
    entries = [entry for document, root in zip(documents, roots, strict=False) for entry in _entries(document, root)]
    return sorted(entries, key=lambda entry: entry.kind)


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LIMIT_BYTES + 1)
    except (OSError, ValueError) as error:
        raise FileError(f"it cannot be read: {getattr(error, 'strerror', error)}") from error
    if len(data) > _LIMIT_BYTES:
        raise FileError("it is larger than the limit of 1 MiB")
    return decode_text(data)


def _entries(document: Any, root: yaml.Node) -> Iterator[Entry]:
    if not isinstance(document, dict):
        raise FileError(f"line {_line(root)}: the file must have `rules:`, `receivers:` or both")
    for section, (key, node) in _fields_of(root).items():
        items = document.get(section)
        if section not in _SECTIONS:
            raise FileError(f"line {_line(key)}: {excerpt(section)} is not `rules` or `receivers`")
        if not isinstance(items, list) and items not in (None, ""):
            raise FileError(f"line {_line(key)}: {section} must be a list, each item starting with `- name:`")
        for item, its_node in zip(items, node.value, strict=True) if isinstance(items, list) else ():
            if not isinstance(item, dict):
                raise FileError(f"line {_line(its_node)}: a {_SECTIONS[section]} must have fields, such as `name:`")
            lines = {name: _line(name_node) for name, (name_node, _) in _fields_of(its_node).items()}
            yield Entry(_SECTIONS[section], dict(_as_json(item)), _line(its_node), lines)


def _fields_of(mapping: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    fields: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in mapping.value:
        if str(key.value) in fields:  # YAML would keep the last one, and say nothing.
            raise FileError(f"line {_line(key)}: {excerpt(key.value)} is given twice")
        fields[str(key.value)] = (key, value)
    return fields


def _as_json(item: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """A list of one may be written as that one."""
    for name, value in item.items():
        if value not in (None, ""):
            yield name, [value] if name in _LISTS and isinstance(value, str) else value


def _with_files(entry: Entry, folder: Path) -> Entry:
    fields = dict(entry.fields)
    for name in ("url", "secret") if entry.kind == "receiver" else ():
        if file := fields.pop(f"{name}_file", None):
            place = f"line {entry.lines.get(f'{name}_file', entry.line)}: {name}_file"
            if name in fields:
                raise FileError(f"{place}: give {name} or {name}_file, not both")
            try:
                fields[name] = _read_text(folder / str(file)).strip()
            except FileError as error:
                raise FileError(f"{place}: {error}") from error
            if not fields[name]:
                raise FileError(f"{place}: it is empty")
    return entry._replace(fields=fields)


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1
