"""Outages as timelines, in seconds."""

from dashboard.cluster.availability import Availability
from dashboard.cluster.health import Health


def watching():
    healths, availability = {field: Health() for field in ("nodes", "pods", "claims")}, Availability()
    for health in healths.values():
        health.confirm()

    def unavailable(now):
        return sorted(availability.unavailable({field: one.standing(now) for field, one in healths.items()}, now))

    return healths, unavailable


def test_kinds_leave_and_return_together():
    healths, unavailable = watching()
    for field, since in (("pods", 100), ("nodes", 101), ("claims", 109)):
        healths[field].lose(since, "down")

    assert (unavailable(130), unavailable(130.5)) == ([], ["claims", "nodes", "pods"])
    healths["pods"].confirm()
    assert unavailable(200) == ["claims", "nodes", "pods"]
    healths["nodes"].confirm()
    healths["claims"].confirm()
    assert unavailable(203) == []


def test_a_kind_that_stays_away_does_not_keep_the_others():
    healths, unavailable = watching()
    for health in healths.values():
        health.lose(100, "down")
    unavailable(140)
    healths["nodes"].confirm()
    healths["pods"].confirm()

    assert (unavailable(150), unavailable(157)) == (["claims", "nodes", "pods"], ["claims"])


def test_forbidden_pods_do_not_shorten_the_grace_of_others():
    healths, unavailable = watching()
    healths["pods"].lose(100, "forbidden", is_forbidden=True)
    healths["claims"].lose(199, "down")

    assert unavailable(200) == ["pods"]


def test_a_watch_that_fails_at_once_does_not_end_an_outage():
    healths, unavailable = watching()
    healths["claims"].lose(100, "down")
    healths["claims"].resume(129)
    healths["claims"].lose(129.1, "gone")

    assert unavailable(131) == ["claims"]


def test_a_long_list_is_no_outage_while_its_pages_come_but_only_for_five_minutes():
    healths, unavailable = watching()
    healths["pods"].lose(100, "its place has expired")
    seen = {}
    for now in range(110, 420, 10):
        healths["pods"].advance(now)
        seen[now] = unavailable(now)

    assert [now for now, fields in seen.items() if fields] == [410]


def test_a_list_that_stalls_or_fails_is_an_outage():
    (stalled, after_stall), (failed, after_failure) = watching(), watching()
    for healths in (stalled, failed):
        healths["pods"].lose(100, "its place has expired")
        healths["pods"].advance(125)
    failed["pods"].lose(135, "down")

    assert (after_stall(150), after_stall(156), after_failure(135)) == ([], ["pods"], ["pods"])
