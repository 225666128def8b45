"""What the routes of alerting share."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import OpenApiResponse
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView

from dashboard import clock
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.models import Receiver, Rule
from dashboard.api import parameters
from dashboard.api.errors import ConflictError
from dashboard.api.schema import Problem

NOT_FOUND = {404: OpenApiResponse(Problem, "There is none with this id.")}
NOT_JSON = {415: Problem}
CONFLICT = {409: OpenApiResponse(Problem, "It is kept in the alerts file, or is still in use.")}


class PlainView(APIView):
    """Takes no query parameters."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        parameters.Query.read(request, clock.now())


def has_file() -> bool:
    return last_evaluation().file_digest is not None


def check_editable(row: Rule | Receiver) -> None:
    if row.source == "file" and has_file():
        raise ConflictError("It is kept in the alerts file. Change it there.")


def changes_in(request: Request) -> Mapping[str, Any]:
    if not isinstance(request.data, Mapping):
        raise ValidationError({"detail": "Give an object with named fields."})
    # A switch that is null, or a secret that a form left blank, is no change.
    unsaid = (("enabled", None), ("default", None), ("url", ""), ("secret", ""))
    return {name: value for name, value in request.data.items() if (name, value) not in unsaid}
