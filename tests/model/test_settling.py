import pytest

from cpumodel.document import Finding, Unchecked
from cpumodel.moments import SECOND
from cpumodel.report import KubeletConfig, NodeReport
from cpumodel.rules import node_silent
from cpumodel.settling import Settling, settle_time_ms
from cpumodel.timeline import Timeline

DRIFT = Finding(code="cpuset-drift", key="a", severity="critical", title="", subjects=["a"], message="", remedy="")


def states(settling):
    return [episode.state for episode in settling.episodes]


def opened_drift():
    settling = Settling()
    settling.observe(0, [DRIFT], [])
    settling.confirm(30, 30)
    return settling


def test_a_finding_opens_once_it_has_lasted():
    settling = Settling()
    settling.observe(100, [DRIFT], [])

    settling.confirm(129, 30)
    assert states(settling) == ["pending"]
    settling.confirm(130, 30)
    assert states(settling) == ["open"]


def test_a_short_episode_never_opens():
    settling = Settling()
    settling.observe(0, [DRIFT], [])

    (ended,) = settling.observe(10, [], [])

    assert (ended.state, ended.opened_at) == ("resolved", None)


def test_missing_data_does_not_resolve():
    for unchecked in (Unchecked("cpuset-drift", ""), Unchecked("cpuset-drift", "", ["a"])):
        settling = opened_drift()
        settling.observe(40, [], [unchecked])
        settling.interrupt(50)
        assert states(settling) == ["open"]


def test_missing_data_about_something_else_does_not_keep_it_open():
    settling = opened_drift()

    settling.observe(40, [], [Unchecked("cpuset-drift", "", ["b"]), Unchecked("pool-exhausted", "")])

    assert states(settling) == []


def test_missing_data_does_not_open():
    settling = Settling()
    settling.observe(0, [DRIFT], [])
    settling.observe(1, [], [Unchecked("cpuset-drift", "")])

    assert settling.confirm(100, 30) == []


def test_settling_takes_three_reconcile_periods_unless_it_is_set():
    def report(seconds):
        return NodeReport(kubelet_config=KubeletConfig(reconcile_seconds=seconds))

    times = [settle_time_ms(NodeReport(), None), settle_time_ms(report(1), None), settle_time_ms(report(60), None)]

    assert times == [30 * SECOND, 30 * SECOND, 180 * SECOND]
    assert settle_time_ms(report(60), 2) == 2 * SECOND


def test_a_shared_pool_that_lags_without_pause_opens_nothing(host):
    timeline = Timeline("node", None)
    for step, cpu in enumerate([2, 3, 4, 5, 6]):
        # Each reconcile pass is overtaken by the next grant, so the shared container is never seen to match.
        host.reconcile()
        host.start(f"db/pod-{step}/app", f"{cpu},{cpu + 8}", reconcile=False)
        timeline.heard(step * 10 * SECOND, host.report())

    episodes = timeline.take_entries().episodes
    assert {episode.finding.code for episode in episodes} == {"cpuset-drift", "exclusive-overlap"}
    assert {episode.state for episode in episodes} == {"pending", "resolved"}


@pytest.mark.parametrize("lost", ["var/log", "var/log/containers", "proc", "sys/fs/cgroup", "sys/devices", "var/lib"])
def test_losing_any_source_resolves_nothing(host, lost):
    host.start("db/pg/app", "2,10")
    host.set_cpuset("db/pg/app", "1-2,10")
    host.set_cpuset("shop/web/app", "0,8")
    timeline = Timeline("node", 0)
    timeline.heard(0, host.report())
    assert [episode.state for episode in timeline.take_entries().episodes].count("open") == 3

    host.remove(lost)
    timeline.heard(1, host.report())

    assert "resolved" not in [episode.state for episode in timeline.take_entries().episodes]


def test_a_node_is_silent_after_30_s_in_which_the_dashboard_listened():
    assert node_silent.check("n", heard_at=0, listening_since=0, now=30_001, limit_ms=30_000).code == "node-silent"
    assert node_silent.check("n", heard_at=0, listening_since=0, now=30_000, limit_ms=30_000) is None
    assert node_silent.check("n", heard_at=0, listening_since=90_000, now=100_000, limit_ms=30_000) is None
