"""Flags that several commands share. Each setting can also be given as a `COREATLAS_*` variable."""

import argparse
import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from cpumodel.structured import decode_text
from cpumodel.text import excerpt
from cpumodel.wire import NODE_NAME

_TOKEN_FILE_BYTES = 64 * 1024
_SWITCHES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}


class CommandError(Exception):
    """Bad input. The message names the cause."""


class _Setting(argparse.Action):
    """Also notes in `flags` that the value was typed, and is not a variable's or the default."""

    def __call__(self, _parser: object, options: argparse.Namespace, value: object, flag: str | None = None) -> None:
        setattr(options, self.dest, value)
        options.flags |= {flag}


def add_setting(parser: argparse.ArgumentParser, flag: str, help: str, required: bool = False, **details: Any) -> None:
    variable = _variable(flag)
    default = os.environ.get(variable, "").strip() or details.pop("default", None)
    details.update(default=default, required=required and default is None)
    parser.add_argument(flag, action=_Setting, help=f"{help} [{variable}]", **details)
    parser.set_defaults(flags=frozenset())


def add_switch(parser: argparse.ArgumentParser, flag: str, help: str) -> None:
    variable = _variable(flag)
    value = os.environ.get(variable, "").strip().lower()
    if value not in _SWITCHES:
        raise CommandError(f"{variable} must be true or false, not {value!r}")
    parser.add_argument(flag, action="store_true", default=_SWITCHES[value], help=f"{help} [{variable}]")


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    add_setting(parser, "--data-dir", "the folder of the store; default ~/.local/share/coreatlas", metavar="DIR")


def add_node_name(parser: argparse.ArgumentParser) -> None:
    add_setting(parser, "--node", "the node's name; default its host name", type=_node_name, metavar="NAME")


def add_server(parser: argparse.ArgumentParser, required: bool = True) -> None:
    add_setting(parser, "--server", "the dashboard's http(s) address", required, type=_server_url, metavar="URL")
    add_setting(parser, "--token-file", "a file that holds the token; without it, COREATLAS_TOKEN", metavar="FILE")
    add_setting(parser, "--ca-file", "trust this file's authorities instead of the usual ones", metavar="FILE")


def ca_file_from(options: argparse.Namespace) -> str | None:
    if options.server.startswith("https:"):
        return options.ca_file or None
    if "--ca-file" in options.flags:  # Whoever typed it believes that the token travels encrypted.
        raise CommandError(f"--ca-file needs an https:// address, not {options.server}")
    return None


def read_token(token_file: str | None) -> str:
    token, origin = os.environ.get("COREATLAS_TOKEN", "").strip(), "COREATLAS_TOKEN"
    if token_file:
        try:
            with open(token_file, "rb") as file:
                content = decode_text(file.read(_TOKEN_FILE_BYTES + 1))
        except OSError as error:
            raise CommandError(f"cannot read the token file {token_file}: {error.strerror}") from error
        token, origin = content.strip(), token_file
    elif not token:
        raise CommandError("no token: pass --token-file or set COREATLAS_TOKEN (`coreatlas token create` makes one)")
    if not (0 < len(token) < _TOKEN_FILE_BYTES and token.isascii() and token.isprintable() and " " not in token):
        raise CommandError(f"{origin} should hold one token and nothing else")
    return token


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def _variable(flag: str) -> str:
    return f"COREATLAS_{flag.removeprefix('--').replace('-', '_').upper()}"


def _node_name(text: str) -> str:
    if not NODE_NAME.match(text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a node name: use up to 253 letters, digits, '.', '-' and '_'"
        )
    return text


def _server_url(text: str) -> str:
    try:
        url = urlsplit(text)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not (url.query or url.fragment):
            return url.geturl().rstrip("/")
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an address such as http://dashboard:8000")


def pod_name(text: str) -> tuple[str, str]:
    namespace, _, name = text.partition("/")
    if not (namespace and name) or "/" in name:
        raise argparse.ArgumentTypeError(f"{excerpt(text)} is not NAMESPACE/NAME")
    return namespace, name
