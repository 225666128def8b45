"""Whose a finding's subjects are."""

from collections.abc import Iterable


def namespace_of(subject: str) -> str | None:
    """A container or a workload has three parts. A pool, a source or a container without names has no namespace."""
    return subject.partition("/")[0] if subject.count("/") == 2 else None


def namespaces_in(subjects: Iterable[str]) -> list[str]:
    return sorted({namespace for subject in subjects if (namespace := namespace_of(subject))})
