"""What a rule would fire for now."""

from cpumodel.alert_shapes import RulePreview, RuleSpec
from cpumodel.codec import to_builtins
from dashboard.alerts import lifecycle
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Verdict
from dashboard.alerts.describing import dashboard_url, describe_possible
from dashboard.alerts.models import Rule
from dashboard.alerts.telling import accounts_of

_SHOWN = 100


def preview(spec: RuleSpec, name: str, now: int) -> RulePreview:
    fleet, base_url = Fleet(now), dashboard_url()
    readings = list(CONDITIONS[spec.condition].read(spec, fleet, ()))
    breaches = [reading for reading in readings if reading.verdict is Verdict.BREACHED]
    shown = sorted(breaches, key=lambda reading: (reading.node or "", reading.message))[:_SHOWN]
    accounts, alerts = accounts_of(shown), []
    for reading in shown:
        alert = lifecycle.start(Rule(name=name), reading, now, is_relapse=False)
        alert.account, alert.is_stale = to_builtins(accounts[reading.key]), reading.is_stale
        alerts.append(describe_possible(alert, base_url))
    judged = fleet.in_scope(spec) if spec.condition == "finding" else {n for one in readings for n in one.nodes}
    return RulePreview(len(breaches), len(judged), sum(one.verdict is Verdict.UNKNOWN for one in readings), alerts)
