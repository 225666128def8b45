"""Holds what the store, the API, the browsers and the receiver have against the agents' ledgers."""

import base64
import json
import subprocess
import sys
from itertools import groupby, pairwise, permutations

from cpumodel import wire
from cpumodel.moments import rfc3339
from tests.faults.trial import AGENTLESS
from tests.faults.witnesses import UPF
from tests.support.needs import REPOSITORY
from tests.support.servers import clean_environment, wait_for

_PATIENCE_SECONDS = 240
_CELERY = ("worker", "beat")  # Celery logs a traceback when it loses Redis.
_DUMP = """
import json
from cpumodel.report import ContainerCounters
from cpumodel.wire import report_digest
from dashboard.history.versions import objects_in, report_in
from dashboard.history.packing import unpack
from dashboard.usage.hours import minutes_in
from dashboard.usage.samples import Samples

def dump(node):
    minutes = [Samples.of_row(*row) for row in node.minute_set.values_list("usage", "counters")]
    minutes += [minute for chunk in node.chunk_set.filter(step_seconds=10) for minute in minutes_in(chunk).values()]
    readings = {at: unpack(one, list[ContainerCounters]) for minute in minutes for at, one in minute.counters.items()}
    versions = [objects_in(version) for version in node.objectsversion_set.order_by("at")]
    return {
        "states": [(r.at, report_digest(report_in(r)).hex()) for r in node.report_set.order_by("at")],
        "usage": sorted({(at, percent.hex()) for minute in minutes for at, percent in minute.usage.items()}),
        "counters": sorted((at, found[0].total.usage_usec) for at, found in readings.items() if found),
        "rounds": [int(objects.node.labels["round"]) for objects in versions if objects.node],
    }

print(json.dumps({node.name: dump(node) for node in Node.objects.all()}))
"""


class Verdict:
    """Making one ends the trial."""

    def __init__(self, trial):
        _wind_down(trial)
        self._installation = installation = trial.installation
        self.ledger = {agent.name: _from_the_ledger(agent) for agent in trial.agents}
        self._told = {agent.name: _from_the_api(trial, agent) for agent in trial.agents}
        assert installation.all("findings/", code="node-silent") == []
        assert "node-silent" not in json.dumps(trial.webhook.bodies)
        trial.check_nothing_else_ended()
        for web in installation.webs:
            web.stop_cleanly()  # This stores the minute that is not over yet.
        ours = [service for service in installation.services if service.name not in _CELERY]
        assert not [start.output for service in ours for start in service.starts if "Traceback" in start.output]

    def differences(self):
        return list(self._differences(_from_the_store(self._installation.webs[0].variables)))

    def _differences(self, stored):
        for name, node in stored.items():
            if node["rounds"] != sorted(node["rounds"]):
                yield f"{name}: older objects were stored after newer ones"
        for name, ledger in self.ledger.items():
            # Before its agent's first state, the watcher may have vouched for the node.
            states = [state for state in stored[name]["states"] if state[0] >= ledger["states"][0][0]]
            history = {**stored[name], "states": _changes(states), **self._told[name]}
            for kind, sent in ledger.items():
                if history[kind] != sent:
                    missing, extra = ([x for x in a if x not in b][:3] for a, b in permutations((sent, history[kind])))
                    yield f"{name}: {kind} differ; missing {missing}, extra {extra}"


def _wind_down(trial):
    def wait(condition, what):
        wait_for(condition, what, _PATIENCE_SECONDS)

    for agent in trial.agents:
        agent.is_winding_down = True
    wait(lambda: all(agent.has_heard_every_alert for agent in trial.agents), "every alert to be delivered")
    for browser in trial.browsers if trial.cluster else ():
        wait(lambda b=browser: b.nodes[AGENTLESS]["labels"] == {"round": str(trial.round)}, "the last labels")
    trial.spawn(_end_lives(trial.agents)).result()
    for browser, web in zip(trial.browsers, trial.installation.webs, strict=True):
        wait(lambda b=browser: all(_shows_last_sample(b, agent) for agent in trial.agents), "the last samples")
        wait(
            lambda b=browser, w=web: _timeless(b.nodes.values()) == _timeless(trial.installation.all("nodes/", w)),
            "a browser to show what the API does",
        )


async def _end_lives(agents):
    """On the agents' own loop, so that none is in the middle of a step."""
    for agent in agents:
        agent.is_done = True


def _shows_last_sample(browser, agent):
    return base64.b64decode(browser.usage.get(agent.name, {}).get("percent", "")) == agent.last_sample.percent


def _timeless(summaries):
    return {summary["name"]: {**summary, "observed_at": None} for summary in summaries}


def _from_the_ledger(agent):
    states = agent.sent(wire.State)
    jobs = _changes(
        [(rfc3339(s.at), next(n.name for n in s.report.pod_names.values() if n.namespace == "batch")) for s in states]
    )
    ends = [at for at, _ in jobs[1:]] + [None]
    drifted = _changes([(rfc3339(state.at), _is_drifted(state.report)) for state in states])
    drifts = [[start, end] for (start, is_drifted), (end, _) in pairwise(drifted) if is_drifted]
    return {
        "states": _changes([(state.at, state.digest.hex()) for state in states]),
        "usage": [[sample.at, sample.percent.hex()] for sample in agent.sent(wire.Usage)],
        "counters": [[one.at, one.containers[0].total.usage_usec] for one in agent.sent(wire.Counters)],
        "assignments": [[pod, start, end] for (start, pod), end in zip(jobs, ends, strict=True)],
        "findings": drifts,
        "alerts": [["firing", len(drifts)], ["resolved", len(drifts)]],
    }


def _is_drifted(report):
    (pod,) = (pod for pod in report.pods if report.pod_names[pod.uid].name == UPF.split("/")[1])
    return len(pod.containers[0].enforced) == 1


def _from_the_api(trial, agent):
    installation, web = trial.installation, trial.rng.choice(trial.installation.webs)
    rows = installation.all("assignments/", web, node=agent.name, namespace="batch", limit=1000, **{"from": "0"})
    assignments = []
    for row in reversed(rows):  # A change of the cluster's objects may split one in two, but leaves no hole.
        if assignments and assignments[-1][::2] == [row["pod"], row["start"]]:
            assignments[-1][2] = row["end"]
        else:
            assignments.append([row["pod"], row["start"], row["end"]])
    findings = installation.all("findings/", web, node=agent.name, code="cpuset-drift")
    return {
        "assignments": assignments,
        "findings": sorted([finding["since"], finding["resolved_at"]] for finding in findings),
        "alerts": [[status, len(agent.alerts(status))] for status in ("firing", "resolved")],
    }


def _from_the_store(variables):
    command = [sys.executable, REPOSITORY / "manage.py", "shell", "--verbosity=0", "-c", _DUMP]
    return json.loads(
        subprocess.run(command, env=clean_environment(**variables), check=True, stdout=subprocess.PIPE).stdout
    )


def _changes(timed):
    """An agent that is asked for its state may send the same one again, or not."""
    return [list(next(same)) for _, same in groupby(timed, key=lambda pair: pair[1])]
