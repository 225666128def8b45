"""A bad file puts its own source in error, names itself, and hides nothing else."""

import json
import os

import pytest

from cpumodel import wire
from cpumodel.limits import MAX_CONTAINERS
from nodeagent.readers.cgroup_tree import MAX_DEPTH
from tests.support.hosts import CHECKPOINT, CONFIG, CPU, by_subject, codes, source

UPF = "telco/upf/app"
BAD_CONTENTS = {
    "empty": "",
    "garbage": b"\xff\0{[: -",
    "nested": "[" * 100_000,
    "oversized": "0" * 5 * 2**20,
    "huge-range": "0-99999999999\n",
}
FILES = {
    "topology": lambda host: f"{CPU}/online",
    "cgroups": lambda host: f"{host.cgroups[UPF]}/cpuset.cpus.effective",
    "container-counters": lambda host: f"{host.cgroups[UPF]}/cpu.stat",
    "processes": lambda host: f"proc/{host.pids[UPF]}/task/{host.pids[UPF]}/status",
    "cpu-usage": lambda host: "proc/stat",
    "kubelet-checkpoint": lambda host: CHECKPOINT,
    "kubelet-config": lambda host: CONFIG,
}


def assert_only_error(host, name, *mentions):
    document = host.document()
    assert [s["name"] for s in document["sources"] if s["status"] != "ok"] == [name]
    assert all(mention in source(document, name)["detail"] for mention in mentions)
    assert codes(document) == ["source-unreadable"]
    assert by_subject(document)["shop/web/app"]["enforced"] == "0,2-8,10-15"
    state = wire.State(1, 1, host.report())
    assert wire.decode_from_agent(wire.encode(state)) == state


@pytest.mark.parametrize("content", BAD_CONTENTS)
@pytest.mark.parametrize("name", FILES)
def test_bad_content(host, name, content):
    host.write(FILES[name](host), BAD_CONTENTS[content])

    assert_only_error(host, name, FILES[name](host))


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path.name)])
def test_something_that_is_not_a_file(host, make):
    host.remove(CHECKPOINT)
    make(host.root / CHECKPOINT)

    assert_only_error(host, "kubelet-checkpoint", CHECKPOINT)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"defaultCpuSet": "0-99999999999"}, "limit"),
        ({"defaultCpuSet": None}, "defaultCpuSet"),
        ({"policyName": ["static"]}, "policyName"),
        ({"entries": [1]}, "entries"),
        ({"entries": {"uid": {"app": 3}}}, "CPU list"),
        ({"entries": {str(uid): {"app": "1"} for uid in range(MAX_CONTAINERS + 1)}}, "limit"),
    ],
)
def test_a_checkpoint_of_the_wrong_shape(host, fields, cause):
    host.write(CHECKPOINT, json.dumps({"policyName": "static", "defaultCpuSet": "0-15", **fields}))

    assert_only_error(host, "kubelet-checkpoint", cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("reservedSystemCPUs: 0-99999999999", "reservedSystemCPUs"),
        ("reservedSystemCPUs: [0, 8]", "reservedSystemCPUs"),
        ("kubeReserved: {cpu: lots}", "lots"),
        ("a: 1\n b: 2", "line 2"),
        ("kind: Config", "KubeletConfiguration"),
        ('a: "\\U99999999"', "config.yaml"),
        ("a: " + "[" * 90 + "]" * 90, "deep"),
    ],
)
def test_a_configuration_of_the_wrong_shape(host, text, cause):
    host.write(CONFIG, text)

    assert_only_error(host, "kubelet-config", cause)


CLEAN_CONFIG = 'kind: KubeletConfiguration\ncpuManagerPolicy: static\nreservedSystemCPUs: "0,8"\n'
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(80))


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN_CONFIG.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN_CONFIG.encode("utf-8-sig"), id="byte-order-mark"),
        pytest.param(CLEAN_CONFIG.encode("utf-16"), id="utf-16"),
        pytest.param(f"# r\xe9serv\xe9\n---\n{CLEAN_CONFIG}---\n".encode("latin-1"), id="comments-and-empty-documents"),
        pytest.param(CLEAN_CONFIG.replace('"0,8"', "8, 0") + "kubeReserved:\nsystemReserved: null", id="bare-values"),
        pytest.param('{\n\t"cpuManagerPolicy": "static",\n\t"reservedSystemCPUs": "0,8"\n}', id="json-with-tabs"),
        pytest.param(CLEAN_CONFIG + ALIAS_BOMB, id="aliases"),
    ],
)
def test_a_configuration_as_people_save_it(host, content):
    clean = host.report()
    host.write(CONFIG, content)

    assert host.report() == clean


def test_checkpoint_keys_match_in_any_case_and_unknown_ones_are_ignored(host):
    clean = host.report()
    host.write(CHECKPOINT, (host.root / CHECKPOINT).read_text().replace('"defaultCpuSet"', '"new": 1, "defaultCPUSet"'))

    assert host.report() == clean


def test_cgroups_nested_too_deeply(host):
    (host.root / host.cgroups[UPF] / ("d/" * 2 * MAX_DEPTH)).mkdir(parents=True)

    assert_only_error(host, "cgroups", "deeper")


def test_too_many_containers_leave_the_rest_of_the_node_readable(host):
    pod = (host.root / host.cgroups[UPF]).parent
    for number in range(MAX_CONTAINERS):
        (pod / f"cri-containerd-{number:064x}.scope").mkdir()

    document = host.document()

    assert f"limit of {MAX_CONTAINERS}" in source(document, "cgroups")["detail"]
    assert (codes(document), document["capacity"]["held"]) == (["source-unreadable"], 2)
    assert by_subject(document)[UPF]["running"] is None


def test_absolute_and_upward_links_resolve_inside_the_root(host, tmp_path):
    clean = host.report()
    (host.root / "var/lib/kubelet").rename(host.root / "snap")
    (host.root / "var/lib/kubelet").symlink_to("/snap")
    (host.root / "snap/config.yaml").rename(host.root / "outside.yaml")
    (host.root / "snap/config.yaml").symlink_to("../../outside.yaml")
    (tmp_path / "outside.yaml").write_text("reservedSystemCPUs: 5")

    assert host.report() == clean
