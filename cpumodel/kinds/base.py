"""What the watcher and `--objects` need to know about a kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cpumodel.fields import Fields

EVERY_NODE = "*"


@dataclass(frozen=True)
class Kind:
    """`trim` keeps only the fields that are used, gives `None` for an object of no interest, and raises `ValueError`.

    `nodes_of` names the nodes that a trimmed object belongs to. `field` is its list in `ClusterObjects`.
    """

    name: str
    field: str
    group: str
    versions: Sequence[str]  # Preferred first.
    plural: str
    trim: Callable[[Fields], Any]
    nodes_of: Callable[[Any], Sequence[str]]
    field_selector: str = ""
    # Watched in one namespace that the operator names, and not at all otherwise, because it may hold secrets.
    needs_namespace: bool = False
