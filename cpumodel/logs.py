"""What the agent and the dashboard log, and in which form. It is here because they share no other package."""

import logging
import re
import sys
import threading
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

_FORMS = ("text", "json")
_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}
_OURS = ("coreatlas", "dashboard", "nodeagent")
# They log addresses, headers and bodies, some even in warnings. Whoever calls them logs what failed.
_SILENT = ("apprise", "authlib", "hpack", "httpcore", "httpx", "oauthlib", "requests", "urllib3", "websockets")
_SERVER_SCHEMES = ("http", "https", "ws", "wss", "redis", "rediss", "postgres", "postgresql", "smtp", "smtps")
_ADDRESS = re.compile(
    r"(?P<scheme>\b[a-zA-Z][a-zA-Z0-9+]{0,20})://(?P<user>[^\s/'\"]*@)?(?P<host>[^\s/?#'\"]*)"
    r"(?P<path>[^\s?#'\"]*)(?P<query>[^\s'\"]*)"
)
_CREDENTIAL = re.compile(r"\b(?:(Bearer |Basic )[\w.~+/=-]{16,}|cat_[\w-]{16,}|eyJ[\w.-]{16,})")
_HIDDEN = "***"
_USUAL_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class LogSettings(NamedTuple):
    form: str
    level: int
    package: str  # The one that the process is there to run.


def parse_log_settings(variables: Mapping[str, str], package: str) -> LogSettings:
    def choice(name: str, allowed: tuple[str, ...], default: str) -> str:
        value = variables.get(name, "").strip()
        chosen = {"warn": "warning", "": default}.get(value.lower(), value.lower())
        if chosen not in allowed:
            raise ValueError(f"{name} must be {', '.join(allowed[:-1])} or {allowed[-1]}, not {value!r}")
        return chosen

    level = _LEVELS[choice("COREATLAS_LOG_LEVEL", tuple(_LEVELS), "info")]
    return LogSettings(choice("COREATLAS_LOG_FORMAT", _FORMS, "text"), level, package)


def without_secrets(text: str, keeps_paths: bool = False) -> str:
    """A webhook's secret is its path, and that of a service such as `slack://` is its whole address."""

    def address(match: re.Match[str]) -> str:
        if match["scheme"].lower() not in _SERVER_SCHEMES:
            return f"{match['scheme']}://{_HIDDEN}"
        user = f"{_HIDDEN}@" if match["user"] else ""
        path = match["path"] if keeps_paths or len(match["path"]) <= 1 else f"/{_HIDDEN}"
        return f"{match['scheme']}://{user}{match['host']}{path}{match['query'][:1]}{_HIDDEN * bool(match['query'])}"

    return _CREDENTIAL.sub(lambda match: f"{match[1] or ''}{_HIDDEN}", _ADDRESS.sub(address, text))


def start_logging(settings: LogSettings) -> None:
    handler = _Handler()
    handler.setFormatter(_json_formatter() if settings.form == "json" else _text_formatter())
    root = logging.getLogger()
    root.handlers = [*(other for other in root.handlers if not isinstance(other, _Handler)), handler]
    root.setLevel(max(settings.level, logging.WARNING))  # What a library says below that is not ours to vouch for.
    is_debugging = settings.level == logging.DEBUG
    for name in _OURS:
        # A demo's agents run inside the dashboard, and would each say that they have connected.
        is_wanted = is_debugging or name in ("coreatlas", settings.package)
        logging.getLogger(name).setLevel(settings.level if is_wanted else logging.NOTSET)
    logging.getLogger("celery").setLevel(logging.INFO if is_debugging else logging.NOTSET)
    logging.getLogger("django").setLevel(logging.ERROR)  # A client's mistake is in its reply, not in the log.
    logging.getLogger("django").handlers = []
    for name in _SILENT:  # Not by level, which the Kubernetes client sets again.
        logging.getLogger(name).handlers, logging.getLogger(name).propagate = [logging.NullHandler()], False
    if settings.form == "json":
        logging.captureWarnings(True)
        sys.excepthook = lambda *error: root.critical("the process failed", exc_info=error)
        threading.excepthook = lambda failure: root.critical("a thread failed", exc_info=failure.exc_value)


class _Handler(logging.Handler):
    """Writes a record to standard error with nothing in it but text that was searched for secrets."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(f"{self.format(_cleaned(record))}\n")
            sys.stderr.flush()
        except Exception:
            self.handleError(record)


def _cleaned(record: logging.LogRecord) -> logging.LogRecord:
    is_ours = record.name.partition(".")[0] in _OURS
    # Django attaches the request with its query, and Celery a task's arguments.
    fields: dict[str, Any] = {
        name: value if name in _USUAL_FIELDS or isinstance(value, int | float | None) else without_secrets(str(value))
        for name, value in vars(record).items()
        if is_ours or name in _USUAL_FIELDS
    }
    trace = logging.Formatter().formatException(record.exc_info) if record.exc_info else None
    message = without_secrets(record.getMessage(), keeps_paths=is_ours)
    fields.update(msg=message, args=None, exc_info=None, exc_text=trace and without_secrets(trace))
    return logging.makeLogRecord(fields)


def _text_formatter() -> logging.Formatter:
    return _in_utc(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))


def _json_formatter() -> logging.Formatter:
    from pythonjsonlogger.json import JsonFormatter

    names = {"asctime": "time", "levelname": "level", "name": "logger", "exc_info": "exception"}
    return _in_utc(JsonFormatter("%(asctime)s %(levelname)s %(name)s %(message)s", rename_fields=names))


def _in_utc(formatter: logging.Formatter) -> logging.Formatter:
    formatter.converter = lambda seconds: datetime.fromtimestamp(seconds or 0, UTC).timetuple()
    formatter.default_time_format, formatter.default_msec_format = "%Y-%m-%dT%H:%M:%S", "%s.%03dZ"
    return formatter
