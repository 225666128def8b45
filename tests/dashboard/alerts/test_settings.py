"""Rules, receivers and silences, through the API and through the file."""

import csv
import re
from types import SimpleNamespace

import pytest

from dashboard.alerts import file_sync
from tests.support.alerting import EXHAUSTED, FULL
from tests.support.needs import REPOSITORY

FILE = """\
receivers:
  - name: hook
    kind: webhook
    url_file: address
rules:
  - name: few
    condition: free_cpus
    below: 2
    for_seconds: 10s
    receivers: [hook]
"""
RULE = {"name": "r", **EXHAUSTED}
FREE = {"name": "r", "condition": "free_cpus"}
HOOK = {"name": "r", "kind": "webhook", "url": "http://127.0.0.1:9/"}
SILENCE = {"matchers": {"node": "a"}, "comment": "c", "expires_at": "1h"}


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("alert-rules/", {**RULE, "name": "a\nb"}, "name"),
        ("alert-rules/", {**RULE, "name": "Silent node"}, "name"),
        ("alert-rules/", {**RULE, "codes": ["pool_exhausted"]}, "codes"),
        ("alert-rules/", {**RULE, "codes": []}, "codes"),
        ("alert-rules/", {**RULE, "below": 3}, "below"),
        ("alert-rules/", {**RULE, "for": "5m"}, "for"),
        ("alert-rules/", {**RULE, "for_seconds": -1}, "for_seconds"),
        ("alert-rules/", {**RULE, "repeat_seconds": 5}, "repeat_seconds"),
        ("alert-rules/", {**RULE, "receivers": ["nobody"]}, "receivers"),
        ("alert-rules/", {**RULE, "selector": "a=b=c"}, "selector"),
        ("alert-rules/", {**RULE, "namespace": "a,b"}, "namespace"),
        ("alert-rules/", FREE, "below"),
        ("alert-rules/", {**FREE, "below": 1, "below_percent": 1}, "below_percent"),
        ("alert-rules/", {**FREE, "below_percent": "nan"}, "below_percent"),
        ("alert-rules/", {**FREE, "below": 1, "group_by": "zone=a"}, "group_by"),
        ("alert-rules/", {**FREE, "below": 1, "group_by": "zone", "per": "node"}, "per"),
        ("receivers/", {**HOOK, "url": "file:///etc/hostname"}, "url"),
        ("receivers/", {**HOOK, "url": None}, "url"),
        ("receivers/", {**HOOK, "secret": "whsec_!"}, "secret"),
        ("receivers/", {**HOOK, "kind": "apprise", "url": "nothing://x"}, "url"),
        ("receivers/", {**HOOK, "kind": "email", "url": "smtp://127.0.0.1"}, "to"),
        ("receivers/", {**HOOK, "kind": "email", "url": "smtp://127.0.0.1", "to": ["a@b.org\nBcc: c@d.org"]}, "to"),
        ("receivers/", {**HOOK, "kind": "email", "url": "smtp://me:clear@127.0.0.1", "to": ["a@b.org"]}, "url"),
        ("silences/", {**SILENCE, "matchers": {}}, "matchers"),
        ("silences/", {**SILENCE, "matchers": {"nod": "a"}}, "matchers"),
        ("silences/", {**SILENCE, "expires_at": "-1h"}, "expires_at"),
        ("silences/", {**SILENCE, "starts_at": "2026-02-01"}, "starts_at"),
        ("silences/", {**SILENCE, "starts_at": [1]}, "starts_at"),
        ("silences/", {**SILENCE, "comment": " "}, "comment"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(alerting, path, body, named):
    before = alerting.admin.all(path)

    reply = alerting.admin.post(path, **body)

    assert (reply.status_code, list(reply.json())) == (400, [named])
    assert alerting.admin.all(path) == before


def test_a_rule_is_changed_in_part_or_sent_back_whole(alerting, operator):
    rule = alerting.rule(condition="free_cpus", below=2, group_by="zone", for_seconds="5m")
    path = f"alert-rules/{rule['id']}/"
    assert operator.patch(path, **rule).json() == rule

    changed = operator.patch(path, condition="room", size=4, for_seconds=None).json()

    assert changed == {**rule, "condition": "room", "below": None, "size": 4, "pods": 1, "for_seconds": 0}


def test_a_deleted_default_rule_stays_deleted(alerting, operator):
    rules = operator.all("alert-rules/")
    assert operator.json("alerting/")["unheard_rules"] == [rule["name"] for rule in rules] != []
    for rule in rules:
        operator.delete(f"alert-rules/{rule['id']}/")
    alerting.round()

    assert operator.all("alert-rules/") == []


def test_a_receiver_that_a_rule_names_cannot_be_deleted(alerting):
    path = f"receivers/{alerting.receiver()['id']}/"
    rule = alerting.rule(**EXHAUSTED, receivers=["hook"])
    assert "'test'" in alerting.admin.delete(path).json()["detail"]

    alerting.admin.delete(f"alert-rules/{rule['id']}/")
    assert (alerting.admin.delete(path).status_code, alerting.admin.get(path).status_code) == (204, 404)


def test_a_silence_starts_later_ends_early_and_keeps_its_record(story, alerting, operator):
    alerting.rule(**EXHAUSTED)
    story.agent("a", FULL)
    silence = operator.post("silences/", **{**SILENCE, "starts_at": "2026-01-05T00:01:00Z"}).json()
    alerting.settle()
    assert (silence["state"], alerting.alerts()[0]["silenced_by"]) == ("scheduled", [])
    alerting.wait(20)
    assert alerting.alerts()[0]["silenced_by"] == [silence["id"]]

    alerting.admin.delete(f"silences/{silence['id']}/")

    assert (operator.all("silences/"), alerting.alerts()[0]["silenced_by"]) == ([], [])
    assert [one["ended_by"] for one in operator.all("silences/", state="ended")] == ["token admin"]


def test_every_list_is_a_table_without_formulas(story, alerting):
    alerting.rule("=rule", **EXHAUSTED)
    alerting.create("silences/", **{**SILENCE, "comment": "=1+1\n<b>"})
    story.agent(state=FULL)
    alerting.settle()

    for path in ("alerts/", "alert-rules/", "receivers/", "deliveries/", "silences/"):
        (row,) = csv.DictReader(alerting.admin.get(path, format="csv").text.splitlines(keepends=True))
        assert not [cell for cell in row.values() if cell.startswith("=")]
    assert row["comment"] == "'=1+1\n<b>"


@pytest.fixture
def save(alerting, hook, settings, tmp_path):
    """Saves the file, and gives its problem after the next round."""
    settings.ALERTS_FILE = str(tmp_path / "alerts.yaml")
    (tmp_path / "address").write_text(f"{hook.url}\n")

    def save(text, encoding="utf-8"):
        (tmp_path / "alerts.yaml").write_bytes(text.encode(encoding))
        alerting.round()
        return alerting.admin.json("alerting/")["file_problem"]

    return save


def from_file(alerting):
    return [one for path in ("alert-rules/", "receivers/") for one in alerting.admin.all(path) if one["read_only"]]


def test_the_file_is_followed_and_only_it_changes_what_it_defines(story, alerting, hook, save, settings):
    assert save(FILE.replace("\n", "\r\n"), "utf-16") is None
    story.agent(state=FULL)
    alerting.settle()
    rule, receiver = from_file(alerting)
    assert hook.heard == ["firing edge-07"]
    assert alerting.admin.patch(f"alert-rules/{rule['id']}/", below=9).status_code == 409
    assert alerting.admin.delete(f"receivers/{receiver['id']}/").status_code == 409

    save(FILE.replace("below: 2", "below: 3"))
    alerting.wait(20)
    assert (from_file(alerting)[0], hook.heard) == ({**rule, "below": 3}, ["firing edge-07"])

    assert (save("rules: []"), from_file(alerting)) == (None, [])
    assert len(alerting.admin.all("alert-rules/")) == 4


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("below: 2", "below: two", "line 8: below of the rule 'few': A valid integer"),
        ("below: 2", "belwo: 2", "line 8: belwo of the rule 'few': There is no such field"),
        ("    below: 2\n", "", "line 6: below of the rule 'few': The condition free_cpus needs"),
        ("below: 2", "below: 2\n    below: 3", "line 9: 'below' is given twice"),
        ("[hook]", "[hok]", "line 10: receivers of the rule 'few': There is no receiver called 'hok'"),
        ("name: hook", "name: other", "line 10: receivers of the rule 'few': The file no longer has"),
        ("name: few", "name: mine", "line 6: name of the rule 'mine': One of this name was made in the dashboard"),
        ("[hook]", "[hook]\n  - {name: few, condition: room, size: 2}", "line 11: name of the rule 'few'"),
        ("rules:", "rule:", "line 5: 'rule' is not `rules` or `receivers`"),
        ("  - name: few", "    name: few", "line 5: rules must be a list"),
        ("    below", "   below", "line 8: "),
        ("url_file: address", "url_file: missing", "line 4: url_file: it cannot be read"),
        ("url_file: address", "url: ftp://s3cret", "line 4: url of the receiver 'hook': It must be an http"),
        (FILE, "# Nothing yet.\n", "it is empty"),
    ],
)
def test_a_mistake_in_the_file_is_reported_with_its_line_and_changes_nothing(alerting, save, old, new, problem):
    alerting.create("alert-rules/", name="mine", **EXHAUSTED)
    save(FILE)
    before = from_file(alerting)

    reported = save(FILE.replace(old, new).replace("kind: webhook", "kind: alertmanager"))

    assert problem in reported
    assert "s3cret" not in reported
    assert from_file(alerting) == before != []
    assert save(FILE) is None


def test_a_worker_whose_copy_lags_does_not_undo_a_change(alerting, save, monkeypatch):
    save(FILE)
    with monkeypatch.context() as other_worker:
        other_worker.setattr(file_sync, "_seen", SimpleNamespace(digest=None))
        save(FILE.replace("below: 2", "below: 3"))

    save(FILE)

    assert from_file(alerting)[0]["below"] == 3


def test_the_manuals_file_is_sound_and_may_replace_a_default_rule(alerting, save, tmp_path):
    (text,) = re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/alerts.md").read_text(), re.DOTALL)
    (tmp_path / "slack-url").write_text("slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ")

    assert save(text) is None
    assert "Silent node" in [one["name"] for one in from_file(alerting)]
