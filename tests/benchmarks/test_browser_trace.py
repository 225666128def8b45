from benchmarks.browser_trace import frames_in


def span(name, start_ms, ms, thread=1):
    return {"name": name, "pid": 1, "tid": thread, "ts": start_ms * 1000, "dur": 2000 * ms, "tdur": 1000 * ms}


def test_a_frame_counts_its_threads_script_since_the_last_one_once():
    trace = [
        span("FireAnimationFrame", 0, 1),
        *(span("RunTask", 10, 4), span("FunctionCall", 10, 3), span("MinorGC", 11, 1)),
        span("FunctionCall", 12, 50, thread=2),
        *(span("RunTask", 20, 7), span("FireAnimationFrame", 20, 2), span("FunctionCall", 21, 1)),
    ]

    assert frames_in(trace) == [(5, 11)]
