from django.conf import settings
from django.db import models


class Identity(models.Model):
    """Who a user is to the provider. Names and mail addresses can pass to someone else; this pair cannot."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


class Failures(models.Model):
    """A leaking bucket of wrong passwords: each one moves `forgotten_at`, in milliseconds, further ahead."""

    key = models.CharField(max_length=64, primary_key=True)
    forgotten_at = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return self.key
