"""A healthy node stays quiet whichever of its files and kinds of objects are out of sight."""

from itertools import combinations

import pytest

from tests.support import dra_nodes, koordinator_nodes, nri_nodes
from tests.support.cmk_nodes import CmkNode
from tests.support.dra_nodes import UPF, WEB, judged, unchecked
from tests.support.hosts import CPU, Host, codes
from tests.support.openshift_nodes import PHY, RESOURCE, OpenShiftHost, node


def with_cpusets(folder, cpusets):
    host = Host(folder)
    for subject, cpus in cpusets.items():
        host.start(subject)
        host.set_cpuset(subject, cpus)
    host.set_policy_none()
    return host, [host.pod_object(subject.rpartition("/")[0]) for subject in cpusets]


def openshift(layout, is_partitioned):
    def build(folder):
        ocp = OpenShiftHost(folder, layout)
        ocp.add("openshift-dns/resolver/app")
        if is_partitioned:
            ocp.partition()
            ocp.set_cpuset("openshift-dns/resolver/app", "3,5-7,11,13-15")
        return ocp, list(ocp.objects.values())

    return pytest.param(build, id=f"openshift-{layout}{'-partitioned' * is_partitioned}")


def koordinator_beside_static(folder):
    host = Host(folder)
    host.start(UPF, "1,9")
    for subject in (WEB, "batch/job/app", agent := "koordinator-system/koordlet-x7k2p/koordlet"):
        host.start(subject)
    host.write(f"proc/{host.pids[agent]}/comm", "koordlet\n")
    host.set_cpuset(WEB, "0,2,6-8,10,14-15")
    host.set_cpuset("batch/job/app", "6-7")
    classes = {"shop/web": "LS", "batch/job": "BE", "koordinator-system/koordlet-x7k2p": None}
    pods = [koordinator_nodes.pod(host, name, qos_class) for name, qos_class in classes.items()]
    published = koordinator_nodes.published("0,2,8,10", policy="static")
    return host, [host.pod_object("telco/upf", app=2), *pods, published]


def dra(folder):
    host, (upf, web) = with_cpusets(folder, {UPF: "4,12", WEB: "1-3,5-7,9-11,13-15"})
    host.write(dra_nodes.cdi_path(), dra_nodes.cdi_spec(fast="4,12"))
    return host, [dra_nodes.claiming(upf, "fast"), web, dra_nodes.slice_of("socket"), dra_nodes.claim_in("socket")]


def balloons(folder):
    host, pods = with_cpusets(folder, {UPF: "4-7,12-15", WEB: "1,6-7"})
    return host, [*pods, nri_nodes.balloons(), nri_nodes.policy()]


def topology_aware(folder):
    host, pods = with_cpusets(folder, {UPF: "4-5,12-13", WEB: nri_nodes.SHARED})
    nri_nodes.export(host, UPF, 'EXCLUSIVE_CPUS="4-5,12-13"')
    nri_nodes.export(host, WEB, f'SHARED_CPUS="{nri_nodes.SHARED}"')
    return host, [*pods, nri_nodes.nested(), nri_nodes.policy("TopologyAwarePolicy")]


def cmk(folder):
    node = CmkNode(folder, "configmap")
    return node.host, node.objects()


def subsets(items):
    return [subset for size in range(len(items) + 1) for subset in combinations(items, size)]


MANAGERS_OWN = ("etc/crio", "etc/kubernetes/openshift-*", "var/run/cdi", "var/lib/nri-resource-policy")
MOUNTS = [MANAGERS_OWN, ("etc/kubernetes/kubelet.conf", "var/lib/kubelet/config.yaml"), ("proc",), ("var/log",)]


@pytest.mark.parametrize(
    "build",
    [
        *(openshift(layout, is_partitioned) for layout in ("v1", "v2-crun") for is_partitioned in (False, True)),
        *(koordinator_beside_static, dra, balloons, topology_aware, cmk),
    ],
)
def test_a_healthy_node_is_quiet_on_any_part_of_its_inputs(tmp_path, build):
    host, objects = build(tmp_path)
    kinds, alarms = sorted({raw["kind"] for raw in objects}), []
    for lost in subsets(MOUNTS):
        if {("proc",), ("var/log",)} <= set(lost):  # Nothing then says what runs on the node.
            continue
        paths = [path for patterns in lost for pattern in patterns for path in host.root.glob(pattern)]
        hidden = {path: path.rename(host.root / f"hidden-{number}") for number, path in enumerate(paths)}
        report = host.report()
        for path, place in hidden.items():
            place.rename(path)
        for given in subsets(kinds):
            if found := codes(judged(report, [raw for raw in objects if raw["kind"] in given])):
                alarms.append(([patterns[0] for patterns in lost], given, found))

    assert alarms == []


@pytest.mark.parametrize(
    ("subject", "cpus"),
    [
        pytest.param(PHY, "0-2,8-10", id="on-every-reserved-cpu"),
        pytest.param(PHY, "1-3,9-10", id="on-an-isolated-cpu"),
        pytest.param(PHY, "1-2,9", id="without-a-granted-cpu"),
        pytest.param(WEB, "3,5", id="on-part-of-the-pool"),
    ],
)
def test_what_crio_cannot_explain_is_drift_even_without_openshifts_files(tmp_path, subject, cpus):
    ocp = OpenShiftHost(tmp_path, "v1")
    ocp.remove_files()
    assert (codes(ocp.document()), "cpuset-drift" in unchecked(ocp.document())) == ([], True)

    ocp.set_cpuset(subject, cpus)

    assert [(f["code"], f["subjects"]) for f in ocp.document()["findings"]] == [("cpuset-drift", [subject])]


@pytest.mark.parametrize(("namespace", "expected"), [("openshift-dns", []), ("kube-system", ["cpuset-drift"])])
def test_only_a_node_that_may_be_openshift_gets_the_benefit_of_the_doubt(tmp_path, namespace, expected):
    host = Host(tmp_path, runtime="crio")
    host.start(f"{namespace}/dns/app")
    host.set_cpuset(f"{namespace}/dns/app", "0")

    assert codes(host.document()) == expected


def test_a_profile_that_cannot_be_matched_with_the_node_still_casts_doubt(tmp_path):
    ocp = OpenShiftHost(tmp_path, "v1")
    ocp.partition()
    ocp.remove_files()
    ocp.remove("proc/cmdline")
    ocp.remove(f"{CPU}/nohz_full")
    assert "cpuset-drift" in codes(ocp.document())

    document = ocp.document(ocp.objects["profile"])

    assert (codes(document), "cpuset-drift" in unchecked(document)) == ([], True)


@pytest.mark.parametrize("capacity", [{"cpu": "16"}, {"cpu": "16", RESOURCE: "0"}], ids=["left-out", "zeroed"])
@pytest.mark.parametrize(
    ("layout", "given"),
    [
        pytest.param("v1", "profile", id="the-kubelet-reserves-the-set"),
        pytest.param("v1", "ran/du", id="a-pod-was-given-the-resource"),
        pytest.param("v2-runc", "shop/web", id="a-child-cgroup"),
    ],
)
def test_the_nodes_capacity_does_not_deny_mixed_cpus_that_are_in_use(tmp_path, capacity, layout, given):
    ocp = OpenShiftHost(tmp_path, layout)
    ocp.remove_files()
    ocp.objects["ran/du"]["spec"]["containers"][0]["resources"]["limits"][RESOURCE] = "1"

    assert codes(ocp.document(node(capacity=capacity), ocp.objects[given])) == []


@pytest.mark.parametrize(("is_rewritten", "expected"), [(True, set()), (False, {"cpuset-drift"})])
def test_the_nodes_capacity_does_not_deny_partitioning_that_is_in_use(tmp_path, is_rewritten, expected):
    ocp = OpenShiftHost(tmp_path)
    ocp.partition()
    ocp.remove_files()
    ocp.objects["node"] = node()
    if is_rewritten:
        requests = {"management.workload.openshift.io/cores": "25"}
        ocp.objects["dns/dns"]["spec"]["containers"][0]["resources"] = {"requests": requests}

    assert set(codes(ocp.judged())) == expected
