"""Ordinary life on a real kubelet raises no alarm, and real faults do. `make test-lab ARGS=churn` runs this."""

import random
import time
from datetime import UTC, datetime
from itertools import count, cycle

import pytest

from cpumodel.cpuset import CpuSet
from tests.lab.conftest import PATIENCE_SECONDS
from tests.support.servers import wait_for

pytestmark = pytest.mark.lab
CHURN_SECONDS = 20 * 60
NAMING_SECONDS = 60
MOST_PODS = 4  # With the two that stay, they cannot use up the 14 exclusive CPUs.
SHAPES = (
    "guaranteed app=2",
    "burstable app=250m",
    "guaranteed once:job=2",
    "guaranteed init:setup=2 sidecar:proxy=100m app=1",
    "besteffort app",
    "guaranteed app=1500m",
    "burstable once:job=100m",
    "guaranteed app=1 metrics=100m",
)


def opened(server):
    """Every finding that has ever opened."""
    page = server.get("findings/", limit=1000).json()
    assert page["next"] is None
    return [finding for finding in page["results"] if finding["opened_at"]]


def churn(lab):
    """Returns when the kubelet's restart began and ended."""
    chance, shapes, pods, restart = random.Random(0), cycle(SHAPES), {}, None
    start, numbers = time.monotonic(), count()
    while time.monotonic() - start < CHURN_SECONDS or not restart:
        number = next(numbers)
        if len(pods) == MOST_PODS:
            gone = chance.choice(sorted(pods))
            lab(f"lab kubectl delete pod -n churn {gone}")
            del pods[gone]
        pods[f"pod-{number}"] = shape = next(shapes)
        lab(f"pod churn/pod-{number} {shape} && settle")
        if number % 3 == 0 and "once:" not in shape:
            lab(f'lab ssh kill -9 "$(container_pid churn/pod-{number} app)"')
        if not restart and time.monotonic() - start > CHURN_SECONDS / 2:
            began = datetime.now(UTC)
            lab("restart_kubelet")
            restart = began, datetime.now(UTC)
        time.sleep(chance.uniform(0, 20))
    return restart


def named(server, code, words):
    """Waits for an open finding, and returns it with the seconds that this took."""

    def found():
        time.sleep(0.5)
        findings = server.node("lab-node")["findings"]
        return next((f for f in findings if (f["code"], f["state"]) == (code, "open") and words in f["message"]), None)

    start = time.monotonic()
    finding = wait_for(found, code, PATIENCE_SECONDS)
    seconds = time.monotonic() - start
    print(f"{code} after {seconds:.0f} s: {finding['message']}")
    return finding, seconds


def test_churn_raises_no_alarm_and_three_faults_are_each_named_within_a_minute(lab, lab_server):
    server = lab_server
    lab("pod telco/upf guaranteed app=2 && pod shop/web burstable app=250m && settle")

    began, ended = churn(lab)
    lab("reconciled")

    findings = opened(server)
    for finding in findings:
        print(finding["opened_at"], finding["severity"], finding["code"], finding["message"])
    print("unchecked:", server.node("lab-node")["unchecked"])
    # While the kubelet restarts, its socket truly cannot be read.
    assert [
        finding["message"]
        for finding in findings
        if finding["severity"] != "info"
        and not (finding["key"] == "pod-resources" and began <= datetime.fromisoformat(finding["since"]) <= ended)
    ] == []
    events = server.get("events/", kind="container-started", limit=1000).json()["results"]
    print(len(events), "containers started")
    assert len(events) > 2 * len(SHAPES)

    held = CpuSet.parse(lab("cpuset telco/upf app"))
    lab("set_cpuset telco/upf app 0-15")
    drift, drift_seconds = named(server, "cpuset-drift", "telco/upf/app")
    lab(f"set_cpuset telco/upf app {held}")

    lab(f"host_worker squatter {held.first} telco/upf app")
    squatter, squatter_seconds = named(server, "host-task-on-exclusive", "squatter")

    lab(f"lab ssh 'echo 0 >/sys/devices/system/cpu/cpu{held.last}/online'")
    offline, offline_seconds = named(server, "granted-cpu-offline", "telco/upf/app")

    assert (drift["severity"], squatter["cpus"], offline["cpus"]) == ("critical", str(held.first), str(held.last))
    assert max(drift_seconds, squatter_seconds, offline_seconds) < NAMING_SECONDS
