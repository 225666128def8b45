"""The machine, and how busy its CPUs are."""

import random
from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.simulation.profiles import Shape, build_topology

SEED = 1
SAMPLE_SECONDS = 10
TOPOLOGY = build_topology(Shape(sockets=2, numa_per_socket=1, l3_per_socket=4, cores_per_socket=32))
CPUS = len(TOPOLOGY.online)
RESERVED = CpuSet.parse("0,32,64,96")

_GRANT_CORES = (4, 4, 2, 2, 1, 1, 1, 1)  # A quarter of the machine.
_STEPS = [*range(-30, -9), *range(10, 31)]


def _by_random_byte(choices: list[int]) -> bytes:
    return bytes(choices[byte * len(choices) // 256] for byte in range(256))


# The next percentage by the present one and a random byte. Tables keep the load generator cheap.
_POLLING = [_by_random_byte([98, 99, 100, 100])] * 101
_MOVING = [_by_random_byte([now + step for step in _STEPS if 0 <= now + step <= 100]) for now in range(101)]


def pick_cores(cores: int, taken: CpuSet, rng: random.Random) -> CpuSet:
    """The first free cores from a random place in a random NUMA node."""
    numa = rng.choice(TOPOLOGY.numa).cpus - RESERVED - taken
    free = [core.cpus for core in TOPOLOGY.cores if core.cpus <= numa]
    first = rng.randrange(len(free) - cores + 1)
    return CpuSet.union(free[first : first + cores])


def first_grants(node: int) -> list[CpuSet]:
    rng = random.Random(f"{SEED}/grants/{node}")
    grants: list[CpuSet] = []
    for cores in _GRANT_CORES:
        grants.append(pick_cores(cores, CpuSet.union(grants), rng))
    return grants


def samples(node: int) -> Iterator[bytes]:
    """A percentage for each CPU. Those of the first grants stay near 100; the rest move by 10 to 30 points."""
    rng, polling = random.Random(f"{SEED}/load/{node}"), CpuSet.union(first_grants(node))
    tables = [_POLLING if cpu in polling else _MOVING for cpu in range(CPUS)]
    percent = bytes(rng.randrange(101) for _ in tables)
    while True:
        percent = bytes(
            [table[now][byte] for table, now, byte in zip(tables, percent, rng.randbytes(CPUS), strict=True)]
        )
        yield percent
