"""Records sign-ins, failed ones and sign-outs."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest

from dashboard.accounts.models import User
from dashboard.audit.log import record
from dashboard.audit.models import Outcome


@receiver(user_logged_in)
def _signed_in(request: HttpRequest, user: User, **_: Any) -> None:
    access = {"role": user.role, "namespaces": user.namespaces}
    record("session.sign-in", actor=user.username, request=request, details=access)


@receiver(user_logged_out)
def _signed_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user is not None:
        record("session.sign-out", actor=user.username, request=request)


@receiver(user_login_failed)
def _failed(credentials: dict[str, Any], request: HttpRequest | None = None, **_: Any) -> None:
    # A name that is nobody's may be a password in the wrong field.
    name = str(credentials.get("username") or "")
    is_known = name.isprintable() and User.objects.filter(username=name).exists()
    record("session.sign-in", actor=None, target=name if is_known else None, outcome=Outcome.FAILED, request=request)
