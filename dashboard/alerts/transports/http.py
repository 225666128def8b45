"""One request to an address that an admin has set."""

import ssl
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from time import time

import httpx

from cpumodel import __version__
from cpumodel.addresses import is_loopback
from dashboard.alerts.transports.base import TIMEOUT_SECONDS, DeliveryError, network_problem

# Any other refusal may pass, as the 404 of an ingress during a deployment does.
_ABOUT_THE_MESSAGE = (400, 413, 422)
_LONGEST_RETRY_SECONDS = 3600


def hint(url: str) -> str:
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 65536 and " " not in url:
            return f"{parsed.scheme}://{parsed.netloc.decode()}"
    raise ValueError("It must be an http:// or https:// address.")


def request(url: str, body: bytes | None, headers: Mapping[str, str] | None = None) -> None:
    """POST, or GET without a body. The reply's body is never read."""
    sent = {"User-Agent": f"CoreAtlas/{__version__}", **({"Content-Type": "application/json"} if body else {})}
    client = httpx.Client(verify=_trusted(), timeout=TIMEOUT_SECONDS, trust_env=not is_loopback(url))
    try:
        with (
            client,
            client.stream("POST" if body else "GET", url, content=body, headers={**sent, **(headers or {})}) as reply,
        ):
            status, retry_after = reply.status_code, reply.headers.get("Retry-After", "")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise DeliveryError(network_problem(error)) from None
    if not 200 <= status < 300:
        raise refusal(status, retry_after)


def refusal(status: int, retry_after: str = "") -> DeliveryError:
    if 300 <= status < 400:
        return DeliveryError(f"It answered {status}, and redirects are not followed. Give the final address.")
    answer = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    return DeliveryError(f"It answered {answer}.", status in _ABOUT_THE_MESSAGE, _seconds(retry_after))


def _seconds(retry_after: str) -> float:
    with suppress(ValueError, OverflowError):
        seconds = (
            int(retry_after) if retry_after.isdecimal() else parsedate_to_datetime(retry_after).timestamp() - time()
        )
        return min(max(seconds, 0), _LONGEST_RETRY_SECONDS)
    return 0


@cache
def _trusted() -> ssl.SSLContext:
    """The system's authorities, or those that `SSL_CERT_FILE` names."""
    return ssl.create_default_context()
