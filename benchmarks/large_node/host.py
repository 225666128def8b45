"""The node's files: its hardware, its pods, and all that runs beside them."""

import mmap
from itertools import count, product
from pathlib import Path
from typing import NamedTuple

from benchmarks.large_node import kernel, protobuf
from cpumodel.cpuset import CpuSet
from cpumodel.simulation.profiles import Shape, build_topology
from tests.support.hosts import CONFIG, CPU, Host, container_id

_SHIM_THREADS = 12
_DAEMONS = {"kubelet": 150, "containerd": 150, **{f"daemon-{number}": 4 for number in range(38)}}  # Their threads.
_BUSY_DAEMONS = ("kubelet", "containerd")  # Over a tenth of a CPU, so the agent follows each of their threads.
_PER_CPU = ("cpuhp", "idle_inject", "migration", "ksoftirqd", "kworker", "kworker", "kworker", "kworker")
_DEVICES = ("eth0-TxRx", "eth1-TxRx", "nvme0q", "nvme1q")  # Each has a queue for each core.


class Scale(NamedTuple):
    """Each pod has one container, a sandbox and a shim. `threads` are the containers'; the host's come on top."""

    shape: Shape
    pods: int
    pinned_pods: int
    threads: int


LARGE = Scale(Shape(sockets=2, numa_per_socket=1, l3_per_socket=8, cores_per_socket=64), 110, 16, 5000)
SMALL = Scale(Shape(sockets=2, numa_per_socket=1, l3_per_socket=1, cores_per_socket=4), 3, 1, 12)


class LargeHost(Host):
    def __init__(self, root: Path, scale: Scale) -> None:
        self.topology = build_topology(scale.shape)
        self.all_cpus = str(self.topology.online)
        self._reserved = self.topology.cores[0].cpus
        self._threads: dict[int, list[int]] = {}
        self._thread_ids = count(100_000)
        self._busy: dict[int, str] = {}
        self._pods: dict[str, int] = {}  # The PID of each one's shim.
        self._seconds = self._next_threads = 0
        super().__init__(root)
        self.write(CONFIG, f'cpuManagerPolicy: static\nreservedSystemCPUs: "{self._reserved}"\n')
        self.write("var/lib/kubelet/memory_manager_state", '{"policyName":"None","machineState":{}}')
        self._start_host_processes()
        for number in range(scale.pods):
            threads = len(range(number, scale.threads, scale.pods))
            self.start_pod(f"bench/pod-{number}", number < scale.pinned_pods, threads)
        self.count_up_to(0)

    def start_pod(self, pod: str, is_pinned: bool, threads: int) -> None:
        """A pinned one gets two cores."""
        subject, free = f"{pod}/app", CpuSet.parse(self.shared_pool) - self._reserved
        cores = [core.cpus for core in self.topology.cores if core.cpus <= free][:2]
        self._pods[pod], self._next_threads = self._run_daemon("containerd-shim", _SHIM_THREADS), threads
        self.start(subject, str(CpuSet.union(cores)) if is_pinned else None)
        self.write(f"{self.cgroups[subject]}/cpu.stat", kernel.cpu_stat(self._seconds))

    def end_pod(self, pod: str) -> None:
        namespace, name = pod.split("/")
        self.remove(f"proc/{self._pods.pop(pod)}")
        self.remove(f"var/log/containers/{name}_{namespace}_app-{container_id(f'{pod}/app')}.log")
        self.remove(f"var/log/pods/{namespace}_{name}_{self.uid(pod)}")
        self.delete_pod(pod, release=f"{pod}/app" in self.grants)

    def count_up_to(self, seconds: int) -> None:
        """Move every counter on, as the kernel does: without an inotify event."""
        self._seconds, cpus = seconds, len(self.topology.online)
        self.write("proc/stat", kernel.proc_stat(cpus, seconds))
        # Each queue fires on one CPU, and has been on three others.
        pool = list(CpuSet.parse(self.shared_pool))[-cpus // 2 :]
        queues = {
            f"{device}-{queue}": {pool[queue - n]: 10**6 + 500 * seconds * (n == 0) for n in range(4)}
            for device in _DEVICES
            for queue in range(cpus // 2)
        }
        self.write("proc/interrupts", kernel.interrupts(cpus, queues))
        for pid, name in self._busy.items():
            self.write(f"proc/{pid}/stat", kernel.stat(pid, name, 0, 30 * seconds, 0))
        for pod in self._pods:
            path = self.root / self.cgroups[f"{pod}/app"] / "cpu.stat"
            with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
                content[:] = kernel.cpu_stat(seconds).encode()

    def pod_resources(self, method: str) -> bytes:
        if method != "List":
            return protobuf.allocatable(self.topology.online - self._reserved)
        subjects = [f"{pod}/app" for pod in list(self._pods)]
        return protobuf.listed({subject: CpuSet.parse(self.grants.get(subject, "")) for subject in subjects})

    def set_cpuset(self, subject: str, cpus: str) -> None:
        self.set_allowed_cpus(subject, cpus)
        super().set_cpuset(subject, cpus)

    def set_affinity(self, subject: str, *thread_masks: str) -> None:
        """All its threads get the first mask."""
        pid, is_sandbox = self.pids[subject], subject.endswith("/")
        if pid not in self._threads:
            self._add_threads(pid, 1 if is_sandbox else self._next_threads)
            self.write(f"proc/{pid}/cmdline", "/pause\0" if is_sandbox else "/usr/bin/worker\0--serve\0")
        self._write_threads(pid, "worker", thread_masks[0])

    def write_cgroup(self, folder: str, cpus: str | None, pids: list[int]) -> None:
        if not (self.root / folder / "cgroup.events").exists():
            self.write(f"{folder}/cgroup.events", "populated 1\nfrozen 0\n")
            self.write(f"{folder}/cpuset.mems.effective", "0-1\n")
            self.set_quota(folder, None)
            for name in kernel.OTHER_CGROUP_FILES:
                (self.root / folder / name).touch()
        super().write_cgroup(folder, cpus, pids)

    def _start_host_processes(self) -> None:
        for name, threads in _DAEMONS.items():
            pid = self._run_daemon(name, threads)
            self.write_cgroup(f"sys/fs/cgroup/system.slice/{name}.service", None, [pid])
            if name in _BUSY_DAEMONS:
                self._busy[pid] = name
                for thread in self._threads[pid]:
                    self.write(f"proc/{pid}/task/{thread}/stat", kernel.stat(thread, name, 0, 0, 0))
        for cpu in self.topology.online:
            # Beside its own, one that may run anywhere.
            for name, flags in (
                *((n, kernel.PER_CPU_KERNEL_THREAD) for n in _PER_CPU),
                ("rcuop", kernel.KERNEL_THREAD),
            ):
                pid = next(self._thread_ids)
                self.write(f"proc/{pid}/stat", kernel.stat(pid, f"{name}/{cpu}", flags, 0, cpu))

    def _run_daemon(self, name: str, threads: int) -> int:
        pid = next(self._thread_ids)
        self._add_threads(pid, threads)
        self.write(f"proc/{pid}/stat", kernel.stat(pid, name, 0, 0, 0))
        self.write(f"proc/{pid}/comm", f"{name}\n")
        self.write(f"proc/{pid}/cmdline", f"/usr/bin/{name}\0--config=/{CONFIG}\0")
        self.write(f"proc/{pid}/cgroup", f"0::/system.slice/{name}.service\n")
        self._write_threads(pid, name, self.all_cpus)
        return pid

    def _add_threads(self, pid: int, threads: int) -> None:
        self._threads[pid] = [pid, *(next(self._thread_ids) for _ in range(threads - 1))]

    def _write_threads(self, pid: int, name: str, mask: str) -> None:
        status = kernel.status(name, mask)
        for folder in (f"proc/{pid}", *(f"proc/{pid}/task/{thread}" for thread in self._threads[pid])):
            self.write(f"{folder}/status", status)

    def _write_machine(self) -> None:
        topology = self.topology
        self.write(f"{CPU}/online", f"{topology.online}\n")
        self.write(f"{CPU}/isolated", "\n")
        self.write("proc/cmdline", "root=/dev/nvme0n1p2 ro skew_tick=1 tsc=reliable\n")
        for node in topology.numa:
            self.write(f"sys/devices/system/node/node{node.id}/cpulist", f"{node.cpus}\n")
        for groups, files in (
            (topology.cores, {"topology/core_cpus_list": "{cpus}"}),
            (topology.sockets, {"topology/package_cpus_list": "{cpus}", "topology/physical_package_id": "{id}"}),
            (
                topology.l3,
                {"cache/index3/shared_cpu_list": "{cpus}", "cache/index3/id": "{id}", "cache/index3/level": "3"},
            ),
        ):
            for group in groups:
                for cpu, (file, content) in product(group.cpus, files.items()):
                    self.write(f"{CPU}/cpu{cpu}/{file}", content.format(id=group.id, cpus=group.cpus) + "\n")
