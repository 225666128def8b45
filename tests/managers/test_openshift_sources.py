"""OpenShift with part of its input missing or broken, in a capture, and in the simulated fleet."""

import gzip
import json

import pytest

from cpumodel.assemble import build_document
from cpumodel.moments import to_datetime
from cpumodel.simulation.fleet import build_fleet
from cpumodel.summary import node_map
from tests.support.hosts import by_subject, source
from tests.support.openshift_nodes import (
    MIXED_FILE,
    PHY,
    PINNING_FILE,
    RUNTIMES,
    OpenShiftHost,
    document_from,
    found,
    node,
    profile,
    unchecked,
)

OWN_CODES = {"profile-invalid", "profile-drift", "manager-misconfigured"}


@pytest.fixture
def ocp(tmp_path):
    return OpenShiftHost(tmp_path / "node", "v1")


def test_other_nodes_hear_nothing_of_openshift(host):
    host.write(RUNTIMES, '[crio.runtime.runtimes.kata]\nruntime_type = "vm"\n')

    document = document_from(host.report(), unavailable={"profiles": "forbidden"})

    assert "openshift" not in json.dumps(document).replace(str(host.root), "")
    assert not unchecked(document) & {"profile-invalid", "profile-drift"}


def test_a_partitioned_node_without_a_profile_is_the_kubelets(host):
    host.write(PINNING_FILE, '{"management": {"cpuset": ""}}')
    host.set_policy_none()

    document = host.document()

    assert ([manager["name"] for manager in document["managers"]], found(document)) == (["kubelet"], [])


@pytest.mark.parametrize(("cpus", "expected"), [("2,10", []), ("1-2,9-10", []), ("1-3,9-10", ["cpuset-drift"])])
def test_files_alone_accept_a_grant_with_or_without_the_mixed_set(ocp, cpus, expected):
    ocp.set_cpuset(PHY, cpus)

    assert found(ocp.document()) == expected


@pytest.mark.parametrize("with_objects", [True, False])
def test_each_shared_container_of_a_partitioned_node_follows_a_pool(ocp, with_objects):
    ocp.partition()

    document = ocp.judged() if with_objects else ocp.document()

    pools = {(pool["manager"], pool["name"]): pool["cpus"] for pool in document["pools"]}
    shared = [c for c in document["containers"] if not c["exclusive"]]
    assert [(c["pool"], c["declared"]) for c in shared] == [("reserved", "0,8"), ("workloads", "3,5-7,11,13-15")]
    assert all(pools[c["manager"], c["pool"]] == c["declared"] for c in shared)
    assert found(document) == []


def test_without_its_files_the_node_is_judged_by_its_profile(ocp):
    ocp.partition()
    ocp.remove_files()
    assert found(ocp.judged()) == []

    ocp.set_cpuset(PHY, "2,10")
    assert found(ocp.judged()) == ["cpuset-drift"]


def test_a_profile_in_rollout_does_not_stand_in_for_the_files(ocp):
    ocp.partition()
    ocp.remove_files()
    ocp.objects["profile"] = profile(cpu={"reserved": "1,9", "shared": "0,8"}, conditions=["Progressing"])

    document = ocp.judged()

    assert found(document) == []
    assert {"cpuset-drift", "profile-drift"} <= unchecked(document)


def test_a_child_cgroup_alone_keeps_the_mixed_set_from_being_drift(tmp_path):
    ocp = OpenShiftHost(tmp_path)
    ocp.remove_files()

    assert found(ocp.document()) == []


def test_the_fleet_map_tells_mixed_cpus_from_reserved_ones(ocp):
    roles = node_map(build_document("node", to_datetime(0), ocp.report()))

    assert [str(cpus) for cpus in (roles.reserved, roles.mixed, roles.exclusive)] == ["0,8", "1,9", "2,4,10,12"]


def test_objects_alone_give_the_pools_and_the_management_pods(ocp):
    ocp.partition()

    document = document_from(None, *ocp.objects.values())

    assert [pool["cpus"] for pool in document["pools"]] == ["0,8", "2-7,10-15", "1,9"]
    assert (document["capacity"]["total"], document["capacity"]["free"]) == (12, None)
    assert [by_subject(document)[subject]["declared"] for subject in ("dns/dns/app", PHY)] == ["0,8", None]
    assert found(document) == []


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        pytest.param([node(capacity={"cpu": "16"}), profile()], ["profile-drift"], id="mixed-cpus-not-advertised"),
        pytest.param([node(capacity={}), profile()], [], id="capacity-unknown"),
        pytest.param([profile(cpu={"isolated": "0-15"})], ["profile-invalid"], id="invalid-without-a-node"),
    ],
)
def test_objects_alone_show_some_faults(objects, expected):
    assert found(document_from(None, *objects)) == expected


def test_unavailable_objects_resolve_nothing(ocp):
    document = document_from(ocp.report(), unavailable={"profiles": "forbidden", "pods": "forbidden"})

    assert unchecked(document) >= {*OWN_CODES, "cpuset-drift"}


def test_a_later_drop_in_overrules_an_earlier(ocp):
    ocp.write("etc/crio/crio.conf.d/99-zz.conf", '[crio.runtime]\nshared_cpuset = ""\n')

    assert str(ocp.report().openshift.shared) == ""


@pytest.mark.parametrize(
    ("path", "content"),
    [
        pytest.param(RUNTIMES, "[crio.runtime\n", id="cut-toml"),
        pytest.param(RUNTIMES, '[crio.runtime]\nshared_cpuset = "9-1\\u001b"\n', id="bad-list"),
        pytest.param(RUNTIMES, "crio = 3\n", id="wrong-shape"),
        pytest.param(RUNTIMES, "a = " + "[" * 9000, id="too-deep"),
        pytest.param(RUNTIMES, "#" * 300_000, id="too-large"),
        pytest.param(RUNTIMES, b"\0\xff\xfe", id="binary"),
        pytest.param(MIXED_FILE, '{"shared_cpus": {"containers_limit": -1}}', id="negative-limit"),
        pytest.param(MIXED_FILE, "", id="empty-limit-file"),
        pytest.param(PINNING_FILE, "[]", id="pinning-is-a-list"),
    ],
)
def test_a_bad_file_is_named_and_raises_no_other_alarm(ocp, path, content):
    ocp.write(path, content)

    for document in (ocp.judged(), ocp.document()):
        detail = source(document, "openshift")["detail"]
        assert path in detail
        assert detail.isprintable()
        assert found(document) == ["source-unreadable"]
        assert {"profile-drift", "manager-misconfigured"} <= unchecked(document)


@pytest.mark.parametrize("extra", ['[crio.runtime]\ndefault_env = ["KEY=SECRET"]\n', "[SECRET\n"])
def test_a_capture_keeps_only_the_cpu_settings(cli, ocp, tmp_path, extra):
    ocp.partition()
    ocp.write("etc/crio/crio.conf.d/10-env.conf", extra)
    ocp.write("etc/crio/crio.conf", "# SECRET\n")
    ocp.write("proc/cmdline", "isolcpus=managed_irq,2-7,10-15 rd.iscsi.password=SECRET\n")
    archive = tmp_path / "node.tar.gz"

    cli("capture", archive, "--root", ocp.root)

    assert b"SECRET" not in gzip.decompress(archive.read_bytes())
    saved, live = (json.loads(cli("inspect", "--json", "--root", root).out) for root in (archive, ocp.root))
    assert [saved[key] for key in ("pools", "findings")] == [live[key] for key in ("pools", "findings")]


def test_simulated_nodes_are_healthy_and_their_pods_keep_their_choice():
    nodes = [node for node in build_fleet(20, seed=1) if "-ocp-" in node.name]
    choices = {}
    for simulated in nodes:
        simulated.seconds_between_changes = 10
        for _ in range(15):
            simulated.advance(10)
            simulated.reconcile()
            document = build_document(simulated.name, to_datetime(0), simulated.report(), objects=simulated.objects())
            assert [
                finding for finding in document.findings if finding.severity != "info" or "openshift" in finding.key
            ] == []
            assert document.unchecked == []
            for container in document.containers:
                assert choices.setdefault(container.pod_uid, container.manager) == container.manager

    assert set(choices.values()) == {"kubelet", "openshift"}
    assert len({str(node.objects().profiles[0].node_selector) for node in nodes}) == len(nodes) > 1
