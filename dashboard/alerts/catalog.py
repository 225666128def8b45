"""Stores rules and receivers that have passed their forms. Call it inside a transaction."""

from typing import Any

from django.db.models import F
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from cpumodel.alert_shapes import RuleSpec
from cpumodel.codec import to_builtins
from cpumodel.text import excerpt, listed
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.models import Evaluation, Receiver, Rule


class InUseError(Exception):
    pass


def lock() -> None:
    """Changes take turns, with each other and with the commit of an evaluation, which is then run again."""
    Evaluation.objects.filter(pk=last_evaluation().pk).update(number=F("number") + 1)


def save_rule(rule: Rule, fields: dict[str, Any], source: str) -> Rule:
    _check_name(rule, fields["name"])
    receivers = Receiver.objects.in_bulk(fields["receivers"], field_name="name")
    if missing := [name for name in fields["receivers"] if name not in receivers]:
        raise ValidationError({"receivers": [f"There is no receiver called {excerpt(missing[0])}."]})
    rule.revision += rule.pk is not None and _what_it_watches(rule.spec) != _what_it_watches(fields["spec"])
    rule.name, rule.source, rule.is_enabled = fields["name"], source, fields["enabled"]
    rule.definition = to_builtins(fields["spec"])
    rule.save()
    rule.receivers.set(receivers.values())
    return rule


def save_receiver(receiver: Receiver, fields: dict[str, Any], source: str, now: int) -> Receiver:
    _check_name(receiver, fields["name"])
    address = {name: fields[name] for name in ("kind", "url", "secret", "to")}
    has_moved = receiver.pk and any(getattr(receiver, name) != value for name, value in address.items())
    values = {**address, "name": fields["name"], "source": source}
    values |= {"is_enabled": fields["enabled"], "is_default": fields["default"]}
    for name, value in values.items():
        setattr(receiver, name, value)
    receiver.save(update_fields=list(values) if receiver.pk else None)  # A courier writes the other fields.
    if has_moved:
        _try_again(receiver, now)
    return receiver


def delete_receiver(receiver: Receiver) -> None:
    """A rule that lost its last receiver would quietly turn to the default ones."""
    if names := sorted(receiver.rules.values_list("name", flat=True)):
        raise InUseError(f"The receiver {receiver.name!r} is named by {listed([repr(name) for name in names])}.")
    receiver.delete()


def _what_it_watches(spec: RuleSpec) -> RuleSpec:
    return replace(spec, for_seconds=0, repeat_seconds=0, severity=None)


def _check_name(row: Rule | Receiver, name: str) -> None:
    if type(row).objects.filter(name=name).exclude(pk=row.pk).exists():
        raise ValidationError({"name": ["This name is taken."]})


def _try_again(receiver: Receiver, now: int) -> None:
    """What the old address has refused since it last worked goes to the new one."""
    messages = receiver.deliveries.exclude(kind="test")
    last_good = messages.filter(state="delivered").order_by("pk").values_list("pk", flat=True).last() or 0
    refused = messages.filter(state="failed", kind__in=("firing", "resolved"), pk__gt=last_good)
    refused.update(state="waiting", finished_at=None)
    messages.filter(state="waiting", attempts__gt=0).update(due_at=now)
