"""Whether memory stays flat under the sustained load."""

import statistics

from benchmarks.figures import Row, Size, spread
from benchmarks.running import Window, has_kept_up, under_load
from benchmarks.sustained import everything_on, load_row

_MOST_GROWTH = 0.02


def measure(size: Size) -> list[Row]:
    with under_load(size) as run, everything_on(run) as webhook:
        windows = [run.window() for _ in range(size.windows)]
    megabytes = [window.last.anonymous_bytes / 1e6 for window in windows]
    # Bounded caches fill first. A leak goes on.
    settled = megabytes[len(megabytes) // 3 :]
    growth = statistics.linear_regression(range(len(settled)), settled).slope * len(settled)
    whole = Window(windows[0].first, windows[-1].last)
    shown = [megabytes[0], *megabytes[max(1, len(megabytes) // 6) - 1 :: max(1, len(megabytes) // 6)]]
    return [
        load_row(size, windows, len(webhook.requests)),
        Row(f"Anonymous memory over {whole.seconds / 60:.0f} minutes", f"{', '.join(f'{mb:,.0f}' for mb in shown)} MB"),
        Row("With the pages of files", spread([window.last.memory_bytes / 1e6 for window in windows], " MB", 0)),
        Row(
            "The anonymous memory's trend over the last two thirds",
            f"{growth:+.1f} MB",
            f"under {_MOST_GROWTH:.0%}",
            growth < _MOST_GROWTH * settled[0],
        ),
        Row("CPU", spread([window.cpu_seconds() / window.seconds for window in windows], " cores")),
        Row("Connections dropped", str(whole.grown("connections")), "none, and no backlog", has_kept_up(windows)),
    ]
