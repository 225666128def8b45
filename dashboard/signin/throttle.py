"""Slows the guessing of passwords. The counts are in the store, so every replica sees them."""

import ipaddress
import math
import secrets
from contextlib import suppress
from typing import NamedTuple

from django.contrib.auth import authenticate, user_login_failed
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from dashboard import clock
from dashboard.accounts.models import User
from dashboard.signin.cookies import SignedCookie
from dashboard.signin.models import Failures

MOST_ROWS = 10_000
_KNOWN_SECONDS = 180 * 86400


class Limit(NamedTuple):
    at_once: int
    then_every_ms: int


# One address fills an account's bucket more slowly than it leaks, so alone it can lock nobody else out.
PER_ACCOUNT_AND_ADDRESS = PER_KNOWN_BROWSER = Limit(5, 60_000)
PER_ACCOUNT = Limit(20, 30_000)
PER_ADDRESS = Limit(50, 5_000)
NOTES_PER_ADDRESS = Limit(5, 60_000)


class TooManyTriesError(Exception):
    def __init__(self, wait_seconds: int) -> None:
        super().__init__(wait_seconds)
        self.wait_seconds = wait_seconds


def check_password(request: HttpRequest, username: str, password: str) -> User | None:
    """Past a limit it raises without a look at the password, so that a right guess shows nothing."""
    limits = _limits_for(request, username)
    try:
        _count_failure(limits)  # Beforehand, or guesses sent together would all pass.
    except TooManyTriesError:
        note_refusal(request, username)
        raise
    user = authenticate(request, username=username, password=password)
    if user:
        *shared, own = limits
        Failures.objects.filter(key=own).delete()
        for key in shared:
            Failures.objects.filter(key=key).update(forgotten_at=F("forgotten_at") - limits[key].then_every_ms)
    return user


def note_refusal(request: HttpRequest, username: str) -> None:
    """Tells the audit log of a try that costs its sender nothing, but not so often that a stranger could fill it."""
    with suppress(TooManyTriesError):
        _count_failure({_hashed(f"notes {_network(request)}"): NOTES_PER_ADDRESS})
        user_login_failed.send(__name__, credentials={"username": username}, request=request)


def remember_browser(response: HttpResponse, user: User) -> None:
    """From now on it has a count of its own for this user, which no stranger can fill."""
    _browser_cookie(user.username, user.password).write(response, secrets.token_urlsafe(16))


def _network(request: HttpRequest) -> str:
    """An IPv6 host can choose any address of its /64."""
    try:
        parsed = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _browser_cookie(username: str, password_hash: str) -> SignedCookie:
    return SignedCookie("coreatlas_browser", "/api/v1/session/", _KNOWN_SECONDS, f"{username} {password_hash}")


def _limits_for(request: HttpRequest, username: str) -> dict[str, Limit]:
    """The narrowest is last. The kinds always come in one order, so that row locks cannot deadlock."""
    password_hash = User.objects.filter(username=username).values_list("password", flat=True).first()
    if browser := _browser_cookie(username, password_hash or "").read(request):
        limits = {f"browser {browser}": PER_KNOWN_BROWSER}
    else:
        network = _network(request)
        limits = {
            f"address {network}": PER_ADDRESS,
            f"account {username}": PER_ACCOUNT,
            f"both {network} {username}": PER_ACCOUNT_AND_ADDRESS,
        }
    return {_hashed(key): limit for key, limit in limits.items()}


def _hashed(key: str) -> str:
    """People type passwords into the name field too."""
    return salted_hmac(__name__, key, algorithm="sha256").hexdigest()


def _count_failure(limits: dict[str, Limit]) -> None:
    now = clock.now()
    _require_room(list(Failures.objects.filter(key__in=limits)), limits, now)  # A flood then takes no write lock.
    with transaction.atomic():
        locking = Failures.objects.select_for_update()
        rows = [locking.get_or_create(key=key, defaults={"forgotten_at": now})[0] for key in limits]
        _require_room(rows, limits, now)
        for row in rows:
            row.forgotten_at = max(row.forgotten_at, now) + limits[row.key].then_every_ms
            row.save()
        _forget(now)


def _require_room(rows: list[Failures], limits: dict[str, Limit], now: int) -> None:
    def wait_ms(row: Failures) -> int:
        limit = limits[row.key]
        return row.forgotten_at - now - (limit.at_once - 1) * limit.then_every_ms

    if (longest := max(map(wait_ms, rows), default=0)) > 0:
        raise TooManyTriesError(math.ceil(longest / 1000))


def _forget(now: int) -> None:
    """Empty buckets go, and in a full table the emptiest."""
    past_the_most = Failures.objects.order_by("-forgotten_at").values_list("forgotten_at", flat=True)[MOST_ROWS:]
    ended = Failures.objects.filter(forgotten_at__lte=max([now, *past_the_most[:1]]))
    Failures.objects.filter(key__in=ended.select_for_update(skip_locked=True).values("key")).delete()
