"""Builds the NRI plugins' objects and files."""

import json

from tests.support.dra_nodes import UPF
from tests.support.hosts import container_id

CACHE = "var/lib/nri-resource-policy/cache"
SHARED = "1-3,6-7,9-11,14-15"


def zone(name, kind, parent=None, **sets):
    names = {"cpuset": "cpuset"} | {key: f"{key} cpuset" for key in ("shared", "reserved", "isolated")}
    return {
        "name": name,
        "type": kind,
        "parent": parent,
        "attributes": [{"name": names[k], "value": v} for k, v in sets.items()],
    }


def published(policy, *zones):
    return {
        "apiVersion": "topology.node.k8s.io/v1alpha2",
        "kind": "NodeResourceTopology",
        "metadata": {"name": "node"},
        "attributes": [{"name": "TopologyPolicy", "value": policy}],
        "zones": list(zones),
    }


def balloons(default="1,9", upf="4-7,12-15"):
    return published(
        "balloons",
        zone("reserved[0]", "balloon", cpuset="0,8"),
        zone("default[0]", "balloon", cpuset=default, shared="6-7,14-15"),
        zone("fast[0]", "balloon", cpuset="4-5,12-13", shared="6-7,14-15"),
        *([zone(UPF, "allocation for container", "fast[0]", cpuset=upf)] if upf else []),
    )


def nested():
    return published(
        "topology-aware",
        zone("root", "virtual node", shared=SHARED, reserved="0,8"),
        zone("socket #1", "socket", "root", shared="6-7,14-15"),
    )


def export(node, subject, text):
    node.write(f"var/lib/nri-resource-policy/containers/{container_id(subject)}/resources.sh", text)


def policy(kind="BalloonsPolicy", name="default", namespace="kube-system", **spec):
    return {
        "apiVersion": "config.nri/v1alpha1",
        "kind": kind,
        "metadata": {"name": name, "namespace": namespace},
        "spec": spec,
    }


def cache(name, exclusive=()):
    """`exclusive` is by container."""
    grants = {
        container_id(s): {"PrettyName": s, "Exclusive": cpus, "Pool": "root"} for s, cpus in dict(exclusive).items()
    }
    containers = {container_id(UPF): {"Ctr": {"env": ["TOKEN=hunter2"]}}}
    data = {"allocations": json.dumps(grants)} if grants else None
    return json.dumps({"Version": "1", "PolicyName": name, "Pods": {}, "Containers": containers, "PolicyJSON": data})
