"""What is logged, and how."""

import os

from django.core.exceptions import ImproperlyConfigured

from cpumodel.logs import parse_log_settings

LOGGING_CONFIG = "cpumodel.logs.start_logging"
try:
    LOGGING = parse_log_settings(os.environ, "dashboard")
except ValueError as error:
    raise ImproperlyConfigured(str(error)) from error
