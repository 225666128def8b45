"""The kubelet's grants beside the pods from the API."""

import json

import pytest

from tests.support.hosts import CHECKPOINT, CPU, by_subject, codes, only

UPF = "telco/upf/app"


def upf(host, asked, admitted=None, pending=None):
    pod = host.pod_object("telco/upf", app=asked)
    if admitted:
        pod["status"]["containerStatuses"][0]["allocatedResources"] = {"cpu": str(admitted)}
    if pending:
        pod["status"]["conditions"] = [{"type": "PodResizePending", "status": "True", "reason": pending}]
    return pod


def extend_checkpoint(host, **fields):
    host.write(CHECKPOINT, json.dumps(json.loads((host.root / CHECKPOINT).read_text()) | fields))


def test_a_healthy_node_passes_every_rule(host):
    document = host.document(upf(host, "2000m", 2), host.pod_object("shop/web"))

    assert (document["findings"], document["unchecked"]) == ([], [])
    assert [(c["asked"], c["workload"], c["kind"]) for c in document["containers"]] == [
        (0, "Pod/web", "app"),
        (2, "Pod/upf", "app"),
    ]


@pytest.mark.parametrize("status", [{}, {"status": None}])
def test_a_guaranteed_container_on_the_shared_pool_lacks_its_pin(host, status):
    host.start("db/pg/app", qos="guaranteed")

    (finding,) = host.document(host.pod_object("db/pg", app=2) | status)["findings"]

    assert (finding["code"], finding["severity"], finding["subjects"]) == ("pin-missing", "critical", ["db/pg/app"])


@pytest.mark.parametrize("look_alike", ["fractional", "pod-level", "policy-none", "burstable", "not-running"])
def test_look_alikes_of_a_missing_pin(host, look_alike):
    if look_alike != "not-running":
        host.start("db/pg/app", qos="guaranteed")
    pod = host.pod_object("db/pg", app="1500m" if look_alike == "fractional" else 2)
    if look_alike == "pod-level":
        pod["spec"]["resources"] = {"limits": {"cpu": "2"}}
    if look_alike == "burstable":  # As when a proxy with requests below its limits was injected.
        pod["status"]["qosClass"] = "Burstable"
    if look_alike == "policy-none":
        host.set_policy_none()

    assert host.document(pod)["findings"] == []


@pytest.mark.parametrize(
    ("asked", "admitted", "pending", "expected"),
    [
        pytest.param(3, 2, "Infeasible", ["resize-stuck"], id="refused"),
        pytest.param(3, None, "Deferred", ["resize-stuck"], id="deferred-and-no-admitted-size"),
        pytest.param(4, 4, None, ["pin-missing"], id="admitted-but-not-granted"),
        pytest.param(3, 2, None, [], id="not-yet-seen-by-the-kubelet"),
        pytest.param(2, 2, "Infeasible", [], id="only-memory-is-resized"),
    ],
)
def test_resizes(host, asked, admitted, pending, expected):
    assert codes(host.document(upf(host, asked, admitted, pending))) == expected


@pytest.mark.parametrize(("baselines", "settle_seconds"), [({}, None), ({"app": {"baseline": "1"}}, 420)])
def test_a_grant_that_can_be_resized_waits_out_an_old_pod_object(host, baselines, settle_seconds):
    extend_checkpoint(host, baselines={host.uid(UPF): baselines})
    old_pod = upf(host, 1, 1, None)

    assert only(host.document(old_pod), "pin-missing")["settle_seconds"] == settle_seconds
    assert "pin-missing" in codes(host.document(old_pod, is_single_moment=True))


def test_a_stuck_resize_shows_asked_admitted_and_held(host):
    (finding,) = host.document(upf(host, 3, 2, "Infeasible"))["findings"]

    assert "asks for 3 CPUs, was admitted with 2 and holds 2 (1,9)" in finding["message"]


def test_a_shared_containers_stuck_resize_is_not_about_cpus(host):
    pod = host.pod_object("shop/web", app="1500m")
    pod["status"]["resize"] = "Infeasible"

    assert host.document(pod)["findings"] == []


@pytest.mark.parametrize(("baseline", "expected"), [("1", []), ("1-2", [("baseline-lost", "2")])])
def test_a_promised_cpu_must_stay(host, baseline, expected):
    extend_checkpoint(host, baselines={host.uid(UPF): {"app": {"baseline": baseline}}})

    document = host.document()

    assert [(finding["code"], finding["cpus"]) for finding in document["findings"]] == expected
    assert by_subject(document)[UPF]["baseline"] == baseline


@pytest.mark.parametrize(
    ("phase", "expected"),
    [
        (None, ["stale-assignment"]),
        ("Succeeded", ["stale-assignment"]),
        ("Pending", ["pool-exhausted"]),
        ("Running", ["pool-exhausted"]),
    ],
)
def test_a_grant_is_stale_once_its_pod_is_gone_or_finished(host, phase, expected):
    host.grant("db/pg/app", "2-7,10-15")
    pod = host.pod_object("db/pg", app=12)
    pod["status"]["phase"] = phase

    assert codes(host.document(upf(host, 2), *([pod] if phase else []))) == expected


def test_a_static_pod_is_joined_through_its_mirror_and_is_not_stale_without_one(host):
    mirror = upf(host, 2)
    mirror["metadata"] |= {"uid": "another", "annotations": {"kubernetes.io/config.mirror": host.uid(UPF)}}

    assert by_subject(host.document(mirror))[UPF]["asked"] == 2
    assert host.document(host.pod_object("shop/web"))["findings"] == []


def test_an_ephemeral_container_of_any_name_keeps_its_old_pool(host):
    host.start("shop/web/shell")
    host.set_cpuset("shop/web/shell", "0,8")
    pod = host.pod_object("shop/web")
    assert codes(host.document(pod)) == ["cpuset-drift"]

    pod["spec"]["ephemeralContainers"] = [pod["spec"]["containers"].pop()]
    assert codes(host.document(pod)) == []


def test_pods_name_what_has_no_logs(host):
    host.remove("var/log")

    assert sorted(by_subject(host.document(upf(host, 2), host.pod_object("shop/web")))) == ["shop/web/app", UPF]


def test_a_pod_level_set_is_shared_inside_its_pod_and_with_nobody_else(host):
    for name, cpus in {"worker": "2,10", "logger": "3,11", "proxy": "3,11"}.items():
        host.start(f"db/pg/{name}", cpus)
    extend_checkpoint(host, podEntries={host.uid("db/pg"): {"cpuSet": "2-3,10-11"}})

    document = host.document()
    assert document["findings"] == []
    assert [by_subject(document)[f"db/pg/{name}"]["exclusive"] for name in ("worker", "logger")] == [True, False]

    host.set_cpuset("shop/web/app", "0,3-8,12-15")
    assert "exclusive-overlap" in codes(host.document())


@pytest.mark.parametrize(("online", "expected"), [("0-8,10-15", ["granted-cpu-offline"]), ("0-14", [])])
def test_an_offline_cpu_matters_only_to_its_holder(host, online, expected):
    host.write(f"{CPU}/online", online)

    assert codes(host.document()) == [*expected, "restart-unsafe"]
