"""A dashboard under the generator's load, and its cost over time."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.figures import Size
from benchmarks.generator.fleet import Tally
from benchmarks.generator.process import Generator, running_generator
from benchmarks.process_cost import Cost
from benchmarks.stack import EMBEDDED, Stack, new_stack
from tests.support.servers import wait_for

PATIENCE_SECONDS = 900
_LONGEST_WAIT_SECONDS = 130  # A sample waits for the end of its minute, and for its node's turn in the next.


def say(progress: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {progress}", file=sys.stderr, flush=True)


class Reading(NamedTuple):
    tally: Tally
    costs: dict[str, Cost]
    stolen_seconds: float = 0  # By a virtual machine's host, from all its CPUs.

    @property
    def memory_bytes(self) -> int:
        return sum(cost.memory_bytes for cost in self.costs.values())

    @property
    def anonymous_bytes(self) -> int:
        return sum(cost.anonymous_bytes for cost in self.costs.values())


class Window(NamedTuple):
    first: Reading
    last: Reading

    @property
    def seconds(self) -> float:
        return self.last.tally.at - self.first.tally.at

    @property
    def stolen_cores(self) -> float:
        return (self.last.stolen_seconds - self.first.stolen_seconds) / self.seconds

    def grown(self, count: str) -> int:
        """By how much that field of the tally grew."""
        return int(getattr(self.last.tally, count) - getattr(self.first.tally, count))

    def cpu_seconds(self, process: str = "") -> float:
        """Of the processes whose name starts like that."""
        names = [name for name in self.last.costs if name.startswith(process)]
        return sum(self.last.costs[name].cpu_seconds - self.first.costs[name].cpu_seconds for name in names)


def has_kept_up(windows: Sequence[Window]) -> bool:
    """Whether the dashboard held every connection, and stored what it was sent in time."""
    is_in_time = all(window.last.tally.longest_wait_seconds <= _LONGEST_WAIT_SECONDS for window in windows)
    return is_in_time and not Window(windows[0].first, windows[-1].last).grown("connections")


class Run(NamedTuple):
    size: Size
    stack: Stack
    generator: Generator

    def read(self) -> Reading:
        return Reading(self.generator.tally(), self.stack.costs(), psutil.cpu_times().steal)

    def window(self) -> Window:
        first = self.read()
        time.sleep(self.size.window_seconds)
        window = Window(first, self.read())
        shares = ", ".join(f"{name} {window.cpu_seconds(name) / window.seconds:.1%}" for name in first.costs)
        say(
            f"{shares}; {window.last.memory_bytes / 1e6:,.0f} MB, {window.last.anonymous_bytes / 1e6:,.0f} anonymous; "
            f"{window.grown('samples')} samples, {window.grown('changes')} pod changes; "
            f"longest wait {window.last.tally.longest_wait_seconds:.0f} s; {window.stolen_cores:.2f} cores stolen"
        )
        return window

    def wait_until_settled(self) -> float:
        """Returns when the last agent was."""
        return float(wait_for(lambda: self.generator.tally().settled_at, "all agents", PATIENCE_SECONDS, pause=1))

    def wait_until_joined(self) -> None:
        """Only the watcher tells a node's labels."""

        def are_all_labelled() -> bool:
            return len(self.stack.nodes(selector="kubernetes.io/hostname")) == self.size.nodes

        wait_for(are_all_labelled, "every node's objects", PATIENCE_SECONDS, pause=self.size.sample_seconds)


@contextmanager
def under_load(
    size: Size, replicas: int = EMBEDDED, has_pods: bool = True, prepare: Callable[[Stack], None] | None = None
) -> Iterator[Run]:
    """Every agent is connected and samples. `prepare` runs before the dashboard starts."""
    with ExitStack() as closing:
        generator = closing.enter_context(running_generator(size.nodes, size.sample_seconds, has_pods))
        kubeconfig = None
        if has_pods:
            kubeconfig = Path(closing.enter_context(tempfile.TemporaryDirectory())) / "kubeconfig"
            kubeconfig.write_text(generator.ask("serve_api"))
        stack = closing.enter_context(new_stack(replicas, kubeconfig))
        if prepare:
            prepare(stack)
        run, began = Run(size, stack, generator), time.monotonic()
        stack.start()
        say(f"connecting {size.nodes:,} agents to {', '.join(stack.urls)}, process {stack.webs[0].process.popen.pid}")
        generator.ask("connect", stack.urls, stack.token("agent"))
        say(f"all were stored {run.wait_until_settled() - began:.0f} s after the first start")
        if has_pods:
            run.wait_until_joined()
            say(f"all had their objects after {time.monotonic() - began:.0f} s")
        generator.ask("begin_changes")
        try:
            yield run
        finally:
            for complaint in stack.complaints()[:10]:
                say(f"the dashboard logged: {complaint[:300]}")
