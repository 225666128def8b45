"""What CRI-O's high-performance hooks did to the cgroups of Guaranteed containers."""

from cpumodel.cpuset import CpuSet
from cpumodel.facts.openshift import TunedCgroup
from nodeagent.readers.cgroup_tree import FoundContainer
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader, clean

_CHILD = "cgroup-child"


def has_mixed_container(context: ScanContext) -> bool:
    return any(_child_of(container) for container in _guaranteed(context))


def read_tuned_cgroups(source: SourceReader, context: ScanContext) -> dict[str, TunedCgroup]:
    read = _read_v1 if context.tree and context.tree.is_v1 else _read_v2
    found = {c.id: read(source, c, context.readings[c.id].folder) for c in _guaranteed(context)}
    return {container_id: tuned for container_id, tuned in found.items() if tuned != TunedCgroup()}


def _guaranteed(context: ScanContext) -> list[FoundContainer]:
    pods = [pod for pod in context.tree.pods.values() if pod.qos == "Guaranteed"] if context.tree else []
    return [container for pod in pods for container in pod.containers.values() if container.id in context.readings]


def _child_of(container: FoundContainer) -> str | None:
    places = (f"{container.folder}/container/{_CHILD}", f"{container.folder}/{_CHILD}")
    return next((place for place in places if place in container.descendants), None)


def _read_v1(source: SourceReader, container: FoundContainer, own: str) -> TunedCgroup:
    quota_file = f"{own.replace('/cpuset/', '/cpu,cpuacct/', 1)}/cpu.cfs_quota_us"
    return TunedCgroup(
        is_balanced=source.parsed(f"{own}/cpuset.sched_load_balance", lambda text: text.strip() != "0"),
        has_quota=source.parsed(quota_file, lambda text: text.strip() != "-1"),
    )


def _read_v2(source: SourceReader, container: FoundContainer, own: str) -> TunedCgroup:
    child = _child_of(container)
    # CRI-O works on the deepest cgroup that exists at the time.
    folders = dict.fromkeys(filter(None, (child, own, container.folder)))
    states = [state for folder in folders if (state := source.parsed(f"{folder}/cpuset.cpus.partition", str.strip))]
    return TunedCgroup(
        child_cpus=source.parsed(f"{child}/cpuset.cpus", CpuSet.parse) if child else None,
        invalid_partition=next((clean(state[:200]) for state in states if "invalid" in state), None),
        is_balanced="isolated" not in states if states else None,
        has_quota=source.parsed(f"{child or own}/cpu.max", lambda text: not text.startswith("max")),
    )
