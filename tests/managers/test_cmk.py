"""Each fault of a CMK node is found and each look-alike stays quiet, wherever its books are."""

import pytest

from cpumodel.subjects import namespaces_in
from tests.support.cmk_nodes import (
    DU,
    ISOLATE,
    MOVES,
    PLAIN,
    WEB,
    CmkNode,
    config_map,
    found,
    unchecked,
)
from tests.support.hosts import ALL_CPUS, CPU, by_subject, codes
from tests.support.recordings import NEEDS_RATES

NOTE = "manager-misconfigured"


@pytest.fixture(params=["configmap", "directory"])
def node(request, tmp_path):
    return CmkNode(tmp_path, request.param)


@pytest.fixture
def v15(tmp_path):
    return CmkNode(tmp_path, "configmap")


def test_a_healthy_node_is_quiet_and_its_tasks_are_joined_to_containers(node):
    document = node.document()

    assert (document["findings"], document["unchecked"]) == ([], [])
    assert [(m["name"], m["policy"]) for m in document["managers"]] == [("kubelet", "none"), ("cmk", node.layout)]
    assert [(pool["name"], pool["role"], pool["cpus"]) for pool in document["pools"]] == [
        ("exclusive", "exclusive", "2-3,10-11"),
        ("infra", "reserved", "0-1,6-9,14-15"),
        ("shared", "shared", "4,12"),
    ]
    capacity = {"total": 4, "held": 2, "free": 2, "free_cpus": "2,10", "free_cores": 1, "largest_fit": None}
    assert document["capacity"] == capacity
    assert {s: (c["manager"], c["pool"], c["exclusive"], c["declared"]) for s, c in by_subject(document).items()} == {
        DU: ("cmk", "exclusive", True, "3,11"),
        WEB: ("cmk", "shared", False, "4,12"),
        PLAIN: ("kubelet", None, False, None),
    }


def books_moved_but_not_the_task(node):
    node.assign("3,11")
    node.assign("2,10", 5002)
    return [("affinity-drift", "3,11")]


def one_thread_of_a_descendant_is_outside(node):
    node.process(DU, 5003, 5002, "3,11", "5")
    return [("affinity-drift", "5")]


def a_grandchild_is_outside(node):
    node.process(DU, 5004, 5003, "5")
    return [("affinity-drift", "5")]


def a_shared_task_is_on_a_held_core(node):
    node.process(WEB, 6003, 6002, "3")
    return [("affinity-drift", "3"), ("exclusive-overlap", "3")]


def two_live_pids_in_one_exclusive_list(node):
    node.start("ran/cu/app", 7000, "3,11")
    node.assign("3,11", 5002, 7002)
    return [("exclusive-overlap", "3,11")]


def a_dead_and_a_live_pid_in_one_exclusive_list(node):
    node.assign("3,11", 5002, 999)
    return [("stale-assignment", "3,11")]


def a_cpu_in_two_lists(node):
    node.assign("2,5", pool="shared")
    return [(NOTE, "2")]


def a_listed_cpu_is_absent(node):
    node.assign("40", pool="infra")
    return [(NOTE, "40")]


def a_held_cpu_is_offline(node):
    node.host.write(f"{CPU}/online", "0-10,12-15\n")
    return [("granted-cpu-offline", "11"), (NOTE, "11")]


def a_dead_pid_leaks_a_core(node):
    node.assign("2,10", 999)
    return [("pool-exhausted", "2-3,10-11"), ("stale-assignment", "2,10")]


def a_pid_was_reused_in_a_container(node):
    node.assign("4,12", 6002, 6000, pool="shared", socket=1)
    return [("stale-assignment", "4,12")]


def a_pid_was_reused_on_the_host(node):
    node.process(None, 900, 1, ALL_CPUS, command=("sshd",))
    node.assign("4,12", 6002, 900, pool="shared", socket=1)
    return [("stale-assignment", "4,12")]


def a_pinned_task_is_in_no_list(node):
    node.start("ran/cu/app", 7000, "5,13")
    return [(NOTE, "5,13")]


def a_forgotten_task_has_its_core_handed_out_again(node):
    node.start("ran/cu/app", 7000, "3,11")
    return [("exclusive-overlap", "3,11"), (NOTE, "3,11")]


def capacity_differs_from_the_lists(node):
    node.cores = 4
    return [(NOTE, "")]


def the_cgroup_lacks_a_cpu_of_the_task(node):
    node.set_cpuset(DU, "0-10")
    return [(NOTE, "11")]


def nothing_isolates_a_held_core(node):
    node.host.write(f"{CPU}/isolated", "\n")
    return [(NOTE, "3,11")]


def the_kubelet_is_static_too(node):
    node.host.write_checkpoint()
    node.host.write("var/lib/kubelet/config.yaml", 'cpuManagerPolicy: static\nreservedSystemCPUs: "0,8"\n')
    return [("manager-conflict", "")]


@pytest.mark.parametrize(
    "fault",
    [
        books_moved_but_not_the_task,
        one_thread_of_a_descendant_is_outside,
        a_grandchild_is_outside,
        a_shared_task_is_on_a_held_core,
        two_live_pids_in_one_exclusive_list,
        a_dead_and_a_live_pid_in_one_exclusive_list,
        a_cpu_in_two_lists,
        a_listed_cpu_is_absent,
        a_held_cpu_is_offline,
        a_dead_pid_leaks_a_core,
        a_pid_was_reused_in_a_container,
        a_pid_was_reused_on_the_host,
        a_pinned_task_is_in_no_list,
        a_forgotten_task_has_its_core_handed_out_again,
        capacity_differs_from_the_lists,
        the_cgroup_lacks_a_cpu_of_the_task,
        nothing_isolates_a_held_core,
        the_kubelet_is_static_too,
    ],
)
def test_a_fault_is_found(node, fault):
    expected = fault(node)

    document = node.document()

    assert found(document) == expected
    assert all(finding["confirm"] for finding in document["findings"])


@pytest.mark.parametrize(("layout", "books"), [("directory", "/etc/cmk/pools"), ("configmap", "cmk-config-node")])
def test_the_command_that_confirms_shows_the_books_in_force(tmp_path, layout, books):
    node = CmkNode(tmp_path, layout)
    a_dead_pid_leaks_a_core(node)
    node.write_directory()  # An upgrade to the ConfigMap leaves it behind.

    assert [books in finding["confirm"] for finding in node.document()["findings"]] == [True, True]


def without_affinity(node):
    node.process(DU, 5002, 5001, ALL_CPUS, command=("/opt/bin/cmk", "isolate", "--no-affinity", "l1app"))
    node.process(DU, 5003, 5002, "3", "0,4")


def on_one_socket_of_infra(node):
    node.start("kube-system/reconcile/app", 7000, "0-1,8-9")
    node.assign("0,8,1,9", 7002, pool="infra")


def on_two_cores(node):
    node.assign("1,9", 5002)
    node.books["infra"][0] = {"0,8": []}
    node.host.write("sys/devices/system/cpu/isolated", "1-5,9-13\n")
    node.process(DU, 5003, 5002, "1,3,9,11")
    node.cores = 3


def with_a_nested_task(node):
    node.process(DU, 5004, 5003, "4,12", command=ISOLATE)
    node.assign("4,12", 6002, 5004, pool="shared", socket=1)


FAILING_REPORT = {
    "apiVersion": "intel.com/v1",
    "kind": "Cmk-nodereport",
    "metadata": {"name": "node"},
    "spec": {"report": {"checks": {"configDirectory": {"ok": False}}}},
}


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda node: node.set_cpuset(DU, ALL_CPUS), id="the-cpuset-covers-all-cpus"),
        pytest.param(lambda node: node.host.set_affinity(PLAIN, "3,11"), id="another-container-is-allowed-on-a-core"),
        pytest.param(lambda node: node.process(DU, 5009, 77, ALL_CPUS), id="an-exec-or-wrapper-is-unpinned"),
        pytest.param(lambda node: node.process(DU, 5003, 5002, "3", "11"), id="threads-pin-themselves-inside"),
        pytest.param(without_affinity, id="no-affinity"),
        pytest.param(on_one_socket_of_infra, id="a-task-covers-part-of-its-pool"),
        pytest.param(on_two_cores, id="a-core-gives-two-cpus"),
        pytest.param(with_a_nested_task, id="a-descendant-is-a-task-too"),
        pytest.param(lambda node: node.start("ran/cu/app", 7000, ALL_CPUS), id="a-task-waits-for-the-lock"),
        pytest.param(lambda node: node.books["shared"].update({2: {}}), id="empty-sockets-and-cpus-in-no-pool"),
        pytest.param(lambda node: node.extra.append(FAILING_REPORT), id="the-node-report-fails-its-check"),
    ],
)
def test_a_look_alike_stays_quiet(node, change):
    change(node)

    document = node.document()

    assert (document["findings"], document["unchecked"]) == ([], [])


def test_a_task_on_part_of_its_pool_is_not_a_mere_member(node):
    on_one_socket_of_infra(node)

    container = by_subject(node.document())["kube-system/reconcile/app"]

    assert (container["pool"], container["declared"]) == (None, "0-1,8-9")


def test_the_pool_shrank_and_the_task_kept_its_mask(node):
    node.books["exclusive"], node.cores = {0: {"2,10": ["5002"]}}, 1

    drift, exhausted = node.document()["findings"]

    assert (drift["code"], drift["severity"], drift["subjects"]) == ("affinity-drift", "critical", [DU])
    assert drift["message"] == "CMK assigns CPUs 2,10 to ran/du/app (PID 5002), but its threads may run on 3,11."
    assert exhausted["code"] == "pool-exhausted"


def test_the_workloads_own_no_affinity_flag_is_not_cmks(node):
    node.process(DU, 5002, 5001, ALL_CPUS, command=("python3", "-u", "/cmk/cmk.py", "isolate", "--", "--no-affinity"))

    assert codes(node.document()) == ["affinity-drift"]


def test_a_dead_pid_gets_two_reconcile_passes(node):
    a_dead_and_a_live_pid_in_one_exclusive_list(node)

    assert [finding["settle_seconds"] for finding in node.document()["findings"]] == [120]


def test_a_briefly_empty_tasks_file_is_unchecked(tmp_path):
    node = CmkNode(tmp_path, "directory")
    node.assign("3,11")

    document = node.document()

    assert document["findings"] == []
    assert "affinity-drift" in unchecked(document)


def test_a_second_init_forgets_the_tasks(v15):
    v15.assign("3,11")

    assert found(v15.document()) == [(NOTE, "3,11")]


@pytest.mark.parametrize("owner", [pytest.param("du", id="a-pod"), pytest.param("node", id="on-the-host-network")])
def test_a_held_lock_needs_minutes_under_one_version(v15, owner):
    v15.owner = owner
    (first,), moment = v15.document()["findings"], v15.document(is_single_moment=True)
    v15.version = "8"
    (second,) = v15.document()["findings"]

    assert (first["code"], first["settle_seconds"]) == ("cmk-lock-stuck", 180)
    assert namespaces_in(first["subjects"]) == []  # It concerns all who run on the node.
    assert first["key"] != second["key"]
    assert (moment["findings"], unchecked(moment) - NEEDS_RATES) == ([], {"cmk-lock-stuck"})


def test_a_lock_whose_owner_is_gone_is_stuck_at_once(v15):
    v15.owner = "cmk-reconfigure-pod-node"

    assert codes(v15.document(is_single_moment=True)) == ["cmk-lock-stuck"]
    assert codes(v15.host.document(v15.objects()[-1], is_single_moment=True)) == []  # The pods are unknown.


def test_a_pod_without_a_name_may_be_the_locks_owner(v15):
    v15.owner = "shipper"
    v15.host.remove("var/log")
    others = [raw for raw in v15.objects() if raw["metadata"]["name"] != "shipper"]

    assert codes(v15.host.document(*others, is_single_moment=True)) == []


def test_moves_without_the_lock_are_an_interrupted_reconfigure(v15):
    v15.extra.append(config_map(MOVES, "cmk-reconfigure-node"))

    assert [finding["key"] for finding in v15.document()["findings"]] == ["cmk/reconfigure"]


def test_a_task_may_move_ahead_of_the_books_during_a_reconfigure(v15):
    v15.extra.append(config_map(MOVES, "cmk-reconfigure-node"))
    v15.owner = "shipper"
    v15.process(DU, 5002, 5001, "2,10", command=ISOLATE)

    assert v15.document(is_single_moment=True)["findings"] == []
