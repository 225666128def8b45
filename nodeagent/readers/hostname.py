"""The node's name, where none is given."""

import re

from nodeagent.readers.source import SourceReader
from nodeagent.roots.base import HostRoot


def read_node_name(root: HostRoot) -> str | None:
    """The host name in lower case, as the kubelet takes it."""
    source = SourceReader(root, "hostname")
    for file in ("proc/sys/kernel/hostname", "etc/hostname"):
        if name := source.parsed(file, as_node_name):
            return name
    return None


def as_node_name(text: str) -> str:
    return re.sub(r"[^a-z0-9._-]+", "-", text.strip().lower()).lstrip("._-")[:253]
