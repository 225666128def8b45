import subprocess
from pathlib import Path

import pytest

from tests.browser.conftest import browser, expected_errors, page  # noqa: F401

RIG = Path(__file__).parent / "rig"


@pytest.fixture
def lab():
    """Runs a line of shell with the helpers of rig/workload.sh, and returns what it printed."""

    def run(script):
        line = f'set -euo pipefail; source "$0"; {script}'
        return subprocess.run(
            ["bash", "-c", line, RIG / "workload.sh"], check=True, stdout=subprocess.PIPE, text=True, timeout=1200
        ).stdout.strip()

    return run
