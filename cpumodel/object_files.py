"""Objects as kubectl and the API print them: one, a list, or several documents, in JSON or YAML."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from cpumodel.fields import Fields
from cpumodel.kinds.base import EVERY_NODE
from cpumodel.objects import KINDS, ClusterObjects, objects_for
from cpumodel.text import printable

_KINDS_BY_NAME = {kind.name: kind for kind in KINDS}
_DEEPEST_LIST = 4


@dataclass
class ObjectSet:
    """Trimmed objects by field. A kind that no document held stays unknown. A later object replaces an earlier."""

    trimmed: dict[str, dict[tuple[str | None, str | None], Any]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # Each problem, and the node that it is on if that shows.

    def add(self, documents: Iterable[Any], origin: str = "") -> None:
        for kind_name, raw in raw_objects(documents):
            kind = _KINDS_BY_NAME.get(kind_name.removesuffix("List") if raw is None else kind_name)
            if kind is None and kind_name:  # Another kind, or an untyped list.
                continue
            try:
                if kind is None:
                    raise ValueError("it has no kind")
                known = self.trimmed.setdefault(kind.field, {})
                if raw is not None and (trimmed := kind.trim(fields := Fields(raw))) is not None:
                    known[fields.text("metadata", "namespace"), fields.text("metadata", "name")] = trimmed
            except ValueError as error:
                problem = printable(f"{origin and f'{origin}: '}{label_of(kind_name, raw)}: {error}")
                self.skipped[problem] = _node_of(raw)

    @property
    def node_names(self) -> list[str]:
        return [node.name for node in self.trimmed.get("nodes", {}).values()]

    @property
    def named_nodes(self) -> set[str]:
        """Those that any object belongs to."""
        names = {n for kind in KINDS for one in self.trimmed.get(kind.field, {}).values() for n in kind.nodes_of(one)}
        return names - {EVERY_NODE}

    def of_node(self, name: str) -> ClusterObjects:
        skipped = [problem for problem, node in self.skipped.items() if node in (name, EVERY_NODE)]
        return objects_for(name, {kind: known.values() for kind, known in self.trimmed.items()}, skipped=skipped)


def raw_objects(documents: Iterable[Any], inherited_kind: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each object with its kind. A typed list is also given, as `None`, since even an empty one says something."""
    for document in documents:
        stated = document.get("kind") if isinstance(document, dict) else None
        kind = stated if isinstance(stated, str) and stated else inherited_kind
        if isinstance(document, list) and depth < _DEEPEST_LIST:
            yield from raw_objects(document, inherited_kind, depth + 1)
        elif kind.endswith("List") and isinstance(document, dict) and depth < _DEEPEST_LIST:
            yield kind, None
            items = document.get("items")
            # The items of the API's own lists have no kind.
            yield from raw_objects(items if isinstance(items, list) else [], kind.removesuffix("List"), depth + 1)
        elif document is not None:
            yield kind, document


def _node_of(raw: Any) -> str:
    try:
        return Fields(raw).text("spec", "nodeName") or EVERY_NODE
    except ValueError:
        return EVERY_NODE


def label_of(kind: str, raw: Any) -> str:
    """Names an object however malformed it is."""
    metadata = raw.get("metadata") if isinstance(raw, dict) else None
    parts = [metadata.get(key) for key in ("namespace", "name")] if isinstance(metadata, dict) else []
    name = "/".join(part[:253] for part in parts if isinstance(part, str) and part)
    return f"{kind[:63] or 'object'} {name or 'without a name'}"
