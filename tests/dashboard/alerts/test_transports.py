"""What each kind of receiver is sent. The pod's name has markup, and the operator's reason line breaks too."""

import base64
import hashlib
import hmac
import ssl
import time
from contextlib import ExitStack

import pytest
from aiosmtpd.smtp import AuthResult
from apprise.plugins import pagerduty, slack

from tests.support.alerting import EXHAUSTED, FULL, ROOMY
from tests.support.certificates import Authority
from tests.support.receivers import Mailbox, Webhook, running_alertmanager
from tests.support.servers import wait_for
from tests.support.stories import report

POD = "<b>*x*[a](b)<!channel>@everyone"
REASON = "Known.\r\nBcc: thief@example.org\r\n\r\n<script>alert(1)</script>"
ONE_LINE = "Known. Bcc: thief@example.org <script>alert(1)</script>"


@pytest.fixture
def incident(story, alerting):
    """Plays an alert's start and, after `between`, its end, to a receiver."""

    def play(between=lambda: None, **receiver):
        alerting.receiver("it", **receiver)
        alerting.rule("Pool <i>", **EXHAUSTED, receivers=["it"])
        story.agent(state=report({f"telco/{POD}/app": "1-7,9-15"}))
        alerting.settle()
        between()
        alerting.create("acceptances/", findings=[alerting.alerts()[0]["finding"]], reason=REASON, expires_at="1d")
        alerting.wait(20)

    return play


def test_a_webhook_is_signed_with_the_secret_shown_once(alerting, hook):
    made = alerting.receiver()
    alerting.admin.post(f"receivers/{made['id']}/test/")
    alerting.deliver()

    ((_, headers, body, _),) = hook.requests
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.new(base64.b64decode(made["secret"].removeprefix("whsec_")), signed, hashlib.sha256).digest()
    assert headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert hook.bodies[0]["commonLabels"]["code"] == "test"
    assert alerting.admin.json(f"receivers/{made['id']}/")["secret"] is None
    assert [one["state"] for one in alerting.admin.all("deliveries/", id=headers["webhook-id"])] == ["delivered"]


def test_mail_is_plain_text_that_says_everything(incident):
    with Mailbox("451 Later") as mailbox:
        incident(kind="email", url=mailbox.url, to=["ops@example.org"])

    start, end = mailbox.mails
    assert mailbox.recipients == [["ops@example.org"]] * 2
    assert (start.get_content_type(), end.get_content_type(), end["Bcc"]) == ("text/plain", "text/plain", None)
    assert start["Subject"] == "[FIRING, warning] The exclusive pool is exhausted on edge-07"
    assert start.get_content().splitlines() == [
        "The exclusive pool is exhausted on edge-07",
        "https://atlas.example.org/nodes/edge-07?at=2026-01-05T00:00:30.001000Z",
        "The exclusive pool kubelet/allocatable of 14 CPUs has none free, so it cannot pin another container.",
        "Since: 2026-01-05 00:00:00 UTC",
        f"Held by: telco/{POD}/app (CPUs 1-7,9-15)",
        "What to do: Running pods are not affected. Add a node, or move or shrink a pinned pod.",
        "",
        "Rule: Pool <i>",
    ]
    assert f"Ended: The finding was accepted by token admin: {ONE_LINE}" in end.get_content().splitlines()


@pytest.mark.parametrize(("password", "error"), [("p%40ss", None), ("wrong", "refused the password with 535")])
def test_mail_signs_in_after_starttls(alerting, tmp_path, monkeypatch, password, error):
    authority, context = Authority(tmp_path), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*authority.issue("127.0.0.1"))
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))

    def check(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=tuple(given) == (b"me", b"p@ss"), handled=False)

    with Mailbox(tls_context=context, require_starttls=True, auth_required=True, authenticator=check) as mailbox:
        url = f"smtp+starttls://me:{password}@127.0.0.1:{mailbox.port}"
        alerting.admin.post(f"receivers/{alerting.receiver(kind='email', url=url, to=['a@example.org'])['id']}/test/")
        alerting.deliver()

    assert len(mailbox.mails) == (error is None)
    assert alerting.admin.all("deliveries/")[0]["error"] == (error and f"The mail server {error}.")


def test_alertmanager_shows_the_alert_again_after_a_restart_and_then_its_end(story, alerting, incident, tmp_path):
    story.now = int(time.time() - 600) * 1000  # It goes by the real clock.
    story.restart()
    with ExitStack() as running, Webhook() as behind:
        alertmanager = running.enter_context(running_alertmanager(tmp_path, behind.url))

        def restart():
            (shown,) = alertmanager.alerts()
            assert (shown["labels"]["node"], shown["status"]["state"]) == ("edge-07", "active")
            assert POD in shown["annotations"]["holders"]
            running.close()
            running.enter_context(running_alertmanager(tmp_path, behind.url, alertmanager.port))
            assert alertmanager.alerts() == []
            behind.requests.clear()
            alerting.wait(60)
            wait_for(lambda: behind.heard == ["firing edge-07"], "Alertmanager to pass it on")

        incident(restart, kind="alertmanager", url=alertmanager.url)
        wait_for(lambda: behind.heard[-1] == "resolved edge-07", "Alertmanager to pass its end on")
        assert alertmanager.alerts() == []

    assert [one["kind"] for one in alerting.admin.all("deliveries/")] == ["resolved", "firing"]


def test_a_webhooks_body_has_the_fields_of_alertmanagers(story, alerting, hook, tmp_path):
    story.now = int(time.time() - 600) * 1000
    with Webhook() as behind, running_alertmanager(tmp_path, behind.url) as alertmanager:
        alerting.receiver("am", kind="alertmanager", url=f"{alertmanager.url}/api/v2/alerts")
        alerting.receiver()
        rule = alerting.rule(condition="free_cpus", below=2, receivers=["am", "hook"])
        story.agent(state=FULL)
        alerting.wait(20)
        (theirs,), (ours,) = wait_for(lambda: behind.bodies), hook.bodies
        alerting.admin.patch(f"alert-rules/{rule['id']}/", severity="critical")
        alerting.wait(20)
        assert [one["labels"]["severity"] for one in alertmanager.alerts()] == ["critical"]

    assert {name: type(ours[name]) for name in theirs} == {name: type(value) for name, value in theirs.items()}
    for field in theirs["alerts"][0].keys() - {"fingerprint", "startsAt"}:
        assert ours["alerts"][0][field] == theirs["alerts"][0][field], field


def test_apprise_passes_text_on_as_it_is_and_retries(incident, hook):
    hook.answers = [500]
    incident(kind="apprise", url=hook.url.replace("http", "json"))

    start, end = hook.bodies
    assert (start["type"], end["type"]) == ("warning", "success")
    assert POD in start["message"]
    assert ONE_LINE in end["message"]


def test_apprise_follows_no_redirect_even_if_the_address_asks_for_it(incident, hook, alerting):
    with Webhook() as elsewhere:
        hook.answers = [(307, {"Location": elsewhere.url})]
        incident(kind="apprise", url=hook.url.replace("http", "json") + "?redirect=yes")

    assert (len(hook.requests), elsewhere.requests) == (3, [])


def test_in_slack_a_name_is_no_link_mention_or_emphasis(incident, hook, monkeypatch):
    monkeypatch.setattr(slack.NotifySlack, "webhook_url", hook.url)
    hook.reply = b"ok"
    incident(kind="apprise", url="slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ")

    start, end = (body["attachments"][0]["text"] for body in hook.bodies)
    assert "https://atlas.example.org/nodes/edge-07?at=2026-01-05T00:00:30.001000Z\n" in start
    assert "channel" in start
    assert [mark for mark in ("<", "*", "](", "@") if mark in start + end] == []


def test_a_pagerduty_incident_ends_with_its_last_alert(story, alerting, hook, monkeypatch):
    monkeypatch.setitem(pagerduty.PAGERDUTY_API_LOOKUP, "us", hook.url)
    alerting.receiver(kind="apprise", url="pagerduty://routing@api", default=True)
    alerting.rule(**EXHAUSTED)
    a, b = (story.agent(name, FULL) for name in "ab")
    alerting.settle()
    later = story.agent("c", FULL)
    alerting.settle()
    for agent in (a, later, b):
        agent.state(ROOMY)
        alerting.wait(20)

    first, second = (body["dedup_key"] for body in hook.bodies[:2])
    assert first != second
    assert [(body["event_action"], body["dedup_key"]) for body in hook.bodies] == [
        ("trigger", first),
        ("trigger", second),
        ("resolve", second),
        ("resolve", first),
    ]
    assert {body["routing_key"] for body in hook.bodies} == {"routing"}
