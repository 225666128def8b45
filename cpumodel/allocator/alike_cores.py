"""Counts the free cores among many alike ones without going through them."""

from collections.abc import Sequence
from itertools import accumulate


class AlikeCores:
    """Cores that all have one thread, or all two. Sets of CPUs are given as their bits."""

    def __init__(self, cores: Sequence[int]) -> None:
        firsts = [core & -core for core in cores]
        self._whole_up_to, self._firsts_up_to = ([0, *accumulate(bits)] for bits in (cores, firsts))
        # Machines number siblings regularly, so one shift brings most second threads onto their first ones.
        self._firsts_by_shift: dict[int, int] = {}
        for core, first in zip(cores, firsts, strict=True):
            shift = core.bit_length() - first.bit_length()
            self._firsts_by_shift[shift] = self._firsts_by_shift.get(shift, 0) | first

    def tidied(self, bits: int) -> int:
        """As many whole and half cores, but the first ones."""
        whole = used = 0
        for shift, firsts in self._firsts_by_shift.items():
            one, other = bits & firsts, bits >> shift & firsts
            whole += (one & other).bit_count()
            used += (one | other).bit_count()
        return self._whole_up_to[whole] | self._firsts_up_to[used]
