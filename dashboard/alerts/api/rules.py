from collections.abc import Sequence
from typing import Any, cast

from django.db.models import Count, F, QuerySet
from drf_spectacular.utils import extend_schema_view
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from cpumodel import alert_shapes as shapes
from dashboard import clock
from dashboard.accounts.authentication import CanOperate
from dashboard.alerts import catalog
from dashboard.alerts.announcing import receivers_of
from dashboard.alerts.api import examples
from dashboard.alerts.api.common import CONFLICT, NOT_FOUND, NOT_JSON, PlainView, changes_in, check_editable
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.evaluation import RuleRun
from dashboard.alerts.forms import Name, RuleForm
from dashboard.alerts.models import Alert, Receiver, Rule
from dashboard.alerts.preview import preview
from dashboard.api import parameters
from dashboard.api.errors import found
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation, operation
from dashboard.audit.middleware import name_target
from dashboard.history.locks import short_transaction
from dashboard.queries.common import bytewise

_RULES = Rule.objects.prefetch_related("receivers")
# A reply may be edited and sent back.
_ONLY_IN_REPLIES = set(shapes.AlertRule.__struct_fields__) - set(RuleForm._declared_fields)


class RuleDraft(RuleForm):
    name = Name(max_length=100, default="preview")


@extend_schema_view(get=list_operation("listAlertRules", "Alert rules, by name", parameters.PageQuery, [examples.RULE]))
class RuleList(ListView):
    permission_classes = [CanOperate]
    query = parameters.PageQuery
    table_name = "alert-rules"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        last_evaluation()
        return _RULES.annotate(position=bytewise(F("name"))), "position"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return _described(rows)

    @operation("createAlertRule", "Create a rule", None, {201: shapes.AlertRule, **NOT_JSON}, request=RuleForm)
    def post(self, request: Request) -> Response:
        """Needs the role operator."""
        parameters.Query.read(request, clock.now())
        fields = RuleForm.read(_fields_in(request))
        with short_transaction():
            catalog.lock()
            rule = catalog.save_rule(Rule(), fields, "api")
        return Response(_described([rule])[0], status=201)


class RuleDetail(PlainView):
    permission_classes = [CanOperate]

    @operation("getAlertRule", "One rule", None, {200: shapes.AlertRule, **NOT_FOUND}, examples.RULE)
    def get(self, request: Request, id: int) -> Response:
        return Response(_described([found(_RULES, id)])[0])

    @operation(
        "changeAlertRule",
        "Change a rule",
        None,
        {200: shapes.AlertRule, **NOT_FOUND, **CONFLICT, **NOT_JSON},
        request=RuleForm,
    )
    def patch(self, request: Request, id: int) -> Response:
        """Needs the role operator. Null clears a field, and a new condition drops the fields that it does not take."""
        changes = _fields_in(request)
        with short_transaction():
            catalog.lock()
            check_editable(rule := found(_RULES, id))
            catalog.save_rule(rule, RuleForm.read({**_kept_of(rule, changes.get("condition")), **changes}), "api")
        return self.get(request, id)

    @operation("deleteAlertRule", "Delete a rule", None, {204: None, **NOT_FOUND, **CONFLICT})
    def delete(self, request: Request, id: int) -> Response:
        """Needs the role operator. Its alerts end, and their receivers are told why."""
        with short_transaction():
            catalog.lock()
            check_editable(rule := found(_RULES, id))
            rule.delete()
        name_target(request, rule.name)
        return Response(status=204)


class RulePreviewView(PlainView):
    changes_nothing = True

    @operation(
        "previewAlertRule",
        "What a rule would fire for now",
        None,
        {200: shapes.RulePreview, **NOT_JSON},
        request=RuleDraft,
    )
    def post(self, request: Request) -> Response:
        """It saves nothing, so a viewer may ask."""
        fields = RuleDraft.read(_fields_in(request))
        return Response(preview(fields["spec"], fields["name"], clock.now()))


def _fields_in(request: Request) -> dict[str, Any]:
    return {name: value for name, value in changes_in(request).items() if name not in _ONLY_IN_REPLIES}


def _kept_of(rule: Rule, new_condition: object) -> dict[str, Any]:
    old = CONDITIONS[rule.spec.condition]
    dropped = set(old.fields) - set(CONDITIONS.get(str(new_condition), old).fields)
    kept = {name: value for name, value in rule.definition.items() if name not in dropped}
    return {**kept, "name": rule.name, "enabled": rule.is_enabled, "receivers": [r.name for r in rule.receivers.all()]}


def _described(rules: Sequence[Rule]) -> list[shapes.AlertRule]:
    last, receivers = last_evaluation(), list(Receiver.objects.all())
    firing = dict(Alert.objects.filter(resolved_at=None, state="firing").values_list("rule_id").annotate(Count("pk")))
    return [
        shapes.AlertRule(
            **asdict(rule.spec),
            id=rule.pk,
            name=rule.name,
            enabled=rule.is_enabled,
            receivers=sorted(receiver.name for receiver in rule.receivers.all()),
            notifies=sorted(receiver.name for receiver in receivers_of(rule, receivers)),
            source=cast(shapes.Source, rule.source),
            read_only=rule.source == "file" and last.file_digest is not None,
            firing=firing.get(rule.pk, 0),
            problem=RuleRun(*run).problem if (run := last.rules.get(str(rule.pk))) else None,
        )
        for rule in rules
    ]
