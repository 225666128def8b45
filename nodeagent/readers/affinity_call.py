"""A thread's mask, straight from the kernel.

`os.sched_getaffinity` makes a set with an object for each CPU, which on a large machine costs far more than the call.
"""

import ctypes
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cpumodel.cpuset import CpuSet
from cpumodel.limits import MAX_CPUS

_WORD_BITS = 8 * ctypes.sizeof(ctypes.c_ulong)
_Mask = ctypes.c_ulong * (MAX_CPUS // _WORD_BITS)


def ask_kernel(threads: Iterable[int]) -> Iterator[CpuSet | None]:
    """`None` for a thread that is gone."""
    mask, size = _Mask(), ctypes.c_size_t(ctypes.sizeof(_Mask))
    call = ctypes.pythonapi.sched_getaffinity  # The C library's, which this process has loaded.
    for thread in threads:
        yield None if call(thread, size, mask) else cpus_in(bytes(mask))


@lru_cache(maxsize=64)  # Thousands of threads share a few masks.
def cpus_in(mask: bytes) -> CpuSet:
    return CpuSet(sum(word << _WORD_BITS * place for place, word in enumerate(memoryview(mask).cast("L"))))
