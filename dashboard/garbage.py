"""When the interpreter searches for reference cycles. Every thread stands still meanwhile.

Left alone it goes by how many objects were added. But a large fleet replaces its objects all the time, so even a
search of the young ones takes a quarter of a second, however soon after the last. Hence few searches, by the clock.
"""

import asyncio
import gc
from itertools import count

_MOST_NEW_OBJECTS = 150_000  # More than a question about the whole fleet holds at once.
_MOST_BYTES = 32 * 2**20
_YOUNG, _ALL = 1, 2
_YOUNG_SECONDS = 60
_ALL_ONE_IN = 60


class Collector:
    def __init__(self) -> None:
        self._bytes = 0

    async def collect_forever(self) -> None:
        gc.set_threshold(_MOST_NEW_OBJECTS, 10, 10)
        for turn in count(1):
            await asyncio.sleep(_YOUNG_SECONDS)
            self._collect(_YOUNG if turn % _ALL_ONE_IN else _ALL)

    def note_left_behind(self, size: int) -> None:
        """So many bytes hang on a cycle, such as a request's body. To the interpreter they are one object."""
        self._bytes += size
        if self._bytes > _MOST_BYTES:
            self._collect(_YOUNG)

    def _collect(self, generation: int) -> None:
        self._bytes = 0
        gc.collect(generation)


collector = Collector()
