import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.cpuset import CpuSet
from cpumodel.moments import to_datetime
from cpumodel.outliers import Member, find_outliers
from cpumodel.report import NodeReport
from cpumodel.simulation.profiles import Shape, build_topology
from cpumodel.traits import compare_nodes, traits_of
from tests.support.stories import report

CONFIG = report().kubelet_config


def node(kernel_args=(("nohz_full", "1-7"),), **changes):
    document = build_document("node", to_datetime(0), replace(report(), **changes))
    return replace(document, kernel_args=None if kernel_args is None else dict(kernel_args))


def outliers(*documents, labels=None, label=None):
    labels = labels or [{"pool": "ran"}] * len(documents)
    members = (Member(f"n{n}", False, labels[n], traits_of(one)) for n, one in enumerate(documents))
    return find_outliers(members, label)


@pytest.mark.parametrize(
    ("odd", "trait", "value", "usual"),
    [
        (node(topology=build_topology(Shape(2, 1, 1, 4, threads=1))), "SMT", "off", "2 threads a core"),
        (
            node(topology=build_topology(Shape(2, 2, 1, 4))),
            *("NUMA layout", "2 sockets, 4 NUMA nodes of 2 cores", "2 sockets, 2 NUMA nodes of 4 cores"),
        ),
        (node(kubelet_config=replace(CONFIG, reserved_cpus=CpuSet.parse("0-1"))), "reserved CPUs", "0-1", "0,8"),
        (
            node(kubelet_config=replace(CONFIG, options={"full-pcpus-only": "true"})),
            *("policy option full-pcpus-only", "true", "not set"),
        ),
        (node(kernel_args={}), "kernel argument nohz_full", "not set", "1-7"),
    ],
)
def test_the_odd_one_out(odd, trait, value, usual):
    first, second, third = outliers(node(), odd, node())

    assert [one.odd for one in (first, second, third)] == [False, True, False]
    assert (trait, value, usual) in [(one.trait, one.value, one.usual) for one in second.differences]
    assert f"{trait}: {value} instead of {usual}" in second.message


def test_what_is_unknown_or_only_spelled_out_is_no_difference():
    spelled_out = node(kubelet_config=replace(CONFIG, options={"full-pcpus-only": "false"}))

    found = outliers(node(), node(), spelled_out, node(kernel_args=None, topology=None))

    assert [one.differences for one in found] == [[]] * 4
    assert {"SMT", "NUMA layout", "kernel argument nohz_full"} <= set(found[-1].unknown)


def test_a_node_of_which_nothing_is_known_is_not_called_the_only_one():
    blank = build_document("node", to_datetime(0), NodeReport())

    found = outliers(node(), node(), blank)[-1]

    assert (found.odd, found.message) == (None, "No trait is known for both n2 and another node of its pool.")


def test_a_split_pool_has_no_odd_one():
    found = outliers(*[node()] * 3, *[node(kernel_args={})] * 2)

    assert {(one.odd, one.differences[0].usual) for one in found} == {(False, None)}


@pytest.mark.parametrize(
    ("labels", "label", "expected"),
    [
        ([{"pool": "a"}, {"pool": "a"}, {"pool": "b"}], None, [False, False, None]),
        ([{"pool": "a", "zone": "z"}, {"pool": "b", "zone": "z"}, {"zone": "z"}], "zone", [False, False, True]),
        (
            [{"node-role.kubernetes.io/worker": ""}] * 2 + [{"node-role.kubernetes.io/master": ""}],
            None,
            [False, False, None],
        ),
        ([None] * 3, None, [False, False, True]),
        ([None] * 3, "zone", [None] * 3),
    ],
)
def test_a_node_is_compared_within_its_pool(labels, label, expected):
    assert [one.odd for one in outliers(node(), node(), node(kernel_args={}), labels=labels, label=label)] == expected


def test_two_nodes_side_by_side():
    other = node(topology=build_topology(Shape(2, 1, 1, 4, threads=1)), kernel_args=None)

    traits = {one.name: (one.values, one.differs) for one in compare_nodes([node(), other]).traits}

    assert traits["SMT"] == (["2 threads a core", "off"], True)
    assert traits["NUMA layout"][1] is False
    assert traits["kernel argument nohz_full"] == (["1-7", None], None)
