from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.db import transaction

from coreatlas.options import CommandError, add_data_dir
from coreatlas.output import print_lines
from coreatlas.store import open_store
from cpumodel.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what COREATLAS_ALERTS_FILE would name")
    add_data_dir(parser)


def run(options: Namespace) -> int:
    """It tries the file on the store, since its rules may name the store's receivers, and takes that back."""
    open_store(options.data_dir)
    from dashboard import clock
    from dashboard.alerts.file_reading import FileError, read_entries
    from dashboard.alerts.file_sync import apply_entries
    from dashboard.alerts.models import Receiver, Rule

    try:
        entries = read_entries(Path(options.file))
        with transaction.atomic():
            apply_entries(entries, clock.now())
            receivers = [f"receiver {one.name}: {one.kind}" for one in Receiver.objects.filter(source="file")]
            rules = [f"rule {one.name}: {_in_short(one.definition)}" for one in Rule.objects.filter(source="file")]
            transaction.set_rollback(True)
    except FileError as error:
        raise CommandError(f"{options.file}: {error}") from error
    verdict = f"The file is sound: {counted(len(rules), 'rule')} and {counted(len(receivers), 'receiver')}."
    print_lines([*sorted(receivers), *sorted(rules), verdict])
    return 0


def _in_short(definition: dict[str, object]) -> str:
    given = ((name, ",".join(value) if isinstance(value, list) else value) for name, value in definition.items())
    return " ".join(f"{name}={value}" for name, value in sorted(given) if value is not None)
