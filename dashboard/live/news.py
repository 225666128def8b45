"""What has changed since the last frame. Only the newest of each node is kept, so it cannot pile up."""

from dataclasses import dataclass, field


@dataclass
class News:
    """`summaries` is JSON by node. `documents` names the nodes whose document changed but whose summary did not.

    `epochs` dates the summaries, since those of two replicas can overtake each other when an agent moves.
    """

    summaries: dict[str, bytes] = field(default_factory=dict)
    documents: set[str] = field(default_factory=set)
    usage: dict[str, tuple[int, bytes]] = field(default_factory=dict)
    epochs: dict[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.summaries or self.documents or self.usage)

    def add_usage(self, node: str, at: int, percent: bytes) -> None:
        if node not in self.usage or self.usage[node][0] <= at:
            self.usage[node] = (at, percent)

    def merge(self, later: "News") -> None:
        self.summaries.update(later.summaries)
        self.epochs.update(later.epochs)
        self.documents |= later.documents
        for node, (at, percent) in later.usage.items():
            self.add_usage(node, at, percent)
