"""Times are milliseconds since 1970.

Alerts and deliveries name their rule and node without a foreign key: they outlive both, and writing them must not
wait for the locks of ingest.
"""

import msgspec
from django.db import models
from django.db.models import Q

from cpumodel.alert_shapes import RuleSpec


class Receiver(models.Model):
    name = models.CharField(max_length=100, unique=True)
    source = models.CharField(max_length=8, default="api")
    kind = models.CharField(max_length=16)
    url = models.TextField(default="")
    secret = models.TextField(default="")
    to = models.JSONField(default=list)
    is_enabled = models.BooleanField(default=True)
    is_default = models.BooleanField(default=False)
    # Whoever sends to it holds the lease, so that its messages go one at a time and in order.
    courier = models.CharField(max_length=32, default="")
    leased_until = models.BigIntegerField(default=0)
    refreshed_at = models.BigIntegerField(default=0)
    delivered_at = models.BigIntegerField(null=True)
    error = models.TextField(null=True)

    def __str__(self) -> str:
        return self.name


class Rule(models.Model):
    """`revision` counts the changes of what it watches, after which its alerts must qualify anew."""

    name = models.CharField(max_length=100, unique=True)
    source = models.CharField(max_length=8, default="api")
    is_enabled = models.BooleanField(default=True)
    definition = models.JSONField()
    revision = models.IntegerField(default=1)
    receivers = models.ManyToManyField(Receiver, related_name="rules")

    def __str__(self) -> str:
        return self.name

    @property
    def spec(self) -> RuleSpec:
        return msgspec.convert(self.definition, RuleSpec)


class Alert(models.Model):
    """`key` tells apart the alerts of one rule. `told` holds the ids of the receivers that know it is firing."""

    rule_id = models.BigIntegerField()
    rule_revision = models.IntegerField()
    rule_name = models.CharField(max_length=100)
    key = models.CharField(max_length=32)
    node_id = models.BigIntegerField(null=True)
    node = models.CharField(max_length=253, null=True)
    code = models.CharField(max_length=40)
    severity = models.CharField(max_length=8)
    escalated_from = models.CharField(max_length=8, null=True)
    simulated = models.BooleanField()
    details = models.JSONField()
    account = models.JSONField()
    state = models.CharField(max_length=8)
    is_stale = models.BooleanField(default=False)
    is_relapse = models.BooleanField(default=False)
    since = models.BigIntegerField()
    counted_from = models.BigIntegerField()
    fired_at = models.BigIntegerField(null=True)
    clear_since = models.BigIntegerField(null=True)
    resolved_at = models.BigIntegerField(null=True)
    resolution = models.TextField(null=True)
    told = models.JSONField(default=list)
    is_worse_than_told = models.BooleanField(default=False)
    announced_at = models.BigIntegerField(default=0)
    acknowledged_by = models.TextField(null=True)
    acknowledged_at = models.BigIntegerField(null=True)
    acknowledgement = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rule_id", "key"], condition=Q(resolved_at=None), name="one_active_alert")
        ]
        indexes = [models.Index(fields=["resolved_at"])]

    def __str__(self) -> str:
        return f"{self.rule_name} {self.node or ''}"

    @property
    def labels(self) -> dict[str, str]:
        own = {"alertname": self.rule_name, "code": self.code, "node": self.node or "", "severity": self.severity}
        return {**own, **self.details, "simulated": str(self.simulated).lower()}


class Delivery(models.Model):
    """The outbox, and the log. `alerts` may grow until the first attempt, and never changes after it."""

    identity = models.CharField(max_length=32, unique=True)
    receiver = models.ForeignKey(Receiver, models.CASCADE, related_name="deliveries")
    rule_id = models.BigIntegerField(null=True)
    rule_name = models.CharField(max_length=100, null=True)
    kind = models.CharField(max_length=8)
    simulated = models.BooleanField(default=False)
    alerts = models.BinaryField()
    alert_ids = models.JSONField(default=list)
    summary = models.TextField()
    state = models.CharField(max_length=12, default="waiting")
    created_at = models.BigIntegerField()
    due_at = models.BigIntegerField()
    attempts = models.IntegerField(default=0)
    finished_at = models.BigIntegerField(null=True)
    error = models.TextField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "finished_at"])]

    def __str__(self) -> str:
        return self.summary


class Silence(models.Model):
    matchers = models.JSONField()
    selector = models.TextField(null=True)
    comment = models.TextField()
    created_by = models.TextField()
    starts_at = models.BigIntegerField()
    expires_at = models.BigIntegerField(db_index=True)
    ended_by = models.TextField(null=True)

    def __str__(self) -> str:
        return self.comment


class Evaluation(models.Model):
    """One row. `number` rises with each run, so that of two that overlap only the first is kept.

    `rules` holds each rule's `[revision, evaluated at, problem]` by its id. `file_digest` is null without a file.
    """

    number = models.BigIntegerField(default=0)
    evaluated_at = models.BigIntegerField(null=True)
    rules = models.JSONField(default=dict)
    file_digest = models.TextField(null=True)
    file_problem = models.TextField(null=True)
    heartbeat_tried_at = models.BigIntegerField(null=True)
    heartbeat_sent_at = models.BigIntegerField(null=True)
    heartbeat_problem = models.TextField(null=True)

    def __str__(self) -> str:
        return f"evaluation {self.number}"
