import json

import pytest
from msgspec.structs import replace

from cpumodel.assemble import explain_node
from cpumodel.codec import from_json
from cpumodel.cpuset import CpuSet
from cpumodel.facts.pod_resources import PodResources
from cpumodel.fit.sites import site_of
from cpumodel.report import NodeReport, PodCgroup
from cpumodel.simulation.fleet import build_fleet
from cpumodel.topology import Topology
from nodeagent.readers.kubelet.checkpoint import parse_checkpoint
from nodeagent.readers.kubelet.config import parse_settings, to_config
from tests.support.manifests import ask, container, cpus_in, node_object, pod, rejected_pod, site, verdict
from tests.support.needs import DECISIONS
from tests.support.stories import configured, report

NO_PODS = {"kind": "PodList", "items": []}
THREE_AND_THREE = {"a/a/app": "1-2,9", "b/b/app": "4-6,12-13"}
RECORDS = {file.stem: json.loads(file.read_text()) for file in sorted(DECISIONS.glob("*.json"))}


@pytest.mark.parametrize("name", RECORDS)
def test_the_recorded_decisions_of_a_real_kubelet(name):
    record = RECORDS[name]
    topology, config = from_json(json.dumps(record["topology"]), Topology), to_config(parse_settings(record["config"]))
    by_the_kubelet = [one for one in record["decisions"] if one["outcome"].get("reason") != "Unschedulable"]
    assert len(by_the_kubelet) >= 10
    for decision in by_the_kubelet:
        pods = [PodCgroup(uid, "Guaranteed", []) for uid in decision["alive"]]
        checkpoint = parse_checkpoint(decision["checkpoint"])

        node = verdict(
            decision["pod"],
            site(NodeReport(topology=topology, pods=pods, checkpoint=checkpoint, kubelet_config=config)),
        )

        granted = {name: cpus for name, cpus in cpus_in(node).items() if cpus}
        assert ({"cpus": granted} if node["fits"] else {"reason": node["reason"]}) == decision["outcome"]


def test_a_fit_has_the_cpus_the_replicas_and_what_was_not_considered():
    node = verdict(4, site(report({"a/a/app": "1,9"})))

    assert (node["fits"], node["reason"], node["pinned"], node["basis"]) == (True, None, True, "allocator")
    assert (cpus_in(node), node["replicas"]) == ({"app": "2-3,10-11"}, 3)
    assert node["unchecked"] == ["memory", "devices", "requests"]


@pytest.mark.parametrize(
    ("settings", "question", "reason", "words"),
    [
        ({}, 7, "UnexpectedAdmissionError", "needs 7 exclusive CPUs, and the node has 6 free"),
        (
            {"topology_policy": "single-numa-node"},
            4,
            "TopologyAffinityError",
            "on one NUMA node, and the NUMA nodes have 3 and 3",
        ),
        ({"topology_policy": "restricted"}, 7, "TopologyAffinityError", "the node has 6 free"),
        ({"options": {"full-pcpus-only": "true"}}, 3, "SMTAlignmentError", "whole cores of 2 CPUs"),
        ({"options": {"full-pcpus-only": "true"}}, 8, "SMTAlignmentError", "counts 6 free CPUs"),
    ],
)
def test_a_refusal_has_the_kubelets_word_and_a_sentence(settings, question, reason, words):
    node = verdict(question, site(configured(report(THREE_AND_THREE), **settings)))

    assert (node["fits"], node["reason"], node["replicas"], node["containers"]) == (False, reason, 0, [])
    assert words in node["message"]


def test_an_app_that_must_follow_its_init_container_is_refused_with_that_reason():
    nearly_full = configured(report({"a/a/app": "1-2,9-11"}), topology_policy="single-numa-node")

    node = verdict(pod(4, initContainers=[container("setup", 1)]), site(nearly_full))

    assert (node["reason"], verdict(4, site(nearly_full))["fits"]) == ("TopologyAffinityError", True)
    assert "must follow its init container to NUMA 0, where it can have 1" in node["message"]


def test_a_stale_grant_is_free_and_a_stranded_one_is_not():
    state = report(
        {"a/a/app": "3-5,11-12", "b/b/app": "1,6-7,9,14-15"}, finished={"gone/x/app": "2,10", "a/a/setup": "5,13"}
    )

    assert cpus_in(verdict(2, site(state))) == {"app": "2,10"}
    assert verdict(3, site(state))["fits"] is False


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda state: replace(state, topology=None), "the topology is unknown"),
        (lambda state: replace(state, checkpoint=None), "checkpoint is unknown"),
        (lambda state: replace(state, kubelet_config=None), "configuration that the kubelet runs with is unknown"),
        (lambda state: configured(state, policy="none"), "configuration that the kubelet runs with is unknown"),
        (lambda state: configured(state, reserved_cpus=None), "the reserved CPUs are unknown"),
        (lambda state: configured(state, options={"from-the-future": "true"}), "'from-the-future' is unknown"),
        (lambda state: replace(state, checkpoint=None, kubelet_config=None), "no CPU manager was found"),
        (lambda state: replace(state, topology=replace(state.topology, online=CpuSet.parse("0-14"))), "offline CPU 15"),
    ],
)
def test_what_cannot_be_known_is_null(change, cause):
    node = verdict(2, site(change(report())))

    assert (node["fits"], node["reason"], node["replicas"], node["pinned"]) == (None, None, None, None)
    assert cause in node["message"]


def test_cpus_that_the_checkpoint_lacks_are_in_transit_unless_the_kubelet_never_knew_them():
    state = report()
    lacking = replace(state, checkpoint=replace(state.checkpoint, default_cpus=CpuSet.parse("0,2-8,10-15")))
    knew, never_knew = (
        replace(lacking, pod_resources=PodResources(CpuSet.parse(c))) for c in ("1-7,9-15", "2-7,10-15")
    )

    assert [verdict(2, site(one))["fits"] for one in (lacking, knew)] == [None, None]
    assert cpus_in(verdict(2, site(never_knew))) == {"app": "2,10"}


def test_pod_level_resources_pin_nothing_unless_their_gate_is_on_and_then_it_is_not_known():
    manifest = pod(2, resources={"limits": {"cpu": 2, "memory": "1Gi"}})

    assert verdict(manifest, site(report()))["pinned"] is False
    assert verdict(manifest, site(configured(report(), has_pod_level_managers=True)))["fits"] is None


def test_under_the_policy_none_it_runs_unpinned_and_the_answer_says_so():
    state = report()
    node = verdict(
        2, site(replace(configured(state, policy="none"), checkpoint=replace(state.checkpoint, policy="none")))
    )

    assert (node["fits"], node["pinned"], cpus_in(node)) == (True, False, {"app": None})
    assert "policy is none" in node["message"]


def tenant(name, *containers, status=None, **spec):
    return pod(*containers, name=name, nodeName="node", **spec) | {"status": status or {"phase": "Running"}}


def resized(asked, admitted, pending):
    conditions = [{"type": "PodResizePending", "status": "True", "reason": pending}]
    statuses = [{"name": "app", "allocatedResources": {"cpu": admitted}}]
    return tenant("x", asked, status={"conditions": conditions, "containerStatuses": statuses})


@pytest.mark.parametrize(
    ("other", "replicas"),
    [
        (NO_PODS, 7),
        (tenant("x", "12500m"), 0),
        (tenant("x", "12500m", status={"phase": "Succeeded"}), 7),
        (tenant("x", "1500m", overhead={"cpu": "600m"}), 5),
        (tenant("x", "500m", initContainers=[container("s", 3, restartPolicy="Always"), container("i", 6)]), 2),
        (tenant("x", "500m", initContainers=[container("i", 6), container("s", 3, restartPolicy="Always")]), 4),
        (tenant("x", "500m", resources={"requests": {"cpu": 10}}), 2),
        (tenant("x", "500m", resources={"limits": {"cpu": 10}}), 6),
        (resized("12", "2", "Infeasible"), 6),
        (resized("12", "2", "Deferred"), 1),
    ],
)
def test_the_schedulers_sum_comes_first(other, replicas):
    for node_objects in ([node_object()], []):  # Without the Node, the kubelet's configuration gives its size.
        node = verdict(2, site(report(), other, *node_objects))

        assert (node["replicas"], node["reason"]) == (replicas, None if replicas else "Unschedulable")
        assert "requests" not in node["unchecked"]


def affinity(*terms):
    terms = [
        {"matchExpressions": [dict(zip(("key", "operator", "values"), m, strict=False)) for m in term]}
        for term in terms
    ]
    return {
        "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}
    }


DEDICATED = {"taints": [{"key": "ran", "value": "du", "effect": "NoSchedule"}]}


@pytest.mark.parametrize(
    ("pod_spec", "node_spec", "words"),
    [
        ({"nodeSelector": {"pool": "ran"}}, {}, None),
        ({"nodeSelector": {"pool": "db"}}, {}, "nodeSelector wants the label pool=db"),
        (affinity([("pool", "In", ["db"])], [("gen", "Gt", ["3"]), ("gpu", "DoesNotExist")]), {}, None),
        (affinity([("pool", "Exists"), ("zone", "NotIn", ["a"])]), {}, None),
        (
            affinity([("pool", "NotIn", ["ran"])], [("gen", "Lt", ["4"])], [("pool", "Gt", ["1"])], []),
            {},
            "node affinity",
        ),
        ({}, DEDICATED, "does not tolerate the taint ran=du:NoSchedule"),
        ({"tolerations": [{"key": "ran", "value": "cu"}]}, DEDICATED, "does not tolerate"),
        (
            {"tolerations": [{"key": "ran", "operator": "Exists", "effect": "NoExecute"}]},
            DEDICATED,
            "does not tolerate",
        ),
        ({"tolerations": [{"key": "ran", "value": "du"}]}, DEDICATED, None),
        ({"tolerations": [{"operator": "Exists"}]}, {**DEDICATED, "unschedulable": True}, None),
        ({}, {"taints": [{"key": "ran", "effect": "PreferNoSchedule"}]}, None),
        ({}, {"unschedulable": True}, "the node is cordoned"),
        ({"nodeName": "node"}, {**DEDICATED, "unschedulable": True}, None),
        ({"nodeName": "other"}, {}, "spec.nodeName is other"),
    ],
)
def test_selectors_affinity_taints_and_cordons(pod_spec, node_spec, words):
    node = verdict(pod(2, **pod_spec), site(report(), node_object(labels={"pool": "ran", "gen": "4"}, **node_spec)))

    assert (node["fits"], node["reason"]) == ((False, "Unschedulable") if words else (True, None))
    assert (words or "It fits") in node["message"]


@pytest.mark.parametrize(("cpus", "reason"), [(4, "TopologyAffinityError"), (2, "OutOfcpu")])
def test_a_pod_that_names_its_node_meets_the_cpu_manager_before_the_sum(cpus, reason):
    full = site(configured(report(THREE_AND_THREE), topology_policy="single-numa-node"), tenant("x", "13500m"))

    assert verdict(pod(cpus, nodeName="node"), full)["reason"] == reason


def test_a_controllers_rejected_pod_stands_for_its_successor_on_any_node():
    assert verdict(rejected_pod("upf-1", 4, node="another"), site(report()))["fits"] is True
    assert verdict(rejected_pod("upf-1", 4, node="another", owner=None), site(report()))["fits"] is False


def test_a_count_is_taken_to_tolerate_a_dedicated_node_but_not_a_cordon():
    dedicated = verdict(2, site(report(), node_object(**DEDICATED)))

    assert (dedicated["fits"], "taints" in dedicated["unchecked"]) == (True, True)
    assert verdict(2, site(report(), node_object(unschedulable=True)))["fits"] is False


def test_a_daemon_runs_once_on_a_node_even_a_cordoned_one():
    daemon = {"kind": "DaemonSet", "metadata": {"name": "d"}, "spec": {"template": pod(2)}}

    assert verdict(daemon, site(report(), node_object(unschedulable=True)))["replicas"] == 1


def test_rules_that_are_not_followed_are_listed():
    spread = {"topologySpreadConstraints": [{"maxSkew": 1}], "volumes": [{"persistentVolumeClaim": {}}]}

    node = verdict(pod(2, nodeSelector={"pool": "ran"}, runtimeClassName="kata", **spread), site(report()))

    assert node["unchecked"][3:] == ["labels", "taints", "runtime-class", "topology-spread", "volumes"]


@pytest.fixture(scope="module")
def simulated():
    states = {node.name: explain_node(node.name, node.report(), node.objects()) for node in build_fleet(32, seed=1)}
    return {name: site_of(state) for name, state in states.items()}


def claiming(cpus):
    request = {"name": "cores", "exactly": {"deviceClassName": "dra.cpu", "count": cpus}}
    template = {
        "kind": "ResourceClaimTemplate",
        "metadata": {"name": "t"},
        "spec": {"spec": {"devices": {"requests": [request]}}},
    }
    app = {"name": "app", "resources": {"claims": [{"name": "fast"}]}}
    return [pod(app, resourceClaims=[{"name": "fast", "resourceClaimTemplateName": "t"}]), template]


def isolating(cores):
    return pod({"name": "app", "resources": {"limits": {"cmk.intel.com/exclusive-cores": cores}}})


def labelled(cpus):
    return pod(cpus) | {"metadata": {"name": "new", "labels": {"koordinator.sh/qosClass": "LSR"}}}


@pytest.mark.parametrize(("name", "manifest"), [("dra", claiming), ("cmk", isolating), ("koord", labelled)])
def test_other_managers_answer_from_their_counts_and_say_so(simulated, name, manifest):
    its_site = replace(simulated[f"sim-{name}-01"], budget=None)
    capacity = its_site.pools[0].capacity
    free = capacity.free_cores if name == "cmk" else capacity.free

    fitting, too_large = verdict(manifest(free), its_site), verdict(manifest(free + 1), its_site)

    assert (fitting["fits"], fitting["basis"], fitting["replicas"], cpus_in(fitting)) == (
        True,
        "counts",
        1,
        {"app": None},
    )
    assert "By counts alone" in fitting["message"]
    assert (too_large["fits"], too_large["basis"]) == (False, "counts")
    assert verdict(2, its_site)["replicas"] == capacity.free // 2
    assert verdict(pod(2), its_site)["pinned"] is False


def test_a_claim_needs_the_driver_and_its_template(simulated):
    assert verdict(claiming(2), site(report()))["reason"] == "Unschedulable"
    assert verdict(claiming(2)[0], simulated["sim-dra-01"])["fits"] is None


def test_the_nodes_come_best_first():
    sites = [site(report(THREE_AND_THREE), name="a"), site(NodeReport(), name="b"), site(report(), name="c")]

    answer = ask(8, *sites)

    assert ([node["name"] for node in answer["nodes"]], answer["advice"]) == (["c", "b", "a"], None)
