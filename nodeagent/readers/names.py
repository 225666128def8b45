"""The names of pods and containers, from the names of their logs. No log is ever opened."""

import re
from dataclasses import dataclass
from functools import lru_cache

from cpumodel.facts.pod_resources import PodResources
from cpumodel.report import Checkpoint, PodCgroup, PodName
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

POD_LOGS = "var/log/pods"
CONTAINER_LOGS = "var/log/containers"

# Kubernetes names cannot contain an underscore.
_POD_FOLDER = re.compile(r"(?P<namespace>[^_]+)_(?P<pod>[^_]+)_(?P<uid>[^_]+)")
_CONTAINER_LOG = re.compile(r"(?P<pod>[^_]+)_(?P<namespace>[^_]+)_(?P<name>[^_]+)-(?P<id>[0-9a-f]{8,64})\.log")
_LONGEST_FILE_NAME = 255


@dataclass(frozen=True)
class Names:
    pods: dict[str, PodName]
    containers: dict[str, tuple[PodName, str]]
    cut_ids: list[str]

    def of_container(self, container_id: str) -> tuple[PodName, str] | None:
        for cut in self.cut_ids:
            if container_id.startswith(cut):
                return self.containers[cut]
        return self.containers.get(container_id)


def read_names(source: SourceReader) -> Names | None:
    pod_folders, logs = source.names(POD_LOGS), source.names(CONTAINER_LOGS)
    if pod_folders is None and logs is None:
        return None
    return _parse_names(tuple(pod_folders or ()), tuple(logs or ()))


@lru_cache(maxsize=1)
def _parse_names(pod_folders: tuple[str, ...], logs: tuple[str, ...]) -> Names:
    names = Names({}, {}, [])
    for folder in pod_folders:
        if match := _POD_FOLDER.fullmatch(clean(folder)):
            names.pods[match["uid"]] = PodName(match["namespace"], match["pod"])
    for log in logs:
        # The kubelet cuts a long name to what the file system allows, which shortens the id.
        match = _CONTAINER_LOG.fullmatch(clean(log))
        if match and (len(match["id"]) == 64 or len(log) >= _LONGEST_FILE_NAME):
            names.containers[match["id"]] = (PodName(match["namespace"], match["pod"]), match["name"])
            if len(match["id"]) < 64:
                names.cut_ids.append(match["id"])
    return names


def pod_names(
    logs: Names | None,
    pods: list[PodCgroup],
    checkpoint: Checkpoint | None,
    listed: PodResources | None,
    known_before: dict[str, PodName],
) -> dict[str, PodName]:
    """The names of the pods that have a cgroup or a grant. A grant begins before the logs, and may outlast them."""
    entries = checkpoint.entries if checkpoint else {}
    by_grant = {(c.name, c.cpus): PodName(c.namespace, c.pod) for c in (listed.containers if listed else ())}
    found = {uid: by_grant[grant] for uid, grants in entries.items() for grant in grants.items() if grant in by_grant}
    found |= known_before
    if logs:
        found |= {pod.uid: named[0] for pod in pods for c in pod.containers if (named := logs.of_container(c.id))}
        found |= logs.pods
    return {uid: found[uid] for uid in {*entries, *(pod.uid for pod in pods)} if uid in found}
