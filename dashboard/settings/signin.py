"""Keys, passwords, cookies and TLS."""

import re

from django.core.exceptions import ImproperlyConfigured

from dashboard import environment
from dashboard.settings.core import DATA_DIR, PUBLIC_ORIGIN, PUBLIC_URL
from dashboard.signin.configuration import read_oidc, read_trusted_proxies

SECRET_KEY = environment.secret("SECRET_KEY") or environment.generated_key(DATA_DIR)
# Nothing is open without credentials and no secret link is built from the Host header, so any name may be used.
ALLOWED_HOSTS = [host.strip() for host in (environment.text("ALLOWED_HOSTS") or "*").split(",")]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# Cookies ignore ports, so Django's own names would collide with any other Django site on the host.
SESSION_COOKIE_NAME = "coreatlas_session"
CSRF_COOKIE_NAME = "coreatlas_csrftoken"
_is_public_on_tls = (PUBLIC_ORIGIN or "").startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _is_public_on_tls if PUBLIC_URL else bool(environment.text("TLS_CERT"))
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None  # Browsers want TLS for it.
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_ORIGIN else []
TRUSTED_PROXIES = read_trusted_proxies()
# It binds every port of the host name, so it is not sent for a name that is only guessed, such as localhost.
_hsts_seconds = environment.number("HSTS_SECONDS", 0, 10**8)
SECURE_HSTS_SECONDS = int(_hsts_seconds if _hsts_seconds is not None else 180 * 86400 * _is_public_on_tls)
SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains and preloading are for the domain's owner to promise.
    "security.W021",
    "security.W008",  # Probes and agents in the cluster use plain HTTP; redirecting browsers is the proxy's job.
]

OIDC = read_oidc(PUBLIC_URL)

AGENT_TOKEN = environment.secret("AGENT_TOKEN")
if AGENT_TOKEN and not re.fullmatch(r"[!-~]{16,}", AGENT_TOKEN):
    raise ImproperlyConfigured("COREATLAS_AGENT_TOKEN must be 16 or more ASCII characters without spaces")
AGENT_SERVICE_ACCOUNT = environment.text("AGENT_SERVICE_ACCOUNT")
if AGENT_SERVICE_ACCOUNT and not re.fullmatch(r"[a-z0-9-]+/[a-z0-9.-]+", AGENT_SERVICE_ACCOUNT):
    raise ImproperlyConfigured(f"COREATLAS_AGENT_SERVICE_ACCOUNT must be NAMESPACE/NAME, not {AGENT_SERVICE_ACCOUNT!r}")
AGENT_AUDIENCE = environment.text("AGENT_AUDIENCE") or "coreatlas"
TOKEN_REVIEW_KUBECONFIG = environment.text("TOKEN_REVIEW_KUBECONFIG")
