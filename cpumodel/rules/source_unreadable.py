"""A source exists but cannot be read or parsed."""

from collections.abc import Iterator

from cpumodel.document import Finding
from cpumodel.report import Source
from cpumodel.state import NodeState

CODE = "source-unreadable"
_MOUNTS = {
    "topology": "/sys/devices",
    "cgroups": "/sys/fs/cgroup",
    "container-counters": "/sys/fs/cgroup",
    "container-names": "/var/log",
    "processes": "/proc",
    "cpu-usage": "/proc",
    "kubelet-checkpoint": "/var/lib/kubelet",
    "kubelet-config": "/var/lib/kubelet",
    "interrupts": "/proc/interrupts",
    "systemd": "/run/systemd/transient",
    "dra": "/var/run/cdi",
    "openshift": "/etc/crio/crio.conf.d",
    "nri": "/var/lib/nri-resource-policy",
    "cmk": "/etc/cmk",
    "kubelet-memory": "/var/lib/kubelet",
    "pod-resources": "/var/lib/kubelet/pod-resources",
}
_SHOW_RIGHTS = "kubectl auth can-i --list"


def check(state: NodeState) -> Iterator[Finding]:
    for source in state.report.sources:
        if source.status == "error":
            yield Finding(
                code=CODE,
                key=source.name,
                severity="warning",
                title="A source cannot be read",
                subjects=[source.name],
                message=f"The source {source.name} cannot be read: {source.detail}.",
                remedy=_remedy(source),
                confirm=f"ls -l {_MOUNTS[source.name]}" if source.name in _MOUNTS else _SHOW_RIGHTS,
            )


def _remedy(source: Source) -> str:
    if source.name == "cluster":
        return "Check the watcher's log and rights, or the files given as objects. What depends on them is unchecked."
    mount = _MOUNTS.get(source.name, "the source")
    if "permission denied" in source.detail.lower():
        return f"Run the agent as uid 0, with {mount} mounted read-only from the host."
    return f"Check that file on the node, and that the agent sees the host's {mount}. What depends on it is unchecked."
