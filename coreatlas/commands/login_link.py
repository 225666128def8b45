from argparse import ArgumentParser, Namespace

from django.conf import settings

from coreatlas.options import add_data_dir
from coreatlas.store import open_store


def add_arguments(parser: ArgumentParser) -> None:
    add_data_dir(parser)


def run(options: Namespace) -> int:
    address_file = open_store(options.data_dir) / settings.ADDRESS_FILE
    from dashboard.accounts.credentials import create_link
    from dashboard.audit.log import record_command

    last_address = address_file.read_text().strip() if address_file.is_file() else ""
    print(create_link(settings.PUBLIC_URL or last_address or "http://127.0.0.1:8000"))
    record_command("links.create", "sign-in-link")
    return 0
