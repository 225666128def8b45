"""The odd one out: a node that is built or set up unlike the rest of its pool."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from cpumodel.text import counted
from cpumodel.traits import Traits, tabulate

_ROLES = "node-role.kubernetes.io/"
# A node's pool is named by the first of these that it has. Its roles count as one label.
POOL_LABELS = (
    "pool",
    "nodepool",
    "node-pool",
    "karpenter.sh/nodepool",
    "eks.amazonaws.com/nodegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    _ROLES,
    "node.kubernetes.io/instance-type",
)


class Member(NamedTuple):
    name: str
    simulated: bool
    labels: dict[str, str] | None
    traits: Traits


class Difference(Struct, frozen=True):
    """`usual` is what at least two thirds of the `known` nodes have, and null if the pool is split."""

    trait: str
    value: str
    usual: str | None
    nodes_with_value: int
    nodes_known: int


class Outlier(Struct, frozen=True, kw_only=True):
    """A node among the `group_size` nodes whose label `group_by` is `group`.

    `odd` is null where there is nothing to go by. `unknown` names the traits that could not be compared.
    """

    node: str
    simulated: bool
    group_by: str | None
    group: str | None
    group_size: int
    odd: bool | None
    message: str
    differences: list[Difference]
    unknown: list[str]


def find_outliers(members: Iterable[Member], label: str | None = None) -> list[Outlier]:
    """Every node, by name. Without `label`, the nodes that have no pool label are one pool."""
    pools: dict[tuple[str | None, str | None, bool], list[Member]] = {}
    for member in members:
        pools.setdefault((*_pool_of(member.labels or {}, label), member.simulated), []).append(member)
    judged = (one for (key, value, _), pool in pools.items() for one in _judge(key, value, pool))
    return sorted(judged, key=lambda one: one.node)


def _pool_of(labels: dict[str, str], label: str | None) -> tuple[str | None, str | None]:
    if label:
        return label, labels.get(label)
    if roles := sorted(key.removeprefix(_ROLES) for key in labels if key.startswith(_ROLES)):
        labels = {**labels, _ROLES: ",".join(roles)}
    return next(((key, labels[key]) for key in POOL_LABELS if key in labels), (None, None))


def _judge(label: str | None, value: str | None, pool: Sequence[Member]) -> Iterator[Outlier]:
    lacks_label = label is not None and value is None
    table = [] if lacks_label else list(tabulate([member.traits for member in pool]))
    judged = [_differences(name, Counter(filter(None, values))) for name, values in table]
    for place, member in enumerate(pool):
        own = [(name, values[place], by_value) for (name, values), by_value in zip(table, judged, strict=True)]
        compared = [by_value[its] for _, its, by_value in own if its in by_value]
        differences = list(filter(None, compared))
        if lacks_label:
            odd, message = None, f"{member.name} is not known to have the label {label}."
        elif len(pool) == 1:
            odd, message = None, f"{member.name} has no other node to be compared with."
        elif not compared:
            odd, message = None, f"No trait is known for both {member.name} and another node of its pool."
        else:
            odd, message = _conclusion(member.name, differences, len(pool) - 1)
        yield Outlier(
            node=member.name,
            simulated=member.simulated,
            group_by=label,
            group=value,
            group_size=len(pool),
            odd=odd,
            message=message,
            differences=differences,
            unknown=[name for name, its, _ in own if its is None],
        )


def _differences(trait: str, count: Counter[str]) -> dict[str | None, Difference | None]:
    """By each value, with `None` for the usual one. Empty where too few nodes are known to compare them."""
    known = count.total()
    usual = next((value for value, number in count.items() if 3 * number >= 2 * known), None)
    return {
        value: None if value == usual else Difference(trait, value, usual, number, known)
        for value, number in count.items()
        if known > 1
    }


def _conclusion(name: str, differences: list[Difference], others: int) -> tuple[bool, str]:
    if odd := [one for one in differences if one.usual is not None]:
        parts = (f"{one.trait}: {one.value} instead of {one.usual}" for one in odd)
        return True, f"{name} differs from most of its pool in {'; '.join(parts)}."
    if differences:
        return False, f"The pool of {name} has no usual {', '.join(one.trait for one in differences)}."
    return False, f"{name} is like most of its pool, which has {counted(others, 'other node')}."
