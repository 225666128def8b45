"""From a node's files to real receivers: inside `serve`, and through Redis, Celery's workers and its beat."""

import signal

import pytest
import redis

from tests.support.receivers import HANG, Mailbox, Webhook, running_alertmanager
from tests.support.servers import wait_for
from tests.support.services import running_redis

FIRING_AND_RESOLVED = ["firing edge-07", "resolved edge-07"]


@pytest.fixture
def hook():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture
def production(tmp_path, postgresql):
    with running_redis(tmp_path) as url:
        yield {"COREATLAS_DATABASE_URL": postgresql.new_database(), "COREATLAS_REDIS_URL": url}


def watch_pool(server, host, **receivers):
    """A receiver is a webhook's address, or its fields."""
    for name, fields in receivers.items():
        server.create(
            "receivers/", name=name, **({"kind": "webhook", "url": fields} if isinstance(fields, str) else fields)
        )
    rule = {"name": "pool", "condition": "finding", "codes": ["pool-exhausted"], "for_seconds": 0}
    server.create("alert-rules/", **rule, receivers=list(receivers))
    server.start_agent(host.root, "edge-07")
    wait_for(lambda: server.node("edge-07"), "the node")


def fill(host):
    host.start("db/pg/app", "2-7,10-15")


def wait_until_all_is_sent(server):
    """Over two more evaluations, in which a duplicate would have been queued."""
    idle_at = set()

    def has_stayed_idle():
        status = server.get("alerting/").json()
        idle_at.clear() if status["waiting_deliveries"] else idle_at.add(status["evaluated_at"])
        return len(idle_at) > 2

    wait_for(has_stayed_idle, "the outbox to empty", seconds=120, pause=0.5)


def test_embedded_a_full_pool_is_told_once_and_so_is_its_end(serve, host, hook):
    server = serve(COREATLAS_SETTLE_SECONDS="1")
    watch_pool(server, host, hook=hook.url)

    fill(host)
    wait_for(lambda: hook.heard, "the alert")
    host.delete_pod("db/pg")
    wait_for(lambda: len(hook.heard) > 1, "its end")
    wait_until_all_is_sent(server)

    assert hook.heard == FIRING_AND_RESOLVED
    assert hook.bodies[0]["alerts"][0]["generatorURL"].startswith(f"{server.url}/nodes/edge-07?at=")


def test_two_workers_and_two_beats_tell_every_receiver_once(production, serve, host, hook, tmp_path):
    server = serve(COREATLAS_SETTLE_SECONDS="1", **production)
    for role in ("worker", "worker", "beat", "beat"):
        server.start_celery(role)
    with (
        Webhook(HANG) as mute,
        Webhook(500, (429, {"Retry-After": "1"})) as unwell,
        Mailbox() as mailbox,
        Webhook() as behind,
        running_alertmanager(tmp_path, behind.url) as alertmanager,
    ):
        mail = {"kind": "email", "url": mailbox.url, "to": ["ops@example.org"]}
        passed_on = {"kind": "alertmanager", "url": alertmanager.url}
        watch_pool(server, host, mute=mute.url, unwell=unwell.url, hook=hook.url, mail=mail, passed_on=passed_on)

        fill(host)
        wait_for(lambda: hook.heard and behind.heard, "the alert", seconds=120)
        assert [alert["labels"]["code"] for alert in alertmanager.alerts()] == ["pool-exhausted"]
        host.delete_pod("db/pg")
        wait_for(lambda: len(hook.heard) > 1 and len(behind.heard) > 1, "its end")
        wait_until_all_is_sent(server)

        assert [one.heard for one in (hook, mute, unwell, behind)] == [FIRING_AND_RESOLVED] * 4
        assert [len(one.requests) for one in (hook, mute, unwell)] == [2, 3, 4]
        assert [mail["Subject"].split("]")[0] for mail in mailbox.mails] == ["[FIRING, warning", "[RESOLVED"]
        assert alertmanager.alerts() == []


def test_a_receiver_that_never_answers_delays_no_other_even_on_one_thread(production, serve, hook):
    server = serve(**production)
    with Webhook(HANG) as mute:
        receivers = [server.create("receivers/", name=one.url, kind="webhook", url=one.url) for one in (mute, hook)]
        for receiver in receivers:
            server.create(f"receivers/{receiver['id']}/test/")
        server.start_celery("worker", "--pool=solo")
        server.start_celery("beat")

        def log():
            return [(one["state"], one["error"]) for one in server.get("deliveries/").json()["results"]]

        assert wait_for(lambda: hook.heard and log()[0][0] == "delivered" and log())[1] == ("waiting", None)


def test_a_killed_worker_and_an_emptied_redis_lose_nothing(production, serve, host):
    server = serve(COREATLAS_SETTLE_SECONDS="1", **production)
    worker = server.start_celery("worker")
    server.start_celery("beat")
    with Webhook(HANG) as hook, redis.from_url(production["COREATLAS_REDIS_URL"]) as broker:
        watch_pool(server, host, hook=hook.url)

        fill(host)
        wait_for(lambda: hook.requests, "the delivery to begin", seconds=120)
        worker.stop(signal.SIGKILL)
        broker.flushall()
        server.start_celery("worker")
        wait_for(lambda: hook.heard, "another worker to deliver it", seconds=120)
        host.delete_pod("db/pg")
        wait_for(lambda: not server.get("alerts/").json()["results"], "the alert to resolve", pause=0.2)
        broker.flushall()
        wait_for(lambda: len(hook.heard) > 1, "its end")

    cut_off, again, _ = hook.requests
    assert hook.heard == FIRING_AND_RESOLVED
    assert (cut_off.headers["webhook-id"], cut_off.body) == (again.headers["webhook-id"], again.body)
