"""The rules of a new installation. They are made once, so that one that is deleted stays so."""

from cpumodel.alert_shapes import RuleSpec
from cpumodel.codec import to_builtins
from cpumodel.rules import node_silent, pool_exhausted
from dashboard.alerts.models import Evaluation, Rule
from dashboard.history.locks import short_transaction

_RULES = {
    "Critical finding": RuleSpec(condition="finding", min_severity="critical"),
    "Exclusive pool exhausted": RuleSpec(condition="finding", codes=[pool_exhausted.CODE], for_seconds=60),
    "Exclusive CPUs running out": RuleSpec(
        condition="exhaustion", within_seconds=24 * 3600, per="group", severity="warning", for_seconds=900
    ),
    "Silent node": RuleSpec(condition="finding", codes=[node_silent.CODE], for_seconds=120),
}


def last_evaluation() -> Evaluation:
    """The first call on a store sets alerting up."""
    if found := Evaluation.objects.first():
        return found
    with short_transaction():
        evaluation, is_new = Evaluation.objects.get_or_create(pk=1)
        if is_new:
            rules = [Rule(name=name, source="default", definition=to_builtins(spec)) for name, spec in _RULES.items()]
            Rule.objects.bulk_create(rules, ignore_conflicts=True)
    return evaluation
