"""A node with CPUs 0 and 8 reserved, on which telco/upf/app holds the claim telco/fast on CPUs 4-5."""

import json

import pytest
from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS
from cpumodel.facts.pod_resources import ClaimUse, ListedContainer, PodResources
from nodeagent.capture import record_node
from nodeagent.roots.folder import FolderRoot
from nodeagent.roots.recording import RecordingRoot
from nodeagent.scanner import Scanner
from tests.support.dra_nodes import (
    CDI,
    GROUPS,
    UPF,
    WEB,
    cdi_path,
    cdi_spec,
    claim,
    claim_in,
    claiming,
    judged,
    only,
    opaque,
    result,
    slice_of,
    unchecked,
)
from tests.support.hosts import CONFIG, Host, by_subject, source

SHARED = "1-3,6-7,9-15"
MODES = [*GROUPS, "individual"]
MACHINE = [result("cpudevmachine", 2)]


@pytest.fixture
def node(tmp_path):
    node = Host(tmp_path)
    for subject, cpus in ((UPF, "4-5"), (WEB, SHARED)):
        run(node, subject, cpus)
    node.write(cdi_path(), cdi_spec(fast="4-5"))
    return node


def run(node, subject, cpus):
    node.start(subject)
    node.set_cpuset(subject, cpus)
    node.set_policy_none()


def pods(node):
    return [claiming(node.pod_object("telco/upf"), "fast"), node.pod_object("shop/web")]


def codes(document):
    """The claim's CPUs are on two cores, which is noted whatever else happens."""
    return sorted(finding["code"] for finding in document["findings"] if finding["code"] != "core-split")


def objects(node, mode="individual"):
    return [*pods(node), slice_of(mode), claim_in(mode)]


@pytest.mark.parametrize("version", ["v1", "v1beta2", "v1beta1"])
@pytest.mark.parametrize("mode", MODES)
def test_a_healthy_node_is_quiet(node, mode, version):
    document = node.document(*pods(node), slice_of(mode, version), claim_in(mode, version=version))

    holder = by_subject(document)[UPF]
    assert (codes(document), document["unchecked"]) == ([], [])
    assert (holder["manager"], holder["exclusive"], holder["declared"]) == ("dra", True, "4-5")
    assert [document["capacity"][key] for key in ("total", "held", "free")] == [14, 2, 12]
    assert by_subject(document)[WEB]["declared"] == (SHARED if mode == "individual" else None)


@pytest.mark.parametrize("mode", MODES)
def test_objects_alone_give_the_cpus_only_where_the_api_has_them(node, mode):
    document = judged(None, objects(node, mode))

    assert codes(document) == []
    assert by_subject(document)[UPF]["declared"] == (None if mode in ("numanode", "socket") else "4-5")
    assert document["capacity"]["free"] == 12


def test_files_alone_match_a_claim_by_its_cpuset(node):
    document = node.document()

    assert (codes(document), by_subject(document)[UPF]["declared"]) == ([], "4-5")
    node.set_cpuset(UPF, "0-15")
    assert (codes(node.document()), by_subject(node.document())[UPF]["manager"]) == ([], None)


def test_pod_resources_show_drift_without_the_api(node):
    node.set_cpuset(UPF, "4-6")
    use = ClaimUse("fast", "telco", ["dra.k8s.io/cpu=claim-uid-fast"])
    listed = PodResources(NO_CPUS, [ListedContainer("telco", "upf", "app", NO_CPUS, [use])])

    assert only(judged(replace(node.report(), pod_resources=listed), []), "cpuset-drift")["cpus"] == "6"


@pytest.mark.parametrize("mode", [*MODES, None])
def test_a_container_started_while_the_driver_was_down_overlaps(node, mode):
    node.set_cpuset(WEB, "0-15")

    overlap = only(node.document(*(objects(node, mode) if mode else ())), "exclusive-overlap")

    assert (overlap["cpus"], overlap["subjects"]) == ("4-5", [UPF, WEB])
    assert "DRA driver" in overlap["remedy"]


@pytest.mark.parametrize(
    ("mode", "subject", "cpus", "expected"),
    [
        pytest.param("numanode", UPF, "4-6", ["cpuset-drift"], id="holder-differs-from-its-file"),
        pytest.param("numanode", WEB, "1-4", ["exclusive-overlap"], id="missed-update"),
        pytest.param("individual", WEB, "0-3", ["cpuset-drift"], id="on-reserved-cpus"),
        pytest.param("numanode", WEB, "0-3,8-11", ["cpuset-drift"], id="on-reserved-cpus-by-count"),
        pytest.param("individual", WEB, "1-2", [], id="shared-container-has-not-grown"),
    ],
)
def test_cpusets(node, mode, subject, cpus, expected):
    node.set_cpuset(subject, cpus)

    assert codes(node.document(*objects(node, mode))) == expected


def test_the_static_policy_conflicts(host):
    assert codes(host.document(slice_of("numanode"))) == ["manager-conflict"]


@pytest.mark.parametrize(
    ("mode", "broken", "words"),
    [
        pytest.param("machine", claim(MACHINE), "no opaque cpuset", id="no-config"),
        pytest.param("machine", claim(MACHINE, opaque("4-5", requests=["x"])), "no opaque", id="for-another-request"),
        pytest.param("machine", claim(MACHINE, opaque("4-5"), opaque("6-7")), "2 opaque", id="two-configs"),
        pytest.param("machine", claim(MACHINE, opaque("4-5", source="FromClass")), "DeviceClass", id="from-class"),
        pytest.param("machine", claim(MACHINE, opaque(parameters={"cpuset": "4-5"})), "no apiV", id="unversioned"),
        pytest.param("machine", claim(MACHINE, opaque(parameters={"apiVersion": "v2"})), "'v2'", id="wrong-version"),
        pytest.param("machine", claim(MACHINE, opaque("")), "no CPUs", id="empty"),
        pytest.param("machine", claim(MACHINE, opaque("5-4\x1b")), "does not parse", id="unparsable"),
        pytest.param("machine", claim(MACHINE, opaque(parameters=[1])), "does not parse", id="not-a-mapping"),
        pytest.param("machine", claim(MACHINE, opaque("4-6")), "consumes 2 CPUs", id="wrong-size"),
        pytest.param("machine", claim(MACHINE, opaque("15-16")), "CPU 16", id="absent-cpu"),
        pytest.param("machine", claim([result("cpudevmachine", "1500m")]), "whole number", id="fraction"),
        pytest.param(
            "machine",
            claim([*MACHINE, result("cpudevmachine", 2, "more")], opaque("4-5", requests=[])),
            "two of its requests",
            id="results-overlap",
        ),
        pytest.param(
            "draft", claim([result("cpudevmachine000", 2)], opaque(parameters={"cpuset": 4})), "CPU 4", id="draft-size"
        ),
        pytest.param("socket", claim_in("numanode"), "no longer publishes", id="device-in-no-slice"),
        pytest.param("numanode", claim([result("cpudevnuma000", 7)]), "which has 6", id="over-capacity"),
    ],
)
def test_invalid_claims(node, mode, broken, words):
    node.remove(cdi_path())

    finding = only(node.document(slice_of(mode), broken), "claim-invalid")

    assert words in finding["message"]
    assert finding["message"].isprintable()
    assert finding["key"].startswith("dra/")


@pytest.mark.parametrize(
    ("mode", "valid"),
    [
        pytest.param("draft", claim([result("cpudevmachine000", 2)]), id="draft-without-a-cpuset"),
        pytest.param("draft", claim([result("cpudevmachine000", 2)], opaque("4-5")), id="draft-versioned"),
        pytest.param("machine", claim(MACHINE, opaque(" 4, 5", requests=[])), id="config-for-all-requests"),
        pytest.param("machine", claim([result("cpudevmachine", 2, "cores/small")], opaque("4-5")), id="subrequest"),
        pytest.param("numanode", claim([result("cpudevnuma001", 2)], opaque("4-5")), id="external-allocator"),
        pytest.param("numanode", claim([result("cpudevnuma001", 2), result("nic", driver="dra.net")]), id="with-a-nic"),
    ],
)
def test_valid_claims(node, mode, valid):
    document = node.document(*pods(node), slice_of(mode), valid)

    assert (codes(document), by_subject(document)[UPF]["declared"]) == ([], "4-5")


@pytest.mark.parametrize(
    ("mode", "allocated", "words"),
    [
        pytest.param("machine", claim_in("machine", "6-7"), "names CPUs 6-7", id="differs-from-opaque"),
        pytest.param("individual", claim_in("individual", "6-7"), "names CPUs 6-7", id="differs-from-individual"),
        pytest.param("numanode", claim([result("cpudevnuma001", 2)], opaque("6-7")), "6-7", id="opaque-ignored"),
        pytest.param("numanode", claim([result("cpudevnuma001", 3)]), "consumes 3", id="wrong-size"),
        pytest.param("numanode", claim([result("cpudevnuma000", 2)]), "outside", id="leaves-its-numa-node"),
        pytest.param("socket", claim([result("cpudevsocket000", 2)]), "outside", id="leaves-its-socket"),
    ],
)
def test_a_file_that_disagrees_with_its_claim(node, mode, allocated, words):
    document = node.document(*pods(node), slice_of(mode), allocated)

    assert codes(document) == ["claim-invalid"]
    assert words in document["findings"][0]["message"]


def test_overlapping_claims_are_invalid_until_both_run(node):
    second = claim_in("machine", "5-6", name="other")
    assert only(node.document(*objects(node, "machine"), second), "claim-invalid")["cpus"] == "5"

    run(node, "telco/du/app", "5-6")
    node.set_cpuset(WEB, "1-3")
    node.write(cdi_path("other"), cdi_spec(other="5-6"))
    pod = claiming(node.pod_object("telco/du"), "other")
    assert codes(node.document(*objects(node, "machine"), second, pod)) == ["exclusive-overlap"]


@pytest.mark.parametrize(("phase", "expected"), [("Pending", ["claim-invalid"]), ("Succeeded", [])])
def test_one_claim_for_several_containers(node, phase, expected):
    second = claiming(node.pod_object("telco/twin", app=2), "fast")
    second["status"]["phase"] = phase

    assert codes(node.document(*objects(node), second)) == expected


def test_a_file_whose_claim_is_gone_is_stale(node):
    node.write(cdi_path("gone"), cdi_spec(gone="6"))

    document = node.document(*objects(node))

    assert (codes(document), only(document, "stale-assignment")["cpus"]) == (["stale-assignment"], "6")
    assert only(document, "stale-assignment")["settle_seconds"]


@pytest.mark.parametrize(("cpus", "expected"), [("4-5", "manager-misconfigured"), (SHARED, "pin-missing")])
def test_a_running_holder_without_a_file(node, cpus, expected):
    node.remove(cdi_path())
    node.set_cpuset(UPF, cpus)

    assert codes(node.document(*objects(node, "numanode"))) == [expected]


@pytest.mark.parametrize(
    "prepared",
    [
        pytest.param({}, id="allocated-but-not-prepared"),
        pytest.param({"next": "6"}, id="prepared-on-one-thread-and-not-yet-created"),
    ],
)
def test_a_claim_whose_container_does_not_run_is_listed_and_quiet(node, prepared):
    node.write(f"{CDI}/dra.cpu.json", cdi_spec(**prepared))
    waiting = claiming(node.pod_object("telco/du", app=3), "next")

    document = node.document(*objects(node), claim_in("individual", "6", name="next"), waiting)

    grant = by_subject(document)["telco/du/app"]
    assert (codes(document), grant["running"], grant["declared"]) == ([], False, "6")


def test_a_stopped_containers_cpus_may_be_in_a_second_file(node):
    node.write(cdi_path("old"), cdi_spec(old="4-5"))
    stopped = claiming(node.pod_object("telco/old", app=2), "old")

    assert codes(node.document(*objects(node, "numanode"), claim_in("numanode", name="old"), stopped)) == []


def test_a_best_effort_container_holds_the_union_of_its_claims(node):
    node.write(cdi_path("more"), cdi_spec(more="12"))
    node.set_cpuset(UPF, "4-5,12")
    node.set_cpuset(WEB, "1-3")
    pod = claiming(node.pod_object("telco/upf"), "fast", "more", "gpu")
    pod["status"]["qosClass"] = "BestEffort"

    document = node.document(pod, slice_of("socket"), claim_in("socket"), claim_in("socket", "12", name="more"))

    assert (codes(document), by_subject(document)[UPF]["declared"]) == ([], "4-5,12")


def test_only_a_whole_newest_generation_of_slices_counts(node):
    given = [*objects(node, "numanode"), slice_of("socket", generation=2, count=2)]

    assert (codes(node.document(*given)), "claim-invalid" in unchecked(node.document(*given))) == ([], True)


@pytest.mark.parametrize(
    "content",
    ["", "{", "[]", "[" * 5000, cdi_spec(fast="5-4"), cdi_spec(fast=""), cdi_spec(fast="0-99999"), "x" * 2**21],
    ids=["empty", "cut", "list", "deep", "backwards", "no-cpus", "too-many-cpus", "huge"],
)
def test_a_broken_file_leaves_the_node_unchecked(node, content):
    node.write(cdi_path(), content)

    document = node.document(*objects(node))

    assert (codes(document), source(document, "dra")["status"]) == (["source-unreadable"], "error")
    assert unchecked(document) >= {"cpuset-drift", "exclusive-overlap", "stale-assignment", "pin-missing"}


def test_other_drivers_files_are_no_sign_no_error_and_not_captured(host):
    host.write(f"{CDI}/gpu.json", json.dumps({"kind": "example.com/gpu", "containerEdits": {"env": ["KEY=hunter2"]}}))
    host.write(f"{CDI}/broken.json", "{hunter2")
    recording = RecordingRoot(FolderRoot(str(host.root)))
    Scanner(recording).scan()

    assert (codes(host.document()), [m["name"] for m in host.document()["managers"]]) == ([], ["kubelet"])
    assert not any(b"hunter2" in content for content in recording.files.values())
    assert CONFIG in recording.files


def test_unavailable_claims_are_unchecked_only_where_the_driver_is(node, host):
    assert "claim-invalid" in unchecked(judged(node.report(), pods(node), claims="forbidden"))
    assert "claim-invalid" not in unchecked(judged(host.report(), [], claims="forbidden"))


def run_driver(node, *flags):
    run(node, "kube-system/dracpu/dracpu", SHARED)
    pid = node.pids["kube-system/dracpu/dracpu"]
    node.write(f"proc/{pid}/comm", "dracpu\n")
    node.write(f"proc/{pid}/cmdline", "".join(f"{word}\0" for word in ("/dracpu", *flags)))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        pytest.param(["--reserved-cpus=0,8"], SHARED, id="joined"),
        pytest.param(["-reserved-cpus", "0,8", "--v=4"], SHARED, id="apart"),
        pytest.param(["--reserved-cpus=0"], None, id="the-slices-disagree"),
        pytest.param(["--reserved-cpus=x"], None, id="unparsable"),
        pytest.param([], None, id="not-given"),
    ],
)
def test_the_drivers_flag_gives_the_shared_pool_in_grouped_modes(node, flags, expected):
    run_driver(node, *flags)

    document = node.document(*objects(node, "numanode"))

    assert (codes(document), by_subject(document)[WEB]["declared"]) == ([], expected)


def test_an_opaque_cpuset_may_not_name_a_reserved_cpu(node):
    run_driver(node, "--reserved-cpus=0,8")

    document = node.document(*objects(node, "machine"), claim_in("machine", "8", name="other"))

    assert "keeps reserved" in only(document, "claim-invalid")["message"]


def test_claims_that_take_every_cpu_leave_shared_containers_on_theirs(node):
    node.write(cdi_path(), cdi_spec(fast="1-7,9-15"))
    node.set_cpuset(UPF, "1-7,9-15")

    document = node.document(*pods(node), slice_of("machine"), claim_in("machine", "1-7,9-15"))

    assert codes(document) == ["exclusive-overlap", "pool-exhausted"]


@pytest.mark.parametrize(
    ("flags", "config", "expected"),
    [
        pytest.param([], 'reservedCPUs: "0,8"\n', SHARED, id="from-the-file"),
        pytest.param([], "\ufeff# hunter2\r\nreservedCPUs: 0, 8\r\n", SHARED, id="as-people-save-it"),
        pytest.param(["--reserved-cpus=0,8"], "reservedCPUs: 1,9\n", SHARED, id="the-flag-wins"),
        pytest.param([], "groupBy: numanode\n", None, id="the-slices-disagree"),
        pytest.param([], "[hunter2", None, id="broken"),
    ],
)
def test_the_drivers_config_map_gives_the_shared_pool(node, flags, config, expected):
    run_driver(node, "--config", "/etc/dracpu/config.yaml", "--token=hunter2", *flags)
    volume = f"var/lib/kubelet/pods/{node.uid('kube-system/dracpu')}/volumes/kubernetes.io~configmap/config"
    node.write(f"{volume}/..data/config.yaml", config)
    (node.root / volume / "config.yaml").symlink_to("..data/config.yaml")

    document = node.document(*objects(node, "numanode"))
    files, facts = record_node(FolderRoot(str(node.root))).files, node.report().dra

    assert (codes(document), by_subject(document)[WEB]["declared"]) == ([], expected)
    assert "hunter2" not in repr(files)
    for path in (path for path in files if path.endswith(("cmdline", "config/config.yaml"))):
        node.write(path, files[path])
    assert node.report().dra == facts


def without_uid(raw):
    del raw["metadata"]["uid"]
    return raw


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("cpus", "expected"), [("4-5", []), ("4-6", ["cpuset-drift"])])
@pytest.mark.parametrize("pods_too", [False, True])
def test_objects_without_uids_are_joined_with_the_node(node, mode, cpus, expected, pods_too):
    node.set_cpuset(UPF, cpus)
    given = map(without_uid, pods(node)) if pods_too else pods(node)

    document = node.document(*given, slice_of(mode), without_uid(claim_in(mode)))

    assert (codes(document), by_subject(document)[UPF]["declared"]) == (expected, "4-5")


def test_a_claim_without_a_uid_that_matches_no_file_is_unchecked(node):
    node.write(cdi_path("more"), cdi_spec(more="12-13"))
    node.set_cpuset(UPF, "4-5,12-13")
    node.set_cpuset(WEB, "1-3")
    claims = [without_uid(claim_in("socket", name=name)) for name in ("fast", "more")]

    document = node.document(claiming(node.pod_object("telco/upf"), "fast", "more"), slice_of("socket"), *claims)

    assert codes(document) == []
    assert unchecked(document) >= {"stale-assignment", "manager-misconfigured"}


def test_two_containers_of_one_pod_use_one_claim(node):
    pod = claiming(node.pod_object("telco/upf", twin=1), "fast")

    finding = only(node.document(pod, slice_of("socket"), claim_in("socket")), "claim-invalid")

    assert "telco/upf/app and telco/upf/twin" in finding["message"]


def test_shared_containers_may_differ_and_pause_may_run_anywhere(node):
    run(node, "logs/shipper/app", "1-2")

    document = node.document(*objects(node), node.pod_object("logs/shipper"))

    assert {str(c.enforced) for pod in node.report().pods for c in pod.containers if c.command == "pause"} == {"0-15"}
    assert codes(document) == []


def test_a_holders_cpu_request_need_not_be_its_claims_size(node):
    pod = claiming(node.pod_object("telco/upf", app=4), "fast")

    assert codes(node.document(pod, slice_of("socket"), claim_in("socket"))) == []
