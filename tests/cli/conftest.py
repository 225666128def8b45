from typing import NamedTuple

import pytest

from coreatlas.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def is_refusal(self, cause):
        return self.status == 2 and self.out == "" and len(self.err.splitlines()) == 1 and cause in self.err


@pytest.fixture
def cli(capsys):
    """Runs a command that needs no store, in this process."""
    return lambda *arguments: Result(main([str(argument) for argument in arguments]), *capsys.readouterr())
