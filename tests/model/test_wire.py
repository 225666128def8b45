import zlib

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpumodel import report, wire
from cpumodel.cpuset import CpuSet
from cpumodel.moments import LAST_MOMENT
from cpumodel.simulation.profiles import Shape, build_topology

text = st.text(st.characters(min_codepoint=32, codec="utf-8"), max_size=12)
counts = st.integers(0, 2**63 - 1)
moments = st.integers(0, LAST_MOMENT)
cpus = st.builds(CpuSet.of, st.lists(st.integers(0, 8191), max_size=8))
percents = st.builds(bytes, st.lists(st.sampled_from([*range(101), 255]), max_size=700))
containers = st.builds(
    report.ContainerCgroup, text, text, st.booleans(), st.none() | text, st.none() | cpus, st.none() | cpus
)
reports = st.builds(
    report.NodeReport,
    topology=st.none() | st.builds(build_topology, st.sampled_from([Shape(1, 1, 1, 2), Shape(2, 2, 4, 16)])),
    pods=st.none()
    | st.lists(st.builds(report.PodCgroup, text, st.just("Burstable"), st.lists(containers, max_size=3))),
    pod_names=st.dictionaries(text, st.builds(report.PodName, text, text), max_size=3),
    checkpoint=st.none() | st.builds(report.Checkpoint, text, cpus, st.dictionaries(text, st.dictionaries(text, cpus))),
    kubelet_config=st.none() | st.builds(report.KubeletConfig, text, reserved_cpus=st.none() | cpus),
    sources=st.lists(st.builds(report.Source, text, st.sampled_from(["ok", "absent", "error"]), text), max_size=3),
)
totals = st.builds(report.CpuCounters, *[st.none() | counts] * 4)
from_agent = st.one_of(
    st.builds(wire.Hello, st.just(1), st.from_regex(wire.NODE_NAME), st.just("0f"), moments, text, st.booleans()),
    st.builds(wire.State, counts, moments, reports),
    st.builds(wire.Usage, counts, moments, percents),
    st.builds(
        wire.Counters, counts, moments, st.lists(st.builds(report.ContainerCounters, text, totals, totals, counts))
    ),
    st.builds(wire.Live, percents),
    st.builds(wire.Unchanged, moments, st.binary(max_size=16)),
)
from_dashboard = st.one_of(
    st.builds(wire.Welcome, st.just(1), st.binary(max_size=16)),
    st.builds(wire.Ack, st.lists(counts)),
    st.builds(wire.Watch, st.booleans()),
    st.builds(wire.Rescan, st.booleans()),
    st.builds(wire.Busy, st.floats(0, 3600)),
)


def plain(**fields):
    return b"\0" + msgspec.msgpack.encode(fields)


@given(from_agent)
def test_an_agents_message_arrives_as_it_was_sent(message):
    assert wire.decode_from_agent(wire.encode(message)) == message


@given(from_dashboard)
def test_a_dashboards_message_arrives_as_it_was_sent(message):
    assert wire.decode_from_dashboard(wire.encode(message)) == message


@given(from_agent, st.data())
def test_a_cut_frame_is_refused(message, data):
    frame = wire.encode(message)

    with pytest.raises(wire.WireError):
        wire.decode_from_agent(frame[: data.draw(st.integers(0, len(frame) - 1))])


@given(from_agent, st.data())
def test_a_damaged_frame_is_a_valid_message_or_a_wire_error(message, data):
    frame = bytearray(wire.encode(message))
    frame[data.draw(st.integers(0, len(frame) - 1))] = data.draw(st.integers(0, 255))
    try:
        decoded = wire.decode_from_agent(bytes(frame))
    except wire.WireError:
        return
    assert wire.decode_from_agent(wire.encode(decoded)) == decoded


@given(st.dictionaries(text, st.builds(report.PodName, text, text), min_size=2, max_size=5))
def test_a_digest_depends_on_content_and_not_on_order(names):
    digest = wire.report_digest(report.NodeReport(pod_names=names))

    assert digest == wire.report_digest(report.NodeReport(pod_names=dict(reversed(names.items()))))
    assert digest != wire.report_digest(report.NodeReport(pod_names=dict(list(names.items())[1:])))


def test_fields_from_a_newer_agent_are_ignored_and_missing_ones_default():
    frame = plain(type="state", number=1, at=2, report={"interrupts": [1]}, novelty=True)

    assert wire.decode_from_agent(frame) == wire.State(1, 2, report.NodeReport())


def topology_with(**levels):
    return {"topology": {"online": "0-1", "offline": "", "sockets": [], "numa": [], "l3": [], "cores": [], **levels}}


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        pytest.param(b"\1" + zlib.compress(bytes(2 * wire.MAX_MESSAGE_BYTES)), "larger", id="bomb"),
        pytest.param(plain(type="live", percent=b"")[:1] + b"\x81\xa1x" + b"\x91" * 500_000, "deep", id="nested"),
        pytest.param(plain(type="usage", number=1, at=1, percent=b"\x65"), "0 to 100", id="101-percent"),
        pytest.param(
            plain(type="state", number=1, at=1, report=topology_with(online="0-99999999999")), "limit", id="cpus"
        ),
        pytest.param(
            plain(type="state", number=1, at=1, report=topology_with(cores=[{"id": 0, "cpus": "0"}] * 2)),
            "overlap",
            id="cpu-in-two-cores",
        ),
        pytest.param(
            plain(type="state", number=1, at=1, report={"sources": [{"name": "a\0", "status": "ok"}]}), "name", id="nul"
        ),
    ],
)
def test_refusals_name_their_cause(frame, cause):
    with pytest.raises(wire.WireError, match=cause):
        wire.decode_from_agent(frame)
