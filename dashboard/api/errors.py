"""The API's errors, and those from below it as its replies."""

import logging
from typing import Any, TypeVar

from django.core.exceptions import ValidationError as ModelValidationError
from django.db.models import Model, QuerySet
from rest_framework.exceptions import APIException, NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from dashboard.outages import is_outage
from dashboard.sparing_log import SparingLog

M = TypeVar("M", bound=Model)

_log = SparingLog(logging.getLogger(__name__))


class ConflictError(APIException):
    status_code = 409


def found(rows: QuerySet[M], identity: int, missing: str = "There is none with this id.") -> M:
    if (row := rows.filter(pk=identity).first()) is None:
        raise NotFound(missing)
    return row


def reply_to(error: Exception, context: dict[str, Any]) -> Response | None:
    if is_outage(error):
        _log.failure(error, "a request failed in the database")
        problem = {"detail": "The database is not available. Try again later."}
        response = Response(problem, status=503, headers={"Retry-After": "5"})
        response._has_been_logged = True  # type: ignore[attr-defined]  # Or Django would log each one.
        return response
    if isinstance(error, ModelValidationError):
        error = ValidationError(as_serializer_error(error))
    return exception_handler(error, context)
