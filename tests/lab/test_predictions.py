"""Random pods, each predicted by the dashboard before a real kubelet decides. `tests/lab/predictions` runs this."""

import json
import os
import random
import shlex

import pytest

from tests.lab.conftest import PATIENCE_SECONDS
from tests.support.needs import DECISIONS
from tests.support.servers import wait_for

pytestmark = pytest.mark.lab
CHECKPOINT = "/var/lib/kubelet/cpu_manager_state"
DECISIONS_BY_THE_KUBELET = 12


def random_pod(rng, name, largest):
    def container(name, cpu, **more):
        # No node has this image. The kubelet allocates at admission, and the emulated node is spared the start.
        image = {"image": "localhost/absent:lab", "imagePullPolicy": "Never"}
        return {"name": name, **image, "resources": {"limits": {"cpu": str(cpu), "memory": "32Mi"}}, **more}

    def size(most):
        cpus = rng.randint(1, most)
        return cpus + cpus % 2 if rng.random() < 0.6 else cpus

    early = [container("setup", size(3))] * (rng.random() < 0.3)
    early += [container("sidecar", rng.choice([size(2), "250m"]), restartPolicy="Always")] * (rng.random() < 0.25)
    apps = [container("app", size(largest)), *[container("second", size(2))] * (rng.random() < 0.2)]
    spec = {"hostNetwork": True, "automountServiceAccountToken": False, "terminationGracePeriodSeconds": 1}
    spec |= {"initContainers": rng.sample(early, len(early)), "containers": apps}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "default"}, "spec": spec}


def test_predictions_equal_the_kubelets_decisions(lab, lab_server):
    name, rng = os.environ["LAB_CONFIGURATION"], random.Random(os.environ["LAB_CONFIGURATION"])
    node = lab_server.node("lab-node")
    record = {
        "kubelet": json.loads(lab("lab kubectl get node lab-node -o json"))["status"]["nodeInfo"]["kubeletVersion"],
        "config": lab("lab ssh cat /var/lib/kubelet/config.yaml"),
        "topology": node["topology"],
        "decisions": [],
    }
    alive, grants, misses = {}, {}, []

    def has_caught_up():
        """Both the watcher and the agent, which is seconds behind on this node, have seen the last change."""
        document = lab_server.node("lab-node")
        # A deleted pod first finishes, and counts as alive again for as long as only the agent still sees it.
        stale = {
            f["key"] for f in document["findings"] if f["code"] == "stale-assignment" and "is gone" in f["message"]
        }
        holders = [c for c in document["containers"] if c["exclusive"] and c["pod_uid"] not in stale]
        return (
            document["capacity"]["largest_fit"] is not None  # Else it read the checkpoint between two writes.
            and all(c["asked"] is not None for c in holders)
            and {(c["pod_uid"], c["name"]) for c in holders} == {(u, n) for u in alive.values() for n in grants[u]}
        )

    def outcome_of(pod):
        live = json.loads(lab(f"lab kubectl get pod {pod['metadata']['name']} -o json"))
        status, uid = live["status"], live["metadata"]["uid"]
        if status.get("phase") == "Failed":
            return {"reason": status["reason"]}
        if any(condition.get("reason") == "Unschedulable" for condition in status.get("conditions", [])):
            return {"reason": "Unschedulable"}
        if "startTime" in status:
            alive[pod["metadata"]["name"]] = uid
            grants[uid] = json.loads(lab(f"lab ssh cat {CHECKPOINT}"))["entries"][uid]
            return {"cpus": grants[uid]}
        return None

    def delete(pod_name):
        lab(f"lab kubectl delete pod {pod_name}")
        alive.pop(pod_name, None)

    while (
        sum(one["outcome"].get("reason") != "Unschedulable" for one in record["decisions"]) < DECISIONS_BY_THE_KUBELET
    ):
        pod = random_pod(rng, f"pod-{len(record['decisions'])}", largest=node["capacity"]["total"] // 3 + 1)
        wait_for(has_caught_up, "the dashboard", PATIENCE_SECONDS)
        before = {"checkpoint": lab(f"lab ssh cat {CHECKPOINT}"), "alive": sorted(alive.values())}
        (fit,) = lab_server.post("fit/", manifest=json.dumps(pod)).json()["nodes"]
        predicted = {"cpus": {c["name"]: c["cpus"] for c in fit["containers"] if c["cpus"]}}

        lab(f"lab kubectl create -f - <<<{shlex.quote(json.dumps(pod))}")
        outcome = wait_for(lambda pod=pod: outcome_of(pod), "the decision", PATIENCE_SECONDS)

        print(name, pod["metadata"]["name"], outcome, flush=True)
        record["decisions"].append({**before, "pod": pod, "outcome": outcome})
        if outcome != (predicted if fit["fits"] else {"reason": fit["reason"]}):
            misses.append(pod["metadata"]["name"])
            print("but predicted", fit, "on", lab_server.node("lab-node")["pools"], flush=True)
        if "reason" in outcome:
            delete(pod["metadata"]["name"])

        if alive and rng.random() < (
            0.25 if "cpus" in outcome else 0.9 if outcome["reason"] == "Unschedulable" else 0.5
        ):
            delete(rng.choice(sorted(alive)))

    decisions = ",\n".join(json.dumps(one, separators=(",", ":")) for one in record.pop("decisions"))
    (DECISIONS / f"{name}.json").write_text(f'{json.dumps(record)[:-1]}, "decisions": [\n{decisions}\n]}}\n')
    assert misses == []
