"""The agent's loop: scan on every hint and every 10 s, sample usage, and hand it all to the stream."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from typing import TypeVar

from cpumodel.report import NodeReport
from nodeagent.readers.cpu_times import CpuTimes, busy_percent
from nodeagent.roots.folder import FolderRoot
from nodeagent.sampling import CounterSampler
from nodeagent.scanner import Scan, Scanner
from nodeagent.stream import Stream
from nodeagent.watcher import Watcher

T = TypeVar("T")

SAMPLE_SECONDS = 10.0
SAMPLES_PER_COUNTERS = 6
LIVE_SECONDS = 1.0
_BURST_SECONDS = 0.2  # One update by the runtime writes some 15 files.
_BLIND_SCAN_SECONDS = 1.0


def _has_counters(sample: int) -> bool:
    return sample == 0 or sample % SAMPLES_PER_COUNTERS == 2


class Agent:
    def __init__(self, root: FolderRoot, stream: Stream, on_sample: Callable[[], None] = lambda: None) -> None:
        self._root = root
        self._stream = stream
        self._on_sample = on_sample
        self._scanner = Scanner(root)
        self._counters = CounterSampler()
        self._hint = asyncio.Event()
        self._must_look_everywhere = False
        self._reported: NodeReport | None = None
        self._cpu_times: CpuTimes | None = None
        # Reading happens off the loop, so that a slow file cannot stop the socket's pings.
        self._reader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="scan")

    async def run(self) -> None:
        """Run until cancelled, or until the dashboard refuses the token."""
        # The first state is at hand before connecting, so that an unchanged one need not be sent.
        first = await self._read(self._scanner.scan)
        self._report(first.report)
        self._sample(first, 0)
        del first  # This frame lasts as long as the agent.
        jobs = (self._scan_forever(), self._obey_forever(), self._live_forever(), self._stream.run())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._reader.shutdown(wait=False)

    async def _scan_forever(self) -> None:
        hint = self._hint
        self._look_everywhere()
        samples, next_sample = 0, time.monotonic() + LIVE_SECONDS  # The first sample comes early, to fill the page.
        followed: list[str] = []
        with closing(Watcher(self._root, hint.set)) as watcher:
            while True:
                wait = next_sample - time.monotonic()
                with suppress(TimeoutError):
                    await asyncio.wait_for(
                        hint.wait(), wait if watcher.sees_everything else min(wait, _BLIND_SCAN_SECONDS)
                    )
                    await asyncio.sleep(_BURST_SECONDS)
                written = watcher.take_writes()
                is_hinted = hint.is_set() or (watcher.sees_everything and written != set())
                written = None if self._must_look_everywhere else written
                self._must_look_everywhere = False
                hint.clear()
                is_due = time.monotonic() >= next_sample
                scan = await self._read(self._pick_scan(is_due, is_hinted, written, samples + 1))
                self._report(scan.report)
                if is_due:
                    samples += 1
                    self._sample(scan, samples)
                    next_sample = max(next_sample + SAMPLE_SECONDS, time.monotonic() + LIVE_SECONDS)
                may_have_new_folders = (is_hinted and not scan.is_of_writes) or scan.folders != followed
                if may_have_new_folders and watcher.follow(scan.folders):
                    self._look_everywhere()
                followed = scan.folders

    async def _obey_forever(self) -> None:
        while await self._stream.rescan.wait():
            self._stream.rescan.clear()
            self._look_everywhere()

    def _look_everywhere(self) -> None:
        self._must_look_everywhere = True
        self._hint.set()

    def _pick_scan(self, is_due: bool, is_hinted: bool, written: set[str] | None, sample: int) -> Callable[[], Scan]:
        if not is_due:
            return partial(self._scanner.scan_changes, written)
        return self._scanner.scan if _has_counters(sample) else partial(self._scanner.scan_lightly, is_hinted)

    def _report(self, report: NodeReport) -> None:
        self._stream.report(report, is_as_before=report == self._reported)
        self._reported = report

    def _sample(self, scan: Scan, count: int) -> None:
        self._on_sample()
        if count:
            self._stream.usage(busy_percent(self._cpu_times, scan.cpu_times))
        self._cpu_times = scan.cpu_times
        if _has_counters(count):
            self._stream.counters(self._counters.sample(scan.counters, time.monotonic_ns() // 10**6))

    async def _live_forever(self) -> None:
        while await self._stream.watched.wait():
            before = await self._read(self._scanner.cpu_times)
            while self._stream.watched.is_set():
                await asyncio.sleep(LIVE_SECONDS)
                after = await self._read(self._scanner.cpu_times)
                self._stream.live(busy_percent(before, after))
                before = after

    async def _read(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._reader, job)
