import time


def cpu_seconds(pid: int) -> float:
    """Of all its threads, to the nanosecond: /proc counts in ticks of 10 ms, too coarse for a process that idles."""
    return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid(3) gives on Linux.
