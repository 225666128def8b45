"""Reads `COREATLAS_*` variables. A bad value stops start-up with its name."""

import math
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from cpumodel.structured import decode_text

_USUAL_PORTS = {"http": 80, "https": 443}


def text(name: str) -> str | None:
    return os.environ.get(f"COREATLAS_{name}", "").strip() or None


def secret(name: str) -> str | None:
    """The variable, or the content of the file that its `_FILE` twin names."""
    if file := text(f"{name}_FILE"):
        try:
            return decode_text(Path(file).read_bytes()).strip() or None
        except OSError as error:
            raise ImproperlyConfigured(f"COREATLAS_{name}_FILE: cannot read {file}: {error.strerror}") from error
    return text(name)


def number(name: str, least: float, most: float) -> float | None:
    value = text(name)
    if value is None:
        return None
    try:
        parsed = float(value)
    except ValueError:
        parsed = math.nan
    if not least <= parsed <= most:
        raise ImproperlyConfigured(f"COREATLAS_{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return parsed


def web_address(name: str) -> str | None:
    value = text(name)
    if value is None:
        return None
    with suppress(ValueError):
        parts = urlsplit(value)
        if parts.scheme in _USUAL_PORTS and parts.hostname and parts.port != 0:
            return value.rstrip("/")
    raise ImproperlyConfigured(f"COREATLAS_{name} must be an http:// or https:// address, not {value!r}")


def origin_of(address: str) -> str:
    """As a browser sends it: in lower case, and without the scheme's usual port."""
    parts = urlsplit(address.lower())
    return f"{parts.scheme}://{parts.netloc.removesuffix(f':{_USUAL_PORTS[parts.scheme]}')}"


def postgresql() -> dict[str, Any] | None:
    """The messages leave the value out, because it holds a password."""
    url = secret("DATABASE_URL")
    if url is None:
        return None
    with suppress(ValueError):
        database = dict(dj_database_url.parse(url))
        if database["ENGINE"] == "django.db.backends.postgresql":
            options: Any = database.get("OPTIONS", {})
            return {**database, "OPTIONS": {"connect_timeout": 10, **options}}
    raise ImproperlyConfigured("COREATLAS_DATABASE_URL must be an address such as postgresql://user:password@host/name")


def redis_url() -> str | None:
    """The parser's own error is left out, because it may quote a part of the password."""
    url = secret("REDIS_URL")
    with suppress(ValueError):
        if url is None or (url.startswith(("redis://", "rediss://")) and urlsplit(url)):
            return url
    raise ImproperlyConfigured(
        "COREATLAS_REDIS_URL must be an address such as redis://host:6379/0, with any password percent-encoded"
    )


def default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "coreatlas"


def data_dir() -> Path:
    folder = Path(text("DATA_DIR") or default_data_dir()).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"cannot use {folder} as the data folder: {error.strerror}") from error
    return folder


def generated_key(folder: Path) -> str:
    """Made once and kept in the data folder, readable by its owner only."""
    file = folder / "secret_key"
    try:
        if not file.exists():
            # A link appears whole or not at all, so two processes that start together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                print(secrets.token_urlsafe(64), file=draft, flush=True)
                os.fsync(draft.fileno())
                os.link(draft.name, file)
        key = decode_text(file.read_bytes()).strip()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot keep the secret key in {file}: {error.strerror}") from error
    if not key:
        raise ImproperlyConfigured(f"{file} is empty; delete it to have a new key made")
    return key
