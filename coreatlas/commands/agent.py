import ctypes
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from coreatlas.options import CommandError, add_node_name, add_server, add_setting
from coreatlas.streaming import dashboard_from, stream_until_stopped
from nodeagent.agent import Agent
from nodeagent.readers.hostname import read_node_name
from nodeagent.roots.base import RootError
from nodeagent.roots.folder import FolderRoot
from nodeagent.stream import Stream

_M_ARENA_MAX = -8


def add_arguments(parser: ArgumentParser) -> None:
    add_server(parser)
    add_node_name(parser)
    add_setting(parser, "--root", "the folder with the node's sys, proc and var; default /", default="/", metavar="DIR")
    add_setting(parser, "--pulse-file", "touch this file at each sample, for a health check", metavar="FILE")


def run(options: Namespace) -> int:
    try:
        root = FolderRoot(options.root)
    except RootError as error:
        raise CommandError(str(error)) from error
    name = options.node or read_node_name(root)
    if name is None:
        raise CommandError(f"{options.root} has no host name to call the node by: pass --node")

    def pulse() -> None:
        if options.pulse_file:
            with suppress(OSError):  # The check then fails, which is all that should.
                Path(options.pulse_file).touch()

    _share_one_heap()
    return stream_until_stopped(Agent(root, Stream(dashboard_from(options), name), pulse).run())


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, so scans could not reuse what the imports and the stream freed."""
    with suppress(AttributeError):  # Another C library.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
