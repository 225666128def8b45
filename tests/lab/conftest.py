import os
import subprocess
from pathlib import Path

import pytest

from tests.browser.conftest import browser, expected_errors, page, violations  # noqa: F401
from tests.support.servers import wait_for

RIG = Path(__file__).parent / "rig"
HOST_SIDE = "10.77.0.1"
PATIENCE_SECONDS = 300  # The node's CPUs are emulated.


@pytest.fixture
def lab():
    """Runs a line of shell with the helpers of rig/workload.sh, and returns what it printed."""

    def run(script):
        line = f'set -euo pipefail; source "$0"; {script}'
        return subprocess.run(
            ["bash", "-c", line, RIG / "workload.sh"], check=True, stdout=subprocess.PIPE, text=True, timeout=1200
        ).stdout.strip()

    return run


@pytest.fixture
def lab_server(lab, serve):
    """A dashboard that watches the lab's cluster, once the agent on its node has reported."""
    server = serve("--host", HOST_SIDE, "--kubeconfig", os.environ["KUBECONFIG"])
    lab(
        "lab ssh systemd-run --unit coreatlas-agent -E PYTHONPATH=/opt/coreatlas"
        f" -E COREATLAS_TOKEN={server.token('agent')} python3 -m coreatlas agent --server {server.url}"
    )
    wait_for(lambda: server.node("lab-node").get("topology"), "the agent", PATIENCE_SECONDS)
    return server
