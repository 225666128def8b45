"""Picks the subcommand, and turns bad input into one line and exit status 2."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from coreatlas.installation import has_dashboard
from coreatlas.options import CommandError
from cpumodel import __version__
from cpumodel.text import printable

COMMANDS = {
    "serve": "run the dashboard",
    "agent": "stream this node to a dashboard",
    "inspect": "show one node, once, with no server",
    "capture": "save what inspect reads, for a bug report",
    "get": "ask a dashboard about nodes, assignments, findings and more",
    "explain": "say what a kind of finding means, and how to fix it",
    "fit": "would a pod be admitted, and on which CPUs",
    "check": "validate an OpenShift PerformanceProfile",
    "check-alerts": "check a file of alert rules and receivers",
    "watch-cluster": "follow the Kubernetes API, as a process of its own",
    "simulate": "stream a simulated fleet to a dashboard",
    "token": "create, list and revoke tokens",
    "user": "manage the people who sign in with a password",
    "login-link": "print a sign-in link that works once",
    "migrate": "bring the store up to date with this release",
    "doctor": "check an installation or a node, and say what to fix",
    "backup": "save the store in one file, while it runs",
    "restore": "fill an empty store from a backup",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CommandError(f"{message} (see `{self.prog} --help`)")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _Parser(prog="coreatlas", description="A live map of a Kubernetes cluster's CPUs.")
    parser.add_argument("--version", action="version", version=f"coreatlas {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            # Abbreviated flags would stop working whenever a release adds a similar one.
            command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
            if arguments and arguments[0] == name:
                module = importlib.import_module(f"coreatlas.commands.{name.replace('-', '_')}")
                module.add_arguments(command)
                command.set_defaults(run=module.run)
        options = parser.parse_args(_with_relative_times_joined(arguments))
        status: int = options.run(options)
        sys.stdout.flush()
    except CommandError as error:
        print(f"coreatlas: {printable(' '.join(str(error).splitlines()))}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        if has_dashboard():
            raise
        print(
            f"coreatlas: this needs {error.name}, which the agent's installation lacks: use the dashboard's",
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"coreatlas: {error.filename or 'cannot write the output'}: {error.strerror}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return status


def _with_relative_times_joined(arguments: Sequence[str]) -> list[str]:
    """argparse would take the `-1h` of `--from -1h` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.match(r"-[0-9]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
