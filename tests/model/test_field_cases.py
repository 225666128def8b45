"""Faults that were reported from real clusters, restated on the 16-CPU node. Each test checks a healthy twin too."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import asdict, replace

from cpumodel.answers import NodeFinding
from cpumodel.assemble import build_document, explain_node
from cpumodel.cpuset import CpuSet
from cpumodel.facts.pod_resources import ListedContainer, PodResources
from cpumodel.fit.demand import Demand
from cpumodel.fit.manifest import read_manifest
from cpumodel.fit.nodes import fit_on
from cpumodel.fit.sites import site_of
from cpumodel.incidents import group_incidents
from cpumodel.object_files import ObjectSet
from cpumodel.verdict.judge import judge_pod
from tests.support.cmk_nodes import CmkNode
from tests.support.dra_nodes import cdi_path, cdi_spec, claim_in, claiming, judged, slice_of
from tests.support.hosts import CHECKPOINT, CONFIG, CPU, Host, alarms, by_subject, codes, only, with_init
from tests.support.openshift_nodes import PHY, OpenShiftHost

UPF, WEB, PG = "telco/upf/app", "shop/web/app", "db/pg/app"
STATIC = 'cpuManagerPolicy: static\nreservedSystemCPUs: "0,8"\n'
NOW = datetime.now(UTC)


def objects_from(*raw_objects):
    given = ObjectSet()
    given.add(raw_objects)
    return given.of_node("node")


def fit(host, demand, *raw_objects):
    return fit_on(site_of(explain_node("node", host.report(), objects_from(*raw_objects))), demand)


def incident_codes(host, *raw_objects):
    """The codes in each incident, by the code of its cause."""
    tracking = {"node": "node", "simulated": False, "state": "open", "docs_url": "", "acceptance": None}
    times = {"since": NOW, "opened_at": NOW, "resolved_at": None}
    findings = build_document("node", NOW, host.report(), objects=objects_from(*raw_objects)).findings
    tracked = [NodeFinding(**asdict(finding), id=str(n), **tracking, **times) for n, finding in enumerate(findings)]
    return {incident.code: sorted(incident.codes) for incident in group_incidents(tracked, {}, lambda _: NOW)}


def test_01_a_grants_cgroup_is_overwritten(host):
    assert codes(host.document()) == []

    host.set_cpuset(UPF, "0-15")

    assert codes(host.document()) == ["cpuset-drift"]
    assert "kubelet will not repair it" in only(host.document(), "cpuset-drift")["remedy"]


def test_02_a_guaranteed_container_restarts_without_its_entry(host):
    pod = host.pod_object("telco/upf", app=2)
    assert codes(host.document(pod)) == []

    del host.grants[UPF]
    host.write_checkpoint()
    host.reconcile()
    host.set_cpuset(UPF, "0-15")

    assert codes(host.document(pod)) == ["pin-missing"]


def test_03_a_deleted_pods_entry_remains(host):
    host.start(PG, "2,10")
    pods = [host.pod_object("telco/upf", app=2), host.pod_object("shop/web")]
    alive = host.pod_object("db/pg", app=2)
    assert (codes(host.document(*pods, alive)), fit(host, Demand.of_count(12), *pods, alive).fits) == ([], False)

    host.delete_pod("db/pg", release=False)

    assert [(f["code"], f["cpus"]) for f in host.document(*pods)["findings"]] == [("stale-assignment", "2,10")]
    assert [str(one.cpus) for one in fit(host, Demand.of_count(12), *pods).containers] == ["2-7,10-15"]


@pytest.mark.parametrize(("app", "expected"), [("5", [("init-stranded", "13")]), ("5,13", [])])
def test_04_a_finished_init_container_holds_more_than_the_app(host, app, expected):
    host.grant("db/pg/setup", "5,13")
    host.start(PG, app)
    pod = with_init(host.pod_object("db/pg", setup=2, app=len(CpuSet.parse(app))))

    for document in (host.document(pod), host.document()):
        assert [(f["code"], f["cpus"]) for f in document["findings"]] == expected
        assert 13 not in CpuSet.parse(document["capacity"]["free_cpus"])


@pytest.mark.parametrize(("sidecar", "expected"), [("2,10", ["exclusive-overlap"]), ("3,11", [])])
def test_05_a_sidecar_and_its_app_have_one_grant(host, sidecar, expected):
    host.start("db/pg/proxy", sidecar)
    host.start(PG, "2,10")

    assert codes(host.document(with_init(host.pod_object("db/pg", proxy=2, app=2), "proxy", True))) == expected


def test_06_a_cpu_is_in_an_entry_and_in_the_default_set(host):
    host.start(PG, "4,12")
    assert codes(host.document()) == []

    host.write_checkpoint(default=f"{host.shared_pool},4")
    host.set_cpuset(WEB, f"{host.shared_pool},4")

    document = host.document()
    assert [(f["code"], f["cpus"]) for f in document["findings"]] == [
        ("exclusive-overlap", "4"),
        ("restart-unsafe", "4"),
    ]
    assert only(document, "exclusive-overlap")["subjects"] == [PG, WEB]


@pytest.mark.parametrize("change", ["the machine grew", "the configuration says none"])
def test_07_the_checkpoint_is_of_another_machine_or_policy(tmp_path, change):
    host = Host(tmp_path)
    host.start(WEB)
    host.set_cpuset(WEB, "0-7")
    host.write(CONFIG, 'cpuManagerPolicy: static\nreservedSystemCPUs: "0"\n')
    host.write(f"{CPU}/online", "0-7\n")
    host.write_checkpoint(default="0-7")
    assert codes(host.document()) == []

    host.write(*((f"{CPU}/online", "0-15\n") if change == "the machine grew" else (CONFIG, "cpuManagerPolicy: none\n")))

    assert codes(host.document()) == ["restart-unsafe"]


@pytest.mark.parametrize(
    ("grant", "default", "expected"),
    [
        ("2-7,10-15", "", {"shared-pool-empty": ["exclusive-overlap", "restart-unsafe", "shared-pool-empty"]}),
        ("3-7,11-15", "2,10", {}),
    ],
)
def test_08_strict_reservation_leaves_the_default_set_empty(host, grant, default, expected):
    host.write(CONFIG, STATIC + 'cpuManagerPolicyOptions: {strict-cpu-reservation: "true"}\n')
    host.start(PG, grant)
    host.write_checkpoint(default=default)
    host.set_cpuset(WEB, default or "0-15")

    assert incident_codes(host) == expected


def failed_pod(number):
    time = (datetime.now(UTC) - timedelta(seconds=number)).isoformat()
    owner = {"kind": "ReplicaSet", "name": "du", "controller": True}
    return {
        "kind": "Pod",
        "metadata": {"namespace": "ran", "name": f"du-{number}", "ownerReferences": [owner], "creationTimestamp": time},
        "spec": {
            "nodeName": "node",
            "containers": [{"name": "app", "resources": {"limits": {"cpu": 4, "memory": "1Gi"}}}],
        },
        "status": {"phase": "Failed", "qosClass": "Guaranteed", "reason": "TopologyAffinityError", "startTime": time},
    }


def test_09_a_replica_set_is_rejected_again_and_again(host):
    host.write(CONFIG, STATIC + "topologyManagerPolicy: single-numa-node\n")
    assert (codes(host.document()), fit(host, Demand.of_count(4)).fits) == ([], True)

    host.start(PG, "2")
    host.start("db/scylla/app", "4-6,12-13")
    failed = [failed_pod(number) for number in range(200)]

    assert alarms(host.document(*failed)) == ["admission-loop", "pool-fragmented"]
    assert incident_codes(host, *failed)["admission-loop"] == ["admission-loop", "pool-fragmented"]
    assert fit(host, Demand.of_count(4)).reason == "TopologyAffinityError"


@pytest.mark.parametrize("scope", ["container", "pod"])
def test_10_the_app_must_follow_its_init_container_to_a_nearly_full_numa_node(host, scope):
    host.write(CONFIG, STATIC + f"topologyManagerPolicy: single-numa-node\ntopologyManagerScope: {scope}\n")
    host.start(PG, "2,10")
    setup, app = (
        {"name": n, "resources": {"limits": {"cpu": c, "memory": "1Gi"}}} for n, c in (("setup", 1), ("app", 4))
    )
    manifest = {"kind": "Pod", "metadata": {"name": "du"}, "spec": {"initContainers": [setup], "containers": [app]}}

    answer = fit(host, read_manifest(json.dumps(manifest)))

    assert (answer.fits, answer.reason) == ((True, None) if scope == "pod" else (False, "TopologyAffinityError"))
    assert ("init container" in answer.message) == (scope == "container"), answer.message


@pytest.mark.parametrize("is_injected", [True, False])
def test_11_an_injected_proxy_makes_the_pod_burstable(host, is_injected):
    host.start(PG, *([] if is_injected else ["2,10"]))
    host.start("db/pg/istio-proxy", qos="burstable" if is_injected else "guaranteed")
    pod = host.pod_object("db/pg", app=2, **{"istio-proxy": "500m"})
    if is_injected:
        pod["spec"]["containers"][1]["resources"]["requests"]["cpu"] = "100m"
        pod["status"]["qosClass"] = "Burstable"
    objects = objects_from(pod)
    document = build_document("node", NOW, host.report(), objects=objects)

    verdict = judge_pod(document, objects, "db", "pg")

    assert (document.findings, verdict.pinned) == ([], not is_injected)
    assert ("istio-proxy" in verdict.message and "cpu" in verdict.message) == is_injected, verdict.message


def test_12_a_resize_is_infeasible(host):
    assert codes(host.document(host.pod_object("telco/upf", app=2))) == []

    pod = host.pod_object("telco/upf", app=3)
    pod["status"]["conditions"] = [{"type": "PodResizePending", "status": "True", "reason": "Infeasible"}]

    assert codes(host.document(pod)) == ["resize-stuck"]


@pytest.mark.parametrize(("quota", "expected"), [(0.01, ["pinned-throttled"]), (None, [])])
def test_13_the_scope_has_a_quota_and_its_container_child_has_none(host, quota, expected):
    scope = host.cgroups[UPF]
    host.write_cgroup(scope, "1,9", [])
    host.write_cgroup(f"{scope}/container", "1,9", [host.pids[UPF]])
    host.set_quota(f"{scope}/container", None)
    host.set_quota(scope, quota)

    assert codes(host.document(is_single_moment=True)) == expected


@pytest.mark.parametrize(("allowed", "after", "expected"), [("10 11", "10-11", ["reload-unsafe"]), ("2 3", "2-3", [])])
def test_14_systemd_has_other_cpus_on_record(host, allowed, after, expected):
    host.start(PG, "2-3")
    host.set_allowed_cpus(PG, allowed)

    document = host.document()

    assert (alarms(document), by_subject(document)[PG]["after_reload"]) == (expected, after)


@pytest.mark.parametrize("cpus", ["0-15", "0,8"])
def test_15_every_pause_container_is_allowed_everywhere(host, cpus):
    for sandbox in ("telco/upf/", "shop/web/"):
        host.set_cpuset(sandbox, cpus)

    document = host.document()

    assert (codes(document), sorted(by_subject(document))) == ([], [WEB, UPF])


@pytest.mark.parametrize("has_checkpoint", [True, False])
@pytest.mark.parametrize("is_listed", [True, False])
def test_16_pod_resources_lists_a_finished_pod(host, has_checkpoint, is_listed):
    host.start("batch/job/app", "2,10")
    job = host.pod_object("batch/job", app=2)
    job["status"]["phase"] = "Succeeded"
    host.delete_pod("batch/job")
    host.start(PG, "2,10")
    if not has_checkpoint:
        host.remove(CHECKPOINT)
    grants = {UPF: "1,9", PG: "2,10"} | ({"batch/job/app": "2,10"} if is_listed else {})
    listed = [ListedContainer(*subject.split("/"), CpuSet.parse(cpus)) for subject, cpus in grants.items()]

    document = judged(replace(host.report(), pod_resources=PodResources(CpuSet.parse("1-7,9-15"), listed)), [job])

    assert (codes(document), [c["subject"] for c in document["containers"] if c["owned"]]) == ([], [PG, UPF])


def test_17_a_container_loses_the_mixed_set(tmp_path):
    host = OpenShiftHost(tmp_path)
    assert (codes(host.judged()), by_subject(host.judged())[PHY]["enforced"]) == ([], "1-2,9-10")

    host.set_cpuset(PHY, "2,10")

    assert [(f["code"], f["cpus"]) for f in host.judged()["findings"]] == [("cpuset-drift", "1,9")]


@pytest.mark.parametrize(("web", "expected"), [("0-15", ["cpuset-drift", "exclusive-overlap"]), ("1-3,6-7,9-15", [])])
def test_18_a_container_started_while_the_dra_driver_was_down(host, web, expected):
    host.set_cpuset(UPF, "4-5")
    host.set_cpuset(WEB, web)
    host.set_policy_none()
    host.write(cdi_path(), cdi_spec(fast="4-5"))
    pods = claiming(host.pod_object("telco/upf"), "fast"), host.pod_object("shop/web")

    assert alarms(host.document(*pods, slice_of("individual"), claim_in("individual"))) == expected


def test_19_cmks_books_move_a_task_and_its_mask_stays(tmp_path):
    node = CmkNode(tmp_path, "configmap")
    assert codes(node.document()) == []

    node.books["exclusive"][0], node.cores = {"2,10": ["5002"]}, 1

    document = node.document()
    assert (alarms(document), only(document, "affinity-drift")["cpus"]) == (
        ["affinity-drift", "pool-exhausted"],
        "3,11",
    )


# The twentieth, a node that is deleted after running out of CPUs, needs a store. It is in
# tests/dashboard/test_cluster_join.py, beside a node that stays and so falls silent.
