"""What a pod asks of CRI-O, and whether CRI-O will listen."""

from cpumodel.cpuset import CpuSet
from cpumodel.fields import Fields
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.structured import parse_json

MIXED_RESOURCE = "workload.openshift.io/enable-shared-cpus"


def is_opted_in(pod: PodObject, name: str | None) -> bool:
    return pod.annotations.get(f"cpu-shared.crio.io/{name}") == "enable"


def asks_for_mixed(pod: PodObject, spec: PodContainer) -> bool:
    """Admission turns the resource into the annotation, which is all that CRI-O looks at."""
    return is_opted_in(pod, spec.name) or spec.extended_resources.get(MIXED_RESOURCE, "0") != "0"


def has_profiles_class(pod: PodObject) -> bool:
    """A class of another name may have the same handler, so `False` does not prove that the hooks are off."""
    return (pod.runtime_class or "").startswith("performance-")


def has_whole_cpus(spec: PodContainer) -> bool:
    millicores = spec.admitted_millicores or spec.asked_millicores
    return bool(millicores and millicores % 1000 == 0)


def is_management(pod: PodObject) -> bool:
    return "target.workload.openshift.io/management" in pod.annotations


def own_management_cpus(pod: PodObject, name: str | None) -> CpuSet | None:
    """A container's annotation may replace the workload's set."""
    try:
        return Fields(parse_json(pod.annotations.get(f"resources.workload.openshift.io/{name}", "{}"))).cpus("cpuset")
    except ValueError:
        return None
