"""How long the fleet takes to be current again when every agent has lost its connection."""

import time
from datetime import UTC, datetime

from benchmarks.probes.change_delay import PREFIX
from benchmarks.running import PATIENCE_SECONDS, Run
from tests.support.servers import wait_for


def seconds_after_cut(run: Run) -> float:
    began = time.monotonic()
    run.generator.ask("cut_connections")
    return _current_at(run, datetime.now(UTC)) - began


def seconds_after_crash(run: Run) -> float:
    """The dashboard's own start counts."""
    began = time.monotonic()
    run.stack.kill_webs()
    killed_at = datetime.now(UTC)
    run.stack.restart_webs()
    return _current_at(run, killed_at) - began


def _current_at(run: Run, since: datetime) -> float:
    """When every state was acknowledged, and the API had heard of every node anew. The time to ask it counts too."""

    def is_current() -> bool:
        nodes = run.stack.nodes()
        fresh = [n for n in nodes if datetime.fromisoformat(n["observed_at"]) > since and not n["in_gap"]]
        return sum(not node["name"].startswith(PREFIX) for node in fresh) == run.size.nodes

    run.wait_until_settled()
    wait_for(is_current, "every node to be current", PATIENCE_SECONDS, pause=1)
    return time.monotonic()
