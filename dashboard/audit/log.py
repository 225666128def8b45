"""Writes the audit log."""

import getpass
import logging
from collections.abc import Mapping
from itertools import islice

from django.db import Error, transaction
from django.http import HttpRequest
from rest_framework.request import Request

from cpumodel.text import printable
from dashboard import clock
from dashboard.audit.models import Entry, Outcome

logger = logging.getLogger(__name__)

WITHHELD = "(not recorded)"
# Any other field is recorded by its name alone, so that a new kind of secret is safe without a change here.
_RECORDED_FIELDS = frozenset(
    {"name", "role", "namespaces", "active", "expires_at", "reason", "findings", "comment", "enabled"}
    | {"kind", "default", "condition", "codes", "severity", "min_severity", "below", "below_percent", "pods", "size"}
    | {"within_seconds", "per", "group_by", "selector", "manager", "pool", "namespace", "for_seconds", "receivers"}
    | {"repeat_seconds", "starts_at", "matchers"}
)
_MOST_ITEMS = 50
_LONGEST_TEXT = 300


def record(
    action: str,
    *,
    actor: str | None,
    target: str | None = None,
    outcome: str = Outcome.DONE,
    request: HttpRequest | Request | None = None,
    details: Mapping[str, object] | None = None,
) -> None:
    """What it records has happened already, so an entry that cannot be stored goes to the process's log instead."""
    fields = {
        "actor": _text(actor) if actor else None,
        "action": action,
        "target": _text(target) if target else None,
        "outcome": str(outcome),
        "address": _text(request.META.get("REMOTE_ADDR") or "unknown") if request else None,
        "details": {
            _text(name): _value(value) if name in _RECORDED_FIELDS else WITHHELD
            for name, value in islice((details or {}).items(), _MOST_ITEMS)
        },
    }
    try:
        with transaction.atomic():
            Entry.objects.create(at=clock.now(), **fields)
    except Error as error:
        logger.error("could not store the audit entry %s: %s", fields, error)


def record_command(action: str, target: str, **details: object) -> None:
    try:
        actor = f"command line ({getpass.getuser()})"
    except (KeyError, OSError):  # A container's user id may have no name.
        actor = "command line"
    record(action, actor=actor, target=target, details=details)


def _value(value: object) -> object:
    if isinstance(value, list):
        more = [f"and {len(value) - _MOST_ITEMS} more"] * (len(value) > _MOST_ITEMS)
        return [*map(_scalar, value[:_MOST_ITEMS]), *more]
    if isinstance(value, dict):
        return {_text(name): _scalar(item) for name, item in islice(value.items(), _MOST_ITEMS)}
    return _scalar(value)


def _scalar(value: object) -> object:
    if isinstance(value, str):
        return _text(value)
    return value if value is None or isinstance(value, int | float) else WITHHELD


def _text(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}...")
