"""What all transports share."""

import ssl
from collections.abc import Callable
from typing import NamedTuple

from cpumodel.alert_shapes import Alert
from dashboard.alerts.models import Receiver

TIMEOUT_SECONDS = 10


class Message(NamedTuple):
    """`closes` are the ids of the earlier messages whose last alerts have ended with this one."""

    id: str
    kind: str
    alerts: list[Alert]
    now: int
    closes: list[str]


class DeliveryError(Exception):
    """Its text is shown and logged, so it holds nothing of the address and nothing that the receiver said."""

    def __init__(self, reason: str, is_final: bool = False, retry_seconds: float = 0) -> None:
        super().__init__(reason)
        self.is_final = is_final
        self.retry_seconds = retry_seconds


class Transport(NamedTuple):
    """`hint` says where an address leads, without its secrets. It raises `ValueError` for a bad one."""

    send: Callable[[Receiver, Message], None]
    hint: Callable[[str], str]


def network_problem(error: BaseException) -> str:
    """The libraries' own words may quote the address."""
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    for one in causes:
        if isinstance(one, ssl.SSLCertVerificationError):
            return "Its certificate is not trusted, or is for another name."
        if isinstance(one, ssl.SSLError):
            return "The TLS handshake failed."
        if isinstance(one, TimeoutError):
            return f"It did not answer within {TIMEOUT_SECONDS} s."
        if isinstance(one, OSError) and one.strerror:
            return f"It cannot be reached: {one.strerror}."
    return "It closed the connection without a valid answer."
