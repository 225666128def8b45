"""A mostly healthy fleet with a few faults."""

import random
from collections import Counter

from cpumodel.simulation.node import Fault, SimulatedNode
from cpumodel.simulation.profiles import PROFILES

MAX_FLEET = 20_000

# By position in each hundred nodes. Each is the place of a node with the static policy.
_FAULTS: dict[int, Fault] = {
    2: "drift",
    6: "exhausted",
    17: "fragmented",
    18: "unreadable",
    21: "resized",
    22: "noisy",
    23: "reload",
    26: "restart",
    28: "silent",
    32: "throttled",
    33: "stuck",
    35: "unpinned",
    43: "exhausted",
    46: "offline",
    48: "saturated",
    55: "untuned",
    73: "drift",
}


def build_fleet(size: int, seed: int) -> list[SimulatedNode]:
    seen: Counter[str] = Counter()
    fleet = []
    for place in range(size):
        profile = PROFILES[place % len(PROFILES)]
        shape = profile.shapes[seen[profile.name] % len(profile.shapes)]
        seen[profile.name] += 1
        name = f"sim-{profile.name}-{seen[profile.name]:02}"
        fleet.append(SimulatedNode(name, profile, shape, random.Random(f"{seed}/{place}"), _FAULTS.get(place % 100)))
    return fleet
