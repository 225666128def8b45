"""Whose a finding's subjects are.

A container is `namespace/pod/name`, and another object of a namespace is `namespace/Kind/name`. No pod's name has a
capital. A pool, a source or a container without names has fewer parts.
"""

from collections.abc import Iterable


def object_subject(namespace: str, kind: str, name: str) -> str:
    return f"{namespace}/{kind}/{name}"


def namespace_of(subject: str) -> str | None:
    return subject.partition("/")[0] if subject.count("/") == 2 else None


def namespaces_in(subjects: Iterable[str]) -> list[str]:
    return sorted({namespace for subject in subjects if (namespace := namespace_of(subject))})


def pod_of(subject: str) -> tuple[str, str] | None:
    """The namespace and the pod of a container. `None` for any other subject."""
    parts = subject.split("/")
    return (parts[0], parts[1]) if len(parts) == 3 and not parts[1][:1].isupper() else None
