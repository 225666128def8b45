import pytest

from tests.support.dra_nodes import UPF, WEB, judged, only, unchecked
from tests.support.hosts import Host, by_subject, codes, container_id

PRESERVE = "cpu.preserve.resource-policy.nri.io/container.app"
SHARED = "1-3,6-7,9-11,14-15"


@pytest.fixture
def node(tmp_path):
    node = Host(tmp_path)
    for subject in (UPF, WEB):
        node.start(subject)
    node.set_policy_none()
    return node


def zone(name, kind, parent=None, **sets):
    names = {"cpuset": "cpuset"} | {key: f"{key} cpuset" for key in ("shared", "reserved", "isolated")}
    return {
        "name": name,
        "type": kind,
        "parent": parent,
        "attributes": [{"name": names[k], "value": v} for k, v in sets.items()],
    }


def published(policy, *zones):
    return {
        "apiVersion": "topology.node.k8s.io/v1alpha2",
        "kind": "NodeResourceTopology",
        "metadata": {"name": "node"},
        "attributes": [{"name": "TopologyPolicy", "value": policy}],
        "zones": list(zones),
    }


def balloons(default="1,9", upf="4-7,12-15"):
    return published(
        "balloons",
        zone("reserved[0]", "balloon", cpuset="0,8"),
        zone("default[0]", "balloon", cpuset=default, shared="6-7,14-15"),
        zone("fast[0]", "balloon", cpuset="4-5,12-13", shared="6-7,14-15"),
        *([zone(UPF, "allocation for container", "fast[0]", cpuset=upf)] if upf else []),
    )


def nested():
    return published(
        "topology-aware",
        zone("root", "virtual node", shared=SHARED, reserved="0,8"),
        zone("socket #1", "socket", "root", shared="6-7,14-15"),
    )


def export(node, subject, text):
    node.write(f"var/lib/nri-resource-policy/containers/{container_id(subject)}/resources.sh", text)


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
