"""CMK from partial, broken and simulated inputs."""

import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.codec import msgpack_decoder, to_builtins, to_msgpack
from cpumodel.fields import Fields
from cpumodel.kinds.cmk_configs import trim
from cpumodel.moments import to_datetime
from cpumodel.object_files import ObjectSet
from cpumodel.report import NodeReport
from cpumodel.simulation.fleet import build_fleet
from nodeagent.capture import record_node
from nodeagent.roots.archive import ArchiveRoot
from nodeagent.roots.folder import FolderRoot
from tests.support.cmk_nodes import DU, MOVES, CmkNode, config_map, found, unchecked
from tests.support.hosts import ALL_CPUS, by_subject, codes, document_of, source

ALIAS_BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.fixture
def v14(tmp_path):
    return CmkNode(tmp_path / "host", "directory")


@pytest.fixture
def v15(tmp_path):
    return CmkNode(tmp_path / "host", "configmap")


def joined(report, raw_objects, **notes):
    objects = ObjectSet()
    objects.add(raw_objects)
    return to_builtins(
        build_document("node", to_datetime(0), report, objects=replace(objects.of_node("node"), **notes))
    )


def test_a_node_without_cmk_says_nothing_of_it(host):
    document = joined(host.report(), [], unavailable={"cmk_configs": "forbidden"})

    assert host.report().cmk is None
    assert "cmk" not in [one["name"] for one in document["sources"]]
    assert not unchecked(document) & {"affinity-drift", "cmk-lock-stuck"}


def test_other_config_maps_are_dropped():
    assert trim(Fields(config_map("password: x", "settings"))) is None


def test_an_unlocked_config_map_does_not_change_with_its_version():
    assert len({to_msgpack(trim(Fields(config_map("shared: {0: {5: []}}", version=v)))) for v in "12"}) == 1


def test_object_tags_are_read_as_data():
    (move,) = trim(Fields(config_map(MOVES, "cmk-reconfigure-node"))).moves

    assert (move.pid, str(move.cpus)) == (5002, "2,10")


def test_a_tag_that_names_a_function_calls_nothing(tmp_path):
    config = trim(Fields(config_map(f"!!python/object/apply:os.mkdir [{tmp_path}/made]")))

    assert config.problem
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("", id="empty"),
        pytest.param("exclusive: [", id="cut-short"),
        pytest.param("exclusive: {0: {'2,x': []}}", id="bad-cpus"),
        pytest.param('exclusive: {0: {2: ["\\e[31m"]}}', id="bad-pid"),
        pytest.param("exclusive: {0: {0-999999999: []}}", id="huge-range"),
        pytest.param("exclusive: [1]", id="wrong-shape"),
        pytest.param("[" * 5000, id="deep"),
        pytest.param(ALIAS_BOMB, id="aliases"),
    ],
)
def test_a_bad_config_map_is_named_and_resolves_nothing(v15, text):
    document = v15.host.document(config_map(text))

    (finding,) = document["findings"]
    assert finding["code"] == "source-unreadable"
    assert "cmk-config-node" in finding["message"]
    assert finding["message"].isprintable()
    assert "affinity-drift" in unchecked(document)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        pytest.param("0/3,11/tasks", "12,x\x1b", id="bad-pid"),
        pytest.param("0/3,11/tasks", "1," * 50_000, id="too-large"),
        pytest.param("0/three/tasks", "", id="bad-cpus"),
    ],
)
def test_a_bad_directory_is_an_error_of_its_source(v14, path, content):
    v14.write_directory()
    v14.host.write(f"etc/cmk/pools/exclusive/{path}", content)

    document = v14.host.document()

    assert (source(document, "cmk")["status"], codes(document)) == ("error", ["source-unreadable"])
    assert "affinity-drift" in unchecked(document)


def test_the_documented_directory_without_sockets_needs_no_objects(v14):
    v14.host.write("etc/cmk/pools/dataplane/exclusive", "1")
    v14.host.write("etc/cmk/pools/dataplane/2,10/tasks", "5002\n")
    v14.host.write("etc/cmk/pools/dataplane/5,13/tasks", "")
    v14.host.write("etc/cmk/pools/controlplane/4,12/tasks", "6002")

    assert found(v14.host.document()) == [("affinity-drift", "3,11")]


def test_a_config_map_overrules_a_directory_left_by_an_upgrade(v15):
    v15.host.write("etc/cmk/pools/exclusive/0/2,10/tasks", "5002")

    assert v15.document()["findings"] == []


def test_a_directory_left_after_cmk_was_removed_is_no_conflict(host):
    host.write("etc/cmk/pools/exclusive/0/2,10/tasks", "5002")

    assert host.document()["findings"] == []


def test_tasks_without_their_config_map_are_unchecked(v15):
    document = v15.host.document()

    assert document["findings"] == []
    assert {"affinity-drift", "cmk-lock-stuck"} <= unchecked(document)
    assert [by_subject(document)[DU][field] for field in ("manager", "exclusive", "declared")] == ["cmk", None, None]


def test_an_outdated_config_map_is_not_judged(v15):
    v15.assign("2,10", 999)

    document = joined(v15.host.report(), v15.objects(), unavailable={"cmk_configs": "the API is down"})

    assert "stale-assignment" in unchecked(document) - set(codes(document))


def test_objects_alone_give_the_pools(v15):
    document = joined(NodeReport(), v15.objects())

    assert (document["findings"], document["capacity"]["free_cpus"]) == ([], "2,10")
    assert {"affinity-drift", "stale-assignment"} <= unchecked(document)


def test_processes_out_of_sight_are_not_dead(v14):
    v14.host.remove("proc")

    document = v14.document()

    assert document["findings"] == []
    assert "affinity-drift" in unchecked(document)


@pytest.mark.parametrize("layout", ["configmap", "directory"])
@pytest.mark.parametrize("name", ["cmk", "worker"])
@pytest.mark.parametrize(("mask", "expected"), [("3,11", []), ("5,13", ["affinity-drift"]), (ALL_CPUS, [])])
def test_a_task_without_a_command_line_is_judged_only_if_pinned(tmp_path, layout, name, mask, expected):
    node = CmkNode(tmp_path, layout)
    node.host.remove("proc")
    node.host.write_cgroup(node.host.cgroups[DU], None, [5002])
    node.host.write("proc/5002/status", f"Name:\t{name}\nCpus_allowed_list:\t{mask}\n")

    assert codes(node.document()) == expected


def test_a_fork_does_not_change_the_report(v15):
    before = v15.host.report()
    v15.process(DU, 5004, 5003, "3")

    assert v15.host.report() == before == msgpack_decoder(NodeReport).decode(to_msgpack(before))


@pytest.mark.parametrize("layout", ["configmap", "directory"])
def test_a_capture_keeps_no_arguments_and_gives_the_same_document(tmp_path, layout):
    node = CmkNode(tmp_path / "host", layout)
    node.process(DU, 5002, 5001, ALL_CPUS, command=("cmk", "isolate", "--no-affinity", "app", "hunter2"))
    node.process(DU, 5004, 5003, "3", command=("python3", "app.py", "hunter2"))
    node.assign("2,10", 6003)
    objects = node.objects()
    recording = record_node(FolderRoot(str(node.host.root)))
    with open(tmp_path / "capture.tar.gz", "wb") as file:
        recording.save(file, 0)

    captured = document_of(ArchiveRoot(str(tmp_path / "capture.tar.gz")), *objects)

    assert not any(b"hunter2" in data for data in recording.files.values())
    assert captured | {"observed_at": None} == node.host.document(*objects) | {"observed_at": None}


@pytest.mark.parametrize("seed", range(3))
def test_simulated_nodes_stay_healthy_and_keep_their_pools(seed):
    nodes = [node for node in build_fleet(30, seed) if "cmk" in node.name]
    assert nodes
    for node in nodes:
        node.seconds_between_changes, pools = 10, set()
        for _ in range(20):
            document = build_document(node.name, to_datetime(0), node.report(), objects=node.objects())
            pools.add(tuple(pool.cpus for pool in document.pools))
            node.advance(10)

            assert (document.findings, document.unchecked) == ([], [])
            assert {container.manager for container in document.containers} == {"cmk"}
        assert len(pools) == 1
