"""The rules about where grants, pools and threads lie, each with its look-alikes."""

import json

import pytest
from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.facts.pod_resources import ListedContainer, PodResources
from tests.support.cmk_nodes import CmkNode
from tests.support.dra_nodes import cdi_path, cdi_spec, claim_in, claiming, judged, slice_of
from tests.support.hosts import CONFIG, CPU, alarms, codes, only, unchecked, with_init

UPF, WEB, PG = "telco/upf/app", "shop/web/app", "db/pg/app"


def set_option(host, name):
    host.write(
        CONFIG, f'cpuManagerPolicy: static\nreservedSystemCPUs: "0,8"\ncpuManagerPolicyOptions: {{{name}: "true"}}'
    )


def test_claims_that_take_every_cpu_empty_the_shared_pool(host):
    host.set_cpuset(UPF, "1-7,9-15")
    host.set_policy_none()
    host.write(cdi_path(), cdi_spec(fast="1-7,9-15"))
    pods = claiming(host.pod_object("telco/upf"), "fast"), host.pod_object("shop/web")

    document = host.document(*pods, slice_of("individual"), claim_in("individual", "1-7,9-15"))

    assert only(document, "shared-pool-empty")["subjects"] == ["dra/shared", WEB]


def test_a_shared_pool_of_only_the_reserved_cpus_is_not_empty(host):
    host.start(PG, "2-7,10-15")

    assert alarms(host.document()) == ["pool-exhausted"]


@pytest.mark.parametrize(
    ("subject", "init", "mask", "unused"),
    [
        pytest.param(WEB, "0,8", "0,8", "2-7,10-15", id="shared"),
        pytest.param(PG, "0-2,8-10", "2,10", "3,11", id="cut-down-to-a-grant"),
    ],
)
def test_threads_with_the_mask_of_pid_1_are_named(host, subject, init, mask, unused):
    if subject == PG:
        host.start(PG, "2-3,10-11")
    host.run_on_host(1, "systemd", init)
    host.set_affinity(subject, mask, mask)

    finding = only(host.document(), "affinity-inherited")

    assert (finding["severity"], finding["subjects"], finding["cpus"]) == ("warning", [subject], unused)


@pytest.mark.parametrize(
    ("init", "masks"),
    [
        pytest.param("0,8", ["2", "2"], id="a-program-pins-itself"),
        pytest.param("0,8", ["0", "8"], id="its-threads-only-add-up-to-that-mask"),
        pytest.param("0,8", ["0,8", "2"], id="one-thread-has-moved"),
        pytest.param("0,8", ["0,2-8,10-15"] * 2, id="the-runtime-reset-it"),
        pytest.param("0-15", ["0,8", "0,8"], id="pid-1-is-not-confined"),
    ],
)
def test_other_masks_are_not_inherited(host, init, masks):
    host.run_on_host(1, "systemd", init)
    host.set_affinity(WEB, *masks)

    assert codes(host.document()) == []


@pytest.mark.parametrize(("app", "stranded"), [("5", "13"), ("6,14", "5,13")])
def test_an_init_containers_cpus_that_were_not_reused_are_stranded(host, app, stranded):
    host.grant("db/pg/setup", "5,13")
    host.start(PG, app)

    finding = only(
        host.document(with_init(host.pod_object("db/pg", setup=2, app=len(app.split(","))))), "init-stranded"
    )

    assert (finding["severity"], finding["cpus"], finding["subjects"]) == ("info", stranded, ["db/pg/setup"])


@pytest.mark.parametrize("kind", ["reused", "sidecar", "sidecar-in-back-off", "still-running", "failing"])
def test_other_init_containers_strand_nothing(host, kind):
    (host.start if kind in ("sidecar", "still-running") else host.grant)("db/pg/setup", "5,13")
    (host.grant if kind in ("still-running", "failing") else host.start)(PG, "5,13" if kind == "reused" else "6,14")
    pod = with_init(host.pod_object("db/pg", setup=2, app=2), is_sidecar="sidecar" in kind)

    assert (codes(host.document(pod)), codes(host.document())) == ([], [])


def test_a_grant_on_two_numa_nodes_that_would_fit_on_one_is_misaligned(host):
    host.start(PG, "3-4,11-12")

    finding = only(host.document(), "numa-misaligned")

    assert finding["message"] == f"{PG} holds CPUs 3-4,11-12 on NUMA nodes 0 and 1, but 1 NUMA node would hold them."


def test_a_grant_that_no_numa_node_could_hold_is_aligned(host):
    host.start(PG, "3-7,11-15")

    assert codes(host.document()) == []


def test_a_distribution_option_spreads_on_purpose(host):
    host.start(PG, "3-4,11-12")
    set_option(host, "distribute-cpus-across-numa")

    assert codes(host.document()) == []


@pytest.mark.parametrize(
    ("nodes", "is_remote"), [([1], True), ([0], False), ([0, 1], False), ([], False), ([2], False)]
)
@pytest.mark.parametrize("known_from", ["cgroup", "memory manager", "device"])
def test_memory_and_devices_that_are_only_on_other_nodes_are_misaligned(host, known_from, nodes, is_remote):
    """With no nodes, or with one that has no CPUs, the locality is unknown."""
    if known_from == "cgroup":
        host.write(f"{host.cgroups[UPF]}/cpuset.mems.effective", f"{CpuSet.of(nodes)}\n")
    if known_from == "memory manager":
        entries = {host.uid(UPF): {"app": [{"numaAffinity": nodes}]}}
        host.write("var/lib/kubelet/memory_manager_state", json.dumps({"policyName": "Static", "entries": entries}))
    report = host.report()
    if known_from == "device":
        listed = ListedContainer("telco", "upf", "app", CpuSet.parse("1,9"), [], {"intel.com/sriov": nodes})
        report = replace(report, pod_resources=PodResources(CpuSet.parse("1-7,9-15"), [listed]))

    messages = [finding["message"] for finding in judged(report, [])["findings"]]

    part = "intel.com/sriov devices are" if known_from == "device" else "memory is"
    assert messages == [f"{UPF} holds CPUs 1,9 on NUMA node 0, but its {part} on NUMA node 1."] * is_remote


@pytest.mark.parametrize(("neighbour", "owner"), [(None, "the shared pool"), ("ran/du/app", "ran/du/app")])
def test_a_split_core_is_one_finding(host, neighbour, owner):
    host.start(PG, "2")
    if neighbour:
        host.start(neighbour, "10")

    finding = only(host.document(), "core-split")

    assert finding["message"] == f"{PG} holds CPU 2, but the sibling CPU 10 belongs to {owner}."


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda host: host.write(f"{CPU}/online", "0-9,11-15\n"), id="offline-sibling"),
        pytest.param(lambda host: set_option(host, "distribute-cpus-across-cores"), id="spread-on-purpose"),
    ],
)
def test_a_lone_thread_that_splits_no_core(host, change):
    host.start(PG, "2")
    change(host)

    assert "core-split" not in codes(host.document())


def test_isolated_cpus_in_the_shared_pool_are_noted(host):
    host.write(f"{CPU}/isolated", "1-2,9-10\n")

    assert only(host.document(), "isolation-mismatch")["cpus"] == "2,10"


@pytest.mark.parametrize("arguments", ["nohz_full=2-7", "isolcpus=managed_irq,2-7", "isolcpus=1,9"])
def test_isolation_that_leaves_the_shared_pool_balanced(host, arguments):
    host.remove(f"{CPU}/isolated")
    host.write("proc/cmdline", f"{arguments}\n")

    document = host.document()

    assert (codes(document), "isolation-mismatch" in unchecked(document)) == ([], False)


def test_the_rules_about_pinned_containers_hold_under_another_manager(tmp_path):
    node = CmkNode(tmp_path, "configmap")
    node.host.run_on_host(900, "squatter", "3")
    node.host.write(f"{node.host.cgroups['ran/du/app']}/cpuset.mems.effective", "1\n")

    assert codes(node.document()) == ["host-task-on-exclusive", "numa-misaligned"]


@pytest.mark.parametrize(("value", "severity"), [("true", "warning"), ("false", "info")])
def test_a_strict_pods_notes_are_warnings_and_no_other_pods(host, value, severity):
    host.start(PG, "2")
    host.run_on_host(900, "squatter", "9")
    pod = host.pod_object("telco/upf", app=2)
    pod["metadata"]["annotations"]["coreatlas.io/strict"] = value

    found = {f["code"]: f["severity"] for f in host.document(pod, host.pod_object("db/pg", app=1))["findings"]}

    assert found == {"host-task-on-exclusive": severity, "core-split": "info"}
