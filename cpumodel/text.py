"""Small helpers for sentences."""

from collections.abc import Sequence, Sized

from cpumodel.limits import MAX_TEXT


def excerpt(text: str, length: int = 40) -> str:
    """Quote untrusted text on one line, cut to a readable length."""
    return repr(text if len(text) <= length else text[:length] + "...")


def printable(text: str) -> str:
    """Replace control characters, which would steer a terminal or break XML."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in text)


def counted(number: float, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:.15g} {noun}s"


def clean(text: str) -> str:
    """Make text from a node or an object fit to be stored."""
    return text if len(text) <= MAX_TEXT and text.isprintable() else printable(text[:MAX_TEXT])


def cpus_phrase(cpus: Sized) -> str:
    """`CPU 4`, `CPUs 4-5` or `no CPUs`."""
    number = len(cpus)
    return f"CPUs {cpus}" if number > 1 else f"CPU {cpus}" if number else "no CPUs"


def listed(names: Sequence[str], most: int = 3) -> str:
    """`a`, `a and b`, or `a, b and 5 others`."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} others"] if len(names) > most else list(names)
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
