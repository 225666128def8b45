"""A simulated node under an NRI plugin: topology-aware, or balloons with one for each pinned pod."""

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.nri import NriFacts, NriGrant
from cpumodel.simulation.scene import RawObject, Scene, with_source
from cpumodel.simulation.takeover import Takeover, is_even, resource_topology, take_over


def dress(scene: Scene) -> Scene:
    node = take_over(scene)
    if node is None:
        return scene
    return _balloons(node) if is_even(scene) else _topology_aware(node)


def _topology_aware(node: Takeover) -> Scene:
    report = node.scene.report
    grants = {
        cgroup.id: NriGrant(node.grants[pod.uid], NO_CPUS) if pod.uid in node.grants else NriGrant(NO_CPUS, node.shared)
        for pod in report.pods or ()
        for cgroup in pod.containers
    }
    zones = [_zone("root", "virtual node", {"shared cpuset": node.shared, "reserved cpuset": node.reserved})]
    zones += [
        _zone(f"socket #{socket.id}", "socket", {"shared cpuset": socket.cpus & node.shared}, "root")
        for socket in node.topology.sockets
    ]
    scene = node.scene._replace(report=with_source(replace(report, nri=NriFacts(grants)), "nri"))
    return _published(scene, "topology-aware", zones)


def _balloons(node: Takeover) -> Scene:
    zones = [_zone("reserved[0]", "balloon", {"cpuset": node.reserved})]
    zones.append(_zone("default[0]", "balloon", {"cpuset": node.shared}))
    for uid, pod in node.scene.report.pod_names.items():
        cpus, balloon = node.grants.get(uid, node.shared), "default[0]"
        if uid in node.grants:
            balloon = f"{pod.namespace}[{cpus.first}]"  # Numbered so that it keeps its name when others go.
            zones.append(_zone(balloon, "balloon", {"cpuset": cpus}))
        zones.append(_zone(f"{pod.namespace}/{pod.name}/app", "allocation for container", {"cpuset": cpus}, balloon))
    return _published(node.scene, "balloons", zones)


def _zone(name: str, kind: str, sets: dict[str, CpuSet], parent: str | None = None) -> RawObject:
    attributes = [{"name": key, "value": str(cpus)} for key, cpus in sets.items()]
    return {"name": name, "type": kind, "attributes": attributes} | ({"parent": parent} if parent else {})


def _published(scene: Scene, policy: str, zones: list[RawObject]) -> Scene:
    published = resource_topology(scene, {}, attributes=[{"name": "TopologyPolicy", "value": policy}], zones=zones)
    return scene._replace(objects=[*scene.objects, published])
