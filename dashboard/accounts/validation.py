"""The rules for users and tokens, which the API and the commands share. Each error names its field."""

from collections.abc import Iterable

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from cpumodel.text import excerpt
from dashboard.accounts.credentials import LINK_USER
from dashboard.accounts.models import Role, User
from dashboard.names import is_namespace

MOST_NAMESPACES = 500
LONGEST_TOKEN_DAYS = 3660


def people() -> QuerySet[User]:
    return User.objects.exclude(username=LINK_USER)


def active_admins() -> QuerySet[User]:
    return people().filter(Q(granted_role=Role.ADMIN) | Q(is_superuser=True), is_active=True)


def namespace_list(names: Iterable[str]) -> list[str]:
    unique = sorted({name.strip() for name in names})
    if len(unique) > MOST_NAMESPACES:
        raise ValidationError({"namespaces": f"A viewer can be limited to at most {MOST_NAMESPACES} namespaces."})
    if wrong := [name for name in unique if not is_namespace(name)]:
        rule = "up to 63 lower-case letters, digits and inner hyphens, with no wildcard"
        raise ValidationError({"namespaces": f"{excerpt(wrong[0])} is not a namespace's name: {rule}."})
    return unique


def limit_for(role: str, names: Iterable[str] | None) -> list[str] | None:
    if names is not None and role != Role.VIEWER:
        raise ValidationError({"namespaces": f"Only a viewer can be limited to namespaces, not an {role}."})
    return None if names is None else namespace_list(names)


def check_token_name(name: str) -> None:
    if not (name.strip() and len(name) <= 100 and name.isprintable()):
        raise ValidationError({"name": "A token's name is 1 to 100 printable characters."})


def check_user_name(name: str) -> None:
    if not name.isprintable() or name == LINK_USER:
        raise ValidationError({"name": f"{excerpt(name)} cannot be a user's name."})
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError as error:
        raise ValidationError({"name": error.messages}) from error


def set_access(user: User, role: str, namespaces: Iterable[str] | None, password: str | None) -> None:
    """Nothing is saved. Without a password, the user's stays."""
    if user.is_from_provider:
        raise ValidationError({"name": f"{user} signs in through OIDC, so the provider's groups decide their access."})
    user.granted_role, user.is_superuser, user.namespaces = role, False, limit_for(role, namespaces)
    if password is not None:
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise ValidationError({"password": error.messages}) from error
        user.set_password(password)
