"""Find the pods and containers in the cgroup tree, wherever the kubelet's root is in it."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from cpumodel.limits import MAX_CONTAINERS
from cpumodel.report import Qos
from nodeagent.readers.source import SourceReader

CGROUP_FOLDER = "sys/fs/cgroup"
MAX_CGROUPS = 50_000
MAX_DEPTH = 32

_SYSTEMD_POD = r"(?:.*-)?kubepods(?:-(?P<qos>burstable|besteffort))?-pod(?P<uid>[^.:]+)\.slice"
_ID = r"(?P<id>[0-9a-f]{64})"
# The second form is a systemd kubelet beside a cgroupfs runtime, which makes one folder outside the pod tree.
_POD_BY_NAME = re.compile(rf"{_SYSTEMD_POD}(?::[a-z-]+:{_ID})?")
_POD_BY_PATH = re.compile(r".*/kubepods/(?:(?P<qos>burstable|besteffort)/)?pod(?P<uid>[^/]+)")
_CONTAINER = re.compile(rf"(?:(?:cri-containerd|crio|docker)-)?{_ID}(?:\.scope)?")  # Not CRI-O's crio-conmon-<id>.
_ABOVE_PODS = re.compile(r"(?:kubelet|kubepods|burstable|besteffort)(?:\.slice)?$")
_QOS: dict[str | None, Qos] = {None: "Guaranteed", "burstable": "Burstable", "besteffort": "BestEffort"}


@dataclass
class FoundContainer:
    id: str
    folder: str
    descendants: list[str]


@dataclass
class FoundPod:
    qos: Qos
    containers: dict[str, FoundContainer] = field(default_factory=dict)


@dataclass
class CgroupTree:
    """`top` is the hierarchy that has the cpusets. `folders` is every cgroup in it, pods or not."""

    top: str
    is_v1: bool
    pods: dict[str, FoundPod] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    shape: dict[str, int | None] = field(default_factory=dict)  # How many children each has, if it was looked into.

    @property
    def has_pod_root(self) -> bool:
        """A kubelet makes it before any pod. Without it, this is not the tree that the kubelet sees."""
        return bool(self.pods) or any("kubepods" in folder for folder in self.folders)

    @cached_property
    def containers(self) -> list[FoundContainer]:
        """Once the walk is over."""
        return [container for pod in self.pods.values() for container in pod.containers.values()]


def read_ahead(source: SourceReader, tree: CgroupTree, folders: Iterable[str], name: str) -> None:
    """That file in each of these cgroups of a v2 tree."""
    if not tree.is_v1:
        source.read_ahead(tree.top, [folder[len(tree.top) + 1 :] for folder in folders], name)


class _UnknownTreeError(Exception):
    """Part of the tree is out of sight, and a partial list would make containers look finished."""


def read_cgroup_tree(
    source: SourceReader, leaves: Container[str] = (), last: CgroupTree | None = None
) -> CgroupTree | None:
    """`leaves` are taken to have no children still. The `last` tree stands if no cgroup has come or gone."""
    if not source.subfolders(CGROUP_FOLDER):
        return None
    is_v2 = source.parsed(f"{CGROUP_FOLDER}/cgroup.controllers", str) is not None
    is_v1 = not is_v2 and source.subfolders(f"{CGROUP_FOLDER}/cpuset") is not None
    top = f"{CGROUP_FOLDER}/cpuset" if is_v1 else CGROUP_FOLDER
    if last and last.top == top and source.root.has_shape(top, last.shape):
        return last
    walk = _Walk(source, CgroupTree(top, is_v1), leaves)
    try:
        walk.search(walk.tree.top)
    except _UnknownTreeError:
        return None
    return walk.tree


class _Walk:
    def __init__(self, source: SourceReader, tree: CgroupTree, leaves: Container[str]) -> None:
        self.tree = tree
        self._leaves = leaves
        self._source = source
        self._containers = 0

    def search(self, folder: str) -> None:
        for child in self._children(folder):
            by_name = _POD_BY_NAME.fullmatch(child.rpartition("/")[2])
            match = by_name or _POD_BY_PATH.fullmatch(child)
            if not match:
                self.search(child)
                continue
            uid = match["uid"].replace("_", "-") if by_name else match["uid"]
            pod = self.tree.pods.setdefault(uid, FoundPod(_QOS[match["qos"]]))
            if by_name and by_name["id"]:
                self._add(pod, by_name["id"], child)
            else:
                for inner in self._children(child):
                    if container := _CONTAINER.fullmatch(inner.rpartition("/")[2]):
                        self._add(pod, container["id"], inner)
            if len(self.tree.pods) > MAX_CONTAINERS:
                self._give_up(self.tree.top, f"it has more than the limit of {MAX_CONTAINERS} pods")

    def _add(self, pod: FoundPod, container_id: str, folder: str) -> None:
        self._containers += 1
        if self._containers > MAX_CONTAINERS:
            self._give_up(self.tree.top, f"it has more than the limit of {MAX_CONTAINERS} containers and sandboxes")
        pod.containers[container_id] = FoundContainer(container_id, folder, self._descendants(folder))

    def _descendants(self, folder: str) -> list[str]:
        """Whatever a container makes below itself is part of it, even another Kubernetes."""
        return [found for child in self._children(folder) for found in (child, *self._descendants(child))]

    def _children(self, folder: str) -> list[str]:
        self.tree.folders.append(folder)
        if len(self.tree.folders) > MAX_CGROUPS:
            self._give_up(self.tree.top, f"it has more than the limit of {MAX_CGROUPS} cgroups")
        if folder in self._leaves:
            return []
        if folder.count("/") - self.tree.top.count("/") > MAX_DEPTH:
            self._source.fail(folder, f"it is nested deeper than the limit of {MAX_DEPTH} cgroups")
            return []
        failures = self._source.failures
        names = self._source.subfolders(folder)
        if self._source.failures > failures and (folder == self.tree.top or _ABOVE_PODS.search(folder)):
            raise _UnknownTreeError
        children = [f"{folder}/{name}" for name in names or ()]
        self.tree.shape |= {folder: len(children), **dict.fromkeys(children)}
        return children

    def _give_up(self, folder: str, reason: str) -> None:
        self._source.fail(folder, reason)
        raise _UnknownTreeError
