"""The kubelet's flags: from its process or, where that is out of sight, from the distribution's files."""

import json
import re

from cpumodel.fields import Fields
from cpumodel.structured import parse_documents
from nodeagent.readers.source import SourceReader
from nodeagent.roots.base import HostRoot

# The flags that matter, and the keys of the configuration that they set.
FLAG_KEYS = {
    "cpu-manager-policy": "cpuManagerPolicy",
    "cpu-manager-policy-options": "cpuManagerPolicyOptions",
    "cpu-manager-reconcile-period": "cpuManagerReconcilePeriod",
    "reserved-cpus": "reservedSystemCPUs",
    "kube-reserved": "kubeReserved",
    "system-reserved": "systemReserved",
    "topology-manager-policy": "topologyManagerPolicy",
    "topology-manager-scope": "topologyManagerScope",
    "topology-manager-policy-options": "topologyManagerPolicyOptions",
    "memory-manager-policy": "memoryManagerPolicy",
    "feature-gates": "featureGates",
}
MAP_FLAGS = {name for name in FLAG_KEYS if name.endswith(("-options", "-reserved", "-gates"))}
_NAMES = "|".join(name.replace("-", "[-_]") for name in (*FLAG_KEYS, "root-dir", "config-dir", "config"))
_FLAG = re.compile(rf"""(?<![^\s"'=])--({_NAMES})(?:=|[ \t]+(?!-))\\?["']?([^\s"'\\]*)""")
# kubeadm and its packages, AKS, and MicroK8s. Later ones win.
_FLAG_FILES = (
    "var/lib/kubelet/kubeadm-flags.env",
    "etc/default/kubelet",
    "etc/sysconfig/kubelet",
    "var/snap/microk8s/current/args/kubelet",
)
_RANCHER_FILES = ("etc/rancher/k3s/config.yaml", "etc/rancher/rke2/config.yaml")


class FlagReader:
    def __init__(self, root: HostRoot) -> None:
        self._root = root
        self._pid: str | None = None
        self.has_lost_kubelet = False  # It is likely to be restarting, and worth looking for often.

    @property
    def sees_kubelet(self) -> bool:
        return self._pid is not None

    def read(self, source: SourceReader, may_search: bool) -> dict[str, str]:
        """Searching the processes is costly, so the kubelet's is remembered."""
        quiet = SourceReader(self._root, "")  # Most of these places belong to other programs, or other users.
        if not (self._pid and self._is_kubelet(quiet, self._pid)):
            pids = sorted(filter(str.isdecimal, quiet.subfolders("proc") or ()), key=int) if may_search else []
            was_seen, self._pid = self._pid, next((pid for pid in pids if self._is_kubelet(quiet, pid)), None)
            self.has_lost_kubelet = self._pid is None and (self.has_lost_kubelet or was_seen is not None)
        if self._pid and (flags := self._read(quiet, f"proc/{self._pid}/cmdline")):
            return flags
        flags = {}
        for file in _FLAG_FILES:
            flags |= self._read(source if file.startswith("var/lib") else quiet, file)
        for file in _RANCHER_FILES:
            found = quiet.parsed(file, _parse_rancher) or {}
            self._root.redact(file, json.dumps({"kubelet-arg": [f"{k}={v}" for k, v in found.items()]}).encode())
            flags |= found
        return flags

    def _is_kubelet(self, source: SourceReader, pid: str) -> bool:
        return source.parsed(f"proc/{pid}/comm", str.strip) == "kubelet"

    def _read(self, source: SourceReader, file: str) -> dict[str, str]:
        flags = source.parsed(file, parse_flags) or {}
        self._root.redact(file, " ".join(f"--{name}={value}" for name, value in flags.items()).encode())
        return flags


def parse_flags(text: str) -> dict[str, str]:
    """A command line, an environment file, or a flag per line."""
    lines = (line for line in text.replace("\0", " ").splitlines() if not line.lstrip().startswith("#"))
    flags: dict[str, str] = {}
    for spelling, value in _FLAG.findall("\n".join(lines)):
        name = spelling.replace("_", "-")
        flags[name] = f"{flags[name]},{value}" if name in MAP_FLAGS and name in flags else value
    return flags


def _parse_rancher(text: str) -> dict[str, str]:
    fields = Fields(next(iter(parse_documents(text)), None))
    is_list = isinstance(fields.raw.get("kubelet-arg"), list)
    arguments = fields.texts("kubelet-arg") if is_list else [fields.text("kubelet-arg") or ""]
    return parse_flags(" ".join(f"--{argument.lstrip('-')}" for argument in arguments))
