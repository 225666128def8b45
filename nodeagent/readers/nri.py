"""What NRI's topology-aware policy exports for each container, and failing that what the plugin's cache says."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.nri import NriFacts, NriGrant
from cpumodel.text import excerpt
from nodeagent.readers.context import ScanContext
from nodeagent.readers.nri_cache import read_cache
from nodeagent.readers.source import SourceReader

SOURCE = "nri"
_CONTAINERS = "var/lib/nri-resource-policy/containers"
FOLDERS: tuple[str, ...] = (_CONTAINERS,)

_KEYS = ("EXCLUSIVE_CPUS", "ISOLATED_CPUS", "SHARED_CPUS")


def read(source: SourceReader, context: ScanContext) -> NriFacts | None:
    """The folder outlives the plugin, so only the files of present containers show that it is in use."""
    present = [name for name in source.subfolders(_CONTAINERS) or () if name in context.readings]
    found = {name: source.parsed(f"{_CONTAINERS}/{name}/resources.sh", parse_resources) for name in present}
    grants = {name: grant for name, grant in found.items() if grant}
    if grants or (present and source.failures):
        return NriFacts(grants)
    return read_cache(source, context)


def parse_resources(text: str) -> NriGrant | None:
    """`None` for a file that names no CPUs, as under another policy."""
    sets = dict.fromkeys(_KEYS, NO_CPUS)
    for line in map(str.strip, text.splitlines()):
        key, equals, value = line.partition("=")
        if line and not equals and not line.startswith("#"):
            raise ValueError(f'{excerpt(line)} is not KEY="value"')
        if key in sets:
            if value.count('"') not in (0, 2):
                raise ValueError(f"{excerpt(line)} is cut short")
            sets[key] = CpuSet.parse(value.strip('"'))
    exclusive, isolated, shared = sets.values()
    return NriGrant(exclusive | isolated, shared) if any(sets.values()) else None
