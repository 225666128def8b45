"""When the interpreter searches for reference cycles. Every thread stands still meanwhile.

Left alone it goes by how many objects were added. But a large fleet replaces its objects all the time, so even a
search of the young ones takes a quarter of a second, however soon after the last. Hence few searches, by the clock.
"""

import asyncio
import ctypes
import gc
from itertools import count

_MOST_NEW_OBJECTS = 150_000  # More than a question about the whole fleet holds at once.
_YOUNG, _ALL = 1, 2
_TURN_SECONDS = 60
_TURNS_PER_FULL_SEARCH = 60
# A request that is under way during a search is old afterwards, and only a full one frees its body.
_MOST_BYTES = {_ALL: 128 * 2**20, _YOUNG: 32 * 2**20}


class Collector:
    def __init__(self) -> None:
        self._bytes = dict.fromkeys(_MOST_BYTES, 0)  # Since the last search of each kind.

    async def collect_forever(self) -> None:
        gc.set_threshold(_MOST_NEW_OBJECTS, 10, 10)
        for turn in count(1):
            await asyncio.sleep(_TURN_SECONDS)
            self._collect(_YOUNG if turn % _TURNS_PER_FULL_SEARCH else _ALL)
            await asyncio.to_thread(give_back_free_memory)

    def note_left_behind(self, size: int) -> None:
        """So many bytes hang on a cycle, such as a request's body. To the interpreter they are one object."""
        self._bytes = {generation: before + size for generation, before in self._bytes.items()}
        if due := [generation for generation, most in _MOST_BYTES.items() if self._bytes[generation] > most]:
            self._collect(max(due))

    def _collect(self, generation: int) -> None:
        self._bytes = {**self._bytes, _YOUNG: 0, generation: 0}
        gc.collect(generation)


def give_back_free_memory() -> None:
    """glibc keeps what is freed between blocks in use, so a roll-up or a long answer would raise the size for good."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


collector = Collector()
