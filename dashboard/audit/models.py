from django.db import models


class Outcome(models.TextChoices):
    DONE = "done"
    REFUSED = "refused"
    FAILED = "failed"


class Entry(models.Model):
    """Names are copied, so that an entry outlives its user or token. `at` is in milliseconds since 1970."""

    at = models.BigIntegerField(db_index=True)
    actor = models.TextField(null=True)
    action = models.TextField()
    target = models.TextField(null=True)
    outcome = models.CharField(max_length=8, choices=Outcome)
    address = models.TextField(null=True)
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["outcome", "id"])]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor}"
