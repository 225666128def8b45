from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    AGENT = "agent"
    VIEWER = "viewer"
    OPERATOR = "operator"
    ADMIN = "admin"


READING_ROLES = frozenset({Role.VIEWER, Role.OPERATOR, Role.ADMIN})
OPERATING_ROLES = frozenset({Role.OPERATOR, Role.ADMIN})


class User(AbstractUser):
    granted_role = models.CharField(max_length=16, choices=Role, default=Role.VIEWER)
    # The names that a viewer is limited to. Null means all, and an empty list none.
    namespaces = models.JSONField(null=True, blank=True)

    @property
    def role(self) -> str:
        return Role.ADMIN if self.is_superuser else self.granted_role

    @property
    def is_from_provider(self) -> bool:
        """An OIDC provider then decides the role and the namespaces, at each sign-in."""
        return hasattr(self, "identity")


class Token(models.Model):
    """Only a hash is kept. The secret is random and long, so a fast hash is enough."""

    name = models.CharField(max_length=100, unique=True)
    role = models.CharField(max_length=16, choices=Role)
    namespaces = models.JSONField(null=True, blank=True)  # As on a user.
    secret_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    # A token stands in for the user of a request.
    is_authenticated = True

    def __str__(self) -> str:
        return self.name

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class SignInLink(models.Model):
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link until {self.expires_at}"
