"""The dashboard's clock. Code that depends on the time takes it as an argument; its callers ask here."""

import time


def now() -> int:
    return time.time_ns() // 10**6
