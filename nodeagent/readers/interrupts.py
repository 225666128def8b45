"""How often each device interrupt has fired on each CPU, from /proc/interrupts."""

import re
from array import array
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
    return source.parsed("proc/interrupts", parse_interrupts, _LIMIT_BYTES)


def parse_interrupts(text: str) -> dict[int, InterruptCounts] | None:
    if not text:  # A runtime masks the file for unprivileged containers.
        return None
    header = _HEADER.match(text)
    cpus = [int(word[3:]) for word in header[0].split()] if header else []
    if not cpus or max(cpus) >= MAX_CPUS:
        raise ValueError("its first line does not name the CPUs")
    found = {}
    for row in _ROW.finditer(text):
        words = row[2].split(None, len(cpus))
        fired = [(cpu, word) for cpu, word in zip(cpus, words, strict=False) if word != "0"]
        if len(words) < len(cpus) or not all(word.isdecimal() and len(word) < 20 for _, word in fired):
            raise ValueError(f"the line of interrupt {row[1]} is cut short or malformed")
        name = _name("".join(words[len(cpus) :])[:512]) if fired else ""
        if fired and not _NOT_A_DEVICE.fullmatch(name):
            counts = array("Q", (int(word) for _, word in fired))
            found[int(row[1])] = InterruptCounts(name, array("H", (cpu for cpu, _ in fired)), counts)
    return found


def _name(description: str) -> str:
    """The handlers come last, after the controller and the trigger."""
    trigger = _TRIGGER.match(description)
    handlers = description[trigger.end() :] if trigger else description.strip().rpartition("  ")[2]
    return clean(handlers.strip()[:64])
