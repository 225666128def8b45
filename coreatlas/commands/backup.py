import signal
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from coreatlas.options import CommandError, add_data_dir
from coreatlas.store import as_command_error, configure
from cpumodel.text import counted
from dashboard.operations.backup import write_backup
from dashboard.operations.backup_file import is_backup
from dashboard.operations.files import put_in_place


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the backup to write, or - for standard output")
    add_data_dir(parser)


def run(options: Namespace) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # It leaves no draft, and is no success.
    configure(options.data_dir)
    place = "standard output" if options.file == "-" else options.file
    try:
        with as_command_error(), _opened(options.file) as file:
            rows = write_backup(file)
    except OSError as error:  # A reader that went away too: it has no backup.
        raise CommandError(f"cannot write {place}: {error.strerror}") from error
    print(f"Saved {counted(rows, 'row')} in {place}. It holds secrets, but not the secret key.", file=sys.stderr)
    return 0


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    """A file is replaced only by a whole backup. A device or a pipe is written as it is."""
    path = Path(name)
    if name == "-" or (path.exists() and not path.is_file()):
        with open(sys.stdout.fileno() if name == "-" else name, "wb", closefd=name != "-") as stream:
            if stream.isatty():
                raise CommandError("a terminal would garble the backup: redirect it, and run `kubectl exec` without -t")
            yield stream
        return
    if path.exists() and path.stat().st_size and not is_backup(name):
        raise CommandError(f"{name} exists and is not a backup of CoreAtlas: choose another name")
    path = path.resolve()
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name[:100]}.", suffix=".part", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            yield file
        put_in_place(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)
