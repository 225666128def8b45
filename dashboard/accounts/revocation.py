"""Notices when the credential behind an open socket ends. It asks the database, so any process can be the cause."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from asgiref.sync import sync_to_async
from django.contrib.sessions.models import Session
from django.utils import timezone

from dashboard.accounts.models import Token, User
from dashboard.connections import brief_connection
from dashboard.queries.common import batches
from dashboard.sparing_log import SparingLog

_log = SparingLog(logging.getLogger(__name__))

_PERIOD_SECONDS = 2


class Credential(NamedTuple):
    """What a socket was let in on. Sockets on one token, or of one session, have equal ones."""

    token_id: int | None = None
    user_id: int | None = None
    session_key: str | None = None
    rights: tuple[object, ...] = ()
    expires_at: datetime | None = None


def credential_of(holder: object, session_key: str | None = None) -> Credential:
    if isinstance(holder, User):
        return Credential(user_id=holder.pk, session_key=session_key, rights=_rights(holder))
    if isinstance(holder, Token) and holder.pk is not None:
        return Credential(token_id=holder.pk, rights=_rights(holder), expires_at=holder.expires_at)
    return Credential(expires_at=getattr(holder, "expires_at", None))


def withdrawn(credentials: Collection[Credential]) -> list[Credential]:
    """Those that the store no longer backs as they were."""
    current: set[Credential] = set()
    for ids in batches([one.token_id for one in credentials if one.token_id is not None]):
        current.update(map(credential_of, Token.objects.filter(pk__in=ids)))
    for some in batches([one for one in credentials if one.user_id is not None]):
        users = User.objects.filter(is_active=True).in_bulk([one.user_id for one in some])
        sessions = Session.objects.filter(pk__in=[one.session_key for one in some], expire_date__gt=timezone.now())
        keys = set(sessions.values_list("pk", flat=True))
        current.update(
            credential_of(users[one.user_id], one.session_key)
            for one in some
            if one.user_id in users and one.session_key in keys
        )
    return [one for one in credentials if one.rights and one not in current]


def _rights(holder: User | Token) -> tuple[object, ...]:
    # A new password ends a user's sessions.
    secret_hash = holder.password if isinstance(holder, User) else holder.secret_hash
    return str(holder.role), None if holder.namespaces is None else tuple(holder.namespaces), secret_hash


class Watch:
    """It lives on the event loop, and runs only while there are sockets."""

    def __init__(self) -> None:
        self._sockets: dict[Credential, set[Callable[[], None]]] = {}
        self._task: asyncio.Task[None] | None = None
        # A thread of its own, so that a queue of frames to build cannot delay a revocation.
        ask = brief_connection()(withdrawn)
        self._withdrawn = sync_to_async(ask, thread_sensitive=False, executor=ThreadPoolExecutor(1))

    @contextmanager
    def over(self, credential: Credential, end: Callable[[], None]) -> Iterator[None]:
        self._sockets.setdefault(credential, set()).add(end)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        try:
            yield
        finally:
            self._sockets[credential].discard(end)
            if not self._sockets[credential]:
                del self._sockets[credential]

    def check_clock(self) -> None:
        now = timezone.now()
        self._end([one for one in self._sockets if one.expires_at and one.expires_at <= now])

    async def check_store(self) -> None:
        try:
            self._end(await self._withdrawn(list(self._sockets)))
        except Exception as error:  # An outage revokes nothing.
            _log.failure(error, "cannot check the credentials of open sockets")

    async def _run(self) -> None:
        asking: asyncio.Task[None] | None = None
        while self._sockets:
            await asyncio.sleep(_PERIOD_SECONDS)
            self.check_clock()
            if asking is None or asking.done():  # A database that hangs must not stop tokens from expiring.
                asking = asyncio.create_task(self.check_store())

    def _end(self, credentials: list[Credential]) -> None:
        for credential in credentials:
            for end in list(self._sockets.get(credential, ())):
                end()
