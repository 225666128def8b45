"""Checks rules and receivers, alike from the API and from the file."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from cpumodel import alert_shapes as shapes
from cpumodel.document import SEVERITIES
from cpumodel.limits import MAX_CPUS
from cpumodel.managers import MANAGER_NAMES
from cpumodel.moments import DAY, SECOND
from cpumodel.rules import CODES
from cpumodel.selector import parse_selector
from cpumodel.text import excerpt
from cpumodel.times import parse_step_seconds
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.transports import TRANSPORTS, webhook
from dashboard.api.bodies import refuse_unknown

_LONGEST_SECONDS = 30 * DAY // SECOND
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class Form(serializers.Serializer[None]):
    """Refuses unknown fields. A field that is null or empty counts as not given."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            raise ValidationError({"detail": "Give an object with named fields."})
        refuse_unknown(map(str, data), self.fields)
        return super().to_internal_value({name: value for name, value in data.items() if value not in (None, "")})

    @classmethod
    def read(cls, data: object, **context: object) -> dict[str, Any]:
        form = cls(data={} if data is None else data, context=context)
        if not form.is_valid():
            raise ValidationError(
                {
                    name: problems if isinstance(problems, str) else _flat(problems)
                    for name, problems in form.errors.items()
                }
            )
        return dict(form.validated_data)


def _flat(problems: Any) -> list[str]:
    """The framework nests the problems of a list's items by their places."""
    return [one for nested in problems.values() for one in _flat(nested)] if isinstance(problems, dict) else problems


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data.strip() not in self.choices:
            raise ValidationError(f"{excerpt(str(data))} is not one of {', '.join(self.choices)}.")
        return data.strip()


class Name(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        if _CONTROL.search(name):
            raise ValidationError("It must be one line, without control characters.")
        return name


class SelectorText(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            parse_selector(text := super().to_internal_value(data))
        except ValueError as error:
            raise ValidationError(str(error)) from error
        return text


@extend_schema_field({"oneOf": [{"type": "integer", "minimum": 0}, {"type": "string", "examples": ["5m"]}]})
class Seconds(serializers.Field[int, Any, int, Any]):
    def to_internal_value(self, data: object) -> int:
        text = str(data).strip()
        try:
            seconds = 0 if text.rstrip("smhd") in ("0", "0.0") else parse_step_seconds(text)
        except ValueError as error:
            raise ValidationError(f"{excerpt(text)} is not whole seconds, or a duration such as 5m.") from error
        if seconds > _LONGEST_SECONDS:
            raise ValidationError("It may be 30 days at most.")
        return seconds


class SpecForm(Form):
    condition = Choice(list(CONDITIONS))
    codes = serializers.ListField(
        child=Choice(sorted(CODES)), max_length=100, help_text="finding: any of these codes.", **_OPTIONAL
    )
    min_severity = Choice(SEVERITIES, help_text="finding: this severity or a worse one.", **_OPTIONAL)
    below = serializers.IntegerField(min_value=1, max_value=10**9, help_text="free_cpus: a number.", **_OPTIONAL)
    below_percent = serializers.FloatField(help_text="free_cpus: a share of all exclusive CPUs.", **_OPTIONAL)
    pods = serializers.IntegerField(
        min_value=1, max_value=10**9, help_text="room: how many; 1 by default.", **_OPTIONAL
    )
    size = serializers.IntegerField(min_value=1, max_value=MAX_CPUS, help_text="room: each pod's CPUs.", **_OPTIONAL)
    within_seconds = Seconds(help_text="exhaustion: how soon.", **_OPTIONAL)
    per = Choice(
        get_args(shapes.Per), help_text="Not for findings: judge each node (the default), pool or group.", **_OPTIONAL
    )
    group_by = Name(
        max_length=317, help_text="Sum the nodes by this label. Without it, all are one group.", **_OPTIONAL
    )
    severity = Choice(SEVERITIES, help_text="Not for findings: the alerts' severity; warning by default.", **_OPTIONAL)
    selector = SelectorText(help_text="Only the nodes whose labels match.", **_OPTIONAL)
    manager = Choice(MANAGER_NAMES, **_OPTIONAL)
    pool = Name(max_length=253, help_text="A pool's own name, such as allocatable.", **_OPTIONAL)
    namespace = serializers.RegexField(
        r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$",
        max_length=63,
        error_messages={"invalid": "It must be one namespace's name."},
        **_OPTIONAL,
    )
    for_seconds = Seconds(help_text="How long the condition must last; 0 by default.", **_OPTIONAL)
    repeat_seconds = Seconds(help_text="Between reminders; 4 hours by default, and 0 for none.", **_OPTIONAL)

    def validate_below_percent(self, percent: float) -> float:
        if not 0 < percent <= 100:
            raise ValidationError("It must be above 0, and at most 100.")
        return percent

    def validate_repeat_seconds(self, seconds: int) -> int:
        if 0 < seconds < 60:
            raise ValidationError("It must be 60 or more, or 0 for no reminders.")
        return seconds

    def validate_group_by(self, label: str) -> str:
        try:
            if [requirement.key for requirement in parse_selector(label)] == [label]:
                return label
        except ValueError:
            pass
        raise ValidationError("It must be one label's name, such as topology.kubernetes.io/zone.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Gives the fields of the spec as `spec`."""
        given = {name: attrs.pop(name) for name in SpecForm._declared_fields if attrs.get(name) is not None}
        given = {name: value for name, value in given.items() if value != []}
        condition = given["condition"]
        own, of_any = CONDITIONS[condition].fields, {name for one in CONDITIONS.values() for name in one.fields}
        if foreign := [name for name in given if name in of_any and name not in own]:
            raise ValidationError({foreign[0]: [f"The condition {condition} takes {', '.join(own)}, and not this."]})
        needed = CONDITIONS[condition].needs_one_of
        if not any(given.get(name) for name in needed):
            raise ValidationError({needed[0]: [f"The condition {condition} needs {' or '.join(needed)}."]})
        if "below" in given and "below_percent" in given:
            raise ValidationError({"below_percent": ["Give below or below_percent, not both."]})
        if condition != "finding":
            given = {"per": "group" if "group_by" in given else "node", "severity": "warning", **given}
        if condition == "room":
            given.setdefault("pods", 1)
        if "group_by" in given and given["per"] != "group":
            raise ValidationError({"per": ["With group_by it must be group."]})
        return {**attrs, "spec": shapes.RuleSpec(**given)}


class RuleForm(SpecForm):
    name = Name(max_length=100)
    enabled = serializers.BooleanField(default=True)
    receivers = serializers.ListField(
        child=Name(max_length=100),
        max_length=100,
        default=list,
        help_text="Their names. With none, the default receivers.",
    )


class ReceiverForm(Form):
    name = Name(max_length=100)
    kind = Choice(list(TRANSPORTS))
    url = Name(
        max_length=4000,
        default="",
        allow_blank=True,
        help_text="Never shown again. Email needs none where COREATLAS_SMTP_URL is set.",
    )
    secret = Name(
        max_length=4000,
        default="",
        allow_blank=True,
        help_text="Never shown again. webhook: the signing key. alertmanager: a bearer token.",
    )
    to = serializers.ListField(
        child=serializers.EmailField(), max_length=50, default=list, help_text="email: the recipients."
    )
    enabled = serializers.BooleanField(default=True)
    default = serializers.BooleanField(default=False, help_text="Whether the rules that name no receiver notify it.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        kind = attrs["kind"]
        if bool(attrs["to"]) != (kind == "email"):
            raise ValidationError({"to": ["Email needs a list of recipients, and no other kind takes one."]})
        if not attrs["url"] and not (kind == "email" and settings.SMTP_URL):
            unless = ", unless COREATLAS_SMTP_URL is set" if kind == "email" else ""
            raise ValidationError({"url": [f"This field is required{unless}."]})
        try:
            TRANSPORTS[kind].hint(attrs["url"] or settings.SMTP_URL or "")
        except ValueError as error:
            raise ValidationError({"url": [str(error)]}) from error
        if problem := _secret_problem(kind, attrs["secret"]):
            raise ValidationError({"secret": [problem]})
        return attrs


def _secret_problem(kind: str, secret: str) -> str | None:
    if secret and kind not in ("webhook", "alertmanager"):
        return "This kind keeps its secret in its url."
    if not secret.isascii():
        return "It must be ASCII."
    try:
        webhook.key_in(secret)
    except ValueError:
        return "What follows whsec_ must be base64."
    return None
