import pytest

from nodeagent.capture import record_node
from nodeagent.roots.folder import FolderRoot
from tests.support.dra_nodes import UPF, WEB, judged, only, unchecked
from tests.support.hosts import Host, by_subject, codes, container_id
from tests.support.nri_nodes import CACHE, SHARED, balloons, cache, export, nested, policy

PRESERVE = "cpu.preserve.resource-policy.nri.io/container.app"


@pytest.fixture
def node(tmp_path):
    node = Host(tmp_path)
    for subject in (UPF, WEB):
        node.start(subject)
    node.set_policy_none()
    return node


@pytest.fixture
def aware(node):
    export(node, UPF, 'EXCLUSIVE_CPUS="4,12"\nISOLATED_CPUS="5,13"\nALL_MEMS="1"\n')
    export(node, WEB, f'SHARED_CPUS="{SHARED}"\n')
    node.set_cpuset(UPF, "4-5,12-13")
    node.set_cpuset(WEB, SHARED)
    return node


@pytest.mark.parametrize(
    ("topology", "upf", "web", "expected"),
    [
        pytest.param(balloons(), "4-7,12-15", "1,6-7,9,14-15", [], id="healthy-with-borrowed-idle-cpus"),
        pytest.param(balloons(), "4-7,12-15", "4-7,12-15", [], id="two-containers-in-one-balloon"),
        pytest.param(balloons("1-2,9"), "4-7,12-15", "1-2,6-7,9,14-15", [], id="resized"),
        pytest.param(balloons(), "4-7", "1,6-7", [], id="hidden-hyperthreads"),
        pytest.param(balloons(upf=None), "0-15", "0-15", [], id="pinning-off-or-preserved-by-rule"),
        pytest.param(balloons(), "0-15", "4-7,12-15", ["cpuset-drift"], id="differs-from-published"),
        pytest.param(balloons(), "4,12", "4-7,12-15", ["cpuset-drift"], id="narrower-than-published"),
        pytest.param(balloons("1,4"), "4-7,12-15", "0,8", ["manager-misconfigured"], id="balloons-overlap"),
        pytest.param(balloons(upf="3-4"), "3-4", "0,8", ["manager-misconfigured"], id="outside-its-balloon"),
        pytest.param(balloons("1,99"), "4-7,12-15", "0,8", ["manager-misconfigured"], id="absent-cpu"),
        pytest.param(balloons("one"), "4-7,12-15", "0,8", ["manager-misconfigured"], id="does-not-parse"),
    ],
)
def test_balloons(node, topology, upf, web, expected):
    node.set_cpuset(UPF, upf)
    node.set_cpuset(WEB, web)

    document = node.document(topology)

    assert codes(document) == expected
    assert not any(container["exclusive"] for container in document["containers"])


def test_objects_alone_give_pools_and_published_sets(node):
    pod = node.pod_object("telco/upf")

    assert by_subject(judged(None, [pod, balloons()]))[UPF]["declared"] == "4-7,12-15"
    document = judged(None, [pod, nested()])
    assert (codes(document), by_subject(document)[UPF]["manager"], document["capacity"]["free"]) == ([], None, None)


def test_a_healthy_topology_aware_node_is_quiet(aware):
    document = aware.document(nested())

    assert (document["findings"], document["unchecked"]) == ([], [])
    assert (by_subject(document)[UPF]["declared"], by_subject(document)[WEB]["pool"]) == ("4-5,12-13", "root")
    assert [document["capacity"][key] for key in ("total", "held", "free")] == [14, 4, 10]
    assert (codes(aware.document()), by_subject(aware.document())[UPF]["exclusive"]) == ([], True)


@pytest.mark.parametrize(
    ("subject", "cpus", "expected"),
    [
        pytest.param(UPF, "4-6,12-13", ["cpuset-drift"], id="differs-from-its-file"),
        pytest.param(WEB, "1-4", ["cpuset-drift", "exclusive-overlap"], id="on-exclusive-cpus"),
        pytest.param(WEB, "5", ["cpuset-drift", "exclusive-overlap"], id="on-isolated-cpus"),
        pytest.param(WEB, "0,8", [], id="on-reserved-cpus"),
    ],
)
def test_topology_aware(aware, subject, cpus, expected):
    aware.set_cpuset(subject, cpus)

    assert codes(aware.document(nested())) == expected


def test_a_container_may_have_exclusive_and_shared_cpus(aware):
    export(aware, UPF, 'EXCLUSIVE_CPUS="4-5,12-13"\nSHARED_CPUS="6-7,14-15"\n')
    aware.set_cpuset(UPF, "4-7,12-15")
    assert codes(aware.document(nested())) == []

    aware.set_cpuset(UPF, "4-5,12-13")
    assert codes(aware.document(nested(), aware.pod_object("telco/upf", app="4500m"))) == ["cpuset-drift"]


def test_a_preserved_container_is_unpinned(aware):
    aware.set_cpuset(WEB, "0-15")
    pod = aware.pod_object("shop/web")
    pod["metadata"]["annotations"][PRESERVE] = "true"

    assert codes(aware.document(nested(), pod)) == []


@pytest.mark.parametrize("given", [[nested()], [balloons(), policy()]], ids=["topology-aware", "balloons"])
def test_a_container_without_a_name_may_be_the_preserved_one(aware, given):
    aware.set_cpuset(WEB, "0-15")
    aware.remove("var/log")
    aware.remove(f"var/lib/nri-resource-policy/containers/{container_id(WEB)}")
    pod = aware.pod_object("shop/web")
    pod["metadata"]["annotations"][PRESERVE] = "true"
    del pod["status"]

    assert codes(aware.document(*given, pod)) == []


def test_the_static_policy_conflicts(host):
    assert "nri" in only(host.document(nested()), "manager-conflict")["subjects"]


def test_files_of_containers_that_are_gone_are_no_sign(host):
    export(host, "old/pod/app", 'EXCLUSIVE_CPUS="2"\n')

    assert [manager["name"] for manager in host.document()["managers"]] == ["kubelet"]


@pytest.mark.parametrize(
    "text", ['EXCLUSIVE_CPUS="$(id)"', 'EXCLUSIVE_CPUS="4', "\0\1", "x" * 2**17], ids=["shell", "cut", "binary", "huge"]
)
def test_a_broken_file_leaves_the_node_unchecked(aware, text):
    export(aware, UPF, text)

    assert codes(aware.document()) == ["source-unreadable"]
    assert "exclusive-overlap" in unchecked(aware.document())


def test_an_unavailable_topology_leaves_balloons_unchecked(node):
    document = judged(node.report(), [balloons()], topologies="the API is down")

    assert codes(document) == ["source-unreadable"]
    assert unchecked(document) >= {"cpuset-drift", "manager-misconfigured"}


def preserving(key, operator, *values):
    return policy(preserve={"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]})


IN_GROUP = {"kind": "Node", "metadata": {"name": "node", "labels": {"config.nri/group": "edge"}}}
DRIFT, EXEMPT, UNKNOWN = (["cpuset-drift"], None), ([], "nri"), ([], None)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        pytest.param([policy()], DRIFT, id="pinned"),
        pytest.param([], UNKNOWN, id="no-policy-in-sight"),
        pytest.param([policy(pinCPU=False)], EXEMPT, id="pinning-off"),
        pytest.param([preserving("name", "In", "db", "app")], EXEMPT, id="preserved-by-name"),
        pytest.param([preserving("pod/name", "Matches", "w?b*")], EXEMPT, id="preserved-by-pattern"),
        pytest.param([preserving("namespace", "NotIn", "telco")], EXEMPT, id="preserved-by-negation"),
        pytest.param([preserving("namespace", "Equals", "telco")], DRIFT, id="another-is-preserved"),
        pytest.param([preserving("pod/labels/tier", "Exists")], UNKNOWN, id="labels-are-not-kept"),
        pytest.param([policy(), policy(name="node.node", pinCPU=False)], EXEMPT, id="the-nodes-own"),
        pytest.param([policy(), policy(name="node.other", pinCPU=False)], DRIFT, id="another-nodes"),
        pytest.param([policy(), policy(name="group.edge", pinCPU=False), IN_GROUP], EXEMPT, id="its-groups"),
        pytest.param([policy(), policy(name="group.edge", pinCPU=False)], UNKNOWN, id="its-group-is-unknown"),
        pytest.param([policy(), policy(namespace="old", pinCPU=False)], UNKNOWN, id="two-namespaces-disagree"),
    ],
)
def test_a_container_in_no_balloon_is_judged_by_the_policy(node, given, expected):
    node.set_cpuset(UPF, "4-7,12-15")
    node.set_cpuset(WEB, "0-15")

    document = node.document(balloons(), node.pod_object("shop/web"), *given)

    assert (codes(document), by_subject(document)[WEB]["manager"]) == expected
    if expected == UNKNOWN:
        assert any(gap["code"] == "cpuset-drift" and WEB in gap["subjects"] for gap in document["unchecked"])


@pytest.mark.parametrize(
    ("pins", "expected"), [(True, {"cpuset-drift", "exclusive-overlap"}), (False, set()), (None, set())]
)
def test_topology_aware_may_pin_nothing(aware, pins, expected):
    for subject in (UPF, WEB):
        aware.set_cpuset(subject, "0-15")

    document = aware.document(nested(), *([] if pins is None else [policy("TopologyAwarePolicy", pinCPU=pins)]))

    assert (set(codes(document)), "cpuset-drift" in unchecked(document)) == (expected, pins is None)


def test_topology_aware_pools_may_change_with_demand(aware):
    export(aware, UPF, 'EXCLUSIVE_CPUS="4-6,12-14"')
    export(aware, WEB, 'SHARED_CPUS="1-3,7,9-11,15"')
    aware.set_cpuset(UPF, "4-6,12-14")
    aware.set_cpuset(WEB, "1-3,7,9-11,15")

    assert codes(aware.document(nested())) == []


@pytest.mark.parametrize(
    ("upf", "web", "expected"),
    [
        pytest.param("4-5,12-13", SHARED, [], id="healthy"),
        pytest.param("4-7,12-15", SHARED, [], id="with-a-pools-shared-cpus"),
        pytest.param("4-6,12-13", SHARED, ["cpuset-drift"], id="drifted"),
        pytest.param("4-5,12-13", "1-4", ["exclusive-overlap"], id="on-exclusive-cpus"),
    ],
)
def test_the_cache_stands_in_for_missing_files(node, upf, web, expected):
    node.write(CACHE, cache("topology-aware", {UPF: "4-5,12-13", WEB: ""}))
    node.set_cpuset(UPF, upf)
    node.set_cpuset(WEB, web)

    document = node.document(nested(), node.pod_object("shop/web"))

    assert (codes(document), by_subject(document)[UPF]["owned"]) == (expected, "4-5,12-13")


def test_the_cache_shows_balloons_without_the_api_while_the_plugin_runs(host):
    host.write(CACHE, cache("balloons"))
    assert codes(host.document()) == []

    host.write(f"proc/{host.pids[WEB]}/comm", "nri-resource-po\n")
    host.set_cpuset(WEB, "4-5")
    assert (codes(host.document()), host.document()["managers"][1]["policy"]) == (["manager-conflict"], "balloons")


@pytest.mark.parametrize(
    ("content", "has_grant"),
    [(cache("topology-aware", {UPF: "4"}), True), ('{"hunter2', False), ('{"PolicyName": ["hunter2"]}', False)],
    ids=["whole", "cut", "another-format"],
)
def test_the_caches_environments_are_not_kept(node, content, has_grant):
    node.write(CACHE, content)

    files = record_node(FolderRoot(str(node.root))).files
    report = node.report()

    assert "hunter2" not in repr((files, report))
    assert (report.nri is not None, "source-unreadable" in codes(node.document())) == (has_grant, False)
    node.write(CACHE, files.get(CACHE, b""))
    assert node.report() == report


@pytest.mark.parametrize(("cpus", "expected"), [("0,8", []), ("0", ["cpuset-drift"])])
def test_without_the_api_the_system_containers_show_the_reserved_cpus(aware, cpus, expected):
    """The policy may put any namespace there."""
    aware.start(dns := "kube-system/dns/app")
    export(aware, dns, f'SHARED_CPUS="{SHARED}"\n')
    for subject, cpuset in ((dns, "0,8"), (WEB, cpus)):
        aware.set_cpuset(subject, cpuset)
    aware.set_policy_none()

    assert codes(aware.document()) == expected
