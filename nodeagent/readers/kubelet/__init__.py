"""The kubelet's sources: its flags, configuration, checkpoints and PodResources socket."""

from dataclasses import dataclass

from msgspec.structs import replace

from cpumodel.facts.pod_resources import PodResources
from cpumodel.report import Checkpoint, KubeletConfig, Source
from nodeagent.readers.kubelet.checkpoint import CHECKPOINT_FILE, read_checkpoint
from nodeagent.readers.kubelet.config import read_config
from nodeagent.readers.kubelet.flags import FlagReader
from nodeagent.readers.kubelet.memory import read_memory_nodes
from nodeagent.readers.kubelet.pod_resources import PodResourcesReader
from nodeagent.readers.source import SourceReader
from nodeagent.roots.base import HostRoot

# The usual place, then MicroK8s's and k0s's.
_ROOT_FOLDERS = ("var/lib/kubelet", "var/snap/microk8s/common/var/lib/kubelet", "var/lib/k0s/kubelet")


@dataclass(frozen=True)
class KubeletReading:
    folder: str
    checkpoint: Checkpoint | None
    config: KubeletConfig | None
    memory_nodes: dict[str, dict[str, list[int]]] | None
    pod_resources: PodResources | None
    sources: list[Source]


class KubeletReader:
    def __init__(self, root: HostRoot) -> None:
        self._root = root
        self._flags = FlagReader(root)
        self._pod_resources = PodResourcesReader()
        self._asked: tuple[object, PodResources | None, Source] | None = None

    def read(self, is_full: bool, container_ids: frozenset[str], may_search: bool) -> KubeletReading:
        state, settings, memory = (SourceReader(self._root, f"kubelet-{n}") for n in ("checkpoint", "config", "memory"))
        flags = self._flags.read(settings, may_search or (is_full and self._flags.has_lost_kubelet))
        folder = self._folder(flags.get("root-dir"))
        checkpoint, config = read_checkpoint(state, folder), read_config(settings, flags, folder)
        config = config and replace(config, are_flags_hidden=not self._flags.sees_kubelet)
        memory_nodes = read_memory_nodes(memory, folder)
        state_status = state.status(checkpoint is not None, f"no /{folder}/{CHECKPOINT_FILE}")
        if checkpoint and checkpoint.is_checksum_right is False:
            state_status = Source(
                state.name, "ok", "its checksum is wrong, so the kubelet would refuse it at its next start"
            )
        if may_search:
            self._pod_resources.forget()
        # The socket has a rate limit, so between full scans it is asked only when its answer is likely to differ.
        if is_full or self._asked is None or self._asked[0] != (checkpoint, container_ids):
            socket = SourceReader(self._root, "pod-resources")
            answer = self._pod_resources.read(socket, folder)
            self._asked = (checkpoint, container_ids), answer, socket.status(answer is not None)
        _, pod_resources, socket_status = self._asked
        optional = [s for s in (memory.status(memory_nodes is not None), socket_status) if s.status != "absent"]
        sources = [state_status, settings.status(config is not None, "no configuration in a known place"), *optional]
        return KubeletReading(folder, checkpoint, config, memory_nodes, pod_resources, sources)

    def _folder(self, given: str | None) -> str:
        """An agent in a pod may have the folder mounted at the usual place, wherever it is on the host."""
        quiet = SourceReader(self._root, "")
        folders = (*([given.strip("/")] if given else ()), *_ROOT_FOLDERS)
        return next(
            (f for f in folders if quiet.parsed(f"{f}/{CHECKPOINT_FILE}", bool, 2**22) is not None or quiet.failures),
            folders[0],
        )
