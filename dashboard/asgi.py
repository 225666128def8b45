"""The whole dashboard as one ASGI application."""

import os

import django
from django.conf import settings

from dashboard.web.handler import HttpHandler
from dashboard.web.prefix import under_prefix

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
django.setup(set_prefix=False)
http_application = HttpHandler()

from dashboard.routing import build_application  # noqa: E402  Models can be imported only once Django is set up.

application = under_prefix(build_application(http_application), settings.PATH_PREFIX)
