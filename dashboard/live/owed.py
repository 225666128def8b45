"""Which nodes a client has yet to be sent. It holds names, not data, so it cannot outgrow the fleet."""

from collections.abc import Iterable

_NODES_PER_FRAME = 200


class Owed:
    """What has just changed goes ahead of the backlog, so that a snapshot does not hold up a change."""

    def __init__(self) -> None:
        self.backlog: set[str] = set()
        self._changed: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._changed or self.backlog)

    def note(self, changed: Iterable[str]) -> None:
        self._changed.update(changed)

    def take(self) -> set[str]:
        names, self._changed = self._changed, set()
        if len(names) > _NODES_PER_FRAME:
            self.backlog |= names
            names = set()
        self.backlog -= names
        names.update(self.backlog.pop() for _ in range(min(len(self.backlog), _NODES_PER_FRAME - len(names))))
        return names
