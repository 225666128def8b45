"""States that are normal for a moment, and faults only when they last."""

import pytest

from cpumodel.moments import SECOND
from cpumodel.object_files import ObjectSet
from cpumodel.timeline import Timeline
from tests.support import dra_nodes, koordinator_nodes, nri_nodes
from tests.support.cmk_nodes import CmkNode
from tests.support.dra_nodes import UPF, WEB
from tests.support.hosts import Host


def moment(host, *raw_objects):
    given = ObjectSet()
    given.add(raw_objects)
    return host.report(), given.of_node("node")


def unmanaged(folder, subject, cpus):
    host = Host(folder)
    host.start(subject)
    host.set_cpuset(subject, cpus)
    host.set_policy_none()
    return host


def balloon_grew(folder):
    host = unmanaged(folder, UPF, "4-7,12-15")
    return moment(host, nri_nodes.balloons(upf="4-5,12-13")), moment(host, nri_nodes.balloons())


def koordinators_pool_shrank(folder):
    host = unmanaged(folder, WEB, "0-1,6-9,14-15")
    pod = koordinator_nodes.pod(host, "shop/web", "LS")
    return moment(host, pod, koordinator_nodes.published()), moment(host, pod, koordinator_nodes.published("0-1,8-9"))


def claim_was_deleted(folder):
    host = unmanaged(folder, WEB, "1-3")
    objects = [host.pod_object("shop/web"), dra_nodes.slice_of("individual"), {"kind": "ResourceClaimList"}]
    host.write(dra_nodes.cdi_path(), dra_nodes.cdi_spec(fast="4-5"))
    before = moment(host, *objects)
    host.remove(dra_nodes.cdi_path())
    return before, moment(host, *objects)


def cmk_task_ended(folder):
    node = CmkNode(folder, "configmap")
    after = moment(node.host, *node.objects())
    node.assign("4,12", 6002, 999, pool="shared", socket=1)
    return moment(node.host, *node.objects()), after


def cmk_took_its_lock(folder):
    node = CmkNode(folder, "configmap")
    after = moment(node.host, *node.objects())
    node.owner = "du"
    return moment(node.host, *node.objects()), after


@pytest.mark.parametrize(
    ("story", "code", "brief_seconds"),
    [
        (balloon_grew, "cpuset-drift", 20),
        (koordinators_pool_shrank, "cpuset-drift", 20),
        (claim_was_deleted, "stale-assignment", 60),
        (cmk_task_ended, "stale-assignment", 60),
        (cmk_took_its_lock, "cmk-lock-stuck", 60),
    ],
)
@pytest.mark.parametrize("lasts", [False, True], ids=["brief", "lasting"])
def test_it_opens_only_if_it_lasts(tmp_path, story, code, brief_seconds, lasts):
    (report, objects), (later_report, later_objects) = story(tmp_path)
    end = (300 if lasts else brief_seconds) * SECOND
    timeline = Timeline("node", None, objects=objects)

    timeline.heard(0, report)
    timeline.objects_changed(end, later_objects)
    timeline.heard(end, later_report)
    timeline.heard(1000 * SECOND)

    states = ["pending", "open", "resolved"] if lasts else ["pending", "resolved"]
    assert [(e.finding.code, e.state) for e in timeline.take_entries().episodes] == [(code, s) for s in states]
