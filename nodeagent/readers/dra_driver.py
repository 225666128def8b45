"""The CPUs that the running DRA driver reserves. Nothing else on the node or in the API names them."""

import re

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.fields import Fields
from cpumodel.structured import parse_documents
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

_PROGRAM = "dracpu"
_FLAG = re.compile(r"\x00--?(reserved-cpus|config)[=\x00]([^\x00]*)")
_CONFIG_MAPS = "var/lib/kubelet/pods/{}/volumes/kubernetes.io~configmap"
_KEY = "reservedCPUs"
_MAX_VALUES = 10_000


def read_reserved(source: SourceReader, context: ScanContext) -> CpuSet | None:
    """A process or a file that is out of sight is no error."""
    quiet = SourceReader(source.root, source.name)
    found = set()
    for uid, pod in context.tree.pods.items() if context.tree else ():
        readings = (context.readings[container] for container in pod.containers if container in context.readings)
        for pid in (min(reading.pids) for reading in readings if any(reading.pids)):
            if quiet.parsed(f"proc/{pid}/comm", str.strip) == _PROGRAM:
                found.add(_of_driver(quiet, uid, pid))
    return found.pop() if len(found) == 1 else None  # Two drivers may disagree during a rollout.


def _of_driver(source: SourceReader, pod_uid: str, pid: int) -> CpuSet | None:
    path = f"proc/{pid}/cmdline"
    flags = dict(source.parsed(path, _FLAG.findall) or ())
    source.root.redact(path, "".join([_PROGRAM, *(f"\0--{name}={value}" for name, value in flags.items())]).encode())
    if "reserved-cpus" not in flags:
        return _of_config(source, pod_uid, flags["config"].rpartition("/")[2]) if flags.get("config") else None
    try:
        return CpuSet.parse(flags["reserved-cpus"])
    except ValueError:
        return None


def _of_config(source: SourceReader, pod_uid: str, name: str) -> CpuSet | None:
    """The file is inside the driver's container, but the kubelet keeps the ConfigMap's volume on the host."""
    folder, found = _CONFIG_MAPS.format(pod_uid), set()
    for volume in source.subfolders(folder) or ():
        path = f"{folder}/{volume}/{name}"
        reserved = source.parsed(path, _parse_config)
        source.root.redact(path, None if reserved is None else f'{_KEY}: "{reserved}"\n'.encode())
        if reserved is not None:
            found.add(reserved)
    return found.pop() if len(found) == 1 else None


def _parse_config(text: str) -> CpuSet:
    return Fields(next(iter(parse_documents(text, _MAX_VALUES)), None)).cpus(_KEY) or NO_CPUS
