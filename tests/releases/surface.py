"""Every name that a program may rely on, a line each."""

import argparse
import importlib
import inspect
import re

import yaml

from coreatlas import client
from coreatlas.cli import COMMANDS
from coreatlas.doctor.names import SETTINGS
from tests.support.needs import REPOSITORY


def surface(metrics):
    """`metrics` is what a dashboard answers at /metrics."""
    schema = yaml.safe_load((REPOSITORY / "docs/openapi.yaml").read_text())
    return {
        *_python(),
        *_commands(),
        *(f"setting {name}" for name in SETTINGS),
        *_routes(schema["paths"]),
        *(line for name, shape in schema["components"]["schemas"].items() for line in _fields(name, shape)),
        *(f"metric {name} {kind}" for name, kind in re.findall(r"^# TYPE (coreatlas\S+) (\w+)", metrics, re.M)),
        *_values("chart", yaml.safe_load((REPOSITORY / "deploy/chart/values.yaml").read_text())),
    }


def _python():
    yield from (f"python {name}" for name in client.__all__)
    for name, method in inspect.getmembers(client.Client, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            yield f"python Client.{name}"
            for place, argument in enumerate(list(inspect.signature(method).parameters.values())[1:], start=1):
                position = "" if argument.kind is argument.KEYWORD_ONLY else f" at {place}"
                is_optional = argument.default is not argument.empty
                yield f"python Client.{name} {argument.name}{position}{' optional' * is_optional}"


def _commands():
    for name in COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"coreatlas.commands.{name.replace('-', '_')}").add_arguments(parser)
        yield from _flags(f"command {name}", parser)


def _flags(command, parser):
    yield command
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _flags(f"{command} {name}", inner)
        elif action.dest != "help":
            for flag in action.option_strings:
                yield f"{command} {flag}"
                yield from (f"{command} {flag} {choice}" for choice in action.choices or ())


def _routes(paths):
    for path, operations in paths.items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield f"{route} {operation['operationId']}"
            yield from (f"{route} ?{one['name']}" for one in operation.get("parameters", ()) if one["in"] == "query")


def _fields(name, shape):
    for field, kind in shape.get("properties", {}).items():
        yield f"field {name}.{field}"
        yield from (f"field {name}.{field} {value}" for value in kind.get("enum", ()))


def _values(prefix, values):
    for key, value in values.items():
        name = f"{prefix}{'.' if ' ' in prefix else ' '}{key}"
        yield name
        if isinstance(value, dict):
            yield from _values(name, value)
