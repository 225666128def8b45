"""The fleet's page in Chromium without a GPU, on a dashboard under the sustained load."""

import gzip
import math
import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, StorageState, ViewportSize, sync_playwright

from benchmarks.browser_trace import Frame, traced_frames
from benchmarks.figures import Row, Size, percentile, spread
from benchmarks.running import PATIENCE_SECONDS, say, under_load
from benchmarks.sustained import everything_on
from benchmarks.workload.node import node_name

_BUNDLE = Path(__file__).parent.parent / "dashboard/web/static/app.js"
_OPTIONS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
_SCREEN = ViewportSize(width=1920, height=1080)
_MIDDLE = (760, 620)
_MOST_GROWTH = 0.05
# A canvas has its default width until the map is first drawn, and the map waits for the whole fleet.
_NOTE_FIRST_PICTURE = """requestAnimationFrame(function look() {
  if ((document.querySelector("canvas")?.width ?? 300) === 300) requestAnimationFrame(look);
  else requestAnimationFrame(() => (window.firstPicture = performance.now()));
})"""


def measure(size: Size, minutes: int = 10) -> list[Row]:
    with under_load(size) as run, everything_on(run), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_OPTIONS)
        signing_in = browser.new_page()
        signing_in.goto(run.stack.webs[0].run("login-link"))
        signing_in.wait_for_selector("canvas", timeout=PATIENCE_SECONDS * 1000)
        visit = partial(_visit, browser, signing_in.context.storage_state(), run.stack.urls[0], size)
        signing_in.close()
        rows = [_first_picture(visit, size), *_moving(visit, size), *_staying(visit, size, minutes)]
    kilobytes = len(gzip.compress(_BUNDLE.read_bytes())) / 1000
    return [*rows, Row("Script bundle, compressed", f"{kilobytes:.0f} KB", "under 200 KB", kilobytes < 200)]


def _visit(browser: Browser, session: StorageState, url: str, size: Size, query: str) -> Page:
    """With an empty cache."""
    page = browser.new_page(storage_state=session, viewport=_SCREEN)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.add_init_script(_NOTE_FIRST_PICTURE)
    page.goto(f"{url}/?{query}")
    page.wait_for_function("() => window.firstPicture")
    if (shown := page.locator("h1").inner_text()) != f"{size.nodes:,} nodes":
        raise RuntimeError(f"the first picture is of {shown}")
    return page


def _first_picture(visit: Callable[[str], Page], size: Size) -> Row:
    seconds = []
    for _ in range(1 if size.is_tiny else 5):
        with visit("") as page:
            seconds.append(page.evaluate("window.firstPicture") / 1000)
    return Row("First picture", spread(seconds, " s"), "within 3 s", max(seconds) <= 3)


def _moving(visit: Callable[[str], Page], size: Size) -> list[Row]:
    """Coloured by load, which changes the most. The widest view is just narrow enough to be panned."""
    steps, widest = 5 if size.is_tiny else 200, round(math.sqrt(size.nodes), 1)
    rows = []
    for across in [widest] if size.is_tiny else [widest, *(tiles for tiles in (28, 10, 4, 1) if tiles < widest)]:
        with visit(f"colour=load&view={node_name(size.nodes // 2 + 5)}:{across}") as page:
            frames = traced_frames(page, partial(_pan, page, steps))
        rows.append(_frame_row(f"Script per frame, panning {across:g} nodes wide", frames, most_ms=16))
    with visit("colour=load") as page:
        rows.append(_frame_row("Script per frame, zooming", traced_frames(page, partial(_zoom, page, steps))))
    return rows


def _frame_row(measure: str, frames: list[Frame], most_ms: float | None = None) -> Row:
    script, whole = (percentile(times, 95) for times in zip(*frames, strict=True))
    figure = f"p95 {script:.1f} ms of {len(frames)} frames; {whole:.1f} ms with layout and painting"
    say(f"{measure}: {figure}")
    return Row(measure, figure, f"at most {most_ms} ms", script <= most_ms) if most_ms else Row(measure, figure)


def _pan(page: Page, steps: int) -> None:
    x, y = _MIDDLE
    page.mouse.move(x, y)
    page.mouse.down()
    for step in range(1, steps + 1):
        page.mouse.move(x + 300 * math.sin(step / 15), y + 200 * math.sin(step / 10))
    page.mouse.up()


def _zoom(page: Page, steps: int) -> None:
    page.mouse.move(*_MIDDLE)
    for step in range(steps):
        page.mouse.wheel(0, -20 if step < steps / 2 else 20)


def _staying(visit: Callable[[str], Page], size: Size, minutes: int) -> list[Row]:
    """In each minute it zooms to a thread and back, so that detail comes and goes."""
    rates, megabytes, received = [], [], list[int]()
    with visit("colour=load") as page:
        devtools = page.context.new_cdp_session(page)
        devtools.on("Network.webSocketFrameReceived", lambda got: received.append(len(got["response"]["payloadData"])))
        devtools.send("Network.enable")
        for _ in range(2 if size.is_tiny else minutes):
            began = time.monotonic()
            received.clear()
            _zoom(page, 4 if size.is_tiny else 200)
            page.wait_for_timeout(1000 * max(0, began + size.window_seconds - time.monotonic()))
            rates.append(sum(received) / 1000 / (time.monotonic() - began))
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")
            megabytes.append(
                sum(heap[part] for part in ("usedSize", "backingStorageSize", "embedderHeapUsedSize")) / 1e6
            )
            say(f"the page holds {megabytes[-1]:.1f} MB and is sent {rates[-1]:.0f} KB/s")
    settled = megabytes[len(megabytes) // 3 :]
    growth = statistics.linear_regression(range(len(settled)), settled).slope * len(settled)
    return [
        Row("The feed, coloured by load", spread(rates, " KB/s", 0), "under 200 KB/s", max(rates) < 200),
        Row("The page's memory, minute by minute", f"{', '.join(f'{mb:.1f}' for mb in megabytes)} MB"),
        Row(
            "Its trend over the last two thirds",
            f"{growth:+.1f} MB",
            f"under {_MOST_GROWTH:.0%}",
            growth < _MOST_GROWTH * settled[0],
        ),
    ]
