"""The CPU sets in CRI-O's configuration: its file, then its drop-ins by name."""

import tomllib
from functools import lru_cache
from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.fields import Fields
from nodeagent.readers.source import SourceReader

DROP_INS = "etc/crio/crio.conf.d"

_MAIN_FILE = "etc/crio/crio.conf"
_LIMIT_BYTES = 256 * 1024
_MOST_DROP_INS = 100
_KEYS = {
    "reserved": ("crio", "runtime", "infra_ctr_cpuset"),
    "shared": ("crio", "runtime", "shared_cpuset"),
    "management": ("crio", "runtime", "workloads", "management", "resources", "cpuset"),
}


class CrioConfig(NamedTuple):
    """`management` is `None` without such a workload."""

    reserved: CpuSet = NO_CPUS
    shared: CpuSet = NO_CPUS
    management: CpuSet | None = None


def read_crio_config(source: SourceReader) -> CrioConfig | None:
    """`None` when the drop-ins are out of sight, or when one is broken, since it could overrule the rest."""
    failures = source.failures
    folders = source.subfolders(DROP_INS) or ()
    names = [name for name in source.names(DROP_INS) or () if name not in folders and not name.startswith(".")]
    if len(names) > _MOST_DROP_INS:
        source.fail(DROP_INS, f"it has more than the limit of {_MOST_DROP_INS} files")
    if not 0 < len(names) <= _MOST_DROP_INS:
        return None
    settings: dict[str, CpuSet] = {}
    for path in (_MAIN_FILE, *(f"{DROP_INS}/{name}" for name in names)):
        layer = source.parsed(path, _parse_layer, _LIMIT_BYTES)
        source.root.redact(path, _harmless(layer))
        settings |= layer or {}
    return CrioConfig(**settings) if source.failures == failures else None


@lru_cache(maxsize=16)
def _parse_layer(text: str) -> dict[str, CpuSet]:
    try:
        fields = Fields(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError("it is not valid TOML") from error  # The parser's own message may quote a secret.
    return {
        name: fields.cpus(*keys) or NO_CPUS for name, keys in _KEYS.items() if keys[-1] in fields.child(*keys[:-1]).raw
    }


def _harmless(layer: dict[str, CpuSet] | None) -> bytes:
    """The file may hold proxy passwords and default environments. A broken one stays broken."""
    if layer is None:
        return b"this file could not be parsed\n"
    return "".join(f'{".".join(_KEYS[name])} = "{cpus}"\n' for name, cpus in layer.items()).encode()
