"""For the health check of a process that serves nothing: a file whose age says when it last did its work."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings


def pulse() -> None:
    if settings.PULSE_FILE:
        with suppress(OSError):  # The check then fails, which is all that should.
            Path(settings.PULSE_FILE).touch()
