"""Whether the commands would start with the variables as they are."""

import importlib
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

from coreatlas.doctor.checks import Check
from coreatlas.options import CommandError
from coreatlas.streaming import dashboard_from
from cpumodel.logs import parse_log_settings

_CONNECTION = ("server", "token_file", "ca_file")


def bad_value(cause: object) -> Check:
    remedy = "Correct it: nothing that reads it starts until then."
    if "'tcp://" in str(cause):
        remedy = "Kubernetes sets it for a Service of that name: give the pod `enableServiceLinks: false`."
    return Check("setting-values", "error", f"{str(cause).rstrip('.')}.", remedy)


def bad_flag_values(command: str) -> Iterator[Check]:
    """Of the variables that stand in for a command's flags."""
    parser = ArgumentParser()
    try:
        importlib.import_module(f"coreatlas.commands.{command}").add_arguments(parser)
    except CommandError as error:
        yield bad_value(error)
    for action in parser._actions:
        variable = f"COREATLAS_{action.dest.upper()}"
        if callable(action.type) and (value := os.environ.get(variable, "").strip()):
            try:
                action.type(value)
            except ArgumentTypeError as error:
                yield bad_value(f"{variable}: {error}")


def check_agent_values() -> list[Check]:
    found = list(bad_flag_values("agent"))
    try:
        parse_log_settings(os.environ, "nodeagent")
    except ValueError as error:
        found.append(bad_value(error))
    if os.environ.get("COREATLAS_SERVER") and not found:
        given = {name: os.environ.get(f"COREATLAS_{name.upper()}", "").strip() or None for name in _CONNECTION}
        try:
            dashboard_from(Namespace(**given, flags=frozenset()))  # It reads the files, and connects to nothing.
        except CommandError as error:
            found.append(bad_value(error))
    return found or [Check("setting-values", "ok", "The agent's settings are valid.")]
