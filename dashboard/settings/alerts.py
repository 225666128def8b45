"""Alerting. The addresses may hold secrets, so no message quotes them."""

from django.core.exceptions import ImproperlyConfigured

from dashboard import environment

ALERTS_FILE = environment.text("ALERTS_FILE")
EMAIL_FROM = environment.text("EMAIL_FROM") or "CoreAtlas <coreatlas@localhost>"
SMTP_URL = environment.secret("SMTP_URL")
HEARTBEAT_URL = environment.secret("HEARTBEAT_URL")

if SMTP_URL and not SMTP_URL.startswith(("smtp://", "smtp+starttls://", "smtps://")):
    raise ImproperlyConfigured("COREATLAS_SMTP_URL must start with smtp://, smtp+starttls:// or smtps://")
if HEARTBEAT_URL and not HEARTBEAT_URL.startswith(("http://", "https://")):
    raise ImproperlyConfigured("COREATLAS_HEARTBEAT_URL must be an http:// or https:// address")
