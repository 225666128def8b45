"""The CPU settings in the kubelet's configuration file."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from cpumodel.cpuset import CpuSet
from cpumodel.limits import MAX_CPUS
from cpumodel.quantity import parse_duration_seconds, parse_millicores
from cpumodel.report import KubeletConfig
from cpumodel.structured import parse_documents
from nodeagent.readers.kubelet_checkpoint import KUBELET_FOLDER
from nodeagent.readers.source import SourceReader, clean

T = TypeVar("T")

CONFIG_FILE = f"{KUBELET_FOLDER}/config.yaml"
_LIMIT_BYTES = 256 * 1024
_KIND = "KubeletConfiguration"
_UNSET = ("", "~", "null", "Null", "NULL")
_MOST_OPTIONS = 64


def read_kubelet_config(source: SourceReader) -> KubeletConfig | None:
    return source.parsed(CONFIG_FILE, parse_kubelet_config, _LIMIT_BYTES)


@lru_cache(maxsize=1)
def parse_kubelet_config(text: str) -> KubeletConfig:
    documents = [d for d in parse_documents(text) if isinstance(d, dict) and d.get("kind", _KIND) == _KIND]
    if not documents:
        raise ValueError(f"it holds no {_KIND}")
    fields = documents[0]
    options = _mapping(fields, "cpuManagerPolicyOptions")
    if len(options) > _MOST_OPTIONS:
        raise ValueError(f"cpuManagerPolicyOptions has more than {_MOST_OPTIONS} options")
    millicores = sum(
        _value(_mapping(fields, key), "cpu", parse_millicores) or 0 for key in ("kubeReserved", "systemReserved")
    )
    reconcile_seconds = _value(fields, "cpuManagerReconcilePeriod", parse_duration_seconds) or 10.0
    if millicores > 1000 * MAX_CPUS or reconcile_seconds > 86400:
        raise ValueError(f"it reserves more than {MAX_CPUS} CPUs, or reconciles less than daily")
    return KubeletConfig(
        policy=_value(fields, "cpuManagerPolicy", clean) or "none",
        options={clean(name): _value(options, name, clean) or "" for name in options},
        topology_policy=_value(fields, "topologyManagerPolicy", clean) or "none",
        reconcile_seconds=reconcile_seconds,
        reserved_cpus=_value(fields, "reservedSystemCPUs", CpuSet.parse) or None,
        reserved_millicores=millicores,
    )


def to_config_fields(config: KubeletConfig) -> dict[str, object]:
    """A configuration that reads back as this one, and holds nothing else."""
    return {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": _KIND,
        "cpuManagerPolicy": config.policy,
        "cpuManagerPolicyOptions": config.options,
        "cpuManagerReconcilePeriod": f"{config.reconcile_seconds:f}s",
        "topologyManagerPolicy": config.topology_policy,
        "reservedSystemCPUs": str(config.reserved_cpus or ""),
        "kubeReserved": {"cpu": f"{config.reserved_millicores}m"},
    }


def _mapping(fields: dict[str, Any], key: str) -> dict[str, Any]:
    value = fields.get(key)
    if value is None or value in _UNSET:
        return {}
    if not isinstance(value, dict):
        raise ValueError(f"{key} should be a mapping")
    return value


def _value(fields: dict[str, Any], key: str, parse: Callable[[str], T]) -> T | None:
    value = fields.get(key)
    if isinstance(value, dict | list):
        raise ValueError(f"{clean(key)[:64]} should be a single value")
    if value is None or value in _UNSET:
        return None
    try:
        return parse(str(value).lower() if isinstance(value, bool) else str(value))
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from error
