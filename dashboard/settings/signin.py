"""Keys, passwords, cookies and TLS."""

from dashboard import environment
from dashboard.settings.core import DATA_DIR, PUBLIC_ORIGIN, PUBLIC_URL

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
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = (PUBLIC_URL or "").startswith("https:")
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None  # Browsers want TLS for it.
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_ORIGIN else []
