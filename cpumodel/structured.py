"""JSON and YAML as people save them, read as plain data."""

import codecs
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import yaml

_TOO_DEEP = "it is nested too deeply"
_MAX_DEPTH = 64
_NULLS = ("~", "null", "Null", "NULL")
_BASE: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # The base loaders construct no objects.


class _Loader(_BASE):  # type: ignore[misc]
    """Adds YAML's null and its merge key, which kubectl follows too."""

    def construct_scalar(self, node: yaml.ScalarNode) -> str | None:
        return None if is_null(node) else node.value

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        own: dict[Any, Any] = super().construct_mapping(node, deep)
        if None in own:  # Keys are always text.
            own["null"] = own.pop(None)
        if "<<" not in own:
            return own
        values = (self.construct_object(value, deep=True) for key, value in node.value if key.value == "<<")
        merged = [one for value in values for one in (reversed(value) if isinstance(value, list) else [value])]
        if not all(isinstance(mapping, dict) for mapping in merged):
            return own
        del own["<<"]
        return {key: value for mapping in (*merged, own) for key, value in mapping.items()}


def is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in _NULLS


def decode_text(data: bytes) -> str:
    """UTF-8 with or without a byte-order mark, or the UTF-16 that PowerShell writes."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # A comment in a legacy encoding is no reason to refuse a file.
    return data.decode("utf-8-sig", "replace")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})") from error
    except RecursionError as error:
        raise ValueError(_TOO_DEEP) from error


def parse_documents(text: str, max_values: int | None = None) -> list[Any]:
    """The non-empty documents of a JSON or YAML text. YAML's numbers stay text, so `010` or `1-3` keep their form."""
    text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")  # Files that were joined keep their marks.
    try:
        return [parse_json(text)]
    except ValueError:
        pass
    try:
        if _check_shape(text, max_values):
            text = yaml.emit(_with_unique_anchors(text))
        return [document for document in yaml.load_all(text, _Loader) if document]
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ValueError(f"it is not valid YAML or JSON ({line}{error.problem})") from error
    except (yaml.YAMLError, OverflowError) as error:
        raise ValueError("it is not text") from error


def _check_shape(text: str, max_values: int | None) -> bool:
    """Parsing is flat but loading recurses, in C, where too deep a document would crash the process.

    Aliases cost nothing to load, but whoever walks the result meets each copy. Returns whether an anchor is reused.
    """
    open_collections: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    anchors: Counter[str] = Counter()
    values = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent | yaml.ScalarEvent) and event.anchor:
            anchors[event.anchor] += 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            sizes[anchor] = values - values_before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > _MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        if max_values and values > max_values:
            raise ValueError(f"with its aliases it has more than the limit of {max_values} values")
    return any(uses > 1 for uses in anchors.values())


def _with_unique_anchors(text: str) -> Iterator[yaml.Event]:
    """YAML lets an anchor be defined again, and PyYAML does not."""
    uses: Counter[str] = Counter()
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            uses[event.anchor] += not isinstance(event, yaml.AliasEvent)
            event.anchor = f"{event.anchor}-{uses[event.anchor]}"
        yield event
