"""Logging for the commands that run without Django, whose settings do the same for the others."""

import os

from coreatlas.options import CommandError
from cpumodel.logs import parse_log_settings, start_logging


def start_agent_logging() -> None:
    try:
        start_logging(parse_log_settings(os.environ, "nodeagent"))
    except ValueError as error:
        raise CommandError(str(error)) from error
