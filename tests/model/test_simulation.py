import pytest
from msgspec.structs import replace

from cpumodel import wire
from cpumodel.assemble import build_document
from cpumodel.managers import MANAGER_NAMES
from cpumodel.moments import SECOND, to_datetime
from cpumodel.objects import UNWATCHED, with_last_known
from cpumodel.records import finding_id
from cpumodel.simulation.fleet import build_fleet
from cpumodel.timeline import Timeline

OPENED_BY = {
    None: set(),
    "silent": set(),
    "drift": {"cpuset-drift", "exclusive-overlap"},
    "exhausted": {"pool-exhausted"},
    "unreadable": {"source-unreadable"},
    "fragmented": {"pool-fragmented"},
    "resized": set(),
    "untuned": set(),
    "noisy": {"host-task-on-exclusive", "irq-on-exclusive"},
    "reload": {"reload-unsafe"},
    "restart": {"restart-unsafe"},
    "throttled": {"pinned-throttled"},
    "stuck": {"resize-stuck"},
    "unpinned": {"pin-missing"},
    "offline": {"granted-cpu-offline", "restart-unsafe"},
    "saturated": {"shared-pool-saturated"},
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
    for node in (node for place, node in enumerate(build_fleet(60, seed=3)) if place < 12 or node.fault):
        node.seconds_between_changes = 30
        timeline = Timeline(node.name, None)
        for step in range(25):
            timeline.objects_changed(step * 10 * SECOND, node.objects())
            timeline.heard(step * 10 * SECOND, node.report())
            node.advance(10)
        entries = timeline.take_entries()
        kinds |= {change.kind for _, change in entries.events.values()}

        assert {e.finding.code for e in entries.episodes if e.state == "open"} == OPENED_BY[node.fault], node.name
        topology = node.report().topology
        assert len(wire.Usage(1, 1, node.usage()).percent) == len(topology.online | topology.offline)
        assert all(
            c.usage for c in build_document("n", to_datetime(0), node.report(), node.counters()).containers if c.id
        )

    assert {"cpus-granted", "cpus-released", "container-started", "container-stopped", "resized"} <= kinds


def test_the_demo_is_mostly_healthy_and_has_a_container_that_outgrew_its_baseline():
    documents = [build_document(n.name, to_datetime(0), n.report(), objects=n.objects()) for n in build_fleet(100, 0)]

    assert sum(not document.findings for document in documents) > 80
    assert any(c.baseline and c.declared - c.baseline for document in documents for c in document.containers)


def test_every_manager_is_in_the_fleet():
    documents = [
        build_document(n.name, to_datetime(0), n.report(), objects=n.objects()) for n in build_fleet(12, seed=0)
    ]

    assert {manager.name for document in documents for manager in document.managers} == set(MANAGER_NAMES)


@pytest.mark.parametrize(
    "node", [n for n in build_fleet(32, seed=0) if not n.fault and "gen" not in n.name], ids=lambda n: n.name
)
@pytest.mark.parametrize("is_drifting", [False, True])
def test_losing_the_api_neither_opens_nor_resolves_a_finding(node, is_drifting):
    report = node.report()
    if is_drifting:
        pods = [
            replace(p, containers=[replace(c, enforced=report.topology.online) for c in p.containers])
            for p in report.pods
        ]
        report = replace(report, pods=pods)
    timeline = Timeline(node.name, 0, objects=node.objects())
    timeline.heard(0, report)
    before = {finding_id("n", episode) for episode in timeline.take_entries().episodes}
    assert bool(before) == (is_drifting and "cmk" not in node.name)

    timeline.objects_changed(1, with_last_known(UNWATCHED, node.objects()))

    changes = timeline.take_entries().episodes
    assert [e.finding.message for e in changes if e.state == "resolved" or (not before)] == []
