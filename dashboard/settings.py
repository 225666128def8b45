"""Django's settings. Everything that an operator can change is a `COREATLAS_*` variable; see docs/settings.md."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from dashboard import environment

DATA_DIR = environment.data_dir()
PUBLIC_URL = environment.web_address("PUBLIC_URL")
PUBLIC_ORIGIN = "{0.scheme}://{0.netloc}".format(urlsplit(PUBLIC_URL)) if PUBLIC_URL else None
SETTLE_SECONDS = environment.number("SETTLE_SECONDS", 0, 86400)

REDIS_URL = environment.redis_url()
HISTORY_DAYS = environment.number("HISTORY_DAYS", 0.01, 36500) or 400
USAGE_RAW_HOURS = environment.number("USAGE_RAW_HOURS", 1, 876000) or 48
USAGE_5M_DAYS = environment.number("USAGE_5M_DAYS", 1, 36500) or 30
USAGE_HOURLY_DAYS = environment.number("USAGE_HOURLY_DAYS", 1, 36500) or 400
if not USAGE_RAW_HOURS / 24 <= USAGE_5M_DAYS <= USAGE_HOURLY_DAYS:
    raise ImproperlyConfigured(
        "COREATLAS_USAGE_RAW_HOURS, COREATLAS_USAGE_5M_DAYS and COREATLAS_USAGE_HOURLY_DAYS must not get shorter"
    )

SECRET_KEY = environment.secret("SECRET_KEY") or environment.generated_key(DATA_DIR)
# Nothing is open without credentials and no secret link is built from the Host header, so any name may be used.
ALLOWED_HOSTS = [host.strip() for host in (environment.text("ALLOWED_HOSTS") or "*").split(",")]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "dashboard.accounts",
    "dashboard.history",
    "dashboard.acceptances",
    "dashboard.web",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "dashboard.urls"
ASGI_APPLICATION = "dashboard.asgi.application"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

DATABASES: dict[str, Any] = {
    "default": environment.postgresql()
    or {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "coreatlas.sqlite3",
        # Several threads and commands write. Taking the lock at once lets them queue instead of failing.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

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

STATIC_URL = "static/"
SERVESTATIC_USE_FINDERS = True  # The bundle is served from the package; there is no collectstatic step.

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "dashboard.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["dashboard.accounts.authentication.CanView"],
    "DEFAULT_RENDERER_CLASSES": ["dashboard.api.renderers.JsonRenderer"],
    "DEFAULT_PARSER_CLASSES": ["dashboard.api.parsers.JsonParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "dashboard.api.renderers.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "dashboard.api.schema.Schema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CoreAtlas",
    "DESCRIPTION": "Who holds each CPU of a Kubernetes cluster, whether the kernel agrees, and who held it before. "
    "CPU sets are kernel lists such as `0-1,4`. `null` means unknown. Later releases may add fields.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["dashboard.accounts.authentication.CanView"],
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # The browsable page loads nothing from the internet.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/favicon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},  # A client's mistake is in its reply, not in the log.
}
