"""An immutable set of OS CPU numbers, with the kernel's list and mask syntax."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final

from cpumodel.limits import MAX_CPUS
from cpumodel.text import excerpt

_RANGE = re.compile(r"([0-9]+)(?:-([0-9]+))?")
_SEPARATOR = re.compile(r"[ \t]++(?:,[ \t]*)?|,[ \t]*")
_MASK = re.compile(r"[0-9a-fA-F]+")
_PADDING = " \t\r\n\0"  # Some kernels end sysfs files with a NUL.
_LONGEST_LIST = 6 * MAX_CPUS


class CpuSet:
    __slots__ = ("bits",)

    def __init__(self, bits: int = 0) -> None:
        self.bits: Final = bits

    @staticmethod
    def of(cpus: Iterable[int]) -> CpuSet:
        bits = 0
        for cpu in cpus:
            if not 0 <= cpu < MAX_CPUS:
                raise _past_limit(str(cpu))
            bits |= 1 << cpu
        return CpuSet(bits)

    @staticmethod
    def parse(text: str) -> CpuSet:
        """Read a list such as `0-3,8`, in any order, and with spaces around its items or instead of commas."""
        return parse_list(text)

    @staticmethod
    def parse_mask(text: str) -> CpuSet:
        """Read a hex mask such as `00000001,0000000f`."""
        digits = text.strip(_PADDING).replace(",", "")
        if not _MASK.fullmatch(digits):
            raise ValueError(f"{excerpt(text)} is not a CPU mask")
        bits = int(digits, 16)
        if bits.bit_length() > MAX_CPUS:
            raise _past_limit(str(bits.bit_length() - 1))
        return CpuSet(bits)

    @staticmethod
    def union(sets: Iterable[CpuSet]) -> CpuSet:
        bits = 0
        for cpus in sets:
            bits |= cpus.bits
        return CpuSet(bits)

    @staticmethod
    def repeated(sets: Iterable[CpuSet]) -> CpuSet:
        """The CPUs that are in more than one of the sets."""
        once = twice = 0
        for cpus in sets:
            twice |= once & cpus.bits
            once |= cpus.bits
        return CpuSet(twice)

    @property
    def first(self) -> int:
        """The lowest CPU, or -1 for the empty set."""
        return (self.bits & -self.bits).bit_length() - 1

    @property
    def last(self) -> int:
        """The highest CPU, or -1 for the empty set."""
        return self.bits.bit_length() - 1

    def meets(self, other: CpuSet) -> bool:
        """Whether they have a CPU in common, without making the set of them."""
        return self.bits & other.bits != 0

    def __and__(self, other: CpuSet) -> CpuSet:
        return CpuSet(self.bits & other.bits)

    def __or__(self, other: CpuSet) -> CpuSet:
        return CpuSet(self.bits | other.bits)

    def __xor__(self, other: CpuSet) -> CpuSet:
        return CpuSet(self.bits ^ other.bits)

    def __sub__(self, other: CpuSet) -> CpuSet:
        return CpuSet(self.bits & ~other.bits)

    def __le__(self, other: CpuSet) -> bool:
        return not self.bits & ~other.bits

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CpuSet) and self.bits == other.bits

    def __hash__(self) -> int:
        return hash(self.bits)

    def __bool__(self) -> bool:
        return self.bits != 0

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __contains__(self, cpu: int) -> bool:
        return cpu >= 0 and self.bits >> cpu & 1 == 1

    def __iter__(self) -> Iterator[int]:
        for low, high in _runs(self.bits):
            yield from range(low, high + 1)

    def __str__(self) -> str:
        return format_list(self.bits)

    def __repr__(self) -> str:
        return f"CpuSet.parse({str(self)!r})"


NO_CPUS = CpuSet()


def _past_limit(cpu: str) -> ValueError:
    return ValueError(f"CPU {cpu[:24]} is past the limit of {MAX_CPUS} CPUs (0-{MAX_CPUS - 1})")


def _cpu_number(digits: str) -> int:
    if len(digits) > 9 or int(digits) >= MAX_CPUS:
        raise _past_limit(digits)
    return int(digits)


@lru_cache(maxsize=512)
def parse_list(text: str) -> CpuSet:
    if len(text) > _LONGEST_LIST:
        raise ValueError(f"a CPU list of {len(text)} characters is longer than any for {MAX_CPUS} CPUs")
    text = text.strip(_PADDING)
    if not text:
        return NO_CPUS
    is_plain = " " not in text and text.isprintable()
    bits = 0
    for item in text.split(",") if is_plain else _SEPARATOR.split("-".join(end.strip() for end in text.split("-"))):
        try:
            bits |= _range_bits(item)
        except LookupError:
            raise ValueError(f"{excerpt(text)} is not a CPU list such as 0-3,8") from None
    return CpuSet(bits)


@lru_cache(maxsize=4096)  # Every node's pool is another list, but of the same ranges.
def _range_bits(item: str) -> int:
    match = _RANGE.fullmatch(item)
    if not match:
        raise LookupError(item)  # So that it is not cached, however long it is.
    low, high = _cpu_number(match[1]), _cpu_number(match[2] or match[1])
    if low > high:
        raise ValueError(f"the CPU range {low}-{high} runs backwards")
    return (2 << high) - (1 << low)


@lru_cache(maxsize=512)
def format_list(bits: int) -> str:
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in _runs(bits))


def _runs(bits: int) -> Iterator[tuple[int, int]]:
    while bits:
        lowest = bits & -bits
        carried = bits + lowest  # The carry clears the lowest run and sets the bit above it.
        yield lowest.bit_length() - 1, (carried & -carried).bit_length() - 2
        bits &= carried
