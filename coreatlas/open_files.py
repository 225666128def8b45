"""Each node takes a socket, and the usual soft limit is 1,024 open files."""

import resource
from contextlib import suppress


def raise_open_file_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
