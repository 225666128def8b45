"""The DRA CPU driver's CDI files, which are the only record of the CPUs that it picks itself."""

from cpumodel.cpuset import CpuSet
from cpumodel.facts.dra import CDI_KIND, DraFacts
from cpumodel.fields import Fields
from cpumodel.limits import MAX_CPUS
from cpumodel.structured import parse_json
from cpumodel.text import clean
from nodeagent.readers.context import ScanContext
from nodeagent.readers.dra_driver import read_reserved
from nodeagent.readers.source import SourceReader

SOURCE = "dra"
FOLDERS: tuple[str, ...] = ("var/run/cdi", "run/cdi")  # The second is for a root that lacks the /var/run link.

_OWN_NAMES = ("dra.cpu.json", "dra.k8s.io-cpu")
_VARIABLE = "DRA_CPUSET_"
_MAX_FILE_BYTES = 2**20
_MAX_FILES = 4096


def read(source: SourceReader, context: ScanContext) -> DraFacts | None:
    """`None` without the folder. An empty folder is a fact: no claim is prepared."""
    for folder in FOLDERS:
        names = source.names(folder)
        if names is not None:
            return DraFacts(_read_folder(source, folder, names), not source.failures, read_reserved(source, context))
    return None


def _read_folder(source: SourceReader, folder: str, names: list[str]) -> dict[str, CpuSet]:
    prepared: dict[str, CpuSet] = {}
    specs = [name for name in names if name.endswith(".json")]
    specs.sort(key=lambda name: not name.startswith(_OWN_NAMES))
    for name in specs[:_MAX_FILES]:
        path, is_own = f"{folder}/{name}", name.startswith(_OWN_NAMES)
        # The kind decides whose a file is. Only for one too broken to tell does the name decide.
        reader = source if is_own else SourceReader(source.root, SOURCE)
        found = reader.parsed(path, parse_spec, _MAX_FILE_BYTES)
        if found is not None:
            prepared |= found
        elif not is_own:
            source.root.redact(path, None)  # Another driver's variables may hold secrets.
    if len(prepared) > MAX_CPUS or any(name.startswith(_OWN_NAMES) for name in specs[_MAX_FILES:]):
        source.fail(folder, "it holds more claims than a node can have")
        prepared = {}
    return prepared


def parse_spec(text: str) -> dict[str, CpuSet] | None:
    """The CPUs by claim UID, or `None` for another driver's file."""
    spec = Fields(parse_json(text))
    if spec.required("kind") != CDI_KIND:
        return None
    prepared = {}
    for device in spec.children("devices"):
        uid = device.required("name").removeprefix("claim-")
        variables = device.child("containerEdits").raw.get("env")
        values = [v for v in variables if str(v).startswith(_VARIABLE)] if isinstance(variables, list) else []
        cpus = CpuSet.union(CpuSet.parse(value.partition("=")[2]) for value in values)
        if not cpus:
            raise ValueError(f"{device.place} has no CPUs in a {_VARIABLE} variable")
        prepared[clean(uid)] = cpus
    return prepared
