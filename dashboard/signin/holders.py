from dataclasses import dataclass
from datetime import datetime

from rest_framework.exceptions import APIException

from dashboard.accounts.models import Role


@dataclass(frozen=True)
class AgentHolder:
    """Stands in for a token. With a `node` it speaks for that node only."""

    name: str
    node: str | None = None
    expires_at: datetime | None = None

    role = Role.AGENT
    namespaces = None
    pk = None
    is_authenticated = True

    def __str__(self) -> str:
        return self.name


class TryLaterError(APIException):
    """The token may well be good."""

    status_code = 503
    default_detail = "The token cannot be checked with the Kubernetes API now. Try again later."
