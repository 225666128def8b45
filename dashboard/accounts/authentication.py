"""Credentials and roles on the REST API."""

from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from dashboard.accounts.credentials import token_in
from dashboard.accounts.models import READING_ROLES, Token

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
