"""The messages between an agent and the dashboard; docs/agent-protocol.md describes the conversation.

Any older agent must work with any newer dashboard: add fields with defaults, and change none.
"""

import hashlib
import re
import zlib
from typing import Annotated, Any, cast

import msgspec
from msgspec import Meta, Struct

from cpumodel.codec import msgpack_decoder, to_msgpack
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CONTAINERS, MAX_CPUS
from cpumodel.moments import LAST_MOMENT
from cpumodel.report import ContainerCounters, NodeReport

PROTOCOL_VERSION = 1
AGENT_PATH = "ws/v1/agent/"
MAX_MESSAGE_BYTES = 8 * 2**20
UNKNOWN_PERCENT = 255
CLOSE_MALFORMED = 4400
CLOSE_FORBIDDEN = 4403
CLOSE_REPLACED = 4409
CLOSE_LIMIT = 4429

NODE_NAME = re.compile(r"\A[A-Za-z0-9][A-Za-z0-9._-]{0,252}\Z")
_PLAIN, _COMPRESSED = b"\0", b"\1"
_COMPRESS_ABOVE_BYTES = 512
_VALID_PERCENTS = bytes([*range(101), UNKNOWN_PERCENT])

Moment = Annotated[int, Meta(ge=0, le=LAST_MOMENT)]
Digest = Annotated[bytes, Meta(max_length=32)]
Percents = Annotated[bytes, Meta(max_length=MAX_CPUS)]


class WireError(ValueError):
    """A frame is not a message of the protocol."""


class _Message(Struct, frozen=True, tag_field="type", tag=str.lower):
    pass


class Hello(_Message, frozen=True):
    version: int
    node: Annotated[str, Meta(pattern=NODE_NAME.pattern)]
    stream: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,32}\Z")]
    sent_at: Moment
    agent_version: Text = ""
    simulated: bool = False


class State(_Message, frozen=True):
    """The digest is the agent's own, since a dashboard that knows more fields would compute another."""

    number: Count
    at: Moment
    report: NodeReport
    digest: Digest = b""


class Usage(_Message, frozen=True):
    """How busy each CPU was since the previous sample: a percentage per byte, indexed by CPU number."""

    number: Count
    at: Moment
    percent: Percents

    def __post_init__(self) -> None:
        _check_percents(self.percent)


class Counters(_Message, frozen=True):
    number: Count
    at: Moment
    containers: Annotated[list[ContainerCounters], Meta(max_length=MAX_CONTAINERS)]


class Live(_Message, frozen=True):
    """A usage sample for the people watching. It is neither stored nor acknowledged."""

    percent: Percents

    def __post_init__(self) -> None:
        _check_percents(self.percent)


class Unchanged(_Message, frozen=True):
    """The node was read at `at`, and its state is the one with this digest."""

    at: Moment
    digest: Digest


class Welcome(_Message, frozen=True):
    """`digest` is that of the newest state that the dashboard holds for the node."""

    version: int
    digest: Digest = b""


class Ack(_Message, frozen=True):
    numbers: list[int]


class Watch(_Message, frozen=True):
    live: bool


class Rescan(_Message, frozen=True):
    """Read the node now, and answer with its state or with `Unchanged`."""

    send_state: bool = False


class Busy(_Message, frozen=True):
    """The dashboard is about to close the connection, and asks for a pause before the next one."""

    retry_seconds: Annotated[float, Meta(ge=0, le=3600)]


Numbered = State | Usage | Counters
FromAgent = Hello | Numbered | Live | Unchanged
FromDashboard = Welcome | Ack | Watch | Rescan | Busy

_FROM_AGENT = msgpack_decoder(FromAgent)
_FROM_DASHBOARD = msgpack_decoder(FromDashboard)


def encode(message: FromAgent | FromDashboard) -> bytes:
    packed = to_msgpack(message)
    return _COMPRESSED + zlib.compress(packed) if len(packed) > _COMPRESS_ABOVE_BYTES else _PLAIN + packed


def decode_from_agent(frame: bytes) -> FromAgent:
    return decode_unpacked(unpack(frame))


def decode_unpacked(body: bytes) -> FromAgent:
    return cast(FromAgent, _decode(_FROM_AGENT, body))


def decode_from_dashboard(frame: bytes) -> FromDashboard:
    return cast(FromDashboard, _decode(_FROM_DASHBOARD, unpack(frame)))


def unpack(frame: bytes, most_bytes: int = MAX_MESSAGE_BYTES) -> bytes:
    kind, body = frame[:1], frame[1:]
    if kind == _COMPRESSED:
        inflater = zlib.decompressobj()
        try:
            body = inflater.decompress(body, most_bytes + 1)
        except zlib.error as error:
            raise WireError(str(error)) from error
        if len(body) <= most_bytes and not inflater.eof:
            raise WireError("the compressed message is cut short")
    elif kind != _PLAIN:
        raise WireError("a frame starts with 0 (plain) or 1 (compressed)")
    if len(body) > most_bytes:
        limit = f"{most_bytes // 2**20} MiB" if most_bytes >= 2**20 else f"{most_bytes // 2**10} KiB"
        raise WireError(f"the message is larger than {limit}")
    return body


def report_digest(report: NodeReport) -> bytes:
    return hashlib.blake2b(to_msgpack(report), digest_size=16).digest()


def _check_percents(percent: bytes) -> None:
    if percent.translate(None, _VALID_PERCENTS):
        raise ValueError(f"a CPU's usage is 0 to 100, or {UNKNOWN_PERCENT} for unknown")


def _decode(decoder: msgspec.msgpack.Decoder[Any], body: bytes) -> object:
    try:
        return decoder.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise WireError(str(error)) from error
    except RecursionError as error:
        raise WireError("the message is nested too deeply") from error
