"""Records every change through the API, and every attempt at one that a role does not allow.

A view whose POST only asks a question says so with `changes_nothing = True`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from dashboard.accounts.authentication import name_of
from dashboard.audit.log import record
from dashboard.audit.models import Outcome

_VERBS = {"POST": "create", "PUT": "change", "PATCH": "change", "DELETE": "delete"}
_PREFIX = "api/v1/"
_TARGET = "coreatlas.audit_target"
_SESSION = f"{_PREFIX}session/"  # The signals tell more about it.


def name_target(request: Request, name: str) -> None:
    """For a view that deletes something whose id would afterwards mean nothing."""
    request.META[_TARGET] = name


class AuditMiddleware:
    """It calls the view itself, so no middleware with a `process_view` may come after it.

    When a client hangs up, Django cancels what waits around the view, and the view still finishes its change.
    """

    def __init__(self, get_response: Callable[[HttpRequest], Any]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> Any:
        return self._get_response(request)

    def process_view(
        self, request: Any, view: Any, positional: Sequence[object], arguments: Mapping[str, object]
    ) -> HttpResponseBase | None:
        route, api_view = request.resolver_match.route, getattr(view, "cls", None)
        is_change = request.method in _VERBS and api_view and not getattr(api_view, "changes_nothing", False)
        if not is_change or route == _SESSION:
            return None
        response: HttpResponseBase = view(request, *positional, **arguments)
        _record(request, _action(route, _VERBS[request.method]), arguments, response)
        return response


def _record(request: Any, action: str, arguments: Mapping[str, object], response: Any) -> None:
    is_done = 200 <= response.status_code < 300
    # A stranger's attempts are left out: anyone could fill the log with them.
    if not (is_done or (response.status_code in (403, 409) and request.user.is_authenticated)):
        return
    result = getattr(response, "data", None) if is_done else None
    in_path = "/".join(map(str, arguments.values()))
    record(
        action,
        actor=name_of(request) if request.user.is_authenticated else None,
        target=str(request.META.get(_TARGET) or _field(result, "name") or in_path or _field(result, "id") or ""),
        outcome=Outcome.DONE if is_done else Outcome.REFUSED,
        request=request,
        details=_body(response) if is_done and request.method != "DELETE" else None,
    )


def _action(route: str, verb: str) -> str:
    """`POST receivers/` is `receivers.create`, and `POST receivers/<id>/test/` is `receivers.test`."""
    words = [part for part in route.removeprefix(_PREFIX).split("/") if part and "<" not in part]
    return ".".join(words if len(words) > 1 and verb == "create" else [*words, verb])


def _field(result: object, name: str) -> object:
    return result.get(name) if isinstance(result, Mapping) else getattr(result, name, None)


def _body(response: Any) -> Mapping[str, object] | None:
    try:
        body = response.renderer_context["request"].data
    except (AttributeError, APIException):  # The view had no use for one.
        return None
    return body if isinstance(body, Mapping) else None
