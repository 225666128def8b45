from cpumodel import wire
from cpumodel.assemble import build_document
from cpumodel.moments import SECOND, to_datetime
from cpumodel.simulation.fleet import build_fleet
from cpumodel.timeline import Timeline

OPENED_BY = {
    None: set(),
    "silent": set(),
    "drift": {"cpuset-drift", "exclusive-overlap"},
    "exhausted": {"pool-exhausted"},
    "unreadable": {"source-unreadable"},
}


def test_the_fleet_mixes_machines_from_8_to_384_cpus():
    sizes = {len(node.report().topology.online) for node in build_fleet(10, seed=0)}

    assert (min(sizes), max(sizes)) == (8, 384)


def test_a_seed_decides_the_fleet():
    def digests(seed):
        return [wire.report_digest(node.report()) for node in build_fleet(5, seed)]

    assert digests(1) == digests(1) != digests(2)


def test_pods_come_and_go_and_only_the_planted_faults_open():
    kinds = set()
    for node in build_fleet(30, seed=3):
        node.seconds_between_changes = 30
        timeline = Timeline(node.name, None)
        for step in range(40):
            timeline.heard(step * 10 * SECOND, node.report())
            node.advance(10)
        entries = timeline.take_entries()
        kinds |= {change.kind for _, change in entries.events.values()}

        assert {e.finding.code for e in entries.episodes if e.state == "open"} == OPENED_BY[node.fault], node.name
        assert len(wire.Usage(1, 1, node.usage()).percent) == len(node.report().topology.online)
        assert all(c.usage for c in build_document("n", to_datetime(0), node.report(), node.counters()).containers)

    assert {"cpus-granted", "cpus-released", "container-started", "container-stopped"} <= kinds
