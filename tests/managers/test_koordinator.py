"""telco/upf is pinned to 4-5,12-13; shop/web is whatever a test makes it."""

import pytest

from tests.support.dra_nodes import UPF, WEB, judged, only, unchecked
from tests.support.hosts import Host, by_subject, codes
from tests.support.koordinator_nodes import pod, published

PINNED, SHARED = "4-5,12-13", "0-3,6-11,14-15"
ON_NUMA_1 = {"numaNodeResources": [{"node": 1, "resources": {"cpu": "2"}}]}


@pytest.fixture
def node(tmp_path):
    node = Host(tmp_path)
    for subject, cpus in ((UPF, PINNED), ("telco/upf/helper", PINNED), (WEB, SHARED)):
        node.start(subject)
        node.set_cpuset(subject, cpus)
    node.set_policy_none()
    return node


def pods(node, upf="LSR", web="LS", status=None):
    return [pod(node, "telco/upf", upf, {"cpuset": PINNED}), pod(node, "shop/web", web, status)]


def test_a_healthy_node_is_quiet_although_a_pod_shares_its_set_and_the_pools_hold_reserved_cpus(node):
    document = node.document(*pods(node), published())

    assert (document["findings"], document["unchecked"]) == ([], [])
    assert [c["declared"] for c in document["containers"]] == [SHARED, PINNED, PINNED]
    assert [document["capacity"][key] for key in ("total", "held", "free")] == [14, 4, 10]


@pytest.mark.parametrize(
    ("upf", "web", "status", "cpus", "expected"),
    [
        pytest.param("LSR", "LS", None, "0-15", ["cpuset-drift", "exclusive-overlap"], id="ls-on-pinned-cpus"),
        pytest.param("LSE", "BE", None, "3-4", ["exclusive-overlap"], id="be-on-lse-cpus"),
        pytest.param("LSR", "BE", None, "3-4", [], id="be-on-lsr-cpus"),
        pytest.param("LSE", "BE", None, "2", [], id="be-follows-demand"),
        pytest.param("LSR", "LSR", {"cpuset": "5-6,13-14"}, "5-6,13-14", ["exclusive-overlap"], id="two-pods-overlap"),
        pytest.param("LSR", "LSR", {"cpuset": "6,14"}, "6", ["cpuset-drift"], id="differs-from-annotation"),
        pytest.param("LSR", "LSR", {"cpuset": "6,14,99"}, "6,14", ["granted-cpu-offline"], id="absent-cpu"),
        pytest.param("LSR", "LS", ON_NUMA_1, "6-7,14-15", [], id="bound-to-a-numa-node"),
        pytest.param("LSR", "LS", ON_NUMA_1, SHARED, ["cpuset-drift"], id="off-its-numa-node"),
        pytest.param("LSR", "SYSTEM", None, "1,9", [], id="system-set"),
        pytest.param("LSR", None, None, SHARED, [], id="no-class"),
        pytest.param("LSR", "LS", "{", SHARED, ["manager-misconfigured"], id="annotation-is-not-json"),
        pytest.param("LSR", "LS", {"cpuset": "x"}, SHARED, ["manager-misconfigured"], id="cpuset-does-not-parse"),
    ],
)
def test_containers(node, upf, web, status, cpus, expected):
    node.set_cpuset(WEB, cpus)

    document = node.document(*pods(node, upf, web, status), published(system_qos_resource={"cpuset": "1,9"}))

    assert codes(document) == expected


@pytest.mark.parametrize("first", [pytest.param("0-3,8-11,99", id="absent-cpu"), pytest.param("x", id="unparsable")])
def test_a_bad_published_pool(node, first):
    assert codes(node.document(*pods(node), published(first))) == ["manager-misconfigured"]


@pytest.mark.parametrize(("phase", "is_listed"), [("Succeeded", False), ("Pending", True)])
def test_a_pod_that_does_not_run_overlaps_nothing(node, phase, is_listed):
    other = pod(node, "telco/job", "LSR", {"cpuset": PINNED}, app=4)
    other["status"]["phase"] = phase

    document = node.document(*pods(node), other, published())

    assert (codes(document), "telco/job/app" in by_subject(document)) == ([], is_listed)


def test_the_static_policy_keeps_its_own_containers(host):
    given = [pod(host, "telco/upf", None, app=2), pod(host, "shop/web", None)]

    document = host.document(*given, published("0,2-3,8,10-11"))

    assert (codes(document), {c["manager"] for c in document["containers"]}) == ([], {"kubelet"})


def test_objects_alone_give_grants_and_their_overlap(node):
    assert by_subject(judged(None, [*pods(node), published()]))[UPF]["declared"] == PINNED
    assert only(judged(None, pods(node, web="LSR", status={"cpuset": "5"})), "manager-misconfigured")["cpus"] == "5"


def test_without_the_pods_nothing_is_judged(node):
    document = node.document(published())

    assert (codes(document), unchecked(document) >= {"cpuset-drift", "manager-misconfigured"}) == ([], True)


@pytest.mark.parametrize(
    ("upf", "cpus", "declared", "expected"),
    [
        pytest.param("LSR", "4-7,12-15", "4-7,12-15", [], id="on-its-pool"),
        pytest.param("LSR", "2-3", None, [], id="suppressed-without-the-gate"),
        pytest.param("LSE", "4-7,12-15", "4-7,12-15", ["exclusive-overlap"], id="the-pool-has-lse-cpus"),
    ],
)
def test_best_effort_pools(node, upf, cpus, declared, expected):
    node.set_cpuset(WEB, cpus)
    pools = [{"node": 0, "cpuset": "0-3,8-11"}, {"node": 1, "cpuset": "4-7,12-15"}]

    document = node.document(*pods(node, upf, "BE", ON_NUMA_1), published(be_cpu_shared_pools=pools))

    assert (codes(document), by_subject(document)[WEB]["declared"]) == (expected, declared)


def test_a_best_effort_pool_with_an_absent_cpu(node):
    document = node.document(*pods(node), published(be_cpu_shared_pools=[{"node": 0, "cpuset": "0,99"}]))

    assert only(document, "manager-misconfigured")["cpus"] == "99"


@pytest.mark.parametrize("sign", ["container", "pod", "process", "label", None])
def test_beside_the_static_policy_any_sign_of_koordlet_keeps_its_cpusets_from_being_drift(host, sign):
    agent = {"container": "k/x/koordlet", "pod": "k/ack-koordlet-x7k2p/app"}.get(sign, "k/x/app")
    host.start(agent)
    host.set_cpuset(WEB, "6-7,14-15")
    if sign == "process":
        host.remove("var/log")
        host.write(f"proc/{host.pids[agent]}/comm", "koordlet\n")

    document = host.document(*[pod(host, "shop/web", "LS")] * (sign == "label"))

    assert (codes(document), "cpuset-drift" in unchecked(document)) == (
        ([], True) if sign else (["cpuset-drift"], False)
    )


@pytest.mark.parametrize(
    ("upf", "qos", "expected"),
    [
        ("LSR", "besteffort", []),
        ("LSE", "besteffort", ["exclusive-overlap"]),
        ("LSR", "burstable", ["exclusive-overlap"]),
    ],
)
def test_without_its_pod_a_best_effort_container_is_known_by_its_cgroup(node, upf, qos, expected):
    node.start("batch/job/app", qos=qos)
    node.set_cpuset("batch/job/app", "3-4")
    node.set_policy_none()

    assert codes(node.document(*pods(node, upf), published())) == expected


def test_pods_that_were_written_without_a_uid_are_judged_alike(node):
    node.set_cpuset(WEB, "0-15")
    by_hand = pods(node)
    for one in by_hand:
        del one["metadata"]["uid"]

    document = node.document(*by_hand, published())

    assert (codes(document), len(document["containers"])) == (["cpuset-drift", "exclusive-overlap"], 3)
