"""What the project is made of, and what every part needs."""

from dashboard import environment

DATA_DIR = environment.data_dir()
ADDRESS_FILE = "address"  # In the data folder: where `serve` last listened, for links.
PUBLIC_URL = environment.web_address("PUBLIC_URL")
PUBLIC_ORIGIN = environment.origin_of(PUBLIC_URL) if PUBLIC_URL else None
PULSE_FILE = environment.text("PULSE_FILE")
SETTLE_SECONDS = environment.number("SETTLE_SECONDS", 0, 86400)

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
    "dashboard.alerts",
    "dashboard.audit",
    "dashboard.signin",
    "dashboard.web",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "dashboard.web.policy.content_policy",
    "dashboard.web.static_files.static_files",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "dashboard.audit.middleware.AuditMiddleware",  # It calls the view, so no later `process_view` would run.
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "dashboard.urls"
ASGI_APPLICATION = "dashboard.asgi.application"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
