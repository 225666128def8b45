"""What one agent may ask of a replica; docs/limits.md gives the reasons."""

from collections.abc import Hashable

from django.conf import settings

from dashboard.allowances import Allowance, Allowances

MIB = 2**20
HELLO_BYTES = 64 * 1024
HELLO_SECONDS = 30
# Past these the socket is not read until the writer has caught up, which slows the agent down.
QUEUED_MESSAGES = 100
QUEUED_BYTES = MIB
QUEUED_MESSAGES_OF_ALL = 10_000
QUEUED_BYTES_OF_ALL = 64 * MIB
UNREAD_REPLIES = 1000
_SECONDS_PER_DAY = 86400


class NodeAllowance:
    """The bursts hold the fullest buffer that an agent can have."""

    __slots__ = ("_bytes", "_messages", "hellos", "writer_seconds")

    def __init__(self) -> None:
        self.hellos = Allowance(30, 1)
        self._messages = Allowance(10_000, 20)
        self._bytes = Allowance(128 * MIB, 2 * MIB)
        self.writer_seconds = Allowance(30, 0.1)

    @property
    def is_unused(self) -> bool:
        return all(one.is_unused for one in (self.hellos, self._messages, self._bytes, self.writer_seconds))

    def spend(self, size: int) -> tuple[float, str]:
        """For one message. Returns the seconds for which the node is over a limit, or 0, and which limit."""
        return max(
            (self._messages.spend(1), "messages"),
            (self._bytes.spend(size), "bytes"),
            (self.writer_seconds.spend(0), "processing time"),
        )


class AgentLimits:
    def __init__(self) -> None:
        self.of_node = Allowances(NodeAllowance)
        self.queued_messages = self.queued_bytes = 0
        names = settings.MAX_AGENTS_PER_TOKEN
        self._new_names = Allowances(lambda: Allowance(names, names / _SECONDS_PER_DAY))

    def may_add_node(self, token: Hashable) -> bool:
        """Asked by the writer's thread only."""
        return self._new_names[token].take_one()
