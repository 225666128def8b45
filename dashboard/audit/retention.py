"""Keeps the audit log from growing without end."""

from django.conf import settings

from cpumodel.moments import DAY
from dashboard.audit.models import Entry, Outcome

# Each outcome has a limit of its own, so that a flood of failed sign-ins cannot push a change out.
MOST_ENTRIES = {Outcome.DONE: 1_000_000, Outcome.REFUSED: 100_000, Outcome.FAILED: 100_000}
_PER_STEP = 500


def expire_some(now: int) -> bool:
    """Whether there was anything to delete."""
    old = Entry.objects.filter(at__lt=now - round(settings.AUDIT_DAYS * DAY))[:_PER_STEP]
    surplus = (
        Entry.objects.filter(outcome=outcome).order_by("-id")[most : most + _PER_STEP]
        for outcome, most in MOST_ENTRIES.items()
    )
    return any(
        Entry.objects.filter(pk__in=list(rows.values_list("pk", flat=True))).delete()[0] for rows in (old, *surplus)
    )
