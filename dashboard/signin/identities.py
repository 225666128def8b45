"""Turns the provider's claims into a user with a role."""

import hashlib
import re
from typing import Any, NamedTuple

from django.contrib.auth import user_login_failed
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from dashboard.accounts.models import Role, User
from dashboard.audit.log import record
from dashboard.signin.models import Identity
from dashboard.signin.provider import SignInError, oidc

NAME_PREFIX = "oidc:"  # No local user's name has a colon.


class Rights(NamedTuple):
    role: str
    namespaces: list[str] | None


def user_for(claims: dict[str, Any], request: HttpRequest) -> User:
    """Made at the first sign-in. Its rights are whatever its groups give now."""
    subject = str(claims["sub"])
    if not (0 < len(subject) <= 255 and subject.isprintable()):
        raise SignInError("The provider's name for your account (sub) is not valid.")
    groups = groups_in(claims)
    rights = rights_of(groups or [])
    user = _known(subject) or (rights and _create(subject, _name_in(claims), rights))
    if user and (rights or Rights(Role.VIEWER, [])) != (user.role, user.namespaces):
        _change(user, rights, request)
    if user and rights and user.is_active:
        return user
    # Not the name in the claims, which may be another user's here.
    user_login_failed.send(__name__, credentials={"username": user.username if user else None}, request=request)
    raise SignInError("An admin has deactivated your account here." if rights else _why_not(groups, claims))


def groups_in(claims: dict[str, Any]) -> list[str] | None:
    """`None` when the provider did not say."""
    name = oidc().groups_claim
    if name == "email" and claims.get("email_verified") not in (True, "true"):
        return None  # Anyone can type an address.
    value: Any = claims
    for step in [name] if name in claims else name.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    if isinstance(value, list):
        return [str(group) for group in value if isinstance(group, str | int)]
    return [value] if isinstance(value, str) else None


def rights_of(groups: list[str]) -> Rights | None:
    for role, granting in oidc().role_groups.items():
        if not set(granting).isdisjoint(groups):
            return Rights(role, None)
    namespaces = {name for group in groups for name in oidc().namespace_groups.get(group, [])}
    return Rights(Role.VIEWER, sorted(namespaces)) if namespaces else None


def _name_in(claims: dict[str, Any]) -> str:
    name = claims.get(oidc().username_claim) or claims.get("email") or claims["sub"]
    return NAME_PREFIX + re.sub(r"[^\w.@+-]+", "-", str(name))[:120]


def _known(subject: str) -> User | None:
    return User.objects.filter(identity__issuer=oidc().issuer, identity__subject=subject).first()


def _create(subject: str, name: str, rights: Rights) -> User:
    mark = hashlib.sha256(f"{oidc().issuer} {subject}".encode()).hexdigest()[:10]
    for username in (name, f"{name}:{mark}"):
        try:
            with transaction.atomic():
                user = User.objects.create(
                    username=username,
                    password=make_password(None),
                    granted_role=rights.role,
                    namespaces=rights.namespaces,
                )
                Identity.objects.create(user=user, issuer=oidc().issuer, subject=subject)
            return user
        except IntegrityError:
            if known := _known(subject):  # Another tab was quicker.
                return known
    raise SignInError(f"The name {name} is taken here.")


def _change(user: User, rights: Rights | None, request: HttpRequest) -> None:
    if rights is None:
        user.set_unusable_password()  # A new value, which ends the sessions in other browsers.
    user.granted_role, user.namespaces = rights or Rights(Role.VIEWER, [])
    user.is_superuser = False
    user.save(update_fields=["granted_role", "namespaces", "is_superuser", "password"])
    details = {"role": user.granted_role, "namespaces": user.namespaces}
    record("users.change", actor="single sign-on", target=user.username, request=request, details=details)


def _why_not(groups: list[str] | None, claims: dict[str, Any]) -> str:
    claim = oidc().groups_claim
    if groups is not None:
        return f"None of your groups has a role in CoreAtlas. Yours are: {', '.join(groups) or 'none'}."
    if claim in (claims.get("_claim_names") or ()):
        return "You are in more groups than the provider will list. An admin can have it send only those assigned here."
    if claim == "email":
        return "The provider has not verified your mail address."
    return f"The provider did not say which groups you are in: it sent no claim named {claim}."
