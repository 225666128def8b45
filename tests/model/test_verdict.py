import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.cpuset import CpuSet
from cpumodel.document import Interrupt
from cpumodel.fields import Fields
from cpumodel.kinds import pods
from cpumodel.moments import to_datetime
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.report import Checkpoint, KubeletConfig
from cpumodel.simulation.fleet import build_fleet
from cpumodel.verdict.judge import judge_pod
from tests.support.stories import report, upf_pod

UPF, WEB = "telco/upf/app", "shop/web/app"
HEALTHY = report({UPF: "1,9", "db/pg/app": "4,12"}, [WEB])


def document_of(state, objects=NO_OBJECTS):
    return build_document("edge-07", to_datetime(0), state, objects=objects)


def verdict_on(pod, state, *specs):
    objects = ClusterObjects(pods=list(specs)) if specs else NO_OBJECTS
    return judge_pod(document_of(state, objects), objects, *pod.split("/"))


def without_cpuset(state, uid, name="app"):
    def blinded(pod):
        containers = [replace(c, enforced=None) if c.name == name else c for c in pod.containers]
        return replace(pod, containers=containers) if pod.uid == uid else pod

    return replace(state, pods=[blinded(pod) for pod in state.pods])


POLICY_NONE = replace(report(shared=[WEB]), checkpoint=Checkpoint("none", CpuSet()), kubelet_config=KubeletConfig())


@pytest.mark.parametrize(
    ("pod", "state", "pinned", "alone", "says"),
    [
        pytest.param("telco/upf", HEALTHY, True, True, "is pinned to CPUs 1,9 and alone there", id="healthy"),
        pytest.param("shop/web", HEALTHY, False, False, "its QoS class is Burstable", id="shared"),
        pytest.param("shop/web", POLICY_NONE, False, False, "the CPU manager policy none", id="policy-none"),
        pytest.param(
            *("telco/upf", report({UPF: "1,9"}, [WEB], {WEB: "0-8"}), True, False),
            "not alone: shop/web/app may also run on CPU 1",
            id="intruder",
        ),
        pytest.param(
            *("telco/upf", report({UPF: "1,9"}, [WEB], {UPF: "0-15"}), False, False),
            "app was granted CPUs 1,9 but its cgroup allows 0-15",
            id="escaped",
        ),
        pytest.param(
            *("telco/upf", report({UPF: "1,9"}, enforced={UPF: "1"}), True, True),
            "see the finding cpuset-drift",
            id="narrowed",
        ),
        pytest.param(
            *("telco/upf", report({UPF: "2,10", "telco/upf/side": "2,10"}), True, False),
            "telco/upf/side may also run",
            id="its-own-sidecar",
        ),
        pytest.param("telco/upf", report({UPF: "1"}, [WEB]), True, True, "shares a core with shop/web", id="sibling"),
        pytest.param(
            *("telco/upf", report({UPF: "1,9"}, ["telco/upf/log"]), True, True),
            "its log is not pinned",
            id="fractional-sidecar",
        ),
        pytest.param(
            *("telco/upf", report({UPF: "1"}, finished={"telco/upf/init": "1,9"}), True, True),
            "pinned to CPU 1 and alone",
            id="finished-init",
        ),
        pytest.param("telco/upf", report(finished={UPF: "1,9"}), None, None, "still holds CPUs 1,9", id="stopped"),
        pytest.param("telco/upf", replace(HEALTHY, checkpoint=None), None, None, "grants are unknown", id="no-books"),
        pytest.param(
            *("telco/upf", without_cpuset(HEALTHY, "uid-telco-upf"), None, None),
            "what its cgroup allows is unknown",
            id="own-cgroup-unread",
        ),
        pytest.param(
            *("telco/upf", without_cpuset(HEALTHY, "uid-shop-web"), True, None),
            "whether it is alone is unknown",
            id="another-cgroup-unread",
        ),
        pytest.param(
            *("telco/upf", without_cpuset(report({UPF: "1,9"}, ["telco/upf/log"]), "uid-telco-upf", "log"), True, None),
            "whether it is alone is unknown",
            id="its-sidecars-cgroup-unread",
        ),
    ],
)
def test_pinned_alone_and_why(pod, state, pinned, alone, says):
    verdict = verdict_on(pod, state)

    assert (verdict.pinned, verdict.alone) == (pinned, alone)
    assert says in verdict.message


def test_an_injected_proxy_is_named_with_its_field():
    def container(name, request, limit):
        return {"name": name, "resources": {"requests": {"cpu": request}, "limits": {"cpu": limit, "memory": "1Gi"}}}

    raw = {
        "metadata": {"namespace": "shop", "name": "web", "uid": "uid-shop-web"},
        "spec": {"nodeName": "edge-07", "containers": [container("app", "2", "2"), container("proxy", "100m", "1")]},
        "status": {"qosClass": "Burstable"},
    }

    verdict = verdict_on("shop/web", report(shared=[WEB, "shop/web/proxy"]), pods.trim(Fields(raw)))

    assert (verdict.pinned, verdict.findings) == (False, [])
    assert "container proxy has a resources.requests.cpu" in verdict.message


def test_a_lost_grant_is_the_reason():
    verdict = verdict_on("telco/upf", report(shared=[UPF]), upf_pod(2, 2))

    assert (verdict.pinned, [finding.code for finding in verdict.findings]) == (False, ["pin-missing"])
    assert "admitted with 2 exclusive CPUs but has no grant" in verdict.message


def test_each_neighbour_is_listed_by_the_closest_thing_that_it_shares():
    state = report({UPF: "1", "a/twin/app": "9", "a/near/app": "2,10", "a/far/app": "4,12"}, [WEB], {WEB: "0-1"})

    assert [(one.subject, one.shares, str(one.cpus)) for one in verdict_on("telco/upf", state).neighbours] == [
        (WEB, "cpu", "1"),
        ("a/twin/app", "core", "9"),
        ("a/near/app", "l3", "2,10"),
    ]


def test_interrupts_are_those_of_its_cpus_and_unknown_ones_stay_null():
    own, other = Interrupt(40, "eth0-rx", 9, 100), Interrupt(41, "eth0-tx", 0, 100)
    document = document_of(HEALTHY)

    assert judge_pod(replace(document, interrupts=[own, other]), NO_OBJECTS, "telco", "upf").interrupts == [own]
    unknown = judge_pod(document, NO_OBJECTS, "telco", "upf")
    assert (unknown.interrupts, unknown.host_tasks) == (None, None)
    assert "host tasks could not be checked" in unknown.message


def test_a_pod_that_the_node_lacks_has_no_verdict():
    assert verdict_on("telco/up", HEALTHY) is None


def test_on_healthy_nodes_of_every_manager_a_grant_is_pinned_and_alone():
    managers = set()
    for node in (node for node in build_fleet(12, seed=1) if node.fault is None):
        objects = node.objects()
        document = document_of(node.report(), objects)
        for container in (c for c in document.containers if c.running):
            verdict = judge_pod(document, objects, container.namespace, container.pod)
            has_grant = any(c.exclusive for c in verdict.containers)
            assert (verdict.pinned, verdict.alone) == (has_grant, has_grant), verdict.message
            managers |= {container.manager} if has_grant else set()

    assert managers >= {"kubelet", "dra", "cmk", "koordinator"}
