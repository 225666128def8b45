"""Beside a busy writer, a write that does not queue for SQLite's lock may never get it."""

from types import SimpleNamespace

from django.db import connection

from cpumodel.moments import DAY
from dashboard.alerts import heartbeat, retention
from dashboard.history import locks, turns
from tests.support.alerting import DRIFTING, EXHAUSTED, FULL


def test_every_write_of_alerting_takes_its_turn(story, alerting, operator, hook, settings, monkeypatch, tmp_path):
    story.agent(state=FULL)
    story.agent("drifting", DRIFTING)
    story.wait(40)
    # The test's own transaction would make every other a nested one, which needs no turn.
    monkeypatch.setattr(locks, "connection", SimpleNamespace(in_atomic_block=False, vendor="sqlite"))
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 0)
    writes = {True: [], False: []}

    def note(execute, statement, *rest):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")) and ("alerts_" in statement or "accept" in statement):
            writes[turns._writing.locked()].append(statement[:60])
        return execute(statement, *rest)

    receiver = alerting.receiver(default=True)
    alerting.rule(**EXHAUSTED)
    settings.HEARTBEAT_URL, settings.ALERTS_FILE = hook.url, str(tmp_path / "missing.yaml")
    with connection.execute_wrapper(note):
        alerting.wait(20)
        assert hook.heard == ["firing edge-07"]
        assert heartbeat.claim_heartbeat(story.now)
        heartbeat.send_heartbeat(story.now)
        silence = alerting.create("silences/", matchers={"node": "other"}, comment="Repairs", expires_at="+1h")
        rule = alerting.create("alert-rules/", name="another", **EXHAUSTED)
        (finding,) = operator.all("findings/", code="cpuset-drift")
        accepted = alerting.create("acceptances/", findings=[finding["id"]], reason="Known", expires_at="+1h")
        replies = [
            operator.post(f"alerts/{alerting.alerts()[0]['id']}/acknowledgement/"),
            alerting.admin.post(f"receivers/{receiver['id']}/test/"),
            alerting.admin.patch(f"receivers/{receiver['id']}/", name="renamed"),
            operator.delete(f"alert-rules/{rule['id']}/"),
            operator.delete(f"silences/{silence['id']}/"),
            operator.delete(f"acceptances/{accepted['id']}/"),
        ]
        assert retention.expire_some(story.now + 500 * DAY)

    assert [reply.content for reply in replies if reply.status_code >= 300] == []
    assert writes[True]
    assert writes[False] == []
