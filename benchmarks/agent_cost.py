"""The agent's CPU time and memory on a quiet node: `python -m benchmarks.agent_cost`."""

import argparse
import os
import tempfile
import time
from pathlib import Path

from benchmarks.memory import print_peak_memory
from tests.support.hosts import ALL_CPUS, Host
from tests.support.servers import Server, wait_for

_PINNED = ("1,9", "2,10", "3,11", "4,12", "5,13")
_PER_CPU_KERNEL_THREAD = 0x04200000


def build_node(folder: Path, pods: int) -> Host:
    """Beside each pod there is a shim, as under containerd, and systemd has a record of each container."""
    host = Host(folder)
    for number in range(pods):
        subject, cpus = f"bench/pod-{number}/app", _PINNED[number] if number < len(_PINNED) else None
        host.start(subject, cpus)
        host.set_allowed_cpus(subject, cpus or host.shared_pool)
    for pid in range(10_000, 10_000 + pods + 40):
        host.run_on_host(pid, "containerd-shim", ALL_CPUS)
    host.write("proc/10000/comm", "kubelet\n")
    for pid in range(20_000, 20_200):
        host.run_on_host(pid, "kworker", str(pid % 16), flags=_PER_CPU_KERNEL_THREAD)
    host.write_interrupts({irq: (f"eth0-{irq}", {irq % 16: 1000}) for irq in range(200)})
    return host


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pods", type=int, default=110)
    parser.add_argument("--minutes", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        host = build_node(Path(folder) / "host", options.pods)
        server = Server(Path(folder)).start()
        try:
            pid = server.start_agent(host.root, "node").popen.pid
            wait_for(lambda: server.node("node").get("interrupts") is not None)
            before = cpu_seconds(pid)
            time.sleep(60 * options.minutes)
            print(f"agent's CPU time: {100 * (cpu_seconds(pid) - before) / (60 * options.minutes):.2f}% of a core")
            print_peak_memory(pid)
        finally:
            server.close()


if __name__ == "__main__":
    main()
