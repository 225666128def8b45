"""What operators said, which history neither derives nor takes back. Times are milliseconds since 1970."""

from django.db import models

from dashboard.history.models import Node


class Acceptance(models.Model):
    reason = models.TextField()
    accepted_by = models.TextField()
    accepted_at = models.BigIntegerField()
    expires_at = models.BigIntegerField(db_index=True)
    withdrawn_by = models.TextField(null=True)
    withdrawn_at = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return self.reason


class AcceptedFault(models.Model):
    """Not tied to a finding's id, which changes when a late backlog shows that the fault began earlier."""

    acceptance = models.ForeignKey(Acceptance, models.CASCADE, related_name="faults")
    node = models.ForeignKey(Node, models.CASCADE)
    code = models.CharField(max_length=40)
    key = models.TextField()
    severity = models.CharField(max_length=8)

    def __str__(self) -> str:
        return f"{self.code} {self.key}"
