"""Slack, Teams and the other services that Apprise knows."""

import logging
import re
from typing import Any

from dashboard.alerts.messages import body, headline, worst
from dashboard.alerts.models import Receiver
from dashboard.alerts.transports import http, pagerduty
from dashboard.alerts.transports.base import TIMEOUT_SECONDS, DeliveryError, Message

_TYPES = {"info": "info", "warning": "warning", "critical": "failure"}
_TAKE_ANY_TEXT = ("json", "xml", "form")
# The services have no common way to escape, so what would make a link, a mention or emphasis becomes a look-alike.
_INERT = str.maketrans({"<": "\u2039", ">": "\u203a", "*": "\u2217", "`": "\u02cb", "~": "\u223c", "@": "\uff20"})

logging.getLogger("apprise").disabled = True  # It logs addresses.


class _Status(logging.Handler):
    """Apprise tells why it failed only in its log."""

    code: int | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING and (match := re.search(r"error=([1-5]\d\d)\b", record.getMessage())):
            self.code = int(match[1])


def hint(url: str) -> str:
    return str(_service(url).service_name)


def send(receiver: Receiver, message: Message) -> None:
    import apprise

    service = _service(receiver.url)
    if service.secure_protocol == "pagerduty":
        pagerduty.send(service, message)
        return
    service.redirects, service.overflow_mode = False, apprise.OverflowMode.TRUNCATE
    service.socket_connect_timeout = service.socket_read_timeout = TIMEOUT_SECONDS
    service.logger, status = logging.Logger("unlogged"), _Status()
    service.logger.addHandler(status)
    title, text = headline(message.kind, message.alerts), body(message.alerts)
    if service.protocol not in _TAKE_ANY_TEXT:
        title, text = _inert(title), _inert(text)
    kind = "success" if message.kind == "resolved" else _TYPES[worst(message.alerts)]
    if not apprise.Apprise(service, asset=service.asset).notify(text, title, kind, body_format="text"):
        raise (
            http.refusal(status.code) if status.code else DeliveryError("It cannot be reached, or refused the message.")
        )


def _inert(text: str) -> str:
    return re.sub(r"(?<!\w)_(?=\w*[^\W_])", "\u02cd", text.translate(_INERT).replace("](", "] ("))


def _service(url: str) -> Any:
    import apprise  # It takes a second and 30 MB, which most installations need not spend.

    asset = apprise.AppriseAsset(app_id="CoreAtlas", async_mode=False, http_redirects=False, image_url_mask="")
    service = apprise.Apprise.instantiate(url, asset=asset)
    if service is None:
        raise ValueError("Apprise does not know this address. It should look like slack://TOKEN_A/TOKEN_B/TOKEN_C.")
    return service
