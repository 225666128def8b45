"""Builds Koordinator's objects."""

import json


def published(first="0-3,8-11", policy="none", **more):
    pools = [{"socket": 0, "node": 0, "cpuset": first}, {"socket": 1, "node": 1, "cpuset": "6-7,14-15"}]
    values = {"node.koordinator.sh/cpu-shared-pools": pools}
    values["kubelet.koordinator.sh/cpu-manager-policy"] = {"policy": policy, "reservedCPUs": "0,8"}
    values |= {f"node.koordinator.sh/{key.replace('_', '-')}": value for key, value in more.items()}
    metadata = {"name": "node", "annotations": {key: json.dumps(value) for key, value in values.items()}}
    return {"apiVersion": "topology.node.k8s.io/v1alpha2", "kind": "NodeResourceTopology", "metadata": metadata}


def pod(node, name, qos_class, status=None, **sizes):
    raw = node.pod_object(name, **sizes)
    raw["metadata"]["labels"] = {"koordinator.sh/qosClass": qos_class} if qos_class else {}
    if status:
        text = status if isinstance(status, str) else json.dumps(status)
        raw["metadata"]["annotations"]["scheduling.koordinator.sh/resource-status"] = text
    return raw
