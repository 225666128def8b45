"""The readers of interrupts, kernel arguments, limits and host tasks, and the light scan."""

import os

import pytest

from cpumodel.cpuset import CpuSet
from nodeagent.readers.host_tasks import HostTaskReader, parse_stat
from nodeagent.readers.interrupts import parse_interrupts
from nodeagent.readers.kernel_args import parse_kernel_args
from nodeagent.readers.kubelet.pod_resources import parse_pod_resources
from nodeagent.roots.base import ReadError
from nodeagent.roots.folder import FolderRoot
from nodeagent.scanner import Scanner
from tests.support.hosts import UNITS, Host, codes, document_of, source, unchecked

UPF, WEB = "telco/upf/app", "shop/web/app"
ARM = """\
           CPU0       CPU2
 11:      90000      80000     GICv3  30 Level     arch_timer
 54:          0        700   ITS-MSI 81920 Edge      eth0-Tx-Rx-0
 55:          3          0   ITS-MSI 81921 Edge      nvme0q0, nvme0q1
 56:          0          0   ITS-MSI 81922 Edge      idle
IPI0:       500        600       Rescheduling interrupts
Err:          0
"""


def test_interrupt_columns_follow_the_header_which_skips_offline_cpus():
    rows = {irq: (row.name, dict(zip(*row[1:], strict=True))) for irq, row in parse_interrupts(iter([ARM])).items()}

    assert rows == {54: ("eth0-Tx-Rx-0", {2: 700}), 55: ("nvme0q0, nvme0q1", {0: 3})}


def test_only_kernel_arguments_about_cpus_are_kept():
    line = (
        'root=/dev/sda rd.iscsi.password=hunter2 "isolcpus=managed_irq,2-7" nosmt note="a nohz=hunter2 b" '
        "hugepagesz=1G hugepagesz=2M rcu-nocbs=2-7 -- idle=hunter2\n"
    )

    assert parse_kernel_args(line) == {
        "hugepagesz": "1G 2M",
        "isolcpus": "managed_irq,2-7",
        "nosmt": "",
        "rcu_nocbs": "2-7",
    }


def test_a_device_on_numa_node_0_is_an_empty_message_and_one_without_a_topology_is_anywhere():
    def field(number, *parts):
        return bytes([number << 3 | 2, sum(map(len, parts))]) + b"".join(parts)

    devices = (
        field(2, field(1, b"nic"), field(3, field(1))),
        field(2, field(1, b"nic"), field(3, field(1, b"\x08\x01"))),
        field(2, field(1, b"fuse")),
    )
    listed = field(1, field(1, b"upf"), field(2, b"telco"), field(3, field(1, b"app"), *devices))

    assert parse_pod_resources(listed, b"").containers[0].device_nodes == {"nic": [0, 1]}


def test_a_process_may_have_any_name():
    assert parse_stat(f"7 (a) R 1 (b\n) S 0 0 0 0 -1 64 0 0 0 0 5 6 {'0 ' * 23}9 0 0\n") == (64, 11, 9)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two CPUs")
def test_a_pinned_process_is_found_on_this_machine():
    usual = os.sched_getaffinity(0)
    one = CpuSet.of([max(usual)])
    os.sched_setaffinity(0, one)
    try:
        found = HostTaskReader(FolderRoot("/")).read({}, CpuSet.of(usual), one, is_refresh=True)
    finally:
        os.sched_setaffinity(0, usual)

    assert (os.getpid(), one) in [(task.pid, task.cpus) for task in found.pinned]


@pytest.mark.parametrize("own_pid", [0, 1])
def test_in_a_pid_namespace_of_its_own_the_agent_knows_no_host_task(host, own_pid):
    host.write_cgroup(host.cgroups[WEB], host.shared_pool, [own_pid])

    document = host.document()

    assert (document["host_tasks"], "host-task-on-exclusive" in unchecked(document)) == (None, True)


def test_optional_sources_that_are_closed_to_the_agent_raise_no_warning(host):
    class Unprivileged(FolderRoot):
        def real_folder(self, path):
            if path.startswith((UNITS, "proc/900")):
                raise ReadError(path, "Permission denied")
            return super().real_folder(path)

    host.run_on_host(900, "squatter", "9")
    os.mkfifo(host.root / "proc/interrupts")

    document = document_of(Unprivileged(str(host.root)), is_single_moment=True)

    assert codes(document) == []
    assert [source(document, name)["status"] for name in ("systemd", "interrupts")] == ["absent", "absent"]
    assert unchecked(document) >= {"reload-unsafe", "irq-on-exclusive"}


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("interrupts", lambda host: host.write("proc/interrupts", "   CPU0 CPU1\n 24: 5\n")),
        ("systemd", lambda host: host.set_allowed_cpus(UPF, "many")),
        ("cgroups", lambda host: host.write(f"{host.cgroups[UPF]}/cpu.max", "1 0\n")),
    ],
)
def test_a_malformed_file_is_named_and_accuses_no_container(host, name, spoil):
    spoil(host)

    assert [(f["code"], f["subjects"]) for f in host.document()["findings"]] == [("source-unreadable", [name])]


def test_a_light_scan_of_a_large_node_sees_what_a_full_one_does(tmp_path):
    host = Host(tmp_path)
    host.start(UPF, "1,9")
    for number in range(21):
        host.start(f"shop/web-{number}/app")
    scanner = Scanner(FolderRoot(str(tmp_path)), lambda: 0)
    last = scanner.scan().report
    changes = (
        lambda: host.set_cpuset("shop/web-3/app", "0-15"),
        lambda: host.set_affinity(UPF, "1", "9"),
        lambda: host.set_quota(host.cgroups[UPF], 1),
        lambda: host.set_allowed_cpus(UPF, "2 10"),
        lambda: host.run_on_host(900, "squatter", "9"),
        lambda: host.start("db/pg/app", "2,10"),
        lambda: host.write_cgroup(host.cgroups["shop/web-4/app"], host.shared_pool, [host.pids["shop/web-4/app"], 900]),
        lambda: host.write_cgroup(f"{host.cgroups['shop/web-6/app']}/inner", "0-15", []),
        lambda: host.delete_pod("shop/web-5"),
    )
    for change in changes:
        change()
        before, last = last, scanner.scan_lightly().report

        assert before != last == host.report()
