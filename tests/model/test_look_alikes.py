"""Look-alikes that arise only at some point in a pod's or a lock's life."""

import json

from cpumodel.moments import SECOND
from cpumodel.object_files import ObjectSet
from cpumodel.timeline import Timeline
from tests.support.cmk_nodes import CmkNode
from tests.support.hosts import CHECKPOINT, codes

UPF = "telco/upf/app"


def test_a_finished_resize_is_not_stuck_and_without_a_baseline_nothing_was_promised(host):
    host.grant(UPF, "2-3,10-11")
    host.set_cpuset(UPF, "2-3,10-11")
    pod = host.pod_object("telco/upf", app=4)
    pod["status"]["containerStatuses"][0]["allocatedResources"] = {"cpu": "4"}
    assert codes(host.document(pod)) == []

    checkpoint = json.loads((host.root / CHECKPOINT).read_text())
    host.write(CHECKPOINT, json.dumps(checkpoint | {"baselines": {host.uid(UPF): {"app": {"baseline": "1,9"}}}}))
    assert codes(host.document(pod)) == ["baseline-lost"]


def test_a_container_in_crash_back_off_keeps_its_grant(host):
    pod = host.pod_object("telco/upf", app=2)
    pod["status"]["containerStatuses"][0]["state"] = {"waiting": {"reason": "CrashLoopBackOff"}}
    host.remove(host.cgroups[UPF])

    assert (codes(host.document(pod)), codes(host.document())) == ([], [])


def test_a_brief_hold_of_cmks_lock_opens_nothing(tmp_path):
    node, timeline = CmkNode(tmp_path, "configmap"), Timeline("node", None)
    report = node.host.report()
    for seconds in range(0, 100, 10):
        node.owner = "du" if seconds < 60 else ""
        given = ObjectSet()
        given.add(node.objects())
        timeline.objects_changed(seconds * SECOND, given.of_node("node"))
        timeline.heard(seconds * SECOND, report)

    episodes = [(episode.finding.code, episode.state) for episode in timeline.take_entries().episodes]
    assert episodes == [("cmk-lock-stuck", "pending"), ("cmk-lock-stuck", "resolved")]
