from collections.abc import Iterator

from cpumodel.document import Finding, Unchecked
from cpumodel.state import NodeState


def explain(state: NodeState) -> NodeState:
    return state


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    yield from ()
