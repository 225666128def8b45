"""The ways in which the kubelet refuses a container, and the ways in which its choice can be unknown."""


class AllocationError(Exception):
    """The kubelet would refuse. `reason` is the word that it would put in the pod's status."""

    reason = "UnexpectedAdmissionError"
    container: str | None = None


class NotEnoughCpusError(AllocationError):
    def __init__(self, requested: int, available: int) -> None:
        self.requested, self.available = requested, available


class AccountingError(AllocationError):
    """Distributed allocation did not add up."""


class SmtAlignmentError(AllocationError):
    """`physical` is the number of free CPUs outside the reserved cores, where that is the trouble."""

    reason = "SMTAlignmentError"

    def __init__(self, requested: int, per_core: int, physical: int | None = None) -> None:
        self.requested, self.per_core, self.physical = requested, per_core, physical


class TopologyAffinityError(AllocationError):
    """`requested` CPUs had to lie on `most_nodes` NUMA nodes. `free` is by node, and `reused` had to be among them."""

    reason = "TopologyAffinityError"

    def __init__(self, requested: int, most_nodes: int, free: dict[int, int], reused: list[int]) -> None:
        self.requested, self.most_nodes, self.free, self.reused = requested, most_nodes, free, reused


class UnpredictableError(Exception):
    """The kubelet's choice cannot be worked out. The message says why."""
