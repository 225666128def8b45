"""Mistakes in a manifest that would otherwise pass for a different question."""

import re
from collections.abc import Iterator

from cpumodel.fields import Fields
from cpumodel.quantity import parse_amount
from cpumodel.text import excerpt

_PLACEMENT = ("nodeSelector", "nodeName", "affinity", "tolerations")
PLACEHOLDER = re.compile(r"\{\{|\{%|\$[({]?[A-Za-z_]")


def containers_in(spec: Fields) -> Iterator[Fields]:
    return (container for key in ("initContainers", "containers") for container in spec.children(key))


def check_resources(container: Fields) -> None:
    """What the API server would refuse, and what is only ever a slip of the keys or of indentation."""
    resources = container.child("resources")
    misplaced = [f"{container.place}.{key}" for key in ("limits", "requests", "resource") if key in container.raw]
    misplaced += [f"{resources.place}.{k[:40]}" for k in resources.raw if k not in ("limits", "requests", "claims")]
    for amounts in (resources.child("limits"), resources.child("requests")):
        known = ("cpu", "memory", "ephemeral-storage")
        unknown = (
            key for key in amounts.raw if key not in known and "/" not in key and not key.startswith("hugepages")
        )
        misplaced += [f"{amounts.place}.{key[:40]}" for key in unknown]
    if misplaced:
        raise ValueError(f"{misplaced[0]} is not a field; amounts belong under resources.limits or resources.requests")
    for name in ("cpu", "memory"):
        request, limit = (resources.parsed(parse_amount, key, name) for key in ("requests", "limits"))
        if request is not None and limit is not None and request > limit:
            raise ValueError(f"{resources.place}.requests.{name} is above its limit")


def check_placement(fields: Fields, path: tuple[str, ...]) -> None:
    """A rule at the wrong level, or one that is still a placeholder, would pass for no rule or for another."""
    spec = fields.child(*path)
    for wrong in (*(fields.child(*path[:depth]) for depth in range(len(path))), *containers_in(spec)):
        if key := next((key for key in _PLACEMENT if key in wrong.raw), None):
            raise ValueError(f"{f'{wrong.place}.{key}'.lstrip('.')} is not a field; it belongs under {spec.place}")
    for key in _PLACEMENT:
        if text := next((text for text in _texts_in(spec.raw.get(key)) if PLACEHOLDER.search(text)), None):
            raise ValueError(f"{spec.place}.{key}: {excerpt(text)} is a placeholder")


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for item in (*value, *value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _texts_in(item)
