"""The kinds of receiver, one module each."""

from dashboard.alerts.transports import alertmanager, http, mail, services, webhook
from dashboard.alerts.transports.base import Transport

TRANSPORTS = {
    "webhook": Transport(webhook.send, http.hint),
    "alertmanager": Transport(alertmanager.send, http.hint),
    "email": Transport(mail.send, mail.hint),
    "apprise": Transport(services.send, services.hint),
}
