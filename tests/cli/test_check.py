"""`coreatlas check`: each validation rule, the settings that follow, and the forms that a file may take."""

import json

import pytest

from tests.support.openshift_nodes import ROLE, OpenShiftHost, node, profile

YAML = """\
# The DU's profile.
apiVersion: performance.openshift.io/v2
kind: PerformanceProfile
metadata: {name: du}
spec:
  cpu:
    reserved: 0,8  # One core.
    shared: "1,9"
    isolated: 2-7,10-15
  workloadHints: {mixedCpus: true}
  nodeSelector:
    node-role.kubernetes.io/du: ""
"""
TWO = {"a.io/b": "", "a.io/c": ""}
DPDK = {"isolated": "2-6,10-14", "ovsDpdk": "7,15"}
STRICT = {
    "annotations": {"kubeletconfig.experimental": '{"cpuManagerPolicyOptions": {"strict-cpu-reservation": "true"}}'}
}
DRA = {"annotations": {"performance.openshift.io/dra-resource-management": "true"}}


@pytest.fixture
def check(cli, tmp_path):
    def run(raw, *arguments, objects=()):
        (tmp_path / "profile").write_bytes(raw if isinstance(raw, bytes) else json.dumps(raw).encode())
        (tmp_path / "objects").write_text(json.dumps(objects))
        return cli("check", tmp_path / "profile", *arguments, *(["--objects", tmp_path / "objects"] if objects else []))

    return run


def verdict(result):
    return json.loads(result.out)["profiles"][0]


def rules(problems):
    return [problem["rule"] for problem in problems]


def case(name, expected, raw, *objects):
    return pytest.param(raw, objects, expected, id=name)


@pytest.mark.parametrize(
    ("raw", "objects", "expected"),
    [
        case("1-no-cpu", ["required-set"] * 2, {**profile(), "spec": {"nodeSelector": ROLE}}),
        case("1-no-reserved", ["required-set"], profile(cpu={"reserved": None})),
        case("2-not-a-list", ["malformed"], profile(cpu={"isolated": "2..7"})),
        case("2-backwards", ["malformed"], profile(cpu={"offlined": "7-2"})),
        case("2-past-the-limit", ["malformed"], profile(cpu={"isolated": "2-99999999999"})),
        case("2-array", ["malformed"], profile(cpu={"shared": [1, 9]})),
        case("3-empty-isolated", ["required-set"], profile(cpu={"isolated": ""})),
        case("4-reserved-and-isolated", ["overlap"], profile(cpu={"reserved": "0,2"})),
        case("4-reserved-and-shared", ["overlap"], profile(cpu={"shared": "0"})),
        case("4-isolated-and-offlined", ["overlap"], profile(cpu={"offlined": "7"})),
        case("4-shared-and-ovs", ["overlap"], profile(cpu={"ovsDpdk": "9"})),
        case("5-mixed-without-shared", ["mixed-without-shared"], profile(cpu={"shared": None})),
        case("6-no-selector", ["selector"], profile(nodeSelector={})),
        case("6-two-entries", ["selector"], profile(nodeSelector=TWO)),
        case("6-two-labels", ["selector"], profile(machineConfigLabel=TWO)),
        case("6-two-pools", ["selector"], profile(machineConfigPoolSelector=TWO)),
        case("6-key-without-role", ["selector"], profile(nodeSelector={"du": ""})),
        case(
            "6-any-key-with-both",
            [],
            profile(nodeSelector={"du": ""}, machineConfigLabel=ROLE, machineConfigPoolSelector=ROLE),
        ),
        case("7-same-selector", ["duplicate-selector"], profile(), profile("other")),
        case("7-same-file", ["duplicate-selector"], [profile(), profile("other")]),
        case("7-its-own-older-version", [], profile(), profile()),
        case("8-capacity", ["unlike-nodes"], profile(), node("a"), node("b", capacity={"cpu": "32"})),
        case(
            "8-architecture",
            ["unlike-nodes"],
            profile(),
            *(node(a, {**ROLE, "kubernetes.io/arch": a}) for a in ("amd64", "arm64")),
        ),
        case("8-unselected-node", [], profile(), node("a"), node("b", {}, capacity={"cpu": "32"})),
        case(
            "9-power", ["hints"], profile(workloadHints={"highPowerConsumption": True, "perPodPowerManagement": True})
        ),
        case("9-real-time", ["hints"], profile(workloadHints={"realTime": False}, realTimeKernel={"enabled": True})),
        case("9-not-a-flag", ["malformed"], profile(workloadHints={"mixedCpus": "maybe"})),
        case("10-ovs-without-partitioning", ["ovs-dpdk"], profile(cpu=DPDK), node()),
        case("10-ovs-with-strict-reservation", [], profile(cpu=DPDK, metadata=STRICT), node()),
        case("10-ovs-on-an-unknown-cluster", [], profile(cpu=DPDK)),
        case("dra-with-mixed-cpus", ["hints"], profile(metadata=DRA)),
    ],
)
def test_a_validation_rule(check, raw, objects, expected):
    result = check(raw, "--json", objects=objects)

    assert (result.status, rules(verdict(result)["errors"])) == (int(bool(expected)), expected)


def test_an_invalid_profile_is_told_why(check):
    result = check(profile(cpu={"shared": "1-2"}))

    assert result.out.splitlines() == [
        "PerformanceProfile du is invalid.",
        "",
        "Errors:",
        "  isolated (2-7,10-15) and shared (1-2) overlap on CPU 2",
    ]


def test_the_settings_that_follow(check):
    cpu = {"isolated": "2-6,10-14", "offlined": "7,15", "balanceIsolated": False}

    settings = verdict(check(profile(cpu=cpu, numa={"topologyPolicy": "single-numa-node"}), "--json"))["settings"]

    assert settings["kubelet"]["reservedSystemCPUs"] == "0-1,8-9"
    assert settings["kubelet"]["cpuManagerPolicyOptions"] == "full-pcpus-only=true"
    assert settings["crio"] == {"infra_ctr_cpuset": "0,8", "shared_cpuset": "1,9"}
    assert (settings["kernel"]["isolcpus"], settings["kernel"]["offline"]) == ("domain,managed_irq,2-6,10-14", "7,15")


def test_shared_cpus_are_not_reserved_without_the_hint(check):
    answer = verdict(check(profile(workloadHints={}), "--json"))

    assert (answer["settings"]["kubelet"]["reservedSystemCPUs"], rules(answer["warnings"])) == (
        "0,8",
        ["shared-unused"],
    )


def test_with_dra_the_kubelet_reserves_nothing(check):
    settings = verdict(check(profile(metadata=DRA, workloadHints={}), "--json"))["settings"]

    assert settings["kubelet"] == {"cpuManagerPolicy": "none", "topologyManagerPolicy": "none"}


@pytest.mark.parametrize(
    ("cpu", "warnings", "differences"),
    [
        pytest.param({}, [], [], id="its-own"),
        pytest.param({"isolated": "2-7,10-31"}, ["unknown-cpus"], ["isolated"], id="for-a-larger-machine"),
        pytest.param({"isolated": "2-6,10-14"}, ["uncovered-cpus"], ["isolated"], id="for-a-smaller-machine"),
        pytest.param({"reserved": "0-1", "shared": "8-9"}, ["split-cores"], ["reserved", "shared"], id="half-cores"),
    ],
)
def test_against_a_node(check, tmp_path, cpu, warnings, differences):
    result = check(profile(cpu=cpu), "--json", "--root", OpenShiftHost(tmp_path / "node").root)

    answer = verdict(result)
    assert (result.status, rules(answer["warnings"]), rules(answer["differences"])) == (0, warnings, differences)
    assert answer["unchecked"] == []


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(YAML.encode(), id="yaml"),
        pytest.param(YAML.replace("\n", "\r\n").encode("utf-8-sig"), id="crlf-and-byte-order-mark"),
        pytest.param(YAML.encode("utf-16"), id="utf-16"),
        pytest.param(f"---\n---\nkind: Namespace\n---\n{YAML}---\n# Nothing.\n".encode(), id="among-other-documents"),
        pytest.param(YAML.replace("2-7,10-15", '" 10-15, 2-7 "').encode(), id="spaces"),
        pytest.param({"kind": "List", "items": [node(), profile()]}, id="list"),
    ],
)
def test_every_form_reads_alike(check, content):
    assert check(content) == check(profile())


@pytest.mark.parametrize("raw", [YAML.replace("0,8", "0").encode(), profile(cpu={"reserved": 0})], ids=["yaml", "json"])
def test_a_bare_number_is_one_cpu(check, raw):
    assert verdict(check(raw, "--json"))["settings"]["crio"]["infra_ctr_cpuset"] == "0"


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        pytest.param(b"", "no Kubernetes object", id="empty"),
        pytest.param(b"a: [", "not valid YAML", id="cut"),
        pytest.param(node(), "no object of kind PerformanceProfile", id="another-kind"),
        pytest.param({"kind": "PerformanceProfile"}, "metadata.name is missing", id="nameless"),
    ],
)
def test_a_bad_file_is_refused(check, raw, cause):
    assert check(raw).is_refusal(cause)


def test_what_is_not_there_is_refused(cli, check, tmp_path):
    assert cli("check", tmp_path / "absent").is_refusal("No such file")
    assert check(profile(), "--root", tmp_path).is_refusal("none of a node's files")
    assert check(profile(), "--node", "a").is_refusal("--node needs")
