"""A simulated node under the DRA CPU driver, with individual devices or one for each NUMA node."""

import uuid

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.dra import CDI_KIND, DraFacts
from cpumodel.facts.pod_resources import ClaimUse, ListedContainer, PodResources
from cpumodel.kinds.claims import CAPACITY, DRIVER
from cpumodel.simulation.scene import RawObject, Scene, with_source
from cpumodel.simulation.takeover import Takeover, is_even, take_over

_API_VERSION = "resource.k8s.io/v1"
_DEVICES_PER_SLICE = 128


def dress(scene: Scene) -> Scene:
    node = take_over(scene)
    if node is None:
        return scene
    scene, is_grouped = node.scene, is_even(scene)
    devices = _devices(node, is_grouped)
    prepared, listed, claims = {}, [], []
    for pod in scene.pods:
        if cpus := node.grants.get(pod["metadata"]["uid"]):
            claims.append(_claim(pod, cpus, devices, is_grouped))
            namespace, name, uid = (claims[-1]["metadata"][key] for key in ("namespace", "name", "uid"))
            pod["spec"]["resourceClaims"] = [{"name": "cpus", "resourceClaimName": name}]
            pod["spec"]["containers"][0]["resources"]["claims"] = [{"name": "cpus"}]
            prepared[uid] = cpus
            use = ClaimUse(name, namespace, [f"{CDI_KIND}=claim-{uid}"])
            listed.append(ListedContainer(namespace, pod["metadata"]["name"], "app", NO_CPUS, [use]))
    report = replace(
        scene.report, dra=DraFacts(prepared, reserved=node.reserved), pod_resources=PodResources(NO_CPUS, listed)
    )
    slices = _slices(scene.name, [_device(name, cpus, is_grouped) for name, cpus in devices.items()])
    return Scene(scene.name, with_source(report, "dra"), [*scene.objects, *slices, *claims])


def _devices(node: Takeover, is_grouped: bool) -> dict[str, CpuSet]:
    if is_grouped:
        return {f"cpudevnuma{numa.id:03}": numa.cpus - node.reserved for numa in node.topology.numa}
    cpus = (cpu for core in node.topology.cores for cpu in core.cpus - node.reserved)
    return {f"cpudev{index:03}": CpuSet.of([cpu]) for index, cpu in enumerate(cpus)}


def _device(name: str, cpus: CpuSet, is_grouped: bool) -> RawObject:
    if is_grouped:
        return {"name": name, "allowMultipleAllocations": True, "capacity": {CAPACITY: {"value": str(len(cpus))}}}
    return {"name": name, "attributes": {"dra.cpu/cpuID": {"int": cpus.first}}}


def _slices(node: str, devices: list[RawObject]) -> list[RawObject]:
    parts = [devices[start : start + _DEVICES_PER_SLICE] for start in range(0, len(devices), _DEVICES_PER_SLICE)]
    pool = {"name": node, "generation": 1, "resourceSliceCount": len(parts)}
    return [
        {
            "apiVersion": _API_VERSION,
            "kind": "ResourceSlice",
            "metadata": {"name": f"{index:05}-{DRIVER}-{node}"},
            "spec": {"driver": DRIVER, "nodeName": node, "pool": dict(pool), "devices": part},
        }
        for index, part in enumerate(parts)
    ]


def _claim(pod: RawObject, cpus: CpuSet, devices: dict[str, CpuSet], is_grouped: bool) -> RawObject:
    metadata, node = pod["metadata"], pod["spec"]["nodeName"]
    results = [
        {"request": "cpus", "driver": DRIVER, "pool": node, "device": name}
        | ({"consumedCapacity": {CAPACITY: str(len(cpus & offered))}} if is_grouped else {})
        for name, offered in devices.items()
        if cpus & offered
    ]
    uid = str(uuid.uuid5(uuid.NAMESPACE_URL, metadata["uid"]))
    return {
        "apiVersion": _API_VERSION,
        "kind": "ResourceClaim",
        "metadata": {"namespace": metadata["namespace"], "name": f"{metadata['name']}-cpus-{node}", "uid": uid},
        "status": {
            "allocation": {"devices": {"results": results}},
            "reservedFor": [{"resource": "pods", "name": metadata["name"], "uid": metadata["uid"]}],
        },
    }
