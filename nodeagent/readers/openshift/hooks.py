"""What CRI-O's high-performance hooks did to Guaranteed containers and their CPUs."""

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.openshift import TunedCgroup
from cpumodel.text import clean
from nodeagent.readers.cgroup_tree import FoundContainer
from nodeagent.readers.cgroups import CgroupReading
from nodeagent.readers.context import ScanContext
from nodeagent.readers.environment import read_told_cpus
from nodeagent.readers.openshift.crio import CrioConfig
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import CPU_FOLDER, parse_word

_CHILD = "cgroup-child"
_SHARED, _EXCLUSIVE = "OPENSHIFT_SHARED_CPUS", "OPENSHIFT_ISOLATED_CPUS"


def has_mixed_container(context: ScanContext) -> bool:
    return any(_child_of(container) for container in _guaranteed(context))


def read_tuned_cgroups(source: SourceReader, context: ScanContext, crio: CrioConfig | None) -> dict[str, TunedCgroup]:
    read = _read_v1 if context.tree and context.tree.is_v1 else _read_v2
    found = {}
    for container in _guaranteed(context):
        reading = context.readings[container.id]
        tuned = read(source, container, reading.folder)
        is_mixed = tuned.child_cpus is not None or _has_mixed_cpus(reading, crio)
        found[container.id] = _with_variables(source, tuned, reading) if is_mixed else tuned
    return {container_id: tuned for container_id, tuned in found.items() if tuned != TunedCgroup()}


def read_cpu_setting(source: SourceReader, context: ScanContext, file: str) -> dict[str, CpuSet]:
    """A file of each CPU that a Guaranteed container has, by its value. Many machines lack it, or fail to read it."""
    quiet = SourceReader(source.root, source.name)
    readings = (context.readings[container.id] for container in _guaranteed(context))
    by_value: dict[str, list[int]] = {}
    for cpu in CpuSet.union(one.enforced for one in readings if one.enforced and one.has_own_cpuset):
        if value := quiet.parsed(f"{CPU_FOLDER}/cpu{cpu}/{file}", parse_word):
            by_value.setdefault(clean(value[:64]), []).append(cpu)
    return {value: CpuSet.of(cpus) for value, cpus in by_value.items()}


def _has_mixed_cpus(reading: CgroupReading, crio: CrioConfig | None) -> bool:
    """Sandboxes and the kubelet's shared pool may have them too, but then with the reserved ones."""
    cpus = reading.enforced or NO_CPUS
    return bool(crio and cpus & crio.shared and not cpus & crio.reserved)


def _with_variables(source: SourceReader, tuned: TunedCgroup, reading: CgroupReading) -> TunedCgroup:
    told = read_told_cpus(source.root, min(reading.pids), _SHARED, _EXCLUSIVE) if any(reading.pids) else {}
    shared = told.get(_SHARED)
    return replace(tuned, told_shared=shared, told_exclusive=told.get(_EXCLUSIVE), lacks_variables=shared is None)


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
