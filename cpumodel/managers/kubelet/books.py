"""The static policy's grants, from whichever record of them can be read."""

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.report import Checkpoint, NodeReport, short_id

NAME = "kubelet"
SHARED_POOL = "default"
EXCLUSIVE_POOL = "allocatable"


class Books(Struct, frozen=True):
    """Grants are by pod UID, then container name. In a `divided` pod, containers may share an entry.

    Without `default_cpus` the books come from PodResources, which leaves out init containers.
    """

    grants: dict[str, dict[str, CpuSet]]
    default_cpus: CpuSet | None
    held: CpuSet
    divided: set[str]
    baselines: dict[str, dict[str, CpuSet]] = {}


def books_of(report: NodeReport) -> Books | None:
    checkpoint, listed = report.checkpoint, report.pod_resources
    if checkpoint:
        grants = _named_entries(report, checkpoint) if checkpoint.entries_by_id else checkpoint.entries
        held = _union(grants) | CpuSet.union(checkpoint.pod_sets.values())
        return Books(grants, checkpoint.default_cpus, held, set(checkpoint.pod_sets), checkpoint.baselines)
    if not (listed and listed.allocatable and report.pod_names):
        return None
    # Before 1.34 finished pods are listed too. They have no cgroup, and hold nothing.
    present = {pod.uid for pod in report.pods or ()}
    uids = {(name.namespace, name.name): uid for uid, name in report.pod_names.items() if uid in present}
    grants = {}
    for container in listed.containers:
        if container.cpus and (uid := uids.get((container.namespace, container.pod))):
            grants.setdefault(uid, {})[container.name] = container.cpus
    return Books(grants, None, _union(grants), divided=set(grants))


def _union(grants: dict[str, dict[str, CpuSet]]) -> CpuSet:
    return CpuSet.union(cpus for of_pod in grants.values() for cpus in of_pod.values())


def _named_entries(report: NodeReport, checkpoint: Checkpoint) -> dict[str, dict[str, CpuSet]]:
    known = {c.id: (pod.uid, c.name or short_id(c.id)) for pod in report.pods or () for c in pod.containers}
    grants: dict[str, dict[str, CpuSet]] = {}
    for container_id, cpus in checkpoint.entries_by_id.items():
        uid, name = known.get(container_id, (container_id, short_id(container_id)))
        grants.setdefault(uid, {})[name] = cpus
    return grants
