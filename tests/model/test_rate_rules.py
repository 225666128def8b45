"""The rules that need rates, from a node's files over several minutes."""

import random
from itertools import pairwise

import pytest

from tests.support.hosts import ALL_CPUS, Host, by_subject, codes, only, unchecked
from tests.support.minutes import Minutes
from tests.support.recordings import NEEDS_RATES

UPF, WEB = "telco/upf/app", "shop/web/app"
SHARED = "0,2-8,10-15"
KERNEL, PER_CPU_KERNEL = 0x00200000, 0x04200000
QUEUE = (45, "eth0-TxRx-3", 9)


def changes(reports):
    return sum(before != after for before, after in pairwise(reports))


def test_one_moment_leaves_the_rates_unchecked_and_five_minutes_check_them(host):
    pods = host.pod_object("telco/upf", app=2), host.pod_object("shop/web")

    assert unchecked(host.document(*pods, is_single_moment=True)) == NEEDS_RATES
    assert unchecked(Minutes(host).run(4).document(*pods)) == {"shared-pool-saturated"}
    document = Minutes(host).run(5).document(*pods)
    assert (document["findings"], document["unchecked"], document["interrupts"]) == ([], [], [])


def test_a_shared_pool_is_saturated_after_five_busy_minutes_and_until_it_eases(host):
    node = Minutes(host).run(1).run(4, busy={SHARED: 95})
    assert codes(node.document()) == []

    finding = only(node.run(busy={SHARED: 95}).document(), "shared-pool-saturated")
    assert (finding["severity"], finding["cpus"]) == ("warning", SHARED)
    assert only(node.run(busy={SHARED: 85}).document(), "shared-pool-saturated") == finding
    assert codes(node.run(busy={SHARED: 70}).document()) == []


def test_saturation_is_the_pools_mean_and_survives_a_new_grant(host):
    node = Minutes(host).run(5, busy={"0": 40, "2-8,10-15": 100})
    key = only(node.document(), "shared-pool-saturated")["key"]

    host.start("db/pg/app", "2,10")

    assert only(node.run(busy={SHARED: 88}).document(), "shared-pool-saturated")["key"] == key


@pytest.mark.parametrize(
    "busy",
    [pytest.param({"1-7,9-15": 100, "0,8": 30}, id="busy-exclusive-cpus"), pytest.param({"0,8": 90}, id="just-90")],
)
def test_a_shared_pool_with_room_is_not_saturated(host, busy):
    host.start("db/pg/app", "2-7,10-15")

    assert "shared-pool-saturated" not in codes(Minutes(host).run(5, busy=busy).document())


def test_an_exclusive_container_that_is_throttled_is_named(host):
    host.set_quota(host.cgroups[UPF], 2)

    finding = only(Minutes(host).run(throttled={UPF: 4}).document(), "pinned-throttled")

    assert finding["message"] == (
        "telco/upf/app holds 2 exclusive CPUs but is throttled in over 1% of its periods "
        "and is under a quota of 2 CPUs."
    )


@pytest.mark.parametrize(
    "throttled",
    [
        pytest.param({UPF: 0}, id="old-counts"),
        pytest.param({UPF: 1}, id="just-one-percent"),
        pytest.param({"telco/upf/proxy": 60, WEB: 60}, id="a-fractional-sidecar"),
    ],
)
def test_other_throttling_is_quiet(host, throttled):
    host.start("telco/upf/proxy", qos="guaranteed")
    host.set_quota(host.cgroups["telco/upf/proxy"], 0.1)
    host.set_quota(host.cgroups[UPF], 2)

    assert codes(Minutes(host).run(2, throttled=throttled).document()) == []


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize(("quota", "expected"), [(1.5, ["pinned-throttled"]), (2.1, [])])
def test_an_ancestors_quota_counts(tmp_path, version, quota, expected):
    host = Host(tmp_path, version)
    host.start(UPF, "1,9")
    host.set_quota(host.cgroups[UPF], 4)
    host.set_quota(host.pod_folder(UPF, "guaranteed"), quota)

    document = host.document(is_single_moment=True)

    assert (codes(document), by_subject(document)[UPF]["quota_cpus"]) == (expected, quota)


def test_a_device_interrupt_on_an_exclusive_cpu_is_named(host):
    document = Minutes(host).run(2, interrupts={QUEUE: 2500, (46, "eth0-TxRx-4", 0): 300}).document()

    finding = only(document, "irq-on-exclusive")
    assert (finding["severity"], finding["cpus"], finding["subjects"]) == ("info", "9", [UPF])
    assert "IRQ 45 (eth0-TxRx-3) fires over 1000 times a second on 9" in finding["message"]
    assert [tuple(one.values()) for one in document["interrupts"]] == [(*QUEUE, 1000), (46, "eth0-TxRx-4", 0, 100)]


@pytest.mark.parametrize(
    ("interrupt", "rate"),
    [
        pytest.param(("LOC", "Local timer interrupts", 9), 1000, id="timer"),
        pytest.param((11, "arch_timer", 9), 1000, id="numbered-timer"),
        pytest.param(("RES", "Rescheduling interrupts", 9), 1000, id="ipi"),
        pytest.param((16, "IPI", 9), 1000, id="numbered-ipi"),
        pytest.param(QUEUE, 10, id="idle-queue"),
        pytest.param((45, "eth0-TxRx-3", 0), 1000, id="reserved-cpu"),
    ],
)
def test_other_interrupts_are_quiet(host, interrupt, rate):
    assert codes(Minutes(host).run(2, interrupts={interrupt: rate}).document()) == []


@pytest.mark.parametrize(("cpu", "expected"), [(10, []), (3, ["irq-on-exclusive"])])
def test_a_containers_housekeeping_core_may_take_interrupts(host, cpu, expected):
    host.start("ran/du/app", "2-3,10-11")
    pod = host.pod_object("ran/du", app=4)
    pod["metadata"]["annotations"]["irq-load-balancing.crio.io"] = "housekeeping"

    assert codes(Minutes(host).run(2, interrupts={(45, "eth0", cpu): 500}).document(pod)) == expected


def test_an_interrupt_that_stops_is_dropped_after_five_minutes(host):
    node = Minutes(host).run(2, interrupts={QUEUE: 50})

    assert (codes(node.run(4).document()), codes(node.run().document())) == (["irq-on-exclusive"], [])


@pytest.mark.parametrize("mask", ["9", "1,9", "1-2"])
def test_a_pinned_host_task_is_named_at_once(host, mask):
    host.run_on_host(900, "squatter", mask)

    document = host.document(is_single_moment=True)

    assert f"squatter (PID 900) is pinned to {mask}" in only(document, "host-task-on-exclusive")["message"]
    assert document["host_tasks"] == [{"pid": 900, "command": "squatter", "cpus": mask, "pinned": True}]


def test_one_pinned_thread_is_enough(host):
    host.run_on_host(900, "ovs-vswitchd", ALL_CPUS)
    host.write("proc/900/task/905/status", "Cpus_allowed_list:\t9\n")

    assert only(host.document(), "host-task-on-exclusive")["cpus"] == "9"


@pytest.mark.parametrize("flags", [0, KERNEL])
def test_a_host_task_that_keeps_running_on_an_exclusive_cpu_is_named(host, flags):
    tasks = {(900, "backup", ALL_CPUS, flags): (60, 9)}
    node = Minutes(host).run(4, tasks=tasks)
    assert codes(node.document()) == []

    finding = only(node.run(tasks=tasks).document(), "host-task-on-exclusive")
    assert "backup (PID 900) keeps running on 9" in finding["message"]

    host.remove("proc/900")
    assert codes(node.run().document()) == []


def test_a_new_agent_does_not_clear_a_busy_host_task_before_it_could_name_it(host):
    task = (900, "backup", ALL_CPUS, 0)
    host.run_on_host(*task)
    node = Minutes(host)

    documents = [node.run(tasks={task: (60, 9)}).document() for _ in range(4)]

    assert ["host-task-on-exclusive" in unchecked(one) for one in documents] == [True, True, True, False]
    assert codes(documents[-1]) == ["host-task-on-exclusive"]


@pytest.mark.parametrize(
    ("task", "doing"),
    [
        pytest.param((900, "ksoftirqd/9", "9", PER_CPU_KERNEL), (60, 9), id="per-cpu-kernel-thread"),
        pytest.param((900, "irq/9-acpi", "9", KERNEL), (0, 9), id="idle-kernel-thread"),
        pytest.param((900, "sshd", ALL_CPUS, 0), (1, 9), id="allowed-everywhere-and-last-seen-there"),
        pytest.param((900, "kubelet", ALL_CPUS, 0), (60, 0), id="busy-elsewhere"),
        pytest.param((900, "numad", "0-3,8-11", 0), (0, 9), id="kept-to-a-numa-node"),
        pytest.param((900, "crio", "0,8", 0), (60, 0), id="pinned-to-the-reserved-cpus"),
    ],
)
def test_other_host_tasks_are_quiet(host, task, doing):
    assert codes(Minutes(host).run(5, tasks={task: doing}).document()) == []


def test_a_task_that_is_only_kept_to_a_numa_node_is_not_listed_as_pinned(host):
    host.run_on_host(900, "numad", "0-3,8-11")
    host.run_on_host(901, "crio", "0,8")

    assert [task["command"] for task in host.document()["host_tasks"]] == ["crio"]


def test_a_process_that_joined_a_pod_after_its_cgroup_was_read_is_no_host_task(host):
    host.run_on_host(900, "runc:[2:INIT]", "1,9")
    host.write("proc/900/cgroup", f"0::/../{host.cgroups[UPF].rpartition('/')[2]}\n")

    assert host.document()["host_tasks"] == []


def test_wavering_rates_change_neither_a_healthy_report_nor_a_faulty_one(host):
    chance, node = random.Random(0), Minutes(host)

    def waver(is_faulty):
        queues = {(irq, f"eth0-{irq}", irq % 2 * 8): 10 ** chance.uniform(0, 4) for irq in range(20)}
        node.run(
            busy={SHARED: chance.randint(91, 100) if is_faulty else chance.randint(20, 100), "1,9": 100},
            interrupts=queues | ({QUEUE: chance.uniform(600, 1500)} if is_faulty else {}),
            throttled={WEB: chance.uniform(0, 30), UPF: chance.uniform(6, 15) if is_faulty else 0},
            tasks={(900, "kubelet", ALL_CPUS, 0): (30, chance.choice((0, 8)))},
        )

    for minute in range(55):
        waver(is_faulty=minute >= 20)

    assert (changes(node.reports[4:20]), changes(node.reports[32:])) == (0, 0)
    assert codes(node.document()) == ["irq-on-exclusive", "pinned-throttled", "shared-pool-saturated"]
