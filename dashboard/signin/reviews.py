"""Asks the Kubernetes API whose a pod's token is, as seldom as it can."""

from __future__ import annotations

import base64
import hashlib
import logging
import re
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import msgspec

from dashboard.signin.holders import AgentHolder, TryLaterError
from dashboard.signin.recent import Recent
from dashboard.sparing_log import SparingLog

if TYPE_CHECKING:
    from dashboard.cluster.api import Api

REVIEWS_PATH = "/apis/authentication.k8s.io/v1/tokenreviews"
MEMORY_SECONDS = 60
REFUSALS_PER_ADDRESS = 20  # Within `MEMORY_SECONDS`. Good tokens are not counted.
PAUSE_SECONDS = 2  # After the API has failed.
_MOST_REMEMBERED = 10_000
_MOST_WAITING = 1000
_AT_ONCE = 4
_ANSWER_SECONDS = 5
_JWT = re.compile(r"[\w-]{1,1000}\.([\w-]{1,8000})\.[\w-]{1,2000}", re.ASCII)


class _Claims(msgspec.Struct):
    sub: str
    aud: list[str] | str
    exp: int


class _User(msgspec.Struct):
    username: str = ""
    extra: dict[str, list[str]] = {}


class _Status(msgspec.Struct):
    authenticated: bool = False
    audiences: list[str] = []
    user: _User = msgspec.field(default_factory=_User)


class Reviewer:
    """`account` is NAMESPACE/NAME."""

    def __init__(self, api: Api, account: str, audience: str) -> None:
        self.api = api
        self._account = account
        self._username = f"system:serviceaccount:{account.replace('/', ':')}"
        self._audience = audience
        self._threads = ThreadPoolExecutor(_AT_ONCE, "token-review")
        self._lock = threading.RLock()
        self._waiting: dict[bytes, Future[AgentHolder | None]] = {}
        self._answered: Recent[Future[AgentHolder | None]] = Recent(MEMORY_SECONDS, _MOST_REMEMBERED)
        self._refusals: Recent[list[bytes]] = Recent(MEMORY_SECONDS, _MOST_REMEMBERED)
        self._log = SparingLog(logging.getLogger(__name__))
        self._paused_until = 0.0

    def review(self, token: str, address: str | None) -> Future[AgentHolder | None] | None:
        """`None` for a token that is not worth asking about."""
        expires_at = self._claimed_expiry(token)
        if expires_at is None:
            return None
        key = hashlib.sha256(token.encode()).digest()
        with self._lock:
            if known := self._answered.get(key) or self._waiting.get(key):
                return known
            self._require_turn(address)
            if len(self._waiting) >= _MOST_WAITING:
                raise TryLaterError
            self._waiting[key] = self._threads.submit(self._settle, key, token, expires_at, address)
            return self._waiting[key]

    def _claimed_expiry(self, token: str) -> datetime | None:
        """The claims are not verified yet, so they can only rule a token out."""
        if not (match := _JWT.fullmatch(token)):
            return None
        try:
            claims = msgspec.json.decode(base64.urlsafe_b64decode(match[1] + "=="), type=_Claims)
            expires_at = datetime.fromtimestamp(claims.exp, UTC)
        except (ValueError, OverflowError, OSError, RecursionError):
            return None
        if claims.sub != self._username:
            self._log.warning("refused a token of another account than %s", self._account)
        elif self._audience not in ([claims.aud] if isinstance(claims.aud, str) else claims.aud):
            self._log.warning("refused a pod's token whose audience is not %s", self._audience)
        elif claims.exp <= time.time():
            self._log.warning("refused a pod's token that has expired")
        else:
            return expires_at
        return None

    def _require_turn(self, address: str | None) -> None:
        with self._lock:
            if time.monotonic() < self._paused_until or len(self._refusals.get(address) or ()) >= REFUSALS_PER_ADDRESS:
                raise TryLaterError

    def _settle(self, key: bytes, token: str, expires_at: datetime, address: str | None) -> AgentHolder | None:
        try:
            self._require_turn(address)  # Again, since a whole burst is queued before its first refusal.
            node = self._node_in(self._ask(token))
            with self._lock:
                self._answered.put(key, self._waiting[key])
                if node is None:
                    (self._refusals.get(address) or self._refusals.put(address, [])).append(key)
            return AgentHolder(f"{self._account} on {node}", node, expires_at) if node else None
        finally:
            with self._lock:
                del self._waiting[key]

    def _ask(self, token: str) -> _Status:
        from dashboard.cluster.api import ApiError

        body = {"spec": {"token": token, "audiences": [self._audience]}}
        try:
            return msgspec.convert(self.api.post(REVIEWS_PATH, body, _ANSWER_SECONDS).get("status"), _Status)
        except (ApiError, msgspec.ValidationError) as error:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
            remedy = "; let the dashboard create tokenreviews" if getattr(error, "status", None) == 403 else ""
            self._log.warning(
                "cannot have pods' tokens reviewed by %s: %s%s", self.api.host, error, remedy, kind=remedy
            )
            raise TryLaterError from None

    def _node_in(self, status: _Status) -> str | None:
        nodes = status.user.extra.get("authentication.kubernetes.io/node-name", [])
        # An authenticator that knows nothing of audiences approves without naming one.
        if not (status.authenticated and self._audience in status.audiences and status.user.username == self._username):
            self._log.warning("refused a pod's token that the Kubernetes API does not vouch for")
        elif len(nodes) != 1 or not nodes[0]:
            self._log.warning("refused a token that names no node; it must be a pod's, on Kubernetes 1.30 or newer")
        else:
            return nodes[0]
        return None
