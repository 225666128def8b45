"""How often each device interrupt has fired on each CPU, from /proc/interrupts."""

import re
from array import array
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from cpumodel.limits import MAX_CPUS
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

_LIMIT_BYTES = 16 * 2**20
_ROW = re.compile(r"^ *([0-9]{1,9}):(.*)$", re.MULTILINE)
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
        words = row[2].split(None, len(cpus))
        fired = [place for place, word in enumerate(words[: len(cpus)]) if word != "0"]
        counts = [words[place] for place in fired]
        if len(words) < len(cpus) or not all(count.isdecimal() and len(count) < 20 for count in counts):
            raise ValueError(f"the line of interrupt {row[1]} is cut short or malformed")
        name = _name("".join(words[len(cpus) :])[:512]) if fired else ""
        if fired and not _NOT_A_DEVICE.fullmatch(name):
            on_cpus = array("H", [cpus[place] for place in fired])
            found[int(row[1])] = InterruptCounts(name, on_cpus, array("Q", map(int, counts)))
    return found


def _name(description: str) -> str:
    """The handlers come last, after the controller and the trigger."""
    trigger = _TRIGGER.match(description)
    handlers = description[trigger.end() :] if trigger else description.strip().rpartition("  ")[2]
    return clean(handlers.strip()[:64])
