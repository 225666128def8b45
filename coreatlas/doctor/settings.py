"""The dashboard's settings. Loading them here makes neither a data folder nor a key."""

import importlib
import os
import re
import secrets
import ssl
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http.request import validate_host

from coreatlas.doctor.checks import Check, Status
from coreatlas.doctor.names import SETTINGS
from coreatlas.doctor.values import bad_flag_values, bad_value
from coreatlas.output import utc_text
from coreatlas.store import configure
from cpumodel.addresses import is_loopback
from cpumodel.text import listed
from dashboard.environment import default_data_dir, text

_SHORTEST_KEY = 32


def data_folder(given: str | None) -> Path:
    return Path(given or default_data_dir()).expanduser().absolute()


def load_settings(folder: Path, stand_in: str) -> tuple[bool, list[Check]]:
    """Whether Django is set up, and what was found. `stand_in` is an empty folder, for where there is none yet."""
    os.environ["COREATLAS_DATA_DIR"] = str(folder) if os.path.isdir(folder) else stand_in
    has_key = bool(text("SECRET_KEY") or text("SECRET_KEY_FILE"))
    if not (has_key or os.path.exists(folder / "secret_key")):
        os.environ["COREATLAS_SECRET_KEY"] = secrets.token_urlsafe(64)
    bad_flags, bad_settings = [*bad_flag_values("serve"), *_bad_certificate()], list(_bad_settings())
    if bad_settings:
        return False, [*bad_flags, *bad_settings]
    configure(None)
    risks = [Check("setting-risks", *risk) for risk in _risks(has_key)]
    return True, [
        *(bad_flags or [Check("setting-values", "ok", "The dashboard's settings are valid.")]),
        *(risks or [Check("setting-risks", "ok", "No risky combination is set.")]),
    ]


def _bad_settings() -> Iterator[Check]:
    """Loading stops at the first bad variable, so that one is dropped to find the next."""
    dropped: set[str] = set()
    while True:
        try:
            importlib.import_module("dashboard.settings")
            return
        except ImproperlyConfigured as error:
            named = re.findall(r"COREATLAS_\w+", str(error))
            if not dropped.intersection(named):
                yield bad_value(error)
            if not (culprit := next((name for name in named if name in os.environ), None)):
                return
            dropped.add(culprit)
            del os.environ[culprit]


def _bad_certificate() -> Iterator[Check]:
    certificate, key = text("TLS_CERT"), text("TLS_KEY")
    if key and not certificate:
        yield bad_value("COREATLAS_TLS_KEY needs COREATLAS_TLS_CERT")
    elif certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        except OSError as error:
            cause = "they are not a certificate and its key" if isinstance(error, ssl.SSLError) else error.strerror
            yield bad_value(f"COREATLAS_TLS_CERT and COREATLAS_TLS_KEY: {cause}")
        else:
            yield from _expiry(Path(certificate))


def _expiry(chain: Path) -> Iterator[Check]:
    with suppress(ValueError):  # OpenSSL reads some certificates that this parser does not.
        if (end := x509.load_pem_x509_certificate(chain.read_bytes()).not_valid_after_utc) < datetime.now(UTC):
            message = f"COREATLAS_TLS_CERT expired at {utc_text(end)}, so agents and browsers refuse it."
            yield Check("setting-values", "error", message, "Renew it. `serve` reads the files again by itself.")


def _risks(has_key: bool) -> Iterator[tuple[Status, str, str]]:
    is_sqlite, address = "sqlite" in settings.DATABASES["default"]["ENGINE"], settings.PUBLIC_URL
    if settings.REDIS_URL and not is_sqlite and not has_key:
        yield "error", "With PostgreSQL and Redis, replicas must share a key.", "Set COREATLAS_SECRET_KEY."
    if len(settings.SECRET_KEY) < _SHORTEST_KEY:
        message = "The secret key is short enough to guess."
        yield "warning", message, "Set COREATLAS_SECRET_KEY to the output of `openssl rand -hex 32`."
    if settings.REDIS_URL and is_sqlite:
        message = "Redis is set without PostgreSQL, so a worker with another data folder has a store of its own."
        yield "warning", message, "Set COREATLAS_DATABASE_URL, or unset COREATLAS_REDIS_URL."
    if address and not validate_host(host := _host_of(address), settings.ALLOWED_HOSTS):
        yield "error", "Requests for COREATLAS_PUBLIC_URL are refused.", f"Add {host} to COREATLAS_ALLOWED_HOSTS."
    if _is_in_clear(address):
        message = "Passwords and sessions cross the network without TLS."
        yield "warning", message, "Serve it with TLS or behind a proxy, and set an https:// COREATLAS_PUBLIC_URL."
    if settings.SESSION_COOKIE_SECURE and not text("TLS_CERT") and not text("TRUSTED_PROXIES"):
        message = "Every client seems to come from the proxy, so one's failed sign-ins hold up the others."
        yield "warning", message, "Set COREATLAS_TRUSTED_PROXIES to the proxy's addresses."
    unused = sorted(name for name in SETTINGS if "_OIDC_" in name and os.environ.get(name, "").strip())
    if unused and not text("OIDC_ISSUER"):
        yield "warning", f"Single sign-on is off despite {listed(unused)}.", "Set COREATLAS_OIDC_ISSUER."
    if text("DEMO"):
        yield "warning", "`serve` adds simulated nodes, or uses a temporary store.", "Unset COREATLAS_DEMO."


def _host_of(address: str) -> str:
    host = urlsplit(address).hostname or ""
    return f"[{host}]" if ":" in host else host


def _is_in_clear(address: str | None) -> bool:
    if address:
        return urlsplit(address).scheme == "http" and not is_loopback(address)
    host = text("HOST") or "127.0.0.1"
    return not text("TLS_CERT") and not is_loopback(f"http://[{host}]" if host.count(":") > 1 else f"http://{host}")
