import signal
import sys
from argparse import ArgumentParser, Namespace

from coreatlas.inputs import open_input
from coreatlas.options import CommandError, add_data_dir
from coreatlas.output import utc_text
from coreatlas.store import as_command_error, configure, migrate
from dashboard.operations.backup_file import BackupReader, BadBackupError
from dashboard.operations.errors import store_name
from dashboard.operations.restore import restore_backup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    add_data_dir(parser)


def run(options: Namespace) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # It leaves no draft, and is no success.
    place = "standard input" if options.file == "-" else options.file
    with as_command_error():
        try:
            with open_input(options.file) as file:
                if file.isatty():
                    raise BadBackupError("it is a terminal. Redirect it, and run `kubectl exec` with -i but not -t")
                backup = BackupReader(file)
                configure(options.data_dir)
                restore_backup(backup)
        except BadBackupError as error:
            raise CommandError(f"cannot restore {place}: {error}") from error
        except OSError as error:
            raise CommandError(f"cannot restore {place}: {error.strerror}") from error
    migrate()
    print(f"Restored the backup of {utc_text(backup.header.taken_at)} into the store {store_name()}.")
    return 0
