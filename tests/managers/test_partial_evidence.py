"""Managers of which only a part is in sight."""

import json

import pytest

from cpumodel.fields import Fields
from cpumodel.kinds import claims
from tests.support.cmk_nodes import DU, CmkNode, config_map
from tests.support.hosts import CONFIG, by_subject, codes

UPF = "telco/upf/app"
MACHINE_SLICE = {
    "kind": "ResourceSlice",
    "metadata": {"name": "slice"},
    "spec": {
        "driver": "dra.cpu",
        "nodeName": "node",
        "pool": {"name": "node", "generation": 1, "resourceSliceCount": 1},
        "devices": [{"name": "cpudevmachine", "capacity": {"dra.cpu/cpu": {"value": "14"}}}],
    },
}


def claim(cpuset, size="2", **allocation):
    result = {"request": "r", "driver": "dra.cpu", "pool": "node", "device": "cpudevmachine"}
    opaque = {"driver": "dra.cpu", "parameters": {"apiVersion": "v1alpha1", "cpuConfig": {"cpuset": cpuset}}}
    devices = {
        "results": [result | {"consumedCapacity": {"dra.cpu/cpu": size}}],
        "config": [{"source": "FromClaim", "requests": ["r"], "opaque": opaque}],
    }
    metadata = {"namespace": "db", "name": "cores", "uid": "c1"}
    return {"kind": "ResourceClaim", "metadata": metadata, "status": {"allocation": {"devices": devices, **allocation}}}


@pytest.fixture
def dra_node(host):
    """The driver has no flag, and the kubelet reserves CPUs 0 and 8."""
    host.delete_pod("telco/upf")
    host.set_policy_none()
    host.write(CONFIG, "reservedSystemCPUs: 0,8")
    return host


@pytest.mark.parametrize(("shared", "expected"), [("1-7,9-15", ["claim-invalid"]), ("0,2-8,10-15", [])])
def test_the_kubelets_reserved_set_is_the_drivers_only_where_a_container_shows_it(dra_node, shared, expected):
    dra_node.set_cpuset("shop/web/app", shared)

    assert codes(dra_node.document(MACHINE_SLICE, claim("0,4"), dra_node.pod_object("shop/web"))) == expected


def test_a_skipped_claim_still_holds_its_cpus(dra_node):
    device = {"name": "claim-c1", "containerEdits": {"env": ["DRA_CPUSET_c1=4,12"]}}
    dra_node.write("var/run/cdi/dra.cpu.json", json.dumps({"kind": "dra.k8s.io/cpu", "devices": [device]}))
    dra_node.set_cpuset("shop/web/app", "1-3,5-7,9-11,13-15")

    document = dra_node.document(MACHINE_SLICE, claim("4,12", size="lots"))

    assert (codes(document), document["capacity"]["held"]) == (["source-unreadable"], 2)


def test_a_claim_belongs_to_the_node_that_its_allocation_names():
    terms = [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["real-name"]}]}]

    assert claims.KIND.nodes_of(claims.trim(Fields(claim("4,12", nodeSelector={"nodeSelectorTerms": terms})))) == [
        "real-name"
    ]


def test_two_managers_of_the_same_cpus_have_no_capacity_together(host):
    document = host.document(MACHINE_SLICE)

    assert ("manager-conflict" in codes(document), document["capacity"]["total"]) == (True, None)


@pytest.mark.parametrize(("has_profile", "declared"), [(False, "1,9"), (True, "1,8-9")])
def test_an_opted_in_container_is_right_with_the_mixed_set_however_little_else_is_known(host, has_profile, declared):
    host.set_cpuset(UPF, "1,8-9")
    pod = host.pod_object("telco/upf", app=2)
    pod["metadata"]["annotations"] = {"cpu-shared.crio.io/app": "enable"}
    pod["spec"]["runtimeClassName"] = "performance-ran"
    cpus = {"reserved": "0", "shared": "8", "isolated": "1-7,9-15"}
    spec = {"cpu": cpus, "workloadHints": {"mixedCpus": True}, "nodeSelector": {"node-role.kubernetes.io/du": ""}}
    profile = {
        "apiVersion": "performance.openshift.io/v2",
        "kind": "PerformanceProfile",
        "metadata": {"name": "ran"},
        "spec": spec,
    }

    document = host.document(pod, *[profile] * has_profile)

    assert ("cpuset-drift" in codes(document), by_subject(document)[UPF]["declared"]) == (False, declared)


@pytest.mark.parametrize("mask", ["0-15", "3,11", "5"])
def test_cmks_last_task_is_dead_however_other_programs_pin_themselves(host, mask):
    host.delete_pod("telco/upf")
    host.set_policy_none()
    host.set_affinity("shop/web/app", mask, mask)
    books = {"exclusive": {0: {"2,10": [], "3,11": ["999"]}}}

    assert codes(host.document(config_map(json.dumps(books)))) == ["stale-assignment"]


def test_cmks_task_is_found_behind_any_number_of_other_processes(tmp_path):
    node = CmkNode(tmp_path, "configmap")
    node.host.delete_pod("shop/web", release=False)
    node.assign("4,12", pool="shared", socket=1)
    for pid in range(4000, 4010):
        node.process(DU, pid, 1, "0-15", command=("sh",))

    document = node.host.document(node.objects()[-1])

    assert (codes(document), by_subject(document)[DU]["declared"]) == ([], "3,11")
