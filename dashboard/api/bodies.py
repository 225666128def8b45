"""The bodies of requests that change something. An unknown field or a bad value is a 400 that names it."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from cpumodel.text import printable
from dashboard import clock
from dashboard.api.parameters import Query


class Body(serializers.Serializer[None]):
    @classmethod
    def read(cls, request: Request, now: int | None = None, partial: bool = False) -> dict[str, Any]:
        now = clock.now() if now is None else now
        Query.read(request, now)
        body = cls(data=request.data, context={"now": now}, partial=partial)
        body.is_valid(raise_exception=True)
        if unknown := [name for name in request.data if name not in body.fields]:
            problem = f"There is no such field. Use: {', '.join(body.fields)}."
            raise ValidationError({printable(unknown[0][:100]): [problem]})
        return dict(body.validated_data)
