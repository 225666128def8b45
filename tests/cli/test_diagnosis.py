"""Verdicts and the preflight on the recordings of a real kubelet, and the manual's page about each finding."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from cpumodel.rules import CODES
from tests.support.needs import CAPTURES, REPOSITORY

PAGES = REPOSITORY / "docs" / "findings"


@pytest.fixture
def inspect(cli):
    return lambda recording, *flags: cli("inspect", "--root", CAPTURES / recording / "capture.tar.gz", *flags)


@pytest.mark.parametrize(
    ("recording", "pod", "pinned", "alone", "says"),
    [
        ("static-v2-systemd", "telco/one-cpu", True, True, "is pinned to CPU 1 and alone"),
        ("drift", "telco/one-cpu", True, False, "three-b/app may also run on CPU 1"),
        ("drift", "telco/three-b", False, False, "but its cgroup allows"),
        ("policy-none", "telco/two-cpus", False, False, "policy none"),
    ],
)
def test_a_verdict_from_files(inspect, recording, pod, pinned, alone, says):
    verdict = json.loads(inspect(recording, "--pod", pod, "--json").out)

    assert (verdict["pinned"], verdict["alone"]) == (pinned, alone)
    assert says in verdict["message"]
    assert verdict["message"] in " ".join(inspect(recording, "--pod", pod).out.split())


def test_a_pinned_host_process_keeps_its_victim_from_being_alone(inspect):
    (victim,) = (
        c
        for c in json.loads(inspect("drift", "--json").out)["containers"]
        if c["owned"] and "6" in re.split("[,-]", c["owned"])
    )

    verdict = json.loads(inspect("drift", "--pod", f"{victim['namespace']}/{victim['pod']}", "--json").out)

    assert (verdict["alone"], [task["cpus"] for task in verdict["host_tasks"]]) == (False, ["6"])


def test_fail_on_counts_only_what_was_asked_about(inspect):
    asked = (["--pod", "telco/one-cpu"], ["--preflight"])

    assert [inspect("drift", *flags, "--fail-on", "critical").status for flags in asked] == [1, 0]


def test_bad_input_is_refused(inspect):
    assert inspect("drift", "--pod", "telco/nobody").is_refusal("has no pod telco/nobody")
    assert inspect("drift", "--pod", "one-cpu").is_refusal("NAMESPACE/NAME")
    assert inspect("drift", "--preflight", "--svg").is_refusal("--svg")


@pytest.mark.parametrize(
    ("recording", "restart", "reload"),
    [("static-v1-cgroupfs", "safe", "safe"), ("offline-v1", "unsafe", "safe"), ("before-reload", "safe", "unsafe")],
)
def test_the_preflights_outcomes(inspect, recording, restart, reload):
    preflight = json.loads(inspect(recording, "--preflight", "--json").out)

    assert (preflight["restart"], preflight["reload"], bool(preflight["refusals"])) == (
        restart,
        reload,
        restart == "unsafe",
    )
    assert f"restart {restart}, reload {reload}" in inspect(recording, "--preflight").out


def test_the_preflight_lists_the_moves_that_the_reload_then_made(inspect):
    before, after = (
        {c["subject"]: c["enforced"] for c in json.loads(inspect(name, "--json").out)["containers"] if c["running"]}
        for name in ("before-reload", "after-reload")
    )

    moves = json.loads(inspect("before-reload", "--preflight", "--json").out)["moves"]

    assert {move["subject"]: move["after_reload"] for move in moves} == {
        s: c for s, c in after.items() if c != before[s]
    }
    assert any(move["lands_on"] for move in moves)


def test_a_node_whose_files_are_missing_is_not_safe(cli, host):
    host.remove("var/lib/kubelet/cpu_manager_state")

    preflight = json.loads(cli("inspect", "--root", host.root, "--preflight", "--json").out)

    assert preflight["restart"] == "unknown"
    assert "restart-unsafe" in [gap["code"] for gap in preflight["unchecked"]]


def test_every_code_has_a_page_and_a_row_and_nothing_else_has():
    rows = re.findall(r"^\| \[`(.+)`\]\(findings/\1\.md\)", (PAGES.parent / "findings.md").read_text(), re.M)

    assert sorted(page.stem for page in PAGES.iterdir()) == sorted(rows) == sorted(CODES)


@pytest.mark.parametrize("code", CODES)
def test_a_page_has_its_parts_and_links_only_to_its_neighbours(cli, code):
    page = cli("explain", code).out

    assert re.findall(r"^#+ (.*)", page, re.M) == [code, "Evidence", "Fix", "Look-alikes"]
    assert set(re.findall(r"\]\((.*?)\)", page)) <= {f"{other}.md" for other in CODES}


def test_an_unknown_code_is_refused(cli):
    assert cli("explain", "../api").is_refusal("cpuset-drift")


def test_the_pages_are_found_where_a_wheel_has_them(tmp_path):
    wheel = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    for source, target in {"dashboard": "dashboard", **wheel["force-include"]}.items():
        shutil.copytree(REPOSITORY / source, tmp_path / target)
    script = "import dashboard.web.manual as m; print(m.__file__, m.finding_page('cpuset-drift'))"

    found = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout

    assert found.startswith(f"{tmp_path}/dashboard/web/manual.py # cpuset-drift")
