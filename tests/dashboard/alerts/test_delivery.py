"""The outbox, against receivers that misbehave."""

import logging

import pytest

from cpumodel.moments import DAY, MINUTE
from dashboard.alerts import couriers, heartbeat, retention
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.models import Receiver
from dashboard.alerts.status import breakdowns
from tests.support.alerting import EXHAUSTED, FULL, ROOMY
from tests.support.receivers import Webhook
from tests.support.services import free_port


@pytest.fixture
def fired(story, alerting):
    """An alert has fired, and its message is due but not yet tried."""
    alerting.rule(**EXHAUSTED, repeat_seconds=60)
    agent = story.agent(state=FULL)
    story.wait(40)
    alerting.round()
    story.wait(4)
    return agent


def log_of(alerting):
    return [(one["kind"], one["state"], one["attempts"]) for one in reversed(alerting.admin.all("deliveries/"))]


def test_failures_back_off_and_the_message_stays_the_same(story, alerting, hook, fired):
    hook.answers = [500, 503, (429, {"Retry-After": "20"})]
    tried_at = []
    for second in range(30):
        alerting.deliver(after_seconds=second > 0)
        tried_at += [second] * (len(hook.requests) - len(tried_at))

    assert tried_at == [0, 2, 6, 26]
    assert len({(request.headers["webhook-id"], request.body) for request in hook.requests}) == 1
    assert log_of(alerting) == [("firing", "delivered", 4)]
    assert alerting.admin.all("receivers/")[0]["last_error"] is None


def test_a_receiver_that_was_down_gets_each_change_in_order_and_no_reminders(story, alerting, hook, fired):
    hook.answers = [500] * 1000
    alerting.wait(130)
    for state in (ROOMY, FULL):
        fired.state(state)
        alerting.settle()
    status = alerting.admin.json("alerting/")
    assert (status["waiting_deliveries"], status["problems"]) == (
        3,
        ["The receiver hook fails. It answered 500 Internal Server Error."],
    )
    hook.answers = []
    alerting.deliver(after_seconds=300)

    assert hook.heard == ["firing edge-07", "resolved edge-07", "firing edge-07"]


def test_a_redirect_is_not_followed_and_like_a_404_may_pass(alerting, hook, fired):
    with Webhook() as elsewhere:
        hook.answers = [404, (307, {"Location": elsewhere.url})]
        for _ in range(3):
            alerting.deliver(after_seconds=5)

    assert (log_of(alerting), elsewhere.requests) == ([("firing", "delivered", 3)], [])
    assert "redirects are not followed" in alerting.admin.all("deliveries/")[0]["error"]


def test_a_refused_message_is_a_breakdown_and_goes_to_a_new_address(story, alerting, hook, fired):
    hook.answers = [400]
    alerting.deliver()
    alerting.deliver(after_seconds=10)
    assert log_of(alerting) == [("firing", "failed", 1)]
    assert list(breakdowns(last_evaluation(), story.now)) == [
        "A message to hook was given up, and none has arrived since."
    ]

    with Webhook() as elsewhere:
        alerting.admin.patch(f"receivers/{Receiver.objects.get().pk}/", url=elsewhere.url, secret="", enabled=None)
        alerting.deliver()

    assert (elsewhere.heard, alerting.admin.json("alerting/")["problems"]) == (["firing edge-07"], [])
    assert "webhook-signature" in elsewhere.requests[0].headers


def test_a_courier_keeps_others_away_until_its_lease_runs_out(story, alerting, hook, fired):
    Receiver.objects.update(courier="killed", leased_until=story.now + couriers.LEASE_MS)
    couriers.deliver_to(Receiver.objects.get().pk)
    assert hook.heard == []

    alerting.deliver(after_seconds=16)
    assert hook.heard == ["firing edge-07"]


def test_a_message_is_given_up_after_three_days_and_forgotten_after_thirty(story, alerting, hook, fired):
    hook.answers = [500] * 3
    alerting.deliver()
    alerting.deliver(after_seconds=3 * 86400)
    assert (log_of(alerting), alerting.admin.json("alerting/")["failed_deliveries"]) == ([("firing", "failed", 2)], 1)

    assert not retention.expire_some(story.now + 28 * DAY)  # Its alert still fires.
    fired.state(ROOMY)
    alerting.round()
    assert (retention.expire_some(story.now), retention.expire_some(story.now + 28 * DAY)) == (False, True)
    assert [kind for kind, _, _ in log_of(alerting)] == ["resolved"]


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "webhook", "url": "http://me:s3cret@127.0.0.1:{port}/s3cret?t=s3cret", "secret": "s3cret"},
        {"kind": "alertmanager", "url": "http://me:s3cret@127.0.0.1:{port}/s3cret", "secret": "s3cret"},
        {"kind": "email", "url": "smtps://me:s3cret@127.0.0.1:{port}", "to": ["ops@example.org"]},
        {"kind": "apprise", "url": "json://me:s3cret@127.0.0.1:{port}/s3cret"},
    ],
    ids=lambda fields: fields["kind"],
)
def test_secrets_are_never_shown_or_logged(alerting, api, caplog, fields):
    caplog.set_level(logging.DEBUG)
    made = alerting.receiver(**{**fields, "url": fields["url"].format(port=free_port())})
    shown = [made, alerting.admin.post(f"receivers/{made['id']}/test/").json()]
    alerting.deliver()
    shown += [alerting.admin.patch(f"receivers/{made['id']}/", url="s3cret://s3cret").json()]
    shown += [alerting.admin.get(path).text for path in ("receivers/", "deliveries/", "alerting/", "audit/")]

    assert "cannot be reached" in alerting.admin.all("deliveries/", state="failed")[0]["error"]
    assert "s3cret" not in f"{shown} {caplog.text}"
    assert made["address"]
    assert (api.all("receivers/")[0]["address"], api.all("receivers/")[0]["to"]) == (None, None)


def test_the_heartbeat_goes_once_a_minute_while_alerts_would_arrive(story, alerting, hook, fired, settings):
    def beat(minutes):
        story.now += round(minutes * MINUTE)
        alerting.wait(10)
        if heartbeat.claim_heartbeat(story.now):
            heartbeat.send_heartbeat(story.now)
        return len(switch.requests)

    assert alerting.admin.json("alerting/")["heartbeat"] is None
    hook.answers = [500] * 100
    with Webhook() as switch:
        settings.HEARTBEAT_URL = switch.url
        assert [beat(0), beat(0.5), beat(0.5), beat(16)] == [1, 1, 2, 2]

    assert "withheld. A message to hook has waited" in alerting.admin.json("alerting/")["heartbeat"]["problem"]


def test_metrics_show_the_last_evaluation_and_what_waits(story, alerting, fired):
    lines = alerting.admin.get("/metrics").text.splitlines()
    values = {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")}

    assert values["coreatlas_alerting_last_evaluation_timestamp_seconds"] == (story.now - 4000) / 1000
    assert values["coreatlas_alerting_waiting_deliveries"] == values['coreatlas_alerts{state="firing"}'] == 1
    assert values["coreatlas_alerting_oldest_waiting_seconds"] == 4
    story.now += 2 * MINUTE
    assert alerting.admin.json("alerting/")["late"]
