"""Healthy simulated nodes of every manager open nothing, whichever one source is taken away."""

import random

import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.cpuset import CpuSet
from cpumodel.facts.cmk import CmkFacts
from cpumodel.moments import SECOND, to_datetime
from cpumodel.objects import KINDS, NO_OBJECTS, UNWATCHED, with_last_known
from cpumodel.simulation.node import SimulatedNode
from cpumodel.simulation.profiles import PROFILES
from cpumodel.timeline import Timeline

BY_NAME = {profile.name: profile for profile in PROFILES}


def without(*fields):
    return lambda report: replace(report, **dict.fromkeys(fields))


def without_of_containers(**blanks):
    def remove(report):
        pods = [replace(pod, containers=[replace(c, **blanks) for c in pod.containers]) for pod in report.pods]
        return replace(report, pods=pods)

    return remove


def without_rate(name):
    return lambda report: replace(report, rates=replace(report.rates, **{name: None}))


def without_processes(report):
    cmk = report.cmk and replace(report.cmk, processes=[], is_complete=False)
    return replace(without_rate("running_tasks")(without_of_containers(affinity=None)(report)), host=None, cmk=cmk)


# What each source's loss takes from a report, and a rule that a node with pinned containers then cannot check.
REMOVALS = {
    "topology": (without("topology", "numbering", "host"), "granted-cpu-offline"),
    "cgroups": (without("pods", "host"), "exclusive-overlap"),
    "container-names": (lambda report: replace(without_of_containers(name=None)(report), pod_names={}), None),
    "processes": (without_processes, "host-task-on-exclusive"),
    "container-counters": (without_rate("throttled"), "pinned-throttled"),
    "cpu-usage": (without_rate("saturated"), "shared-pool-saturated"),
    "interrupts": (without_rate("interrupts"), "irq-on-exclusive"),
    "systemd": (without_of_containers(allowed_cpus=None), "reload-unsafe"),
    "kubelet-checkpoint": (without("checkpoint"), "restart-unsafe"),
    "kubelet-config": (without("kubelet_config"), "restart-unsafe"),
    "pod-resources": (without("pod_resources"), None),
    **{manager: (without(manager), None) for manager in ("dra", "openshift", "nri")},
    "cmk": (lambda report: replace(report, cmk=report.cmk and CmkFacts()), None),
}


def lacking(report, name, status):
    sources = [replace(s, status=status, detail="gone") if s.name == name else s for s in report.sources]
    return replace(REMOVALS[name][0](report), sources=sources)


def outages(objects):
    yield from (NO_OBJECTS, with_last_known(UNWATCHED, objects))
    for kind in KINDS:
        yield with_last_known(replace(objects, **{kind.field: None}, unavailable={kind.field: "forbidden"}), objects)


def accusations(document):
    return [finding.message for finding in document.findings if finding.code != "source-unreadable"]


@pytest.mark.parametrize("seed", range(4))  # A node's number also picks between its manager's two modes.
@pytest.mark.parametrize("profile", BY_NAME)
def test_a_healthy_node_opens_nothing_and_a_lost_source_only_leaves_rules_unchecked(profile, seed):
    chance = random.Random(seed)
    node = SimulatedNode(f"sim-{seed}", BY_NAME[profile], chance.choice(BY_NAME[profile].shapes), chance, None)
    node.seconds_between_changes = 20
    timeline = Timeline(node.name, None)
    for moment in range(0, 80 * SECOND, 10 * SECOND):
        node.advance(10)
        timeline.objects_changed(moment, node.objects())
        timeline.heard(moment, node.report())
    assert [episode.finding.message for episode in timeline.take_entries().episodes if episode.state == "open"] == []

    node.reconcile()
    report, objects = node.report(), node.objects()
    whole = build_document(node.name, to_datetime(0), report, objects=objects)
    assert (whole.findings, whole.unchecked) == ([], [])

    for name, (_, needy) in REMOVALS.items():
        for status in ("absent", "error"):
            document = build_document(node.name, to_datetime(0), lacking(report, name, status), objects=objects)
            assert accusations(document) == [], name
            if needy and any(container.exclusive for container in whole.containers):
                assert needy in {entry.code for entry in document.unchecked}, name
    for remaining in outages(objects):
        assert accusations(build_document(node.name, to_datetime(0), report, objects=remaining)) == [], (
            remaining.unavailable
        )


KUBELET = ("kubelet-checkpoint", "kubelet-config", "pod-resources")


@pytest.mark.parametrize("profile", BY_NAME)
def test_lost_sources_never_pass_a_rule_that_failed(profile):
    node = SimulatedNode("sim-1", BY_NAME[profile], BY_NAME[profile].shapes[0], random.Random(1), None)
    node.reconcile()
    report, objects = node.report(), node.objects()

    def judged(report):
        document = build_document(node.name, to_datetime(0), report, objects=objects)
        return document, {one.code for one in (*document.findings, *document.unchecked)}

    granted = CpuSet.union(c.owned for c in judged(report)[0].containers if c.owned)
    report = replace(report, topology=replace(report.topology, online=report.topology.online - granted))
    failed = {finding.code for finding in judged(report)[0].findings} & {"granted-cpu-offline", "restart-unsafe"}
    assert failed or not granted

    for names in (*([name] for name in REMOVALS), KUBELET):
        rest = report
        for name in names:
            rest = lacking(rest, name, "absent")
        assert failed | ({"restart-unsafe"} if names is KUBELET else set()) <= judged(rest)[1], names
