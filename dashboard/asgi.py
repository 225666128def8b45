"""The whole dashboard as one ASGI application."""

import os

from django.conf import settings
from django.core.asgi import get_asgi_application

from dashboard.web.prefix import under_prefix

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
http_application = get_asgi_application()

from dashboard.routing import build_application  # noqa: E402  Models can be imported only once Django is set up.

application = under_prefix(build_application(http_application), settings.PATH_PREFIX)
