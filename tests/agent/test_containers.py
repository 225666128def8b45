"""Finding, naming and reading containers in every layout."""

import itertools
import os

import pytest

from nodeagent.readers.processes import read_affinity
from nodeagent.readers.source import SourceReader
from nodeagent.roots.folder import FolderRoot
from tests.support.hosts import Host, by_subject, codes, container_id, document_of, source

UPF = "telco/upf/app"
KIND_NODE = "a" * 64


def layers(document):
    return {s: (c["qos"], c["declared"], c["enforced"], c["affinity"]) for s, c in by_subject(document).items()}


def populate(host):
    host.start(UPF, "1,9")
    host.start("shop/web/app")
    host.start("shop/batch/app", qos="besteffort")
    return host


EXPECTED = {
    UPF: ("Guaranteed", "1,9", "1,9", "1,9"),
    "shop/web/app": ("Burstable", *["0,2-8,10-15"] * 3),
    "shop/batch/app": ("BestEffort", *["0,2-8,10-15"] * 3),
}


@pytest.mark.parametrize(
    ("version", "driver", "runtime"),
    list(itertools.product(["v1", "hybrid", "v2"], ["systemd", "cgroupfs"], ["containerd", "crio", "docker"])),
)
def test_every_layout_reads_alike(tmp_path, version, driver, runtime):
    document = populate(Host(tmp_path, version, driver, runtime)).document()

    assert (layers(document), document["findings"]) == (EXPECTED, [])
    usage = by_subject(document)[UPF]["usage"]
    assert [usage[key] for key in ("cpu_seconds", "periods", "throttled_periods", "throttled_seconds")] == [
        2.5,
        40,
        4,
        0.25,
    ]


@pytest.mark.parametrize(
    ("version", "driver", "under"),
    [
        ("v2", "systemd", ""),
        ("v2", "systemd", f"system.slice/docker-{KIND_NODE}.scope"),
        ("v1", "cgroupfs", f"docker/{KIND_NODE}"),
    ],
)
def test_a_nested_root_as_in_kind(tmp_path, version, driver, under):
    assert layers(populate(Host(tmp_path, version, driver, under=under, kubelet_root="kubelet")).document()) == EXPECTED


def test_a_static_pod(host):
    host.uids["kube-system/etcd-node"] = "0123456789abcdef0123456789abcdef"
    host.start("kube-system/etcd-node/etcd", "2")

    assert layers(host.document())["kube-system/etcd-node/etcd"] == ("Guaranteed", "2", "2", "2")


@pytest.mark.parametrize(("child", "scope_cpus"), [("container", None), ("container", "0-15"), ("renamed", None)])
def test_crun_keeps_the_cpuset_in_a_child_and_conmon_is_no_container(tmp_path, child, scope_cpus):
    host = Host(tmp_path, runtime="crio")
    host.start(UPF, "1,9", sandbox=False)
    scope = host.cgroups[UPF]
    host.write_cgroup(scope, scope_cpus, [])
    host.write_cgroup(f"{scope}/{child}", "1,9", [host.pids[UPF]])
    host.write_cgroup(scope.replace("crio-", "crio-conmon-"), None, [7])
    host.write_cgroup(scope.replace(container_id(UPF), "e" * 64), None, [])  # A dropped sandbox's empty cgroup.

    document = host.document()

    assert (layers(document), document["findings"]) == ({UPF: EXPECTED[UPF]}, [])


def test_narrower_children_are_part_of_the_container(host):
    scope = host.cgroups[UPF]
    host.write_cgroup(scope, "1,9", [])
    host.write_cgroup(f"{scope}/init.scope", "1", [host.pids[UPF]])
    host.write_cgroup(f"{scope}/init.scope/kubepods/pod{'1' * 32}/{'b' * 64}", "1", [])

    document = host.document()

    assert (sorted(layers(document)), layers(document)[UPF][2], codes(document)) == (["shop/web/app", UPF], "1,9", [])


def test_without_its_own_cpuset_files_the_nearest_ancestor_governs(host):
    host.remove(f"{host.cgroups[UPF]}/cpuset.cpus.effective")

    assert layers(host.document())[UPF][2] == "0-15"


def test_a_systemd_kubelet_beside_a_cgroupfs_runtime(host):
    pod_slice = host.cgroups[UPF].split("/")[-2]
    host.remove(host.cgroups[UPF])
    folder = f"sys/fs/cgroup/system.slice/containerd.service/{pod_slice}:cri-containerd:{container_id(UPF)}"
    host.write_cgroup(folder, "1,9", [host.pids[UPF]])

    assert layers(host.document())[UPF] == EXPECTED[UPF]


def test_affinity_is_the_union_of_the_threads(host):
    host.set_affinity("shop/web/app", "2", "4-5")

    assert layers(host.document())["shop/web/app"][3] == "2,4-5"


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux has the call")
def test_the_system_call_and_the_status_file_agree_on_the_live_host(tmp_path):
    root = FolderRoot("/")
    by_call, by_file = (read_affinity(SourceReader(root, ""), [os.getpid()], how) for how in (True, False))

    assert set(by_call) == set(by_file) & set(by_call) == os.sched_getaffinity(0)
    assert (root.shares_our_pids(), FolderRoot(str(tmp_path)).shares_our_pids()) == (True, False)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_without_the_hosts_pids_only_affinity_is_unknown(tmp_path, version):
    host = populate(Host(tmp_path, version))
    host.remove("proc")
    for folder in host.cgroups.values():
        host.write(f"{folder}/cgroup.procs", "" if version == "v1" else "0\n")
    host.write(f"{host.cgroups['shop/web/app']}/cgroup.procs", "1\n")  # The agent always sees itself.

    document = host.document()

    assert layers(document) == {subject: (*sets[:3], None) for subject, sets in EXPECTED.items()}
    assert document["findings"] == []


@pytest.mark.parametrize("also_missing", [[], ["proc"]])
def test_without_logs_containers_are_matched_by_their_sets(host, also_missing):
    for path in ("var/log", *also_missing):
        host.remove(path)

    document = host.document()

    assert {(c["name"], c["pod"], c["declared"]) for c in document["containers"]} == {
        ("app", None, "1,9"),
        (None, None, "0,2-8,10-15"),
    }
    assert document["findings"] == []


def test_a_container_that_is_newer_than_its_log_accuses_nobody(host):
    host.remove(f"var/log/containers/upf_telco_app-{container_id(UPF)}.log")
    host.set_cpuset(UPF, "0-15")  # The runtime has not written the cpuset yet.

    document = host.document()

    assert document["findings"] == []
    assert "cpuset-drift" in [entry["code"] for entry in document["unchecked"]]


def test_a_log_name_that_the_kubelet_cut_short(host):
    pod = "p" * 200
    host.remove(f"var/log/containers/upf_telco_app-{container_id(UPF)}.log")
    host.write(f"var/log/containers/{f'{pod}_telco_app-{container_id(UPF)}'[:251]}.log", "")

    assert by_subject(host.document())[UPF]["id"] == container_id(UPF)


def test_a_container_without_a_log_is_not_taken_for_the_sandbox_that_crio_dropped(tmp_path):
    host = Host(tmp_path, runtime="crio")
    for name in ("app", "sidecar"):
        host.start(f"shop/web/{name}", sandbox=False)
    host.remove(f"var/log/containers/web_shop_sidecar-{container_id('shop/web/sidecar')}.log")

    assert sorted(c["name"] or "" for c in host.document()["containers"]) == ["", "app"]


def test_a_sandbox_with_a_program_of_its_own_is_still_no_container(host):
    host.write(f"proc/{host.pids['shop/web/']}/comm", "sleeper\n")

    assert sorted(by_subject(host.document())) == ["shop/web/app", UPF]


def test_an_unnamed_container_on_another_pods_grant_is_an_overlap(host):
    host.start("db/pg/app", "2,10")
    host.set_cpuset("db/pg/app", "1-2,10")
    host.remove("var/log")

    assert [(f["code"], f["cpus"]) for f in host.document()["findings"]] == [("exclusive-overlap", "1")]


def test_the_pods_of_another_kubelet_on_the_host_are_not_judged(host):
    host.start("other/pod/app")
    host.set_cpuset("other/pod/app", "0-15")
    host.remove(f"var/log/containers/pod_other_app-{container_id('other/pod/app')}.log")
    host.remove(f"var/log/pods/other_pod_{host.uid('other/pod')}")

    assert host.document()["findings"] == []


def test_a_cgroup_tree_without_the_kubelets_root_is_not_a_clean_node(host):
    host.remove("sys/fs/cgroup/kubepods.slice")

    document = host.document()

    assert "mounted" in source(document, "cgroups")["detail"]
    assert by_subject(document)[UPF]["running"] is None
    assert "cpuset-drift" in [entry["code"] for entry in document["unchecked"]]


class Vanishing(FolderRoot):
    """Removes a folder at the moment that something in it is first read."""

    def __init__(self, host, folder):
        super().__init__(str(host.root))
        self._host, self._folder = host, folder

    def read(self, path, limit=2**20):
        if path.startswith(f"{self._folder}/") and (self._host.root / self._folder).exists():
            self._host.remove(self._folder)
        return super().read(path, limit)


def test_a_cgroup_may_vanish_in_mid_read(host):
    document = document_of(Vanishing(host, host.cgroups[UPF]))

    assert (by_subject(document)[UPF]["running"], document["findings"]) == (False, [])


def test_a_process_may_vanish_in_mid_read(host):
    document = document_of(Vanishing(host, f"proc/{host.pids[UPF]}"))

    assert (layers(document)[UPF][2:], document["findings"]) == (("1,9", None), [])
