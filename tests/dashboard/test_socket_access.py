"""What guarding the sockets costs, and what it does while the database is down."""

import asyncio
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from dashboard.accounts import handshake, revocation
from dashboard.accounts.credentials import create_token
from dashboard.accounts.models import Token, User
from dashboard.accounts.revocation import credential_of, withdrawn
from dashboard.accounts.sockets import RequireRole
from dashboard.signin.holders import AgentHolder


@pytest.fixture
def guard(monkeypatch):
    """The test's transaction is visible on its own thread only, and the test says when to check."""
    monkeypatch.setattr("channels.db.close_old_connections", lambda: None)
    monkeypatch.setattr(revocation, "brief_connection", lambda: lambda work: work)
    monkeypatch.setattr(revocation, "sync_to_async", lambda work, **_: database_sync_to_async(work))
    monkeypatch.setattr(revocation, "_PERIOD_SECONDS", 3600)

    async def echo(_scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        while (message := await receive())["type"] == "websocket.receive":
            await send({"type": "websocket.send", "text": message["text"]})

    return RequireRole(echo, {"agent"})


class Peer:
    def __init__(self, guard, secret, extensions=("websocket.http.response",)):
        self.inbox, self.outbox = asyncio.Queue(), asyncio.Queue()
        scope = {"headers": [(b"authorization", f"Bearer {secret}".encode())], "extensions": dict.fromkeys(extensions)}
        self.outbox.put_nowait({"type": "websocket.connect"})
        self.task = asyncio.create_task(guard(scope, self.outbox.get, self.inbox.put))

    async def next(self):
        message = await asyncio.wait_for(self.inbox.get(), 60)
        return message.get("code") or message.get("status") or message.get("text") or message["type"]

    async def rest(self):
        """All that comes of saying something and leaving."""
        self.outbox.put_nowait({"type": "websocket.receive", "text": "echo"})
        self.outbox.put_nowait({"type": "websocket.disconnect"})
        await self.task
        return [await self.next() for _ in range(self.inbox.qsize())]


def test_5000_sockets_on_one_token_cost_one_query_to_admit_and_one_to_revoke(guard):
    secret, spared = create_token("fleet", "agent"), create_token("other", "agent")

    async def story():
        peers = [Peer(guard, one) for one in [spared, *[secret] * 5000]]
        assert {await peer.next() for peer in peers} == {"websocket.accept"}
        await Token.objects.filter(name="fleet").adelete()
        await guard.watch.check_store()
        assert {await peer.next() for peer in peers[1:]} == {4401}
        assert [await peer.rest() for peer in peers] == [["echo"], *[[]] * 5000]

    with CaptureQueriesContext(connection) as queries:
        async_to_sync(story)()

    assert [query["sql"].split()[0] for query in queries] == ["SELECT", "SELECT", "DELETE", "SELECT"]


def test_a_pods_socket_lasts_as_long_as_its_token(guard, monkeypatch):
    """`tests/signin/test_pods.py` has the review, which gives the holder its expiry."""
    now = timezone.now()

    async def reviewed(hours, _address):
        return AgentHolder("agent", "edge-1", now + timedelta(hours=int(hours)))

    async def story():
        brief, lasting = Peer(guard, "1"), Peer(guard, "2")
        assert {await brief.next(), await lasting.next()} == {"websocket.accept"}
        monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=1))
        await guard.watch.check_store()
        guard.watch.check_clock()
        assert (await brief.next(), await brief.rest(), await lasting.rest()) == (4401, [], ["echo"])

    monkeypatch.setattr(handshake, "agent_for_socket", reviewed)
    async_to_sync(story)()


def test_an_outage_closes_only_what_expires_and_asks_newcomers_to_try_later(guard, monkeypatch):
    lasting, new = create_token("lasting", "agent"), create_token("new", "agent")
    brief = create_token("brief", "agent", expires_at=(later := timezone.now() + timedelta(hours=1)))

    def fail(**_):
        raise OperationalError("the server is gone")

    async def story():
        peers = [Peer(guard, lasting), Peer(guard, brief)]
        assert {await peer.next() for peer in peers} == {"websocket.accept"}
        monkeypatch.setattr(Token.objects, "filter", fail)
        monkeypatch.setattr(timezone, "now", lambda: later)
        await guard.watch.check_store()
        guard.watch.check_clock()
        assert (await peers[1].next(), await peers[1].rest(), await peers[0].rest()) == (4401, [], ["echo"])
        assert await Peer(guard, new).next() == 503
        assert await Peer(guard, new, extensions=()).rest() == ["websocket.accept", 1013]

    async_to_sync(story)()


@pytest.mark.parametrize(
    ("change", "ends"),
    [
        pytest.param(lambda: User.objects.update(last_login=timezone.now()), False, id="another-sign-in"),
        pytest.param(lambda: User.objects.update(granted_role="viewer"), True, id="demoted"),
        pytest.param(lambda: User.objects.update(namespaces=[]), True, id="limited"),
        pytest.param(lambda: User.objects.update(is_active=False), True, id="deactivated"),
        pytest.param(lambda: User.objects.update(password="!new"), True, id="new-password"),
        pytest.param(lambda: User.objects.all().delete(), True, id="removed"),
        pytest.param(lambda: Session.objects.update(expire_date=timezone.now()), True, id="session-expired"),
        pytest.param(lambda: Session.objects.all().delete(), True, id="signed-out"),
    ],
)
def test_what_ends_a_users_socket(client, change, ends):
    user = User.objects.create(username="on-call", granted_role="operator")
    client.force_login(user)
    credential = credential_of(user, client.session.session_key)

    change()

    assert withdrawn([credential]) == [credential] * ends
