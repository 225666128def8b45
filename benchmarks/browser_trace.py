"""The CPU time of a page's main thread for each frame, from Chromium's own trace."""

import json
from bisect import bisect_left
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from playwright.sync_api import Page

_CATEGORIES = ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"]
_SCRIPT = {"FunctionCall", "RunMicrotasks", "EventDispatch", "TimerFire", "FireAnimationFrame", "MinorGC", "MajorGC"}


class Frame(NamedTuple):
    """Both count all that ran since the frame before: the feed's messages and the garbage collector too."""

    script_ms: float
    whole_ms: float


def traced_frames(page: Page, action: Callable[[], None]) -> list[Frame]:
    browser = page.context.browser
    assert browser is not None
    browser.start_tracing(page=page, categories=_CATEGORIES)
    action()
    return frames_in(json.loads(browser.stop_tracing())["traceEvents"])


def frames_in(trace: list[dict[str, Any]]) -> list[Frame]:
    spans = sorted((event for event in trace if "dur" in event), key=lambda event: (event["ts"], -event["dur"]))
    drawings = [event for event in spans if event["name"] == "FireAnimationFrame"]
    on_thread = [event for event in spans if (event["pid"], event["tid"]) == (drawings[0]["pid"], drawings[0]["tid"])]
    ends = [event["ts"] + event["dur"] for event in drawings]

    def per_frame(names: Collection[str]) -> list[float]:
        times, counted_to = [0.0] * (len(ends) + 1), 0
        for event in on_thread:
            if event["name"] in names and event["ts"] >= counted_to:  # Not one inside another.
                counted_to = event["ts"] + event["dur"]
                times[bisect_left(ends, event["ts"])] += event.get("tdur", event["dur"]) / 1000
        return times[1:-1]  # The first holds the start of the trace, and the last is no frame.

    return list(map(Frame, per_frame(_SCRIPT), per_frame({"RunTask"})))
