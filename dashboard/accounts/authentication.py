"""Credentials and roles on the REST API."""

from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from dashboard.accounts.credentials import token_in
from dashboard.accounts.models import OPERATING_ROLES, READING_ROLES, Role, Token

if TYPE_CHECKING:
    from rest_framework.views import APIView


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Token, None] | None:
        header = request.headers.get("Authorization", "")
        # Another scheme may be meant for a proxy in front, and must not spoil a browser's session.
        if not header.lower().startswith("bearer"):
            return None
        token = token_in(header)
        if token is None:
            raise AuthenticationFailed("The token is unknown or was revoked.")
        return token, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class CanView(BasePermission):
    message = "Reading needs the role viewer, operator or admin."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return getattr(request.user, "role", None) in READING_ROLES


class CanOperate(CanView):
    """Any reader may look."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if request.method in SAFE_METHODS:
            return super().has_permission(request, view)
        self.message = "This needs the role operator or admin."
        return getattr(request.user, "role", None) in OPERATING_ROLES


class CanAdminister(CanView):
    message = "This needs the role admin."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return getattr(request.user, "role", None) == Role.ADMIN


def name_of(request: Request) -> str:
    """For the record of who did something."""
    return (
        f"token {request.user}"
        if isinstance(request.successful_authenticator, BearerAuthentication)
        else str(request.user)
    )
