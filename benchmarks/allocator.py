"""How long a prediction takes on a machine with 16 NUMA nodes. Run it as `python -m benchmarks.allocator`."""

import random
import statistics
import time
from collections.abc import Callable

from cpumodel.allocator import room
from cpumodel.allocator.admission import Kubelet, Need
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.policy import Policy
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.numbering import Numbering
from cpumodel.simulation.profiles import Shape, build_topology

_ROUNDS = 200
_POLICIES = {
    "default": Policy(),
    "restricted": Policy(topology="restricted"),
    "restricted, align-by-socket": Policy(topology="restricted", by_socket=True),
    "distribute-cpus-across-numa": Policy(across_numa=True),
    "best-effort, prefer-closest-numa-nodes": Policy(topology="best-effort", prefers_closest=True),
}


def main() -> None:
    distances = [[10 if a == b else 12 if a // 4 == b // 4 else 32 for b in range(16)] for a in range(16)]
    machine = Machine.of(build_topology(Shape(4, 4, 4, 64)), Numbering(distances=distances))
    assert machine
    print("CPU time in ms, median and worst: one admission; largest_fit")
    for name, policy in _POLICIES.items():
        rng, admissions, largest = random.Random(0), [], []
        for _ in range(_ROUNDS):
            share = rng.uniform(0.3, 1)
            free = CpuSet.union(core for core in machine.cores.values() if rng.random() < share)
            kubelet = Kubelet(machine, policy, NO_CPUS, free)
            admissions.append(_milliseconds(room.admits, kubelet, [Need("app", "app", rng.randint(1, len(free)))]))
            largest.append(_milliseconds(room.largest_fit, kubelet))
        print(name, *(f"{statistics.median(times):.1f}, {max(times):.0f};" for times in (admissions, largest)))


def _milliseconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    main()
