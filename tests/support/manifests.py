"""Manifests and pod objects for fit questions."""

import json

from cpumodel.assemble import explain_node
from cpumodel.codec import to_builtins
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.manifest import read_manifest
from cpumodel.fit.sites import site_of
from cpumodel.object_files import ObjectSet


def container(name, cpu, **more):
    return {"name": name, "resources": {"limits": {"cpu": cpu, "memory": "1Gi"}}, **more}


def pod(*containers, name="new", **spec):
    containers = [c if isinstance(c, dict) else container("app", c) for c in containers]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": containers, **spec}}


def node_object(name="node", cpus="14", labels=None, **spec):
    status = {"allocatable": {"cpu": cpus, "pods": "110"}}
    return {"kind": "Node", "metadata": {"name": name, "labels": labels or {}}, "spec": spec, "status": status}


def rejected_pod(
    name, cpus, time="2026-01-05T00:00:00Z", reason="TopologyAffinityError", message="", owner="upf", node="node"
):
    raw = pod(cpus, name=name, nodeName=node)
    owners = [{"kind": "ReplicaSet", "name": owner, "controller": True}] if owner else []
    raw["metadata"] |= {
        "namespace": "telco",
        "uid": f"uid-{name}",
        "creationTimestamp": time,
        "ownerReferences": owners,
    }
    return raw | {"status": {"phase": "Failed", "qosClass": "Guaranteed", "reason": reason, "message": message}}


def objects_from(raw_objects, name="node"):
    given = ObjectSet()
    given.add(raw_objects)
    return given.of_node(name)


def site(report, *raw_objects, name="node"):
    return site_of(explain_node(name, report, objects_from(raw_objects, name)))


def demand_of(question):
    """A number of CPUs, an object, or a list of objects."""
    return Demand.of_count(question) if isinstance(question, int) else read_manifest(json.dumps(question))


def ask(question, *sites):
    return to_builtins(fit(sites, demand_of(question)))


def verdict(question, *sites):
    (node,) = ask(question, *sites)["nodes"]
    return node


def cpus_in(answer):
    return {one["name"]: one["cpus"] for one in answer["containers"]}
