"""Builds the DRA driver's objects and files. The tests of NRI and Koordinator borrow the first three helpers."""

import json
from datetime import UTC, datetime

from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.codec import to_builtins
from cpumodel.cpuset import CpuSet
from cpumodel.object_files import ObjectSet
from cpumodel.report import NodeReport

CDI = "var/run/cdi"
UPF, WEB = "telco/upf/app", "shop/web/app"
INDIVIDUAL = [cpu for core in range(1, 8) for cpu in (core, core + 8)]
GROUPS = {
    "numanode": {"cpudevnuma000": 6, "cpudevnuma001": 8},
    "socket": {"cpudevsocket000": 6, "cpudevsocket001": 8},
    "machine": {"cpudevmachine": 14},
    "draft": {"cpudevmachine000": 14},
}


def judged(report, raw_objects, **unavailable):
    """A node's document from a report, or from objects alone for `None`."""
    given = ObjectSet()
    given.add(raw_objects)
    objects = replace(given.of_node("node"), unavailable=unavailable)
    return to_builtins(build_document("node", datetime.now(UTC), report or NodeReport(), objects=objects))


def only(document, code):
    (finding,) = (finding for finding in document["findings"] if finding["code"] == code)
    return finding


def unchecked(document):
    return {entry["code"] for entry in document["unchecked"]}


def slice_of(mode, version="v1", generation=1, count=1):
    if mode == "individual":
        bodies = {f"cpudev{i:03}": {"attributes": {"dra.cpu/cpuID": {"int": cpu}}} for i, cpu in enumerate(INDIVIDUAL)}
    else:
        bodies = {name: {"capacity": {"dra.cpu/cpu": {"value": str(size)}}} for name, size in GROUPS[mode].items()}
    devices = [{"name": name, **({"basic": body} if version == "v1beta1" else body)} for name, body in bodies.items()]
    pool = {"name": "node", "generation": generation, "resourceSliceCount": count}
    return {
        "apiVersion": f"resource.k8s.io/{version}",
        "kind": "ResourceSlice",
        "metadata": {"name": f"node-{generation}"},
        "spec": {"driver": "dra.cpu", "nodeName": "node", "pool": pool, "devices": devices},
    }


def opaque(cpus=None, parameters=None, source="FromClaim", requests=("cores",)):
    parameters = {"apiVersion": "v1alpha1", "cpuConfig": {"cpuset": cpus}} if parameters is None else parameters
    return {"source": source, "requests": list(requests), "opaque": {"driver": "dra.cpu", "parameters": parameters}}


def result(device, size=None, request="cores", driver="dra.cpu"):
    consumed = {} if size is None else {"consumedCapacity": {"dra.cpu/cpu": str(size)}}
    return {"request": request, "driver": driver, "pool": "node", "device": device, **consumed}


def claim(results, *configs, name="fast", version="v1"):
    return {
        "apiVersion": f"resource.k8s.io/{version}",
        "kind": "ResourceClaim",
        "metadata": {"namespace": "telco", "name": name, "uid": f"uid-{name}"},
        "status": {"allocation": {"devices": {"results": results, "config": list(configs)}}},
    }


def claim_in(mode, cpus="4-5", **options):
    """A valid claim for CPUs of NUMA node 1."""
    if mode == "individual":
        return claim([result(f"cpudev{INDIVIDUAL.index(cpu):03}") for cpu in CpuSet.parse(cpus)], **options)
    configs = {"machine": [opaque(cpus)], "draft": [opaque(parameters={"cpuset": cpus})]}.get(mode, [])
    return claim([result(max(GROUPS[mode]), len(CpuSet.parse(cpus)))], *configs, **options)


def claiming(pod, *names):
    """Every container of the pod refers to the claims, which are made from templates."""
    pod["spec"]["resourceClaims"] = [{"name": f"my-{n}", "resourceClaimTemplateName": "t"} for n in names]
    pod["status"]["resourceClaimStatuses"] = [{"name": f"my-{n}", "resourceClaimName": n} for n in names]
    for container in pod["spec"]["containers"]:
        container["resources"]["claims"] = [{"name": f"my-{n}"} for n in names]
    return pod


def cdi_path(name="fast"):
    return f"{CDI}/dra.k8s.io-cpu_claim-uid-{name}.json"


def cdi_spec(**cpus_by_claim):
    devices = [
        {"name": f"claim-uid-{name}", "containerEdits": {"env": [f"DRA_CPUSET_uid-{name}={cpus}"]}}
        for name, cpus in cpus_by_claim.items()
    ]
    return json.dumps({"cdiVersion": "0.8.0", "kind": "dra.k8s.io/cpu", "devices": devices})
