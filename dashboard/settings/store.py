"""The database, Redis, how long data is kept, and how many may connect."""

from typing import Any
from urllib.parse import urlsplit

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

MAX_AGENTS = int(environment.number("MAX_AGENTS", 1, 10**6) or 40_000)
MAX_AGENTS_PER_TOKEN = int(environment.number("MAX_AGENTS_PER_TOKEN", 1, 10**6) or 20_000)
MAX_VIEWERS = int(environment.number("MAX_VIEWERS", 1, 10**6) or 2000)
MAX_VIEWERS_PER_USER = int(environment.number("MAX_VIEWERS_PER_USER", 1, 10**6) or 200)

CHANNEL_LAYERS: dict[str, Any] = {}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        # Pub/sub ignores the database's number, which is what keeps two installations on one Redis apart.
        "CONFIG": {"hosts": [REDIS_URL], "prefix": f"coreatlas{urlsplit(REDIS_URL).path.strip('/') or 0}"},
    }

_PRAGMAS = (
    "page_size=1024",  # Most rows are 1 to 3 KB, and would leave a third of a larger page empty.
    "wal_autocheckpoint=4000",
    "journal_mode=WAL",
    "synchronous=FULL",
    "secure_delete=FAST",  # Some builds would write zeros over every page that retention frees.
)
DATABASES: dict[str, Any] = {
    "default": environment.postgresql()
    or {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "coreatlas.sqlite3",
        # Several threads and commands write. Taking the lock at once lets them queue instead of failing.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS),
        },
    }
}
if "postgresql" in DATABASES["default"]["ENGINE"]:
    # A server that vanishes without closing its sockets is then given up in half a minute, not in hours.
    _KEEPALIVE = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 4, "tcp_user_timeout": 30_000}
    DATABASES["default"]["OPTIONS"] = _KEEPALIVE | DATABASES["default"]["OPTIONS"]
