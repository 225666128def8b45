"""What the next kubelet restart and the next daemon-reload would do."""

import pytest

from tests.support.hosts import CHECKPOINT, CONFIG, CPU, UNITS, Host, by_subject, codes, only, unchecked
from tests.support.openshift_nodes import OpenShiftHost

UPF, WEB = "telco/upf/app", "shop/web/app"
STRICT = (
    'cpuManagerPolicy: static\nreservedSystemCPUs: "0,8"\ncpuManagerPolicyOptions: {strict-cpu-reservation: "true"}\n'
)


def show_kubelet(host):
    host.write("proc/50/comm", "kubelet\n")
    host.write("proc/50/cmdline", f"kubelet\0--config=/{CONFIG}\0")


def configured(text):
    return lambda host: host.write(CONFIG, text)


def with_default(cpus):
    return lambda host: (host.write_checkpoint(default=cpus), host.set_cpuset(WEB, cpus))


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([configured("cpuManagerPolicy: none\n")], "it has the policy static but the configuration says none"),
        ([configured("maxPods: 50\n"), show_kubelet], "it has the policy static but the configuration says none"),
        ([configured('cpuManagerPolicy: static\nreservedSystemCPUs: "0-1"\n')], "lacks the reserved CPU 1"),
        ([configured(STRICT)], "it hands out CPUs 0,8, which the configuration strictly reserves"),
        ([with_default("2-7,10-15"), show_kubelet], "lacks the reserved CPUs 0,8"),
        ([with_default("0-8,10-15")], "it has CPU 1 both in a grant and in the default set"),
        ([with_default("0,2-8,10-14")], "but the machine also has 15"),
        ([lambda host: host.write(f"{CPU}/online", "0-14\n")], "it lists CPU 15, but only 0-14 are online"),
    ],
)
def test_a_checkpoint_that_the_kubelet_would_refuse(host, steps, words):
    for step in steps:
        step(host)

    finding = only(host.document(), "restart-unsafe")

    assert (finding["severity"], words in finding["message"]) == ("warning", True), finding["message"]


@pytest.mark.parametrize(
    ("steps", "is_checked"),
    [
        pytest.param([configured(STRICT), with_default("2-7,10-15")], True, id="strict-reservation"),
        pytest.param([configured("cpuManagerPolicy: static\nkubeReserved: {cpu: 2}\n")], True, id="reserved-by-amount"),
        pytest.param([lambda host: host.set_policy_none()], True, id="policy-none"),
        pytest.param([lambda host: host.write(CHECKPOINT, '{"format": 9}')], False, id="unknown-format"),
        pytest.param([with_default("2-7,10-15"), lambda host: host.remove(CONFIG)], False, id="unknown-reserved-set"),
        pytest.param([configured("maxPods: 50\n")], False, id="the-policy-may-be-a-flag"),
        pytest.param([with_default("2-7,10-15")], False, id="strictness-may-be-a-flag"),
    ],
)
def test_a_checkpoint_that_is_not_known_to_be_refused(host, steps, is_checked):
    for step in steps:
        step(host)

    document = host.document()

    assert "restart-unsafe" not in codes(document)
    assert ("restart-unsafe" not in unchecked(document)) == is_checked


def test_workload_partitioning_keeps_the_reserved_cpus_out_of_the_checkpoint(tmp_path):
    host = OpenShiftHost(tmp_path)
    host.partition()
    host.write_checkpoint(default="3,5-7,11,13-15")

    document = host.judged()

    assert (codes(document), document["unchecked"]) == ([], [])


def test_a_reload_would_move_each_pinned_container_and_the_shared_ones_together(host):
    host.start("shop/cart/app")
    host.set_allowed_cpus(UPF, "2 10")
    for subject in (WEB, "shop/cart/app"):
        host.set_allowed_cpus(subject, "0-7")

    document = host.document()

    assert [(f["code"], f["subjects"]) for f in document["findings"]] == [
        ("reload-unsafe", ["shop/cart/app", WEB]),
        ("reload-unsafe", [UPF]),
    ]
    assert "would move telco/upf/app from CPUs 1,9 to 2,10" in document["findings"][1]["message"]
    assert [c["after_reload"] for c in document["containers"]] == ["0-7", "0-7", "2,10"]


def test_the_setting_may_be_in_the_unit_itself_until_a_drop_in_replaces_it(host):
    host.write(f"{UNITS}/{host.cgroups[UPF].rpartition('/')[2]}", "[Scope]\nAllowedCPUs=2\nAllowedCPUs=10\n")
    assert by_subject(host.document())[UPF]["after_reload"] == "2,10"

    host.set_allowed_cpus(UPF, "1 9")
    assert codes(host.document()) == []


@pytest.mark.parametrize(("allowed", "after"), [("0-15", "1,9"), ("1-2", "1"), ("2-3", "2-3")])
def test_under_crun_a_reload_narrows_the_container_through_its_scope(host, allowed, after):
    scope = host.cgroups[UPF]
    host.write_cgroup(scope, None, [])
    host.write_cgroup(f"{scope}/container", "1,9", [host.pids[UPF]])
    host.set_allowed_cpus(UPF, allowed)

    assert by_subject(host.document())[UPF]["after_reload"] == after


@pytest.mark.parametrize(
    ("layout", "allowed"),
    [
        pytest.param({}, None, id="no-such-setting"),
        pytest.param({}, "", id="reset"),
        pytest.param({}, "9 1", id="spaces-for-commas"),
        pytest.param({}, "1 9 40-47", id="cpus-that-are-not-online"),
        pytest.param({"driver": "cgroupfs"}, "2 10", id="cgroupfs"),
        pytest.param({"version": "v1"}, "2 10", id="cgroup-v1"),
    ],
)
def test_a_reload_that_moves_nothing(tmp_path, layout, allowed):
    host = Host(tmp_path, **layout)
    host.start(UPF, "1,9")
    if allowed is not None:
        host.set_allowed_cpus(UPF, allowed)

    document = host.document()

    assert (codes(document), by_subject(document)[UPF]["after_reload"]) == ([], "1,9")
    assert "reload-unsafe" not in unchecked(document)


def test_a_reload_that_writes_the_same_cpuset_under_a_narrower_parent_moves_nothing(host):
    host.set_allowed_cpus(WEB, "0 2-8 10-15")
    host.write(f"{host.cgroups[WEB]}/cpuset.cpus.effective", "2-7,10-15\n")

    document = host.document()

    assert (codes(document), by_subject(document)[WEB]["after_reload"]) == (["cpuset-drift"], "2-7,10-15")


@pytest.mark.parametrize("other_file", [None, "init.scope"], ids=["no-folder", "another-systemds-folder"])
def test_without_systemds_records_a_reload_is_unchecked(host, other_file):
    host.remove(UNITS)
    if other_file:
        host.write(f"{UNITS}/{other_file}", "[Scope]\n")

    document = host.document()

    assert (codes(document), by_subject(document)[UPF]["after_reload"]) == ([], None)
    assert "reload-unsafe" in unchecked(document)
