"""Inputs that once crashed a reader, or took time or memory out of all proportion."""

import gzip
import json
import tarfile

import pytest
from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.report import Checkpoint, ContainerCgroup, PodCgroup
from cpumodel.rules import exclusive_overlap
from nodeagent.readers.isolation import parse_boot_isolation
from nodeagent.readers.kubelet.checkpoint import parse_checkpoint
from nodeagent.roots import archive
from nodeagent.roots.archive import ArchiveRoot
from nodeagent.roots.base import RootError
from tests.support.dra_nodes import judged, unchecked
from tests.support.hosts import CHECKPOINT, source

STATE = {"policyName": "static", "defaultCpuSet": "0-15", "checksum": 1}


def member(name, **details):
    info = tarfile.TarInfo(name)
    for field, value in details.items():
        setattr(info, field, value)
    return info.tobuf()


def opened(folder, *members):
    (folder / "node.tar.gz").write_bytes(gzip.compress(b"".join(members) + bytes(1024), 1))
    return ArchiveRoot(str(folder / "node.tar.gz"))


@pytest.mark.parametrize(
    "headers",
    [
        pytest.param(member("x" * 100_000 + "/a" * 120), id="a-name-that-each-folder-repeats"),
        pytest.param(member("a", pax_headers={"comment": "1" * 100_000}), id="digits-that-tarfile-searches-slowly"),
        pytest.param(member("proc", type=tarfile.SYMTYPE, linkname="a/" * 50_000), id="a-link-of-many-steps"),
        pytest.param(
            b"".join(
                tarfile.TarInfo.create_pax_global_header({f"{n}.{k}": "v" for k in range(50)}) + member("a")
                for n in range(9)
            ),
            id="global-headers-that-each-member-copies",
        ),
    ],
)
def test_an_archive_with_outsized_headers_is_refused(tmp_path, headers):
    with pytest.raises(RootError, match="header is larger than"):
        opened(tmp_path, headers)


def test_the_folders_that_names_imply_count_as_members(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ARCHIVE_MEMBERS", 1000)

    with pytest.raises(RootError, match="more than the limit"):
        opened(tmp_path, *(member(f"{number}" + "/a" * 120) for number in range(10)))


@pytest.mark.parametrize("flag", ["config", "config-dir", "root-dir"])
@pytest.mark.parametrize("path", ["a/" * 5000, "/etc/\ud800"], ids=["deep", "no-file-name"])
def test_a_flag_that_names_an_impossible_path_costs_only_the_kubelets_sources(host, flag, path):
    host.write("etc/rancher/k3s/config.yaml", json.dumps({"kubelet-arg": [f"{flag}={path}"]}))
    host.write("etc/default/kubelet", f"--{flag}={path}".encode(errors="replace").decode())

    assert source(host.document(), "cgroups")["status"] == "ok"


def test_a_checkpoint_nested_as_deeply_as_json_allows_is_a_source_in_error(host):
    nested = '{"a":' * 700 + "1" + "}" * 700
    host.write(CHECKPOINT, json.dumps({**STATE, "entries": {"id": "1", "b": None}}).replace("null", nested))

    assert source(host.document(), "kubelet-checkpoint")["detail"].endswith("it is nested too deeply")


def test_of_keys_that_differ_in_case_the_last_counts_for_the_checksum_too():
    checkpoint = parse_checkpoint(json.dumps({**STATE, "podEntries": {"uid": {"cpuSet": 5, "CPUSET": "1"}}}))

    assert (checkpoint.pod_sets, checkpoint.is_checksum_right) == ({"uid": CpuSet.parse("1")}, False)


def test_pods_with_more_cpus_than_any_machine_are_not_spelt_out_for_a_checksum():
    def with_pods(number):
        return json.dumps({**STATE, "podEntries": {str(uid): {"cpuSet": "0-8191"} for uid in range(number)}})

    assert parse_checkpoint(with_pods(2)).is_checksum_right is None
    with pytest.raises(ValueError, match="more than the limit"):
        parse_checkpoint(with_pods(5001))


@pytest.mark.parametrize(
    ("strides", "cpus"),
    [("2-12:2/4", "2-3,6-7,10-11"), ("0-5:9/4", "0-5"), ("0-5:0/4", ""), ("0-5:1/0", ""), ("3-5:1/99", "3")],
)
def test_strides_are_worked_out_without_a_step_for_each_cpu(strides, cpus):
    assert str(parse_boot_isolation([f"isolcpus={strides}"], CpuSet.parse("0-15"))[0]) == cpus


@pytest.mark.parametrize(("most_pairs", "named", "is_cut"), [(100, 10, False), (99, 9, True)])
def test_the_overlaps_named_on_one_node_are_bounded(host, monkeypatch, most_pairs, named, is_cut):
    monkeypatch.setattr(exclusive_overlap, "_MOST_PAIRS", most_pairs)
    grants, every = {f"uid-{cpu}": {"app": CpuSet.of([cpu])} for cpu in range(1, 11)}, CpuSet.parse("0-15")
    pods = [PodCgroup(uid, "Guaranteed", [ContainerCgroup(uid, uid, True, "app", every)]) for uid in grants]

    document = judged(replace(host.report(), pods=pods, checkpoint=Checkpoint("static", CpuSet.of([0]), grants)), [])

    assert [finding["code"] for finding in document["findings"]].count("exclusive-overlap") == named
    assert ("exclusive-overlap" in unchecked(document)) == is_cut
