"""The two addresses of single sign-on. A sign-in in progress lives in a cookie, so strangers cause no rows."""

import re
from contextlib import suppress
from datetime import timedelta
from urllib.parse import unquote, urlencode, urlsplit

import msgspec
from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from cpumodel.text import printable
from dashboard.signin import provider
from dashboard.signin.cookies import SignedCookie
from dashboard.signin.identities import user_for
from dashboard.signin.provider import Attempt, SignInError

PROBLEM = SignedCookie("coreatlas_problem", "/api/v1/session/", seconds=60)
_ATTEMPT_SECONDS = 900
_LONGEST_NEXT = 2000
_LONGEST_PROBLEM = 400


@require_GET
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    _require_oidc()
    destination = safe_next(request.GET.get("next", ""))
    try:
        url, attempt = provider.begin()
    except SignInError as error:
        return _back_to_sign_in(error, destination)
    response = HttpResponseRedirect(url)
    _cookie_of(attempt.state).write(response, (attempt, destination))
    return response


@require_GET
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    _require_oidc()
    state = request.GET.get("state", "")
    cookie = _cookie_of(state)
    kept = cookie.read(request)
    attempt, destination = msgspec.convert(kept, tuple[Attempt, str]) if kept else (None, safe_next(""))
    if attempt is None or attempt.state != state:
        problem = f"This sign-in is too old, or did not begin in this browser at {settings.PUBLIC_URL}. Try again."
        return _back_to_sign_in(SignInError(problem), destination)
    try:
        _sign_in(request, attempt)
        response: HttpResponse = HttpResponseRedirect(f"{settings.PUBLIC_ORIGIN}{destination}")
    except SignInError as error:
        response = _back_to_sign_in(error, destination)
    cookie.delete(response)
    return response


def safe_next(wanted: str) -> str:
    """`wanted` if it is an address within this dashboard, and else its first page."""
    home = f"{settings.PATH_PREFIX}/"
    with suppress(ValueError):
        steps = unquote(urlsplit(wanted).path).removeprefix(home).split("/")
        is_plain = re.fullmatch(r"[!-~]+", wanted) and "\\" not in "".join(steps) and len(wanted) <= _LONGEST_NEXT
        is_inside = wanted.startswith(home) and not wanted.startswith("//") and not {".", ".."} & set(steps)
        if is_plain and is_inside and steps[0] not in ("oidc", "signin"):
            return wanted
    return home


def _sign_in(request: HttpRequest, attempt: Attempt) -> None:
    if refusal := request.GET.get("error"):
        raise SignInError(f"The provider refused: {request.GET.get('error_description') or refusal}")
    claims = provider.finish(attempt, request.GET.get("code", ""))
    login(request, user_for(claims, request))
    request.session.clear_expired()
    request.session.set_expiry(timedelta(hours=provider.oidc().session_hours))  # A fixed time, which use does not move.


def _back_to_sign_in(error: SignInError, destination: str) -> HttpResponse:
    """The words are not in the address, where anyone could put their own."""
    response = HttpResponseRedirect(f"{settings.PUBLIC_URL}/signin?{urlencode({'next': destination})}")
    problem = printable(str(error))
    PROBLEM.write(response, problem if len(problem) <= _LONGEST_PROBLEM else f"{problem[:_LONGEST_PROBLEM]}…")
    return response


def _cookie_of(state: str) -> SignedCookie:
    """One for each attempt, since several pasted links may be signing in at once."""
    return SignedCookie(f"coreatlas_oidc_{re.sub('[^A-Za-z0-9]', '', state)[:8]}", "/oidc/callback", _ATTEMPT_SECONDS)


def _require_oidc() -> None:
    if settings.OIDC is None:
        raise Http404
