from argparse import ArgumentParser, Namespace

from coreatlas.options import add_data_dir
from coreatlas.store import configure, migrate
from cpumodel.text import counted
from dashboard.operations.errors import store_name


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)


def run(options: Namespace) -> int:
    configure(options.data_dir)
    if applied := migrate():
        print(f"Applied {counted(len(applied), 'migration')} to the store {store_name()}.")
    else:
        print(f"The store {store_name()} is up to date.")
    return 0
