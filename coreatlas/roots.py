"""Opens the `--root` of `inspect` and `capture`."""

import os
from argparse import ArgumentParser
from datetime import UTC, datetime

from coreatlas.options import CommandError, add_setting
from nodeagent.roots.archive import ArchiveRoot
from nodeagent.roots.base import HostRoot, RootError
from nodeagent.roots.folder import FolderRoot


def add_root(parser: ArgumentParser) -> None:
    add_setting(parser, "--root", "the node's files: a folder or a tar archive; default /", default="/", metavar="PATH")


def open_root(path: str) -> tuple[HostRoot, datetime]:
    """The root, and the moment that it shows."""
    try:
        if os.path.exists(path) and not os.path.isdir(path):
            archive = ArchiveRoot(path)
            return archive, archive.newest_time
        return FolderRoot(path), datetime.now(UTC).replace(microsecond=0)
    except RootError as error:
        raise CommandError(str(error)) from error
