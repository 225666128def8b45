"""Query parameters. An unknown one or a bad value is a 400 that names it."""

from collections.abc import Sequence
from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from cpumodel.limits import MAX_CPUS
from cpumodel.managers import MANAGER_NAMES
from cpumodel.moments import DAY, LAST_MOMENT
from cpumodel.selector import Requirement, parse_selector
from cpumodel.text import counted, printable
from cpumodel.times import parse_expiry, parse_step_seconds, parse_time
from cpumodel.wire import NODE_NAME
from dashboard.api.paging import DEFAULT_LIMIT, MAX_LIMIT
from dashboard.queries.common import Period

_TIME_FORMS = "RFC 3339, Unix seconds, a date, or relative such as `-1h`."


@extend_schema_field({"type": "string", "examples": ["-1h", "2026-01-05T03:14:00Z"]})
class Time(serializers.Field[int, str, str, Any]):
    def __init__(self, meaning: str) -> None:
        super().__init__(required=False, help_text=f"{meaning} {_TIME_FORMS}")

    def to_internal_value(self, data: object) -> int:
        try:
            return parse_time(str(data), self.context["now"])
        except ValueError as error:
            raise ValidationError(str(error)) from error


@extend_schema_field({"type": "string", "examples": ["5m", "3600"]})
class Step(serializers.Field[int, str, str, Any]):
    def to_internal_value(self, data: str) -> int:
        try:
            return parse_step_seconds(data)
        except ValueError as error:
            raise ValidationError(str(error)) from error


@extend_schema_field({"type": "string", "examples": ["7d", "2026-01-12T09:00:00Z"]})
class Expiry(serializers.Field[int, str, str, Any]):
    def __init__(self, longest_days: int, **options: Any) -> None:
        super().__init__(help_text=f"A time, or a duration from now. At most {longest_days} days away.", **options)
        self._longest_days = longest_days

    def to_internal_value(self, data: object) -> int:
        try:
            return parse_expiry(str(data), self.context["now"], self._longest_days)
        except ValueError as error:
            raise ValidationError(str(error)) from error


@extend_schema_field({"type": "string", "maxLength": 1000, "examples": ["pool=ran,zone in (a,b)"]})
class Selector(serializers.Field[list[Requirement], str, str, Any]):
    def to_internal_value(self, data: object) -> list[Requirement]:
        if not isinstance(data, str):
            raise ValidationError("Give it as text, such as pool=ran.")
        try:
            return parse_selector(data)
        except ValueError as error:
            raise ValidationError(str(error)) from error


class AnyOf(serializers.ListField):
    """Several values, repeated or separated by commas."""

    def __init__(self, meaning: str, choices: Sequence[str]) -> None:
        super().__init__(child=serializers.ChoiceField(choices), required=False, help_text=f"{meaning} One or more.")
        self._choices = choices

    def to_internal_value(self, data: list[str]) -> list[str]:
        values = [value.strip() for text in data for value in text.split(",")]
        if unknown := [value for value in values if value not in self._choices]:
            raise ValidationError(f"{unknown[0][:40]!r} is not one of {', '.join(self._choices)}.")
        return list(dict.fromkeys(values))


class Names(serializers.ListField):
    """Of nodes, repeated or separated by commas."""

    _MOST = 200

    def __init__(self, meaning: str) -> None:
        about = f"{meaning} Up to {self._MOST}."
        super().__init__(child=serializers.CharField(max_length=253), required=False, help_text=about)

    def to_internal_value(self, data: list[str]) -> list[str]:
        names = [name.strip() for text in data for name in text.split(",")]
        if len(names) > self._MOST:
            raise ValidationError(f"That is {len(names)} names, and the limit is {self._MOST}.")
        if wrong := [name for name in names if not NODE_NAME.match(name)]:
            raise ValidationError(f"{wrong[0][:40]!r} is not a node's name.")
        return names


def text(meaning: str) -> serializers.CharField:
    return serializers.CharField(required=False, max_length=253, help_text=meaning)


def manager(meaning: str) -> serializers.ChoiceField:
    return serializers.ChoiceField(MANAGER_NAMES, required=False, help_text=meaning)


def switch(meaning: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text=meaning)


def number(meaning: str, most: int = MAX_CPUS) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=0, max_value=most, help_text=meaning)


class Query(serializers.Serializer[None]):
    @classmethod
    def read(cls, request: Request, now: int) -> dict[str, Any]:
        """The parameters that were given, and their defaults."""
        fields, given = cls().fields, dict(request.query_params.lists())
        lists = {name for name, field in fields.items() if isinstance(field, serializers.ListField)}
        problems = {
            printable(name[:100]): [f"There is no such parameter. Use: {', '.join(fields) or 'none'}."]
            if name not in fields
            else ["Give this only once."]
            for name, values in given.items()
            if name not in fields or (len(values) > 1 and name not in lists)
        }
        if problems:
            raise ValidationError(problems)
        data = {name: values if name in lists else values[0] for name, values in given.items()}
        query = cls(data=data, context={"now": now})
        query.is_valid(raise_exception=True)
        return dict(query.validated_data)


class AtQuery(Query):
    at = Time("Answer as of this moment, instead of now.")

    def validate_at(self, at: int) -> int | None:
        return at if at < self.context["now"] else None  # A client's clock may be ahead.


class PeriodQuery(Query):
    """Adds `from` and `to`, and gives them as `period`, which is `None` when neither is set."""

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        return {**super().get_fields(), "from": Time("The period's start."), "to": Time("The period's end.")}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        start, end = attrs.pop("from", None), attrs.pop("to", None)
        if start is None and end is None:
            return {**attrs, "period": None}
        if "at" in attrs:
            raise ValidationError({"at": ["Give a moment or a period, not both."]})
        start, end = self.bounds(start, end)
        if start > end:
            raise ValidationError({"from": ["The period starts after it ends."]})
        return {**attrs, "period": Period(start, max(end, start + 1))}

    def bounds(self, start: int | None, end: int | None) -> tuple[int, int]:
        return start or 0, LAST_MOMENT if end is None else end


class WindowQuery(AtQuery):
    """A moment, and the time before it that the answer looks back on. Gives `at`, and `window` as a period."""

    usual_window_ms: ClassVar[int]

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        start = Time(f"The window's start; {counted(self.usual_window_ms // DAY, 'day')} before its end by default.")
        return {**super().get_fields(), "from": start, "to": Time("The window's end, which is the same as `at`.")}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "to" in attrs and "at" in attrs:
            raise ValidationError({"at": ["Give at or to, not both."]})
        at = self.validate_at(attrs.pop("to")) if "to" in attrs else attrs.get("at")
        end = self.context["now"] if at is None else at
        start = attrs.pop("from", end - self.usual_window_ms)
        if start >= end:
            raise ValidationError({"from": ["The window must start before it ends."]})
        return {**attrs, "at": at, "window": Period(start, end)}


class TableQuery(Query):
    selector = Selector(required=False, help_text="Only the nodes whose labels match, as in `kubectl -l`.")
    format = serializers.ChoiceField(["json", "csv"], required=False, help_text="`Accept: text/csv` works too.")


class ListQuery(TableQuery):
    limit = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_LIMIT,
        help_text=f"Results per page; {DEFAULT_LIMIT} by default. CSV without a limit is the whole list.",
    )
    cursor = serializers.CharField(required=False, max_length=10_000, help_text="From a `next` or `previous` link.")


class PageQuery(ListQuery):
    """For a list that is not about nodes."""

    selector = None  # type: ignore[assignment]
