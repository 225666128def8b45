"""The database, Redis, and how long data is kept."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from dashboard import environment
from dashboard.settings.core import DATA_DIR

REDIS_URL = environment.redis_url()
HISTORY_DAYS = environment.number("HISTORY_DAYS", 0.01, 36500) or 400
USAGE_RAW_HOURS = environment.number("USAGE_RAW_HOURS", 1, 876000) or 48
USAGE_5M_DAYS = environment.number("USAGE_5M_DAYS", 1, 36500) or 30
USAGE_HOURLY_DAYS = environment.number("USAGE_HOURLY_DAYS", 1, 36500) or 400
if not USAGE_RAW_HOURS / 24 <= USAGE_5M_DAYS <= USAGE_HOURLY_DAYS:
    raise ImproperlyConfigured(
        "COREATLAS_USAGE_RAW_HOURS, COREATLAS_USAGE_5M_DAYS and COREATLAS_USAGE_HOURLY_DAYS must not get shorter"
    )

CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

DATABASES: dict[str, Any] = {
    "default": environment.postgresql()
    or {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "coreatlas.sqlite3",
        # Several threads and commands write. Taking the lock at once lets them queue instead of failing.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
