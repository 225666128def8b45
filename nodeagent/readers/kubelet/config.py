"""The kubelet's CPU settings: its file, then its drop-ins, then its flags."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from cpumodel.allocator.policy import is_on
from cpumodel.fields import Fields
from cpumodel.limits import MAX_CPUS
from cpumodel.quantity import parse_duration_seconds
from cpumodel.report import KubeletConfig
from cpumodel.structured import parse_documents
from nodeagent.readers.kubelet.flags import FLAG_KEYS, MAP_FLAGS
from nodeagent.readers.source import SourceReader

_KIND = "KubeletConfiguration"
_LIMIT_BYTES = 256 * 1024
_MOST_OPTIONS = 64
_MOST_DROP_INS = 100
_MAP_KEYS = {FLAG_KEYS[flag] for flag in MAP_FLAGS}
# kubeadm, EKS (two generations), GKE, AKS, Talos and k0s.
_FILES = (
    "var/lib/kubelet/config.yaml",
    "etc/kubernetes/kubelet/config.json",
    "etc/kubernetes/kubelet/kubelet-config.json",
    "home/kubernetes/kubelet-config.yaml",
    "etc/default/kubeletconfig.json",
    "etc/kubernetes/kubelet.yaml",
    "run/k0s/kubelet/config.yaml",
)
_OPENSHIFT_FILE = "etc/kubernetes/kubelet.conf"  # Everywhere else this is a kubeconfig.
_DROP_IN_FOLDERS = (
    "var/lib/rancher/k3s/agent/etc/kubelet.conf.d",
    "var/lib/rancher/rke2/agent/etc/kubelet.conf.d",
    "etc/openshift/kubelet.conf.d",
    "etc/kubernetes/kubelet/config.json.d",
    "etc/kubernetes/kubelet.conf.d",
)

Settings = dict[str, Any]


def read_config(source: SourceReader, flags: dict[str, str], folder: str) -> KubeletConfig | None:
    """`None` also when one part is broken, since the rest could then say the opposite of what is in force."""
    main = _main_file(source, flags, folder)
    layers = [layer for layer in (main, *_drop_ins(source, flags)) if layer is not None]
    from_flags = {FLAG_KEYS[name]: _flag_value(name, value) for name, value in flags.items() if name in FLAG_KEYS}
    # A file that the flags name but that is out of sight leaves too much unknown.
    if source.failures or (main is None and flags.get("config")) or not (layers or from_flags):
        return None
    settings: Settings = {}
    for layer in layers:
        for key, value in layer.items():
            is_merged = isinstance(value, dict) and isinstance(settings.get(key), dict)
            settings[key] = settings[key] | value if is_merged else value
    try:
        return to_config(settings | from_flags)
    except ValueError as error:
        source.fail("proc", f"the kubelet's flags: {error}")
        return None


@lru_cache(maxsize=8)
def parse_settings(text: str) -> Settings:
    """Only the CPU settings, checked; the rest of a configuration can hold credentials."""
    documents = [d for d in parse_documents(text) if isinstance(d, dict) and d.get("kind", _KIND) == _KIND]
    if not documents:
        raise ValueError(f"it holds no {_KIND}")
    settings = {key: value for key, value in documents[0].items() if key in FLAG_KEYS.values()}
    for key in _MAP_KEYS & settings.keys():
        Fields(settings).text_map(key)
    to_config(settings)
    return settings


def to_config(settings: Settings) -> KubeletConfig:
    fields = Fields(settings)
    millicores = sum(fields.millicores(key, "cpu") or 0 for key in ("kubeReserved", "systemReserved"))
    reconcile_seconds = fields.parsed(parse_duration_seconds, "cpuManagerReconcilePeriod") or 10.0
    if millicores > 1000 * MAX_CPUS or reconcile_seconds > 86400:
        raise ValueError(f"it reserves more than {MAX_CPUS} CPUs, or reconciles less than daily")
    return KubeletConfig(
        policy=fields.text("cpuManagerPolicy") or "none",
        options=_options(fields, "cpuManagerPolicyOptions"),
        topology_policy=fields.text("topologyManagerPolicy") or "none",
        reconcile_seconds=reconcile_seconds,
        reserved_cpus=fields.cpus("reservedSystemCPUs") or None,
        reserved_millicores=millicores,
        topology_scope=fields.text("topologyManagerScope") or "container",
        memory_policy=fields.text("memoryManagerPolicy") or "None",
        topology_options=_options(fields, "topologyManagerPolicyOptions"),
        has_pod_level_managers=is_on(fields.text_map("featureGates"), "PodLevelResourceManagers"),
        is_policy_unstated=not fields.text("cpuManagerPolicy"),
    )


def _options(fields: Fields, key: str) -> dict[str, str]:
    options = {name: value for name, value in fields.text_map(key).items() if value}
    if len(options) > _MOST_OPTIONS:
        raise ValueError(f"{key} has more than {_MOST_OPTIONS} options")
    return options


def _main_file(source: SourceReader, flags: dict[str, str], folder: str) -> Settings | None:
    named = flags.get("config", "").strip("/")
    for file in [named] if named else dict.fromkeys((f"{folder}/config.yaml", *_FILES)):
        settings = _read_settings(source, file)
        if settings is not None or source.failures:
            return settings
    if named:
        return None
    settings = _read_settings(SourceReader(source.root, ""), _OPENSHIFT_FILE)
    if settings is None:
        source.root.redact(_OPENSHIFT_FILE, None)
    return settings


def _drop_ins(source: SourceReader, flags: dict[str, str]) -> Iterator[Settings | None]:
    # A kubelet that shows its `--config` would show its `--config-dir` too.
    folders = (
        [flags["config-dir"].strip("/")] if flags.get("config-dir") else () if "config" in flags else _DROP_IN_FOLDERS
    )
    files = [file for folder in folders for file in _conf_files(source, folder, depth=8)]
    if len(files) > _MOST_DROP_INS:
        source.fail(files[-1], f"its folder has more than the limit of {_MOST_DROP_INS} drop-ins")
    return (_read_settings(source, file) for file in files[:_MOST_DROP_INS])


def _conf_files(source: SourceReader, folder: str, depth: int) -> Iterator[str]:
    subfolders = source.subfolders(folder)
    for name in (source.names(folder) or ()) if subfolders is not None else ():
        if name in (subfolders or ()):
            # A mounted ConfigMap keeps a second copy of its files under `..data`.
            yield from _conf_files(source, f"{folder}/{name}", depth - 1) if depth and not name.startswith("..") else ()
        elif name.endswith(".conf"):
            yield f"{folder}/{name}"


def _read_settings(source: SourceReader, file: str) -> Settings | None:
    settings = source.parsed(file, parse_settings, _LIMIT_BYTES)
    kept = "It could not be parsed, and so was left out." if settings is None else {"kind": _KIND, **settings}
    source.root.redact(file, json.dumps(kept).encode())
    return settings


def _flag_value(name: str, value: str) -> object:
    return dict(pair.partition("=")[::2] for pair in value.split(",") if pair) if name in MAP_FLAGS else value
