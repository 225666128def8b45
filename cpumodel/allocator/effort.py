from cpumodel.allocator.errors import UnpredictableError

_MOST_STEPS = 200_000  # Enough to go through every set of 16 NUMA nodes.


class Effort:
    """Ends a search over sets of NUMA nodes that a very large machine would make endless."""

    def __init__(self) -> None:
        self._left = _MOST_STEPS

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise UnpredictableError("the machine has too many NUMA nodes to search")
