"""What is worked out once must never be served for something else."""

from msgspec.structs import replace

from cpumodel.assemble import build_document, explain_node
from cpumodel.codec import msgpack_decoder, to_msgpack
from cpumodel.cpuset import CpuSet
from cpumodel.moments import to_datetime
from cpumodel.records import Fingerprints, record_fingerprint, records_of
from cpumodel.report import NodeReport
from cpumodel.simulation.fleet import build_fleet
from cpumodel.topology import Group, Topology


def document_on(*cores):
    cpus = CpuSet.parse("0-3")
    groups = [Group(number, CpuSet.parse(core)) for number, core in enumerate(cores)]
    report = NodeReport(topology=Topology(cpus, CpuSet(), [Group(0, cpus)], [], [], groups))
    return build_document("a", to_datetime(0), msgpack_decoder(NodeReport).decode(to_msgpack(report)))


def test_nodes_with_the_same_hardware_share_its_description():
    first, second = document_on("0,2", "1,3"), document_on("0,2", "1,3")

    assert first.topology is second.topology
    assert first.layout is second.layout


def test_hardware_that_differs_only_in_its_siblings_is_told_apart():
    apart, adjacent = document_on("0,2", "1,3"), document_on("0-1", "2-3")

    assert [str(core) for core in apart.layout[0].cores] == ["0,2", "1,3"]
    assert [str(core) for core in adjacent.layout[0].cores] == ["0-1", "2-3"]
    assert (str(apart.topology.core_of[0]), str(adjacent.topology.core_of[0])) == ("0,2", "0-1")


def test_a_changed_state_works_everything_out_again():
    (node,) = build_fleet(1, seed=1)
    state = explain_node(node.name, node.report(), node.objects())
    assert state.pinned

    assert replace(state, containers=[]).pinned == []
    assert replace(state, blockers=["the grants are unknown"]).pinned == []


def test_a_record_that_changed_gets_another_fingerprint():
    (node,) = build_fleet(1, seed=1)
    document = build_document(node.name, to_datetime(0), node.report(), objects=node.objects())
    first, *others = document.containers
    resized, namesake = replace(first, asked=99.0), replace(first, id="another")
    fingerprints = Fingerprints(node.name)

    for containers in ([first, *others], [resized, *others], [first, namesake], [namesake], [first, *others]):
        records = list(records_of(replace(document, containers=containers), []))
        assert fingerprints.of(records) == {record_fingerprint(node.name, record): record for record in records}
