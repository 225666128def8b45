"""Rounds that have nothing to do are cut short, and no others."""

import pytest

from dashboard.alerts import rounds
from dashboard.alerts.idleness import is_idle
from dashboard.alerts.models import Alert, Evaluation, Rule
from dashboard.history.entries import unresolved
from tests.support.alerting import DRIFTING, EXHAUSTED, FULL, ROOMY


@pytest.mark.parametrize("are_rules_on", [True, False])
def test_rounds_only_note_the_time_while_nothing_is_wrong(story, alerting, are_rules_on):
    story.agent(state=ROOMY)
    Rule.objects.update(is_enabled=are_rules_on)

    for _ in range(6):
        story.wait(10)
        rounds.run_round()
        assert Evaluation.objects.get().evaluated_at == story.now

    assert Evaluation.objects.get().number == (1 if are_rules_on else 0)


@pytest.mark.parametrize(
    ("rule", "state"),
    [
        pytest.param(EXHAUSTED, FULL, id="by-code"),
        pytest.param({"condition": "finding", "min_severity": "info"}, DRIFTING, id="by-severity"),
    ],
)
def test_an_alert_starts_in_the_first_round_after_its_finding_opens(story, alerting, rule, state):
    alerting.rule(**rule)
    story.agent(state=state)

    for _ in range(30):
        alerting.wait(2, step=2)
        assert Alert.objects.exists() == unresolved().filter(state="open").exists()

    assert Alert.objects.exists()


def test_a_finding_that_no_rule_asks_for_needs_no_evaluation(story, alerting):
    alerting.rule(**EXHAUSTED)
    story.agent(state=DRIFTING)
    alerting.settle()

    assert unresolved().filter(state="open").exists()
    assert is_idle(story.now)


def test_a_rule_is_evaluated_when_it_is_new_changed_or_due(story, alerting):
    story.agent(state=ROOMY)
    alerting.round()
    alerting.rule(condition="free_cpus", below=1)
    assert not is_idle(story.now)

    alerting.round()
    assert [is_idle(story.now + ms) for ms in (-1, 0, 2999, 3000)] == [False, True, True, False]

    Rule.objects.update(revision=2)
    assert not is_idle(story.now)
