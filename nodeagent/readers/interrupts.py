"""How often each device interrupt has fired on each CPU, from /proc/interrupts."""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from cpumodel.facts.host import MAX_INTERRUPTS
from cpumodel.limits import MAX_CPUS
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

_LIMIT_BYTES = 16 * 2**20
_ROW = re.compile(r"^ *([0-9]{1,9}):(.*)$", re.MULTILINE)
_WIDTH = 11
_RUN = 16
_ZEROS = "0".rjust(_WIDTH) * _RUN
_HEADER = re.compile(r"\s*(?:CPU[0-9]{1,4}\s+)+")
# Where x86 has named rows, ARM, RISC-V, POWER and Xen give their timers and IPIs numbers.
_NOT_A_DEVICE = re.compile(
    r"(?:\w+[ _-])*timer\d*|hpet\d+|IPI\S*|(?:resched|callfunc|callfuncsingle|spinlock|irqwork)\d+|arm-pmu|vgic"
)
_TRIGGER = re.compile(r".*(?:\b(?:Edge|Level)|-(?:edge|level|fasteoi|event|virq|ipi))\s+")


class InterruptCounts(NamedTuple):
    """Only the CPUs on which it has ever fired, and their counts: a large machine has a million zeros."""

    name: str
    cpus: "array[int]"
    counts: "array[int]"


def read_interrupts(source: SourceReader) -> dict[int, InterruptCounts] | None:
    return source.parsed_in_parts("proc/interrupts", parse_interrupts, _LIMIT_BYTES)


def parse_interrupts(parts: Iterator[str]) -> dict[int, InterruptCounts] | None:
    first = next(parts, None)
    if first is None:  # A runtime masks the file for unprivileged containers.
        return None
    header = _HEADER.match(first)
    cpus = [int(word[3:]) for word in header[0].split()] if header else []
    if not cpus or max(cpus) >= MAX_CPUS:
        raise ValueError("its first line does not name the CPUs")
    found = {}
    for row in chain.from_iterable(map(_ROW.finditer, chain([first], parts))):
        fired, description = _split_aligned(row[2], len(cpus)) or _split(row[2], len(cpus))
        if fired is None or not all(count.isdecimal() and len(count) < 20 for count in fired.values()):
            raise ValueError(f"the line of interrupt {row[1]} is cut short or malformed")
        if fired and (name := _device_name(description[:512])) is not None:
            on_cpus = array("H", [cpus[place] for place in fired])
            found[int(row[1])] = InterruptCounts(name, on_cpus, array("Q", map(int, fired.values())))
    return found


def _split(row: str, columns: int) -> tuple[dict[int, str] | None, str]:
    """The counts other than zero by column, or `None` if there are too few, and the rest of the row."""
    words = row.split(None, columns)
    fired = {place: word for place, word in enumerate(words[:columns]) if word != "0"}
    return fired if len(words) >= columns else None, "".join(words[columns:])


def _split_aligned(row: str, columns: int) -> tuple[dict[int, str], str] | None:
    """The same, but it steps over runs of zeros. `None` unless the columns are as wide as the kernel makes them."""
    fired: dict[int, str] = {}
    end = columns * _WIDTH
    for start in range(0, end, _RUN * _WIDTH):
        if not row.startswith(_ZEROS, start, end):
            first, words = start // _WIDTH, row[start : min(end, start + _RUN * _WIDTH)].split()
            if len(words) != min(_RUN, columns - first) or row[start] != " ":
                return None
            fired |= {place: word for place, word in enumerate(words, first) if word != "0"}
    return (fired, row[end:].lstrip()) if row.startswith(" ", end) else None


@lru_cache(maxsize=MAX_INTERRUPTS)
def _device_name(description: str) -> str | None:
    """The handlers come last, after the controller and the trigger."""
    trigger = _TRIGGER.match(description)
    handlers = description[trigger.end() :] if trigger else description.strip().rpartition("  ")[2]
    name = clean(handlers.strip()[:64])
    return None if _NOT_A_DEVICE.fullmatch(name) else name
