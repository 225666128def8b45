"""Each of OpenShift's faults fires, and each look-alike stays quiet."""

import pytest

from tests.support.hosts import CPU, by_subject
from tests.support.openshift_nodes import (
    LAYOUTS,
    MIXED_FILE,
    PHY,
    RESOURCE,
    ROLE,
    OpenShiftHost,
    document_from,
    found,
    node,
    profile,
    unchecked,
)

BALANCING, QUOTA, IRQS = "cpu-load-balancing.crio.io", "cpu-quota.crio.io", "irq-load-balancing.crio.io"
C_STATES, GOVERNOR = "cpu-c-states.crio.io", "cpu-freq-governor.crio.io"
LATENCY_FILE, GOVERNOR_FILE = "power/pm_qos_resume_latency_us", "cpufreq/scaling_governor"
OPT_IN = {"cpu-shared.crio.io/app": "enable"}
OTHER_SETS = {"reserved": "0,3,8,11", "isolated": "2,4-7,10,12-15"}
PAUSED = {"annotations": {"performance.openshift.io/pause-reconcile": "true"}}
MCO = "machineconfiguration.openshift.io/"
UPDATING = {f"{MCO}currentConfig": "a", f"{MCO}desiredConfig": "b"}


@pytest.fixture
def ocp(tmp_path):
    return OpenShiftHost(tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_healthy_node_is_quiet_with_and_without_objects(tmp_path, layout):
    ocp = OpenShiftHost(tmp_path, layout)
    ocp.add_mixed("ran/cu/app", "5,13")

    for document in (ocp.judged(), ocp.document()):
        phy = by_subject(document)[PHY]
        assert document["findings"] == []
        assert (phy["declared"], phy["enforced"], phy["manager"]) == ("1-2,9-10", "1-2,9-10", "openshift")
        assert by_subject(document)["db/pg/app"]["declared"] == "4,12"
    assert ocp.judged()["unchecked"] == []


def test_the_sets_are_pools_and_no_cpu_is_counted_twice(ocp):
    document = ocp.judged()

    assert [(p["name"], p["role"], p["cpus"]) for p in document["pools"] if p["manager"] == "openshift"] == [
        ("reserved", "reserved", "0,8"),
        ("isolated", "exclusive", "2-7,10-15"),
        ("shared", "mixed", "1,9"),
    ]
    assert [document["capacity"][key] for key in ("total", "held", "free")] == [12, 4, 8]
    assert document["managers"][1]["options"] == {"profile": "du", "mixed-cpus": "true", "containers-limit": "256"}


@pytest.mark.parametrize(("layout", "with_objects"), [("v1", True), ("v2-runc", True), ("v2-crun", False)])
def test_a_container_that_loses_the_mixed_set_has_drifted(tmp_path, layout, with_objects):
    ocp = OpenShiftHost(tmp_path, layout)
    ocp.set_cpuset(PHY, "2,10")

    (drift,) = (ocp.judged() if with_objects else ocp.document())["findings"]

    assert (drift["code"], drift["severity"], drift["cpus"]) == ("cpuset-drift", "critical", "1,9")
    assert "CRI-O" in drift["remedy"]


def case(name, expected, *steps):
    return pytest.param(steps, expected, id=name)


def given(**objects):
    return lambda ocp: ocp.objects.update(objects)


def cpuset(subject, cpus):
    return lambda ocp: ocp.set_cpuset(subject, cpus)


def file(path, text):
    """`{phy}` is that container's cgroup."""
    return lambda ocp: ocp.write(path.format(phy=ocp.cgroups[PHY]), text)


def annotated(key, value="disable"):
    return lambda ocp: ocp.objects["ran/du"]["metadata"]["annotations"].update({key: value})


def pod(cpus, annotations, runtime_class="performance-du", asks=None):
    return lambda ocp: ocp.add("ran/x/app", cpus, annotations, runtime_class, asks)


def without_mixed_cpus(ocp):
    ocp.delete_pod("ran/du")
    del ocp.objects["ran/du"]
    ocp.set_crio("0,8")
    ocp.set_kubelet_reserved("0,8")
    ocp.remove(MIXED_FILE)
    ocp.objects["node"] = node(capacity={"cpu": "16"})


def with_fractional_sidecar(ocp):
    ocp.start("ran/du/logs", qos="guaranteed")
    raw = ocp.pod_object("ran/du", phy=2, logs="100m")
    ocp.objects["ran/du"]["spec"]["containers"], ocp.objects["ran/du"]["status"] = (
        raw["spec"]["containers"],
        raw["status"],
    )


def sets(isolated, **more):
    """The node and its profile agree on these."""

    def apply(ocp):
        ocp.objects["profile"] = profile(cpu={"isolated": isolated, **more})
        ocp.write("proc/cmdline", f"isolcpus=domain,managed_irq,{isolated}\n")

    return apply


def limit(value):
    return file(MIXED_FILE, f'{{"shared_cpus": {{"containers_limit": {value}}}}}')


def told(shared, isolated="2,10"):
    return lambda ocp: ocp.set_variables(PHY, OPENSHIFT_SHARED_CPUS=shared, OPENSHIFT_ISOLATED_CPUS=isolated)


def per_cpu(name, on_2, on_10):
    return lambda ocp: [ocp.write(f"{CPU}/cpu{cpu}/{name}", f"{v}\n") for cpu, v in ((2, on_2), (10, on_10))]


def shared_while_mixed_cpus_is_off(ocp):
    without_mixed_cpus(ocp)
    ocp.objects["profile"] = profile(workloadHints={})
    ocp.add("ran/x/app", "1,9")


def daemon_on(cpus):
    def apply(ocp):
        ocp.run_on_host(7, "ovs-vswitchd", cpus)
        ocp.write_cgroup("sys/fs/cgroup/system.slice", None, [1, 7])

    return apply


def second_mixed(ocp):
    ocp.add_mixed("ran/cu/app", "5,13")


partitioned, offline = OpenShiftHost.partition, OpenShiftHost.take_7_and_15_offline
PARTITION = "{phy}/cgroup-child/cpuset.cpus.partition"

FAULTS = [
    case("invalid-profile", ["profile-invalid"], given(profile=profile(cpu={"shared": "1-2,9"}))),
    case("unparsable-profile", ["profile-invalid"], given(profile=profile(cpu={"shared": "one"}))),
    case("profile-without-selector", ["profile-invalid"], given(other=profile("b", nodeSelector=None))),
    case("same-selector-twice", ["profile-invalid"] * 2, given(other=profile("b"))),
    case("stuck-rollout-is-one-finding", ["profile-drift"], given(profile=profile(cpu=OTHER_SETS))),
    case("reserved-differs", ["profile-drift"], lambda ocp: ocp.set_crio("0", "1,9")),
    case("kubelet-reserved-differs", ["profile-drift"], lambda ocp: ocp.set_kubelet_reserved("0-1,7-9,15")),
    case("shared-differs", ["profile-drift"], given(profile=profile(cpu={"reserved": "1,9", "shared": "0,8"}))),
    case("isolated-differs", ["profile-drift"], file("proc/cmdline", "isolcpus=managed_irq,2-6,10-14")),
    case("isolcpus-missing", ["profile-drift"], file("proc/cmdline", "quiet")),
    case("offlined-but-online", ["profile-drift"], sets("2-6,10-14", offlined="7,15")),
    case("isolated-but-offline", ["profile-drift"], offline),
    case("paused", ["profile-drift"], given(profile=profile("du", OTHER_SETS, PAUSED, ["Progressing"]))),
    case(
        "degraded-node",
        ["profile-drift"],
        given(profile=profile(cpu=OTHER_SETS), node=node(annotations={**UPDATING, f"{MCO}state": "Degraded"})),
    ),
    case("feature-gate-off", ["profile-drift"], without_mixed_cpus),
    case("shared-not-reserved", ["mixed-not-reserved", "profile-drift"], lambda ocp: ocp.set_kubelet_reserved("0,8")),
    case("exclusive-outside-isolated", ["outside-isolated"], sets("2-3,5-7,10-11,13-15")),
    case("exclusive-on-an-inactive-shared-set", ["outside-isolated"], shared_while_mixed_cpus_is_off),
    case("opted-in-without-runtime-class", ["opt-in"], pod("3,11", OPT_IN, None)),
    case("opted-in-with-another-class", ["opt-in"], pod("3,11", OPT_IN, "gvisor")),
    case("opted-in-with-fractional-cpus", ["opt-in"], pod(None, OPT_IN, asks="1500m")),
    case("opted-in-where-it-is-off", ["opt-in", "profile-drift"], without_mixed_cpus, pod("3,11", OPT_IN)),
    case("old-crio-lost-the-set", ["cpuset-drift"], cpuset(PHY, "2,10")),
    case("has-the-set-without-opting-in", ["cpuset-drift"], cpuset("db/pg/app", "1,4,9,12")),
    case("another-extra-cpu", ["cpuset-drift"], cpuset(PHY, "1-3,9-10")),
    case("on-anothers-grant", ["cpuset-drift", "exclusive-overlap"], cpuset(PHY, "1-2,4,9-10")),
    case("stale-child", ["stale-child"], file("{phy}/cgroup-child/cpuset.cpus", "2\n")),
    case("stale-shared-variable", ["stale-variable"], told("0,8")),
    case("stale-isolated-variable", ["stale-variable"], told("1,9", "3,11")),
    case("stale-mixed-set", ["cpuset-drift"], cpuset(PHY, "0,2,8,10")),
    case("invalid-partition", ["invalid-partition"], annotated(BALANCING), file(PARTITION, "isolated invalid (x)\n")),
    case("annotation-without-runtime-class", ["annotations"], pod("3,11", {BALANCING: "disable"}, None)),
    case("annotation-on-burstable-pod", ["annotations"], pod(None, {"cpu-c-states.crio.io": "disable"})),
    case("annotation-with-fractional-cpus", ["annotations"], pod(None, {IRQS: "housekeeping"}, asks="500m")),
    case("still-balanced", ["annotations"], annotated(BALANCING), file(PARTITION, "member\n")),
    case("still-a-quota", ["annotations"], annotated(QUOTA), file("{phy}/cgroup-child/cpu.max", "400000 100000\n")),
    case("still-interrupted", ["annotations"], annotated(IRQS), file("proc/irq/default_smp_affinity", "ffff\n")),
    case(
        "still-interrupted-beside-housekeeping",
        ["annotations"],
        pod("5-6,13-14", {IRQS: "housekeeping"}),
        file("proc/irq/default_smp_affinity", "ffff\n"),
    ),
    case("still-c-states", ["annotations"], annotated(C_STATES), per_cpu(LATENCY_FILE, "n/a", 0)),
    case("another-latency", ["annotations"], annotated(C_STATES, "max_latency:10"), per_cpu(LATENCY_FILE, 100, 100)),
    case(
        "another-governor",
        ["annotations"],
        annotated(GOVERNOR, "performance"),
        per_cpu(GOVERNOR_FILE, "performance", "powersave"),
    ),
    case("management-outside-reserved", ["cpuset-drift"], partitioned, cpuset("dns/dns/app", "3,5-7,11,13-15")),
    case("ordinary-on-reserved", ["cpuset-drift"], partitioned, cpuset("shop/web/app", "0-1,3,5-9,11,13-15")),
    case(
        "two-profiles-match",
        ["several-profiles"],
        given(other=profile("b", nodeSelector={"a.io/b": ""}), node=node(labels={**ROLE, "a.io/b": ""})),
    ),
    case("cpus-the-node-lacks", ["unknown-cpus"], sets("2-7,10-31")),
    case(
        "threads-in-different-sets",
        ["split-cores"],
        sets("2-7,10-15", reserved="0", shared="1,8-9"),
        lambda ocp: ocp.set_crio("0", "1,8-9"),
        cpuset(PHY, "1-2,8-10"),
        told("1,8-9"),
    ),
    case("over-the-container-limit", ["containers-limit"], limit(1), second_mixed),
    case("limit-as-a-string", ["containers-limit"], limit('"1"'), second_mixed),
]

LOOK_ALIKES = [
    case("larger-than-the-grant-by-the-set-on-kubelet-reserved-cpus", []),
    case("several-overlap-on-the-set-and-one-spans-numa-through-it", [], second_mixed),
    case("at-the-container-limit", [], limit(2), second_mixed),
    case("daemons-on-the-set", [], daemon_on("1")),
    case("effective-set-lacks-the-grant-and-child-is-empty", [], file("{phy}/cpuset.cpus.effective", "1,9\n")),
    case("exec-child", [], lambda ocp: ocp.write_cgroup(f"{ocp.cgroups['db/pg/app']}/exec", "4", [])),
    case("burstable-on-isolated-reserved-and-mixed-cpus", [], pod(None, {}, None)),
    case("sandbox-on-reserved", [], cpuset("ran/du/", "0,8")),
    case("management-container-without-request", [], partitioned),
    case("management-pod-without-partitioning", [], pod(None, {"target.workload.openshift.io/management": "{}"})),
    case(
        "management-container-with-its-own-set",
        [],
        partitioned,
        lambda ocp: ocp.objects["dns/dns"]["metadata"]["annotations"].update(
            {"resources.workload.openshift.io/app": '{"cpuset": "0"}'}
        ),
        cpuset("dns/dns/app", "0"),
    ),
    case("quota-above-the-limit", [], file("{phy}/cgroup-child/cpu.max", "400000 100000\n")),
    case("quota-absent", [], annotated(QUOTA), file("{phy}/cgroup-child/cpu.max", "max 100000\n")),
    case("balancing-off", [], annotated(BALANCING, "true"), file(PARTITION, "isolated\n")),
    case("interrupts-off", [], annotated(IRQS), file("proc/irq/default_smp_affinity", "f9f9\n")),
    case("housekeeping", [], annotated(IRQS, "housekeeping"), file("proc/irq/default_smp_affinity", "ffff\n")),
    case(
        "interrupts-only-on-housekeeping",
        [],
        pod("5-6,13-14", {IRQS: "housekeeping"}),
        file("proc/irq/default_smp_affinity", "bfbf\n"),
    ),
    case("fractional-sidecar-of-an-annotated-pod", [], annotated(BALANCING), with_fractional_sidecar),
    case("offlined", [], sets("2-6,10-14", offlined="7,15"), offline),
    case("profile-progressing", [], given(profile=profile(cpu=OTHER_SETS, conditions=["Progressing"]))),
    case("node-updating", [], given(profile=profile(cpu=OTHER_SETS), node=node(annotations=UPDATING))),
    case("invalid-profile-of-other-nodes", [], given(other=profile("b", {"shared": "0"}, nodeSelector={"a.io/b": ""}))),
    case("another-class-with-the-same-handler", [], pod("3,11", OPT_IN, "fast"), cpuset("ran/x/app", "1,3,9,11")),
]


@pytest.mark.parametrize(("steps", "expected"), [*FAULTS, *LOOK_ALIKES])
def test_a_state_gives_its_findings(ocp, steps, expected):
    for step in steps:
        step(ocp)

    document = ocp.judged()

    assert found(document) == expected
    for finding in document["findings"]:
        assert finding["confirm"]
        assert finding["key"].startswith("openshift") or finding["code"] in ("cpuset-drift", "exclusive-overlap")


@pytest.mark.parametrize(("flag", "expected"), [("0", []), ("1", ["annotations"])])
def test_load_balancing_on_cgroup_v1(tmp_path, flag, expected):
    ocp = OpenShiftHost(tmp_path, "v1")
    annotated(BALANCING)(ocp)
    ocp.write(f"{ocp.cgroups[PHY]}/cpuset.sched_load_balance", f"{flag}\n")

    assert found(ocp.judged()) == expected


@pytest.mark.parametrize(
    ("key", "value", "name", "setting"),
    [
        (C_STATES, "disable", LATENCY_FILE, "n/a"),
        (C_STATES, "enable", LATENCY_FILE, 0),
        (C_STATES, "max_latency:10", LATENCY_FILE, 10),
        (GOVERNOR, "performance", GOVERNOR_FILE, "performance"),
    ],
)
def test_a_power_annotation_is_unchecked_until_its_effect_is_seen(ocp, key, value, name, setting):
    annotated(key, value)(ocp)
    unseen = ocp.judged()
    per_cpu(name, setting, setting)(ocp)
    seen = ocp.judged()

    assert (found(unseen), found(seen)) == ([], [])
    assert unchecked(unseen) - unchecked(seen) == {"manager-misconfigured"}


def test_a_daemon_on_a_mixed_containers_own_cpus_is_noted(ocp):
    daemon_on("2")(ocp)

    assert found(ocp.judged()) == ["host-task-on-exclusive"]


def test_the_resource_without_its_annotation_is_not_an_opt_in(ocp):
    ocp.add("ran/x/app", "3,11", {}, "performance-du")["spec"]["containers"][0]["resources"]["limits"][RESOURCE] = "1"

    (finding,) = ocp.judged()["findings"]

    assert "lacks the annotation cpu-shared.crio.io/app" in finding["message"]


def test_drift_gives_the_values_that_were_read(ocp):
    without_mixed_cpus(ocp)

    (drift,) = ocp.judged()["findings"]

    assert drift["message"] == "The node differs from the profile du: CRI-O's shared_cpuset is empty instead of 1,9."
    assert "MixedCPUsAllocation" in drift["remedy"]


@pytest.mark.parametrize(
    ("amount", "limit"),
    [("256", "256"), ("16k", "16000"), ("1M", "1000000"), ("1Ki", "1024"), ("1500m", None), ("many", None)],
)
def test_the_nodes_capacity_is_read_as_a_quantity(amount, limit):
    document = document_from(None, node(capacity={"cpu": "16", RESOURCE: amount}), profile())

    (manager,) = document["managers"]
    assert manager["options"].get("containers-limit") == limit
