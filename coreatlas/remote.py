"""The client for the commands that ask a dashboard."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from coreatlas.client import ApiError, Client
from coreatlas.options import CommandError, ca_file_from, read_token


@contextmanager
def open_client(options: Namespace) -> Iterator[Client]:
    """`options` are those of `add_server`. A refusal becomes the command's error."""
    try:
        with Client(options.server, read_token(options.token_file), ca_file=ca_file_from(options)) as client:
            yield client
    except ApiError as error:
        raise CommandError(str(error)) from error
