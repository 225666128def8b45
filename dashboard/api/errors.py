"""Errors from below the API, as its replies."""

import logging
from typing import Any

from django.core.exceptions import ValidationError as ModelValidationError
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from dashboard.outages import SparingLog, is_outage

_log = SparingLog(logging.getLogger(__name__))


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
