"""The real agent on a real kubelet, followed in a real browser. `make test-lab` starts what this needs."""

import re

import pytest
from playwright.sync_api import expect

from cpumodel.cpuset import CpuSet
from tests.browser.pages import cell, row, sign_in, was_reloaded
from tests.lab.conftest import PATIENCE_SECONDS
from tests.support.servers import wait_for

pytestmark = pytest.mark.lab
PODS = {"one-cpu": 1, "three-a": 3, "three-b": 3}
LURKING = "reload-unsafe"  # True of this node: its runc gives systemd the wrong CPUs.


def other_alarms(page):
    return page.locator(f'[data-code]:is([data-mark="critical"], [data-mark="warning"]):not([data-code="{LURKING}"])')


def cpus_seen_from_inside(lab, pod):
    line = lab(f"lab kubectl exec -n telco {pod} -- grep Cpus_allowed_list /proc/self/status")
    return CpuSet.parse(line.split()[1])


def test_pods_drift_and_a_resize_on_a_real_kubelet(lab, lab_server, page):
    server = lab_server
    server.link = server.run("login-link")
    sign_in(page, server)
    page.locator('a[data-node="lab-node"]').click()
    expect(page.locator("[data-cpu]")).to_have_count(16)

    lab("pod shop/web burstable app=250m && settle")
    held = {}
    for pod, size in PODS.items():
        lab(f"pod telco/{pod} guaranteed app={size} && settle")
        held[pod] = cpus_seen_from_inside(lab, pod)
        assert len(held[pod]) == size
        expect(row(page, f"telco/{pod}/app")).to_contain_text(str(held[pod]))
        expect(page.locator(f'[data-cpu][aria-label*="held by telco/{pod}/app"]')).to_have_count(size)
        for cpu in held[pod]:
            expect(cell(page, cpu)).to_have_attribute("aria-label", re.compile(f"held by telco/{pod}/app,"))
    lab("reconciled")
    expect(page.locator(f'[data-code="{LURKING}"]').first).to_be_visible()
    expect(other_alarms(page)).to_have_count(0)

    lab(f"set_cpuset telco/three-b app {held['three-b'] | held['one-cpu']}")
    for code in ("cpuset-drift", "exclusive-overlap"):
        expect(page.locator(f'[data-code="{code}"]')).to_contain_text(
            "telco/three-b/app", timeout=PATIENCE_SECONDS * 1000
        )
    expect(cell(page, held["one-cpu"].first)).to_have_attribute("data-mark", "critical")

    lab(f"set_cpuset telco/three-b app {held['three-b']}")
    expect(other_alarms(page)).to_have_count(0)

    lab("resize telco/three-a app 4")
    stuck = page.locator('[data-code="resize-stuck"]')
    expect(stuck).to_contain_text("asks for 4 CPUs, was admitted with 3", timeout=PATIENCE_SECONDS * 1000)
    lab("resize telco/three-a app 3")
    expect(other_alarms(page)).to_have_count(0, timeout=PATIENCE_SECONDS * 1000)
    assert not was_reloaded(page)

    document = server.node("lab-node")
    assert {source["status"] for source in document["sources"]} == {"ok"}
    assert {c["pod"]: c["affinity"] for c in document["containers"] if c["exclusive"]} == {
        p: str(held[p]) for p in PODS
    }
    assert {"cluster", "pod-resources"} <= {source["name"] for source in document["sources"]}
    assert {c["pod"]: c["asked"] for c in document["containers"]} == {"web": 0.25, **PODS}
    findings = server.get("findings/", severity="warning,critical").json()["results"]
    assert {f["code"] for f in findings if f["opened_at"]} == {
        "cpuset-drift",
        "exclusive-overlap",
        "resize-stuck",
        LURKING,
    }

    # Without the checkpoint, the kubelet's socket alone must give the same grants and the same reserved set.
    lab("lab ssh mv /var/lib/kubelet/cpu_manager_state /root/")
    wait_for(lambda: server.node("lab-node")["capacity"]["free"] is None, "the checkpoint's absence", PATIENCE_SECONDS)
    document = server.node("lab-node")
    assert {c["pod"]: c["declared"] for c in document["containers"] if c["exclusive"]} == {
        p: str(held[p]) for p in PODS
    }
    assert document["pools"][0]["cpus"] == "0,8"
