"""Keeps the store's rules and receivers as the file has them: all of a version, or none of it."""

import logging
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TypeVar

from django.conf import settings
from rest_framework.exceptions import ValidationError

from dashboard.alerts import catalog
from dashboard.alerts.conditions.reading import key_of
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.file_reading import Entry, FileError, read_entries
from dashboard.alerts.forms import ReceiverForm, RuleForm
from dashboard.alerts.models import Evaluation, Receiver, Rule
from dashboard.history import sql
from dashboard.history.locks import short_transaction, short_update

logger = logging.getLogger(__name__)

Row = TypeVar("Row", Rule, Receiver)

_seen = SimpleNamespace(digest=None)  # The last version that this process has applied, or found applied.


def sync_file(now: int) -> None:
    """Without the setting, what a file once defined stays, and can be edited like the rest."""
    if not (settings.ALERTS_FILE or sql.fetch_one("SELECT 1 FROM alerts_evaluation WHERE file_digest IS NOT NULL")):
        return
    last = last_evaluation()
    digest, problem = None, None
    if settings.ALERTS_FILE:
        try:
            digest = _follow(Path(settings.ALERTS_FILE).expanduser(), last.file_digest, now)
        except FileError as error:
            digest, problem = last.file_digest or "", f"{settings.ALERTS_FILE}: {error}"
    if problem and problem != last.file_problem:
        logger.error("the alerts file has a mistake, and changes nothing: %s", problem)
    if (digest, problem) != (last.file_digest, last.file_problem):
        short_update(Evaluation.objects.all(), file_digest=digest, file_problem=problem)


def _follow(path: Path, applied: str | None, now: int) -> str:
    """Takes and returns the digest of the version that is in the store."""
    entries = read_entries(path)
    digest = key_of(repr([(entry.kind, entry.fields) for entry in entries]))
    if applied and digest == _seen.digest:
        return applied  # Another worker's copy of the file may be ahead of this one.
    if digest != applied:
        with short_transaction():
            apply_entries(entries, now)
            Evaluation.objects.update(file_digest=digest)
    _seen.digest = digest
    return digest


def apply_entries(entries: Sequence[Entry], now: int) -> None:
    """Call it inside a transaction. Raises `FileError`."""
    catalog.lock()
    names: dict[str, set[str]] = {"rule": set(), "receiver": set()}
    for entry in entries:
        try:
            fields = (RuleForm if entry.kind == "rule" else ReceiverForm).read(entry.fields)
            if fields["name"] in names[entry.kind]:
                raise ValidationError({"name": [f"The file has another {entry.kind} of this name."]})
            names[entry.kind].add(fields["name"])
            if entry.kind == "receiver":
                catalog.save_receiver(_row(Receiver, fields["name"]), fields, "file", now)
            elif gone := _removed(Receiver, names["receiver"]) & set(fields["receivers"]):
                raise ValidationError({"receivers": [f"The file no longer has the receiver {min(gone)!r}."]})
            else:
                catalog.save_rule(_row(Rule, fields["name"]), fields, "file")
        except ValidationError as error:
            raise entry.mistake(error) from error
    Rule.objects.filter(name__in=_removed(Rule, names["rule"])).delete()
    for receiver in Receiver.objects.filter(name__in=_removed(Receiver, names["receiver"])):
        try:
            catalog.delete_receiver(receiver)
        except catalog.InUseError as error:
            raise FileError(f"a receiver was removed from it too early. {error}") from error


def _row(model: type[Row], name: str) -> Row:
    """The file may replace a default rule, but nothing that someone made or edited."""
    row = model.objects.filter(name=name).first()
    if row and row.source == "api":
        raise ValidationError({"name": ["One of this name was made in the dashboard. Delete or rename it there."]})
    return row or model()


def _removed(model: type[Row], kept: set[str]) -> set[str]:
    return set(model.objects.filter(source="file").values_list("name", flat=True)) - kept
