"""Which NUMA nodes a distributed allocation uses: those that leave the nodes as even as possible.

The kubelet tries every combination and keeps the first of the best. This finds the same one without trying them all.
"""

import heapq
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cpumodel.allocator.effort import Effort

Nodes = tuple[int, ...]  # Positions in the machine's NUMA order.


class Choice(NamedTuple):
    """`members` get an equal share each, and `extra` the remainder. A lower score is more even."""

    score: float
    members: Nodes
    extra: Nodes


def choose_nodes(available: list[int], size: int, count: int, group: int, effort: Effort) -> Choice | None:
    share = count // size // group * group
    remainder = count - share * size

    def scored(members: Nodes) -> Choice | None:
        if sum(available[place] // group * group for place in members) < count:
            return None
        left = _less(available, members, share)
        if remainder == 0:
            return Choice(_deviation(left), members, ())
        best = _choose_extra(left, [place for place in members if left[place] >= group], remainder, group, effort)
        return best and Choice(best.score, members, best.extra)

    candidates = [place for place, cpus in enumerate(available) if cpus >= share]
    best = _first_best(available, candidates, size, scored, _Taking(share, remainder, group), effort)
    if best is None:
        return None
    return best._replace(members=_overwritten(best.members, range(len(available)), has_stopped=best.score == 0))


def _choose_extra(left: list[int], roomy: list[int], remainder: int, group: int, effort: Effort) -> Choice | None:
    def scored(extra: Nodes) -> Choice | None:
        if sum(left[place] // group * group for place in extra) < remainder:
            return None
        return Choice(_deviation(_after_rounds(left, extra, remainder, group)), extra, extra)

    best: Choice | None = None
    for size in range(len(roomy), 0, -1):
        # The remainder runs out before it reaches the later members, so those are just the next in line.
        reached = min(size, remainder // group)
        taking = _Taking(group, remainder - reached * group, group)
        ceiling = best.score if best else math.inf
        found = _first_best(left, roomy[: len(roomy) - size + reached], reached, scored, taking, effort, ceiling)
        if found:
            after = roomy.index(found.extra[-1]) + 1
            best = found._replace(extra=(*found.extra, *roomy[after : after + size - reached]))
    return best and best._replace(extra=_overwritten(best.extra, roomy, has_stopped=False))


class _Taking(NamedTuple):
    """Each member gives `each` CPUs, and together they give `rest` more in whole groups."""

    each: int
    rest: int
    group: int

    def best_score(self, values: list[int], members: Nodes) -> float:
        """No way of giving the rest is more even than always taking from the fullest member."""
        fullest = [self.each - values[place] for place in members]
        heapq.heapify(fullest)
        for _ in range(self.rest // self.group):
            heapq.heapreplace(fullest, fullest[0] + self.group)
        return _deviation([*(-v for v in fullest), *(v for place, v in enumerate(values) if place not in members)])


def _first_best(
    values: list[int],
    candidates: list[int],
    size: int,
    scored: Callable[[Nodes], Choice | None],
    taking: _Taking,
    effort: Effort,
    ceiling: float = math.inf,
) -> Choice | None:
    """The lexicographically first combination with the lowest score, if that is below `ceiling`."""

    def fullest(start: int, number: int) -> list[int]:
        return sorted(candidates[start:], key=values.__getitem__, reverse=True)[:number]

    # If the fullest nodes do not qualify, none do. If they do, nothing that scores worse needs a look.
    seed = scored(tuple(sorted(fullest(0, size)))) if len(candidates) >= size else None
    if seed is None:
        return None
    best: Choice | None = None

    def extend(chosen: Nodes, start: int) -> None:
        nonlocal best, ceiling
        effort.spend(len(values) // 8 + 1)
        bound = taking.best_score(values, (*chosen, *fullest(start, size - len(chosen))))
        if bound > seed.score or bound >= ceiling:
            return
        if len(chosen) == size:
            if (found := scored(chosen)) and found.score < ceiling:
                best, ceiling = found, found.score
            return
        tried = set()  # An earlier node with as many CPUs can do all that a later one can, and wins the tie.
        for index in range(start, len(candidates) - size + len(chosen) + 1):
            if (value := values[candidates[index]]) not in tried:
                tried.add(value)
                extend((*chosen, candidates[index]), index + 1)

    extend((), 0)
    return best


def _overwritten(winner: Nodes, items: Sequence[int], has_stopped: bool) -> Nodes:
    """The kubelet's remembered winner shares its tail with the combinations made after it, which overwrite that."""
    size = len(winner)
    kept = 2 ** ((size - 1).bit_length() - 1) + 1 if size > 3 else size  # Go's slices grow by doubling.
    if kept == size:
        return winner
    if not has_stopped:
        return (*winner[:kept], *items[kept - size :])
    for position in range(size - 1, kept - 1, -1):  # It makes one more combination before it stops.
        following = items.index(winner[position]) + 1
        if following + size - position <= len(items):
            return (*winner[:position], *items[following : following + size - position])
    return winner


def _less(values: list[int], members: Nodes, amount: int) -> list[int]:
    return [value - amount * (place in members) for place, value in enumerate(values)]


def _after_rounds(left: list[int], extra: Nodes, remainder: int, group: int) -> list[int]:
    left = list(left)
    while remainder > 0:
        for place in extra:
            if remainder > 0 and left[place] >= group:
                left[place] -= group
                remainder -= group
    return left


def _deviation(numbers: Sequence[int]) -> float:
    count, total = len(numbers), sum(numbers)
    mean = _rounded(total / count)
    squares = sum(number * number for number in numbers) - 2 * mean * total + count * mean * mean
    return _rounded(math.sqrt(max(0, squares) / count))


def _rounded(number: float) -> float:
    return math.floor(number * 1000 + 0.5) / 1000  # Go rounds halves away from zero.
