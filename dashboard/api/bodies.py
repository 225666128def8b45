"""The bodies of requests that change something. An unknown field or a bad value is a 400 that names it."""

from collections.abc import Collection, Iterable
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from cpumodel.text import printable
from dashboard import clock
from dashboard.api.parameters import Query


def refuse_unknown(given: Iterable[str], fields: Collection[str]) -> None:
    """Names the first."""
    if unknown := [name for name in given if name not in fields]:
        raise ValidationError({printable(unknown[0][:100]): [f"There is no such field. Use: {', '.join(fields)}."]})


class Body(serializers.Serializer[None]):
    @classmethod
    def read(cls, request: Request, now: int | None = None, partial: bool = False) -> dict[str, Any]:
        now = clock.now() if now is None else now
        Query.read(request, now)
        body = cls(data=request.data, context={"now": now}, partial=partial)
        body.is_valid(raise_exception=True)
        refuse_unknown(request.data, body.fields)
        return dict(body.validated_data)
