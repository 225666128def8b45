"""Whether an agent with this root and this process's rights would see all that it can use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from coreatlas.doctor.checks import Check
from cpumodel.report import NodeReport, Source
from cpumodel.text import counted, listed
from nodeagent.readers.kubelet.checkpoint import CHECKPOINT_FILE
from nodeagent.readers.source import SourceReader
from nodeagent.roots.base import HostRoot
from nodeagent.roots.folder import FolderRoot
from nodeagent.scanner import Scanner

_HOST_PIDS = " Run the agent in the host's PID namespace (hostPID: true)."
# By source: the folder to mount, and what is lost without it.
_NEEDS = {
    "topology": ("/sys/devices", "there is no map"),
    "cgroups": ("/sys/fs/cgroup", "no container, drift or overlap is seen"),
    "container-names": ("/var/log/pods and /var/log/containers", "containers may have no names"),
    "processes": ("/proc", "threads' masks and host tasks are unknown"),
    "container-counters": ("/sys/fs/cgroup", "CPU time and throttling are unknown"),
    "cpu-usage": ("/proc", "load is unknown"),
    "kubelet-checkpoint": ("/var/lib/kubelet", "the kubelet's grants may be unknown"),
    "kubelet-config": ("the folder of the kubelet's configuration", "the reserved CPUs may be unknown"),
    "interrupts": ("/proc", "interrupts on held CPUs go unnoticed"),
    "systemd": ("/run/systemd/transient", "what a daemon-reload would do is unknown"),
}
_ESSENTIAL = ("topology", "cgroups")
_OF_CONTAINERS = ("processes", "container-counters")
_ESCAPE = re.compile(r"\\([0-7]{3})")


def check_node(root: HostRoot, path: str) -> Iterator[Check]:
    report = Scanner(root).scan().report
    sources = {source.name: source for source in report.sources}
    expected = {"interrupts": "/proc/interrupts is missing or masked"}
    if _has_systemd_scopes(root, report):
        expected["systemd"] = "no /run/systemd/transient"
    for name, why in expected.items():
        sources.setdefault(name, Source(name, "absent", why))
    is_mounted = isinstance(root, FolderRoot) and os.path.realpath(path) != "/"
    for source in sources.values():
        yield _of_source(source, report, path if is_mounted else "the agent's --root")
    if report.cmk or report.openshift:
        yield _of_environments(root)
    if is_mounted and os.path.exists("/proc/self/mountinfo"):
        yield from check_mounts(os.path.realpath(path), Path("/proc/self/mountinfo").read_text(errors="replace"))


def _of_source(source: Source, report: NodeReport, path: str) -> Check:
    name, (folder, loss) = f"node-{source.name}", _NEEDS.get(source.name, ("its folder", "its rules are unchecked"))
    mount = f"Mount {folder} from the host, read-only, at the same path under {path}."
    if source.name == "cgroups" and source.status == "ok" and not report.pods:
        return Check(name, "warning", "The cgroup tree holds no pod, so it may be a container's own.", mount)
    if source.status == "ok":
        return Check(name, "ok", f"It is read, but {source.detail}." if source.detail else "It is read.")
    if source.status == "absent" and source.name in _OF_CONTAINERS and not report.pods:
        return Check(name, "unchecked", "No container is in sight.")
    if re.search("permission denied|not permitted", source.detail, re.IGNORECASE):
        remedy = "Run the agent as root (runAsUser: 0), and under SELinux with the type spc_t."
    elif source.status == "error":
        remedy = (
            "Look at that file on the node. If it is as its program wrote it, report that with `coreatlas capture`."
        )
    else:
        remedy = mount + _HOST_PIDS * (source.name == "processes")
    is_error = source.status == "error" or source.name in _ESSENTIAL
    return Check(name, "error" if is_error else "warning", f"{loss[0].upper()}{loss[1:]}: {source.detail}.", remedy)


def _has_systemd_scopes(root: HostRoot, report: NodeReport) -> bool:
    """On cgroup v1, systemd leaves cpusets alone."""
    is_v2 = "cgroup.controllers" in (SourceReader(root, "").names("sys/fs/cgroup") or ())
    return is_v2 and any(".scope" in container.path for pod in report.pods or () for container in pod.containers)


def _of_environments(root: HostRoot) -> Check:
    if root.cpu_variables(1, ()) is not None:
        return Check("node-environments", "ok", "The CPU lists in processes' environments can be read.")
    return Check(
        "node-environments",
        "unchecked",
        "Processes' environments are closed, so the CPUs that CMK or CRI-O told a workload are unknown.",
        "With CMK or mixed CPUs, add the capabilities SYS_PTRACE and DAC_READ_SEARCH (agent.readEnvironments).",
    )


def check_mounts(folder: str, mountinfo: str) -> list[Check]:
    options: dict[str, list[str]] = {}  # A later mount hides an earlier one at its place or below.
    for fields in map(str.split, mountinfo.splitlines()):
        point = _ESCAPE.sub(lambda match: chr(int(match[1], 8)), fields[4])
        options = {other: flags for other, flags in options.items() if not Path(other).is_relative_to(point)}
        if Path(point).is_relative_to(folder):
            options[point] = fields[5].split(",")
    # The kernel's own mounts, and pods' volumes, come along below the folders that were asked for.
    asked = [point for point in options if not any(str(parent) in options for parent in Path(point).parents)]
    found = []
    if single := [point for point in options if Path(point).name in (CHECKPOINT_FILE, "kubelet.sock")]:
        message = f"{listed(single)} is mounted as a file, and goes stale when the kubelet replaces it."
        found.append(Check("node-mounts", "error", message, "Mount the folder that holds it."))
    if writable := [point for point in asked if "rw" in options[point]]:
        message = f"The agent only reads, but could write to {listed(writable)}."
        found.append(Check("node-mounts", "warning", message, "Mount with readOnly: true."))
    if asked and not found:
        found.append(Check("node-mounts", "ok", f"{counted(len(asked), 'mount')}, each a read-only folder."))
    return found
