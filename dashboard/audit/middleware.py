"""Records every change through the API, and every attempt at one that a role does not allow.

A view whose POST only asks a question says so with `changes_nothing = True`.
"""

from collections.abc import Callable, Mapping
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


def record_changes(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], HttpResponseBase]:
    def middleware(request: HttpRequest) -> Any:
        response = get_response(request)
        if request.method in _VERBS and (match := request.resolver_match) and match.route != _SESSION:
            view = getattr(match.func, "cls", None)
            if view and not getattr(view, "changes_nothing", False):
                _record(request, _action(match.route, _VERBS[request.method]), match.kwargs, response)
        return response

    return middleware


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
