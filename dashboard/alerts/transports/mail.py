"""Plain-text email."""

import smtplib
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from dashboard.alerts.messages import body, headline
from dashboard.alerts.models import Receiver
from dashboard.alerts.transports.base import TIMEOUT_SECONDS, DeliveryError, Message, network_problem

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


def hint(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and not (parts.username and parts.scheme == "smtp"):
            return f"{parts.scheme}://{parts.hostname}:{parts.port or _PORTS[parts.scheme]}"
    raise ValueError(
        "It must be smtp://HOST:PORT or, with a password, smtp+starttls:// or smtps://USER:PASSWORD@HOST:PORT."
    )


def send(receiver: Receiver, message: Message) -> None:
    url = receiver.url or settings.SMTP_URL or ""
    try:
        hint(url)
    except ValueError as error:
        raise DeliveryError(
            f"The receiver has no url, and the worker's COREATLAS_SMTP_URL will not do. {error}"
        ) from None
    parts = urlsplit(url)
    backend = EmailBackend(
        host=parts.hostname,
        port=parts.port or _PORTS[parts.scheme],
        username=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        use_tls=parts.scheme == "smtp+starttls",
        use_ssl=parts.scheme == "smtps",
        timeout=TIMEOUT_SECONDS,
    )
    headers = {"Message-ID": f"<{message.id}@coreatlas>", "Auto-Submitted": "auto-generated"}
    subject, text = headline(message.kind, message.alerts), body(message.alerts)
    try:
        EmailMessage(subject, text, settings.EMAIL_FROM, receiver.to, connection=backend, headers=headers).send()
    except smtplib.SMTPRecipientsRefused as error:
        code = min(code for code, _ in error.recipients.values())
        raise DeliveryError(f"The mail server refused every recipient with {code}.") from None
    except smtplib.SMTPResponseException as error:
        what = "the password" if isinstance(error, smtplib.SMTPAuthenticationError) else "the mail"
        is_final = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        raise DeliveryError(f"The mail server refused {what} with {error.smtp_code}.", is_final) from None
    except smtplib.SMTPNotSupportedError:
        raise DeliveryError("The mail server offers no STARTTLS, or no sign-in.") from None
    except OSError as error:
        raise DeliveryError(network_problem(error)) from None
