"""Credentials and roles on the REST API."""

from collections.abc import Collection
from typing import TYPE_CHECKING, TypeVar

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from cpumodel.tenants.tenant import Tenant
from dashboard.accounts.credentials import bearer_secret, token_in
from dashboard.accounts.models import OPERATING_ROLES, READING_ROLES, Role, User

if TYPE_CHECKING:
    from rest_framework.views import APIView

V = TypeVar("V", bound=type)


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[object, None] | None:
        header = request.headers.get("Authorization", "")
        if bearer_secret(header) is None:
            return None
        token = token_in(header)
        if token is None:
            raise AuthenticationFailed("The token is unknown, has expired or was revoked.")
        return token, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def tenant_of(holder: object) -> Tenant | None:
    """`None` for a user or token that may see every namespace."""
    namespaces = getattr(holder, "namespaces", None)
    return None if namespaces is None else Tenant(frozenset(namespaces))


def open_to_tenants(view: V) -> V:
    """Declares that a view asks `tenant_of`, or says nothing about any namespace. Subclasses do not inherit it."""
    view.is_open_to_tenants = True  # type: ignore[attr-defined]
    return view


class CanView(BasePermission):
    """For a view that changes nothing, whatever its methods."""

    to_read: Collection[str] = READING_ROLES
    to_change: Collection[str] = READING_ROLES

    def has_permission(self, request: Request, view: "APIView") -> bool:
        roles = self.to_read if request.method in SAFE_METHODS else self.to_change
        if getattr(request.user, "role", None) not in roles:
            *lower, highest = (role for role in Role.values if role in roles)
            self.message = f"This needs the role {', '.join(lower)}{' or ' * bool(lower)}{highest}."
            return False
        self.message = "This covers every namespace, and your access is limited to some."
        return tenant_of(request.user) is None or "is_open_to_tenants" in vars(type(view))


class CanOperate(CanView):
    to_change = OPERATING_ROLES


class CanConfigure(CanView):
    to_change = (Role.ADMIN,)


class CanAdminister(CanView):
    to_read = to_change = (Role.ADMIN,)


def name_of(request: Request) -> str:
    """For the record of who did something."""
    return str(request.user) if isinstance(request.user, User) else f"token {request.user}"
