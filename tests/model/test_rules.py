"""Each rule fires on its fault, and stays quiet on each look-alike."""

import pytest

from cpumodel.assemble import build_document
from cpumodel.moments import to_datetime
from cpumodel.summary import node_map
from tests.support.hosts import CHECKPOINT, CONFIG, CPU, alarms, by_subject, codes, only

ALL_BUT_RESERVED_AND_UPF = "2-7,10-15"


def unchecked(document):
    """Of the rules that this file is about."""
    return {entry["code"] for entry in document["unchecked"]} & {"cpuset-drift", "exclusive-overlap", "pool-exhausted"}


def test_a_healthy_node_passes_every_rule_although_its_sandboxes_may_run_anywhere(host):
    document = host.document()

    assert (document["findings"], unchecked(document)) == ([], set())
    assert [(pool["name"], pool["role"], pool["cpus"]) for pool in document["pools"]] == [
        ("reserved", "reserved", "0,8"),
        ("default", "shared", "0,2-8,10-15"),
        ("allocatable", "exclusive", "1-7,9-15"),
    ]
    capacity = {"total": 14, "held": 2, "free": 12, "free_cpus": "2-7,10-15", "free_cores": 6, "largest_fit": 12}
    assert document["capacity"] == capacity


def test_an_overwritten_grant_is_critical_drift_that_the_kubelet_will_not_repair(host):
    host.set_cpuset("telco/upf/app", "0-15")

    drift = only(host.document(), "cpuset-drift")

    assert (drift["severity"], drift["cpus"], drift["subjects"]) == ("critical", "0,2-8,10-15", ["telco/upf/app"])
    assert drift["message"] == "telco/upf/app was granted CPUs 1,9 but its cgroup allows 0-15."
    assert "will not repair" in drift["remedy"]


def test_shared_containers_that_drift_alike_are_one_warning(host):
    host.start("shop/cart/app")
    for subject in ("shop/web/app", "shop/cart/app"):
        host.set_cpuset(subject, "0,2-8,10-14")

    drift = only(host.document(), "cpuset-drift")

    assert (drift["severity"], drift["cpus"], drift["subjects"]) == ("warning", "15", ["shop/cart/app", "shop/web/app"])


def test_a_shared_container_on_a_granted_cpu_is_an_overlap(host):
    host.set_cpuset("shop/web/app", "0-8,10-15")

    overlap = only(host.document(), "exclusive-overlap")

    assert (overlap["severity"], overlap["cpus"]) == ("critical", "1")
    assert overlap["subjects"] == ["telco/upf/app", "shop/web/app"]


def test_a_sidecar_and_its_app_with_one_grant_are_one_overlap(host):
    host.start("db/pg/proxy", "2,10")
    host.start("db/pg/app", "2,10")

    document = host.document()

    assert codes(document) == ["exclusive-overlap"]
    assert "granted them too" in document["findings"][0]["message"]


def test_a_cpu_in_an_entry_and_in_the_default_set_overlaps_with_shared_containers(host):
    host.write_checkpoint(default="0-8,10-15")
    host.set_cpuset("shop/web/app", "0-8,10-15")

    assert alarms(host.document()) == ["exclusive-overlap", "restart-unsafe"]


def test_a_finished_init_container_is_no_overlap_and_its_cpus_are_not_free(host):
    host.grant("db/pg/setup", "5,13")
    host.start("db/pg/app", "5")

    document = host.document()

    assert codes(document) == ["init-stranded"]
    assert by_subject(document)["db/pg/setup"]["running"] is False
    assert document["capacity"]["free_cpus"] == "2-4,6-7,10-12,14-15"


def test_threads_that_pin_themselves_are_no_drift(host):
    host.set_affinity("telco/upf/app", "1", "1")

    document = host.document()

    assert (document["findings"], by_subject(document)["telco/upf/app"]["affinity"]) == ([], "1")


def test_an_offline_cpu_is_no_drift(host):
    host.write(f"{CPU}/online", "0-8,10-15\n")
    host.set_cpuset("telco/upf/app", "1")

    assert codes(host.document()) == ["granted-cpu-offline", "restart-unsafe"]


def test_a_debug_container_keeps_an_old_pool_without_drifting(host):
    host.start("shop/web/debugger-x7k2p")
    host.set_cpuset("shop/web/debugger-x7k2p", "0,8")

    assert host.document()["findings"] == []


def test_policy_none_declares_nothing(host):
    host.set_policy_none()
    host.set_cpuset("shop/web/app", "0-15")

    document = host.document()

    assert (document["findings"], document["unchecked"], document["pools"], document["capacity"]) == ([], [], [], None)
    assert {(c["declared"], c["exclusive"]) for c in document["containers"]} == {(None, False)}


def test_without_a_manager_no_exclusivity_is_claimed(host):
    host.remove("var/lib/kubelet")

    document = host.document()

    assert (document["managers"], document["findings"]) == ([], [])
    assert unchecked(document) == {"cpuset-drift", "exclusive-overlap", "pool-exhausted"}
    upf = by_subject(document)["telco/upf/app"]
    assert (upf["enforced"], upf["declared"], upf["exclusive"]) == ("1,9", None, None)


def test_without_the_topology_only_extra_cpus_are_drift(host):
    host.write(f"{CPU}/online", "garbage")
    host.set_cpuset("telco/upf/app", "1")
    assert (codes(host.document()), "cpuset-drift" in unchecked(host.document())) == (["source-unreadable"], True)

    host.set_cpuset("telco/upf/app", "0-1")
    assert only(host.document(), "cpuset-drift")["cpus"] == "0"


def test_a_full_pool_is_exhausted(host):
    host.start("db/pg/app", ALL_BUT_RESERVED_AND_UPF)

    document = host.document()

    assert (codes(document), document["capacity"]["free"]) == (["pool-exhausted"], 0)


def test_one_free_cpu_is_not_exhaustion(host):
    host.start("db/pg/app", "2-7,10-14")

    assert alarms(host.document()) == []


def test_a_stale_grant_is_not_exhaustion(host):
    host.start("db/pg/app", ALL_BUT_RESERVED_AND_UPF)
    host.delete_pod("db/pg", release=False)

    assert host.document()["findings"] == []


@pytest.mark.parametrize(("cpus", "expected"), [(ALL_BUT_RESERVED_AND_UPF, ["pool-exhausted"]), ("2-7,10-14", [])])
def test_a_reservation_by_amount_counts_like_one_by_list(host, cpus, expected):
    host.write(CONFIG, "cpuManagerPolicy: static\nkubeReserved: {cpu: 1}\nsystemReserved: {cpu: 500m}\n")
    host.start("db/pg/app", cpus)

    document = host.document()

    assert alarms(document) == expected
    assert document["pools"][0]["cpus"] == "0,8"


def test_an_unknown_reservation_leaves_exhaustion_unchecked(host):
    host.remove(CONFIG)
    host.start("db/pg/app", ALL_BUT_RESERVED_AND_UPF)

    document = host.document()

    assert (document["findings"], unchecked(document)) == ([], {"pool-exhausted"})


def test_an_unreadable_checkpoint_is_named_and_accuses_no_container(host):
    host.write(CHECKPOINT, '{"policyName":"static","defaultC')

    document = host.document()

    assert codes(document) == ["source-unreadable"]
    assert CHECKPOINT in document["findings"][0]["message"]
    assert unchecked(document) == {"cpuset-drift", "exclusive-overlap", "pool-exhausted"}
    assert [container["declared"] for container in document["containers"]] == [None, None]


def test_the_fleet_map_says_unknown_where_the_policy_is(host):
    host.remove(CONFIG)
    host.write(CHECKPOINT, "{")

    roles = node_map(build_document("node", to_datetime(0), host.report()))

    assert (roles.reserved, roles.exclusive) == (None, None)
