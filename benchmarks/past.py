"""Gives two of the workload's nodes a long and a short history, before the dashboard starts."""

import subprocess
import sys
import time
from collections.abc import Mapping
from typing import NamedTuple

from benchmarks.figures import Size
from benchmarks.workload.node import node_name
from cpumodel.moments import DAY, SECOND
from tests.support.needs import REPOSITORY
from tests.support.servers import clean_environment


class History(NamedTuple):
    node: str
    days: float
    end: int

    @property
    def start(self) -> int:
        return self.end - round(self.days * DAY)


class Past(NamedTuple):
    long: History
    short: History


def store_past(environment: Mapping[str, str], size: Size) -> Past:
    """`environment` selects the store. The short history is a tenth of the long one."""
    end, days = round(time.time() * SECOND), size.history_days / (12 if size.is_tiny else 1)
    past = Past(History(node_name(0), days, end), History(node_name(1), days / 10, end))
    # In a process of its own, since Django can be set up for one store only.
    command = [sys.executable, "-m", "benchmarks.past_writer", str(end), *(str(history.start) for history in past)]
    subprocess.run(command, env=clean_environment(**environment), cwd=REPOSITORY, check=True)
    return past
