import random

import pytest

from cpumodel.assemble import build_document
from cpumodel.codec import from_json, to_json
from cpumodel.moments import to_datetime
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.report import NodeReport
from cpumodel.simulation.node import SimulatedNode
from cpumodel.simulation.profiles import PROFILES


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize(("profile_name", "manager"), [("dra", "dra"), ("nri", "nri"), ("koord", "koordinator")])
def test_a_simulated_node_is_healthy_as_pods_come_and_go(profile_name, manager, number):
    profile = next(profile for profile in PROFILES if profile.name == profile_name)
    node = SimulatedNode(f"sim-{number}", profile, profile.shapes[0], random.Random(number), None)
    node.seconds_between_changes = 10
    for _ in range(12):
        node.advance(10)
        node.reconcile()
        report, objects = (
            from_json(to_json(node.report()), NodeReport),
            from_json(to_json(node.objects()), ClusterObjects),
        )
        document = build_document(node.name, to_datetime(0), report, objects=objects)

        assert (document.findings, document.unchecked) == ([], [])
        assert {container.manager for container in document.containers} == {manager}
        pools = {pool.name: pool.cpus for pool in document.pools}
        assert all(pools[c.pool] == c.declared for c in document.containers if c.pool and not c.exclusive)
        for alone in ((report, NO_OBJECTS), (NodeReport(), objects)):
            assert build_document(node.name, to_datetime(0), alone[0], objects=alone[1]).findings == []
