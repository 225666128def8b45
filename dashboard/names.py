"""Kubernetes' rule for a namespace's name. The settings use it too, so it imports no models."""

import re


def is_namespace(name: str) -> bool:
    return re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", name) is not None
