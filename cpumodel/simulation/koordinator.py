"""A simulated node under Koordinator, whose pinned pods are LSR and the others LS."""

import json

from cpumodel.managers.koordinator.books import QOS_LABEL, STATUS
from cpumodel.simulation.scene import Scene
from cpumodel.simulation.takeover import resource_topology, take_over


def dress(scene: Scene) -> Scene:
    node = take_over(scene)
    if node is None:
        return scene
    for pod in node.scene.pods:
        metadata = pod["metadata"]
        cpus = node.grants.get(metadata["uid"])
        metadata.setdefault("labels", {})[QOS_LABEL] = "LSR" if cpus else "LS"
        if cpus:
            metadata.setdefault("annotations", {})[STATUS] = json.dumps({"cpuset": str(cpus)})
    pools = [
        {"socket": socket.id, "node": numa.id, "cpuset": str(cpus)}
        for socket in node.topology.sockets
        for numa in node.topology.numa
        if (cpus := socket.cpus & numa.cpus & node.shared)
    ]
    annotations = {
        "node.koordinator.sh/cpu-shared-pools": json.dumps(pools),
        "node.koordinator.sh/reservation": json.dumps({"reservedCPUs": str(node.reserved)}),
        "kubelet.koordinator.sh/cpu-manager-policy": json.dumps({"policy": "none"}),
    }
    return node.scene._replace(objects=[*node.scene.objects, resource_topology(scene, annotations)])
