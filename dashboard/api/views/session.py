"""A browser's session."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, logout
from django.middleware.csrf import get_token
from msgspec import Struct
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import Throttled, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel import __version__
from dashboard.accounts.credentials import LINK_USER, redeem_link
from dashboard.accounts.models import Role, User
from dashboard.api.schema import Problem, operation
from dashboard.environment import default_data_dir
from dashboard.signin.throttle import TooManyTriesError, check_password, note_refusal, remember_browser
from dashboard.signin.views import PROBLEM


class SessionUser(Struct):
    name: str
    role: str
    namespaces: list[str] | None


class SingleSignOn(Struct):
    label: str


class Session(Struct):
    """`data_dir` is told to admins only, and only where commands need it as `--data-dir`.

    `problem` says, once, why this browser's last single sign-on failed.
    """

    user: SessionUser | None
    version: str
    public_url: str | None
    data_dir: str | None
    oidc: SingleSignOn | None
    problem: str | None


class SignIn(serializers.Serializer[None]):
    username = serializers.CharField(required=False, max_length=150)
    password = serializers.CharField(required=False, max_length=1000, trim_whitespace=False)
    link = serializers.CharField(required=False, max_length=200, help_text="The fragment of a sign-in link.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "link" not in attrs and (missing := [field for field in ("username", "password") if field not in attrs]):
            raise ValidationError({field: ["This field is required without a link."] for field in missing})
        return attrs


class _TryAgain(Throttled):
    default_detail = "Too many wrong passwords."
    extra_detail_singular = "Try again in {wait} second."
    extra_detail_plural = "Try again in {wait} seconds."


class SessionView(APIView):
    authentication_classes = [SessionAuthentication]
    permission_classes = []

    @operation("getSession", "Who is signed in; also sets the CSRF cookie", None, {200: Session})
    def get(self, request: Request) -> Response:
        return _describe(request, request.user if isinstance(request.user, User) else None)

    @operation(
        "signIn", "Sign in with a password or a link", None, {200: Session, 415: Problem, 429: Problem}, request=SignIn
    )
    def post(self, request: Request) -> Response:
        # The framework checks only requests that are signed in already, which would let another site sign one in.
        SessionAuthentication().enforce_csrf(request)
        form = SignIn(data=request.data)
        form.is_valid(raise_exception=True)
        fields = form.validated_data
        user = _by_link(request, fields["link"]) if "link" in fields else _by_password(request, **fields)
        login(request._request, user)
        request.session.clear_expired()
        response = _describe(request, user)
        if "link" not in fields:
            remember_browser(response, user)
        return response

    @operation("signOut", "Sign out", None, {204: None})
    def delete(self, request: Request) -> Response:
        logout(request._request)
        return Response(status=204)


def _by_link(request: Request, link: str) -> User:
    """Not throttled: a link cannot be guessed, and it is the way in while passwords are."""
    user = redeem_link(link)
    if user is None or not user.is_active:
        note_refusal(request._request, LINK_USER)
        raise ValidationError({"detail": "This link was used already, or has expired."})
    return user


def _by_password(request: Request, username: str, password: str) -> User:
    try:
        user = check_password(request._request, User.normalize_username(username), password)
    except TooManyTriesError as error:
        raise _TryAgain(error.wait_seconds) from None
    if user is None:
        raise ValidationError({"detail": "The name or the password is wrong."})
    return user


def _describe(request: Request, user: User | None) -> Response:
    get_token(request._request)
    tells_folder = user is not None and user.role == Role.ADMIN and default_data_dir() != settings.DATA_DIR
    session = Session(
        user=SessionUser(user.username, str(user.role), user.namespaces) if user else None,
        version=__version__,
        public_url=settings.PUBLIC_URL,
        data_dir=str(settings.DATA_DIR) if tells_folder else None,
        oidc=SingleSignOn(settings.OIDC.label) if settings.OIDC else None,
        problem=PROBLEM.read(request._request),
    )
    response = Response(session, headers={"Cache-Control": "no-store"})
    if session.problem:
        PROBLEM.delete(response)
    return response
