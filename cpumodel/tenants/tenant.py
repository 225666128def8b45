"""A limited viewer, and how an answer is copied for one."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from cpumodel.subjects import namespace_of

S = TypeVar("S", bound=Struct)

OTHERS = "other tenants"


class Tenant(NamedTuple):
    """What has no namespace, or none yet, is somebody else's."""

    namespaces: frozenset[str]

    def owns(self, subject: str) -> bool:
        return namespace_of(subject) in self.namespaces


def keeping(original: S, fields: Iterable[str], **replaced: Any) -> S:
    """A copy with only the named fields, so that one added later stays hidden until somebody names it here."""
    given = {name: getattr(original, name) for name in fields if name in original.__struct_fields__}
    return type(original)(**given | {k: v for k, v in replaced.items() if k in original.__struct_fields__})
