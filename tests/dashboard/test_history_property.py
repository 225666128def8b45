"""However messages arrive, history is that of a clean run, and `?at=` equals a plain model at every moment."""

import random

import pytest
from msgspec.structs import replace

from cpumodel import wire
from cpumodel.assemble import build_document
from cpumodel.codec import to_builtins
from cpumodel.cpuset import CpuSet
from cpumodel.moments import SECOND, rfc3339, to_datetime
from cpumodel.objects import ClusterObjects
from dashboard.history import models
from dashboard.history.objects import store_objects
from dashboard.history.recorder import NodeRecorder
from dashboard.ingest import holdings
from tests.support.stories import MIDNIGHT, report, upf_pod

GAP = SETTLE = 30 * SECOND
PAUSES = [1, SECOND, 7 * SECOND, 10 * SECOND, 10 * SECOND, 20 * SECOND, GAP, GAP + 1, 100 * SECOND]
CORES = {"a/one/app": "1,9", "a/two/app": "2,10", "b/rest/app": "3-7,11-15"}
SHARED = ["shop/web/app", "shop/cart/app"]


def random_messages(rng):
    at, pinned, shared, enforced = MIDNIGHT, {}, [], {}
    messages = [wire.State(1, at, report())]
    for number in range(2, 36):
        at += rng.choice(PAUSES)
        if rng.random() < 0.5:
            messages.append(wire.Usage(number, at, bytes(rng.choices(range(101), k=16))))
            continue
        subject = rng.choice([*CORES, *SHARED])
        if subject in (*pinned, *shared) and rng.random() < 0.6:
            if not enforced.pop(subject, None):
                enforced[subject] = rng.choice(["0-15", "0,8"])
        elif subject in SHARED:
            shared = sorted(set(shared) ^ {subject})
        elif not pinned.pop(subject, None):
            pinned[subject] = CORES[subject]
        messages.append(wire.State(number, at, report(dict(pinned), shared, dict(enforced))))
    return messages


def random_objects(rng, messages):
    """Versions that make the first pod too small, or not, and at last perhaps delete the node."""
    times = sorted({rng.choice(messages).at + rng.choice([0, 1, GAP - 1, GAP]) for _ in range(5)})
    pods = [replace(upf_pod(size, size), uid="uid-a-one", namespace="a", name="one") for size in (2, 3)]
    versions = {at: ClusterObjects(pods=[pods[place % 2]]) for place, at in enumerate(times)}
    return versions | ({times[-1]: ClusterObjects(is_deleted=True)} if rng.random() < 0.5 else {})


def watch_until(story, name, versions, is_joined=True):
    for at in [at for at in versions if at <= story.now]:
        store_objects(name, versions.pop(at), at)
    if is_joined:
        story.intake.tick(story.now)


def deliver_in_disorder(story, name, messages, rng, versions):
    """Late, reordered and repeated, in batches, with the agent and the dashboard restarting in between."""
    delays = [0, 0, 0, 15 * SECOND, 45 * SECOND, 400 * SECOND]
    copies = [message for message in messages for _ in range(rng.choice([1, 1, 2]))]
    arrivals = sorted(((m.at + rng.choice(delays), rng.random(), m) for m in copies), key=lambda arrival: arrival[:2])
    agent, unacknowledged = story.agent(name), {}
    while arrivals:
        size = rng.choice([1, 1, 3])
        batch, arrivals = arrivals[:size], arrivals[size:]
        story.now = batch[-1][0]
        watch_until(story, name, versions, is_joined=rng.random() < 0.6)
        if rng.random() < 0.1:
            story.restart()
        elif rng.random() < 0.1:
            agent.disconnect()
            agent = story.agent(name)
        agent.connect()
        agent.send(*(message for _, _, message in batch))
        unacknowledged |= {message.number: message for _, _, message in batch}
    acknowledged = {n for one in story.agents for r in one.replies if isinstance(r, wire.Ack) for n in r.numbers}
    agent.send(*(message for number, message in unacknowledged.items() if number not in acknowledged))


def deliver_cleanly(story, name, messages, rng, versions):
    agent = story.agent(name)
    for message in messages:
        story.now = message.at
        watch_until(story, name, versions, is_joined=rng.random() < 0.3)
        agent.send(message)


def finish(story, messages, versions):
    story.now = messages[-1].at + 1000 * SECOND
    watch_until(story, "node", versions)
    story.intake.tick(story.now, flush_all=True)


def stored_history():
    """Silence is left out: it records when messages arrived."""
    tables = {}
    for table in (
        *models.Interval.__subclasses__(),
        models.Event,
        models.FindingVersion,
        models.Presence,
        models.Minute,
    ):
        rows = table.objects.exclude(code="node-silent") if hasattr(table, "code") else table.objects.all()
        tables[table.__name__] = sorted(
            str(
                {
                    k: bytes(v) if isinstance(v, memoryview) else v
                    for k, v in row.items()
                    if k != "node_id" and (k != "id" or isinstance(v, str))
                }
            )
            for row in rows.values()
        )
    return tables


class Model:
    """Walks the messages in order, with no intervals and no store."""

    def __init__(self, messages):
        self._messages = messages

    def at(self, moment):
        """The document and each finding's (since, state), or `None` in a gap."""
        document, findings, last = None, {}, None
        for message in self._messages:
            if last is not None and message.at - last > GAP:
                if moment < message.at:
                    break
                findings = {key: found for key, found in findings.items() if found[1] == "open"}
            else:  # This message shows that the state before it lasted until now.
                lasted = min(message.at, moment)
                findings = {k: (since, "open" if since + SETTLE <= lasted else s) for k, (since, s) in findings.items()}
            if message.at > moment:
                break
            if isinstance(message, wire.State):
                document = build_document("node", to_datetime(0), message.report)
            findings = {
                (f.code, f.key): findings.get((f.code, f.key), (message.at, "pending")) for f in document.findings
            }
            last = message.at
        is_covered = any(message.at <= moment < message.at + GAP for message in self._messages)
        return (to_builtins(document), findings) if is_covered else None


@pytest.mark.parametrize("seed", range(12))
def test_disorder_gives_the_history_of_a_clean_run(story, seed, monkeypatch):
    monkeypatch.setattr(holdings, "_MOST_AWAKE", seed % 2)  # With none, each change resumes from the store.
    rng = random.Random(seed)
    messages = random_messages(rng)
    versions = random_objects(rng, messages)
    deliver_cleanly(story, "node", messages, rng, remaining := dict(versions))
    finish(story, messages, remaining)
    clean = stored_history()
    assert all(clean.values())

    node = models.Node.objects.get()
    node.joined_at = 0
    NodeRecorder(node).join_objects(story.now)  # This derives it all again from the first objects on.
    assert stored_history() == clean

    models.Node.objects.all().delete()
    story.now, story.agents = MIDNIGHT, []
    story.restart()
    deliver_in_disorder(story, "node", messages, rng, versions)
    finish(story, messages, versions)

    assert stored_history() == clean


def test_objects_that_are_joined_long_after_open_their_finding_before_a_gap(story):
    pinned = report({"telco/upf/app": "1,9"})
    agent = story.agent(state=pinned)
    store_objects("edge-07", ClusterObjects(pods=[upf_pod(3, 3)]), changed_at := story.now + 1)
    for pause in (20, 20):
        story.now += pause * SECOND
        agent.usage(bytes(16))
    story.now += 100 * SECOND
    agent.state(pinned)

    versions = models.FindingVersion.objects.filter(code="pin-missing").order_by("start")
    assert list(versions.values_list("state", "start")) == [("pending", changed_at), ("open", changed_at + SETTLE)]


@pytest.mark.parametrize("seed", range(100, 104))
def test_at_equals_the_model_at_every_moment(story, api, seed):
    rng = random.Random(seed)
    messages = random_messages(rng)
    deliver_in_disorder(story, "node", messages, rng, {})
    finish(story, messages, {})

    # Nothing changes but at a message, or a settling time or a gap after one.
    for moment in sorted({m.at + later + before for m in messages for later in (0, GAP) for before in (-1, 0)}):
        expected, at = Model(messages).at(moment), rfc3339(moment)
        reply, held = api.get("nodes/node/", at=at), api.all("assignments/", at=at)
        if expected is None:
            assert (reply.status_code, reply.json()["code"], held) == (404, "gap", [])
            continue
        document, findings = expected
        served = reply.json()
        assert all(served[key] == document[key] for key in ("containers", "pools", "capacity", "topology"))
        assert {
            (f["code"], f["key"]): (f["since"], f["state"]) for f in served["findings"] if f["code"] != "node-silent"
        } == {key: (rfc3339(since), state) for key, (since, state) in findings.items()}
        assert {a["subject"]: a["declared"] for a in held} == {
            c["subject"]: c["declared"] for c in document["containers"]
        }
        on_cpu_2 = {a["subject"] for a in api.all("assignments/", at=at, cpu=2, exclusive=True)}
        assert on_cpu_2 == {
            c["subject"]
            for c in document["containers"]
            if c["exclusive"] and 2 in CpuSet.parse(c["declared"]) | CpuSet.parse(c["enforced"])
        }
