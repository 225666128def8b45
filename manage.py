#!/usr/bin/env python3
"""Django's administrative commands, on the store that `COREATLAS_*` variables select."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
    execute_from_command_line(sys.argv)
