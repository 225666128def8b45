import json
from xml.etree import ElementTree

import pytest

from tests.support.hosts import CPU, Host, container_id
from tests.support.needs import CAPTURES

DRIFT = CAPTURES / "drift/capture.tar.gz"


def test_the_map_marks_owners_and_faults_without_colour(cli):
    out = cli("inspect", "--root", DRIFT).out

    assert "   0#   1E!  2F   3G\n   8#   9F  10F  11G\n" in out
    assert "E  telco/one-cpu/app" in out
    assert "critical: exclusive-overlap" in out
    assert "\033" not in out


def test_the_map_has_colour_when_asked(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)

    assert "\033[1;97;41m 1E!" in cli("inspect", "--root", DRIFT).out


@pytest.mark.parametrize(
    ("capture", "level", "status"),
    [("drift", "critical", 1), ("exhausted", "critical", 0), ("exhausted", "warning", 1), ("policy-none", "info", 0)],
)
def test_fail_on(cli, capture, level, status):
    assert cli("inspect", "--root", CAPTURES / capture / "capture.tar.gz", "--fail-on", level).status == status


def test_the_name_comes_from_the_flag_the_variable_or_the_root(cli, monkeypatch):
    def name(*flags):
        return json.loads(cli("inspect", "--json", "--root", DRIFT, *flags).out)["name"]

    assert name() == "lab-node"
    monkeypatch.setenv("COREATLAS_NODE", "from-variable")
    assert (name(), name("--node", "a.b")) == ("from-variable", "a.b")


def test_names_stay_text(cli, host):
    host.start("ns/<script>&\033[2J/app", "2")

    picture = ElementTree.fromstring(cli("inspect", "--svg", "--root", host.root).out)

    assert "ns/<script>&\ufffd[2J/app" in "".join(picture.itertext())
    assert "\033" not in cli("inspect", "--root", host.root).out


def test_an_empty_folder_is_a_node_of_which_nothing_is_known(cli, tmp_path):
    document = json.loads(cli("inspect", "--json", "--root", tmp_path).out)

    assert (document["topology"], document["findings"]) == (None, [])
    assert {source["status"] for source in document["sources"]} == {"absent"}
    assert [cli("inspect", "--root", tmp_path, *flags).status for flags in ([], ["--svg"])] == [0, 0]
    assert cli("inspect", "--root", tmp_path, "--fail-on", "info").is_refusal("nothing to check")


def test_a_node_at_the_limits(cli, tmp_path):
    host = Host(tmp_path)
    host.write(f"{CPU}/online", "0-8191\n")
    host.start("big/pod/first")
    host.write_checkpoint(default="0-8191")
    pod = host.cgroups["big/pod/first"].rpartition("/")[0]
    host.set_cpuset("big/pod/first", "0-8191")
    for name in map(str, range(1999)):
        host.write_cgroup(f"{pod}/cri-containerd-{container_id(name)}.scope", "0-8191", [0])
        host.write(f"var/log/containers/pod_big_c{name}-{container_id(name)}.log", "")

    document = json.loads(cli("inspect", "--json", "--root", tmp_path).out)

    assert (document["topology"]["online"], len(document["containers"]), document["findings"]) == ("0-8191", 2000, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["inspect", "--root", "/no/such/root"], "/no/such/root"),
        (["inspect", "--json", "--svg"], "--svg"),
        (["inspect", "--node", "a/b"], "node name"),
        (["inspect", "--fail-on", "bad"], "--fail-on"),
        (["agent", "--server", "dashboard:8000"], "--server"),
        (["agent", "--server", "http://127.0.0.1:1", "--root", "/no/such/root"], "/no/such/root"),
        (["simulate", "--server", "http://127.0.0.1:1", "--nodes", "3"], "no token"),
        (["simulate", "--server", "http://127.0.0.1:1", "--nodes", "0"], "--nodes"),
        (["capture", "/no/such/folder/node.tar.gz", "--root", DRIFT], "/no/such/folder"),
        (["frobnicate"], "frobnicate"),
        ([], "COMMAND"),
    ],
)
def test_bad_input_exits_2_with_one_line(cli, arguments, cause):
    assert cli(*arguments).is_refusal(cause)
