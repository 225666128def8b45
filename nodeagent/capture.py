"""Records what a scan reads, less anything that could be a secret."""

import json

from nodeagent.readers.hostname import read_node_name
from nodeagent.readers.kubelet_config import CONFIG_FILE, to_config_fields
from nodeagent.roots.base import HostRoot
from nodeagent.roots.recording import RecordingRoot
from nodeagent.scanner import Scanner

_KERNEL_ARGUMENTS = "proc/cmdline"
_CPU_ARGUMENTS = (b"isolcpus=", b"nohz_full=")


def record_node(root: HostRoot) -> RecordingRoot:
    recording = RecordingRoot(root)
    report = Scanner(recording).scan().report
    read_node_name(recording)
    # The kubelet's configuration can hold credentials, and so can the kernel's arguments.
    if report.kubelet_config:
        recording.files[CONFIG_FILE] = json.dumps(to_config_fields(report.kubelet_config), indent=2).encode()
    elif recording.files.pop(CONFIG_FILE, None) is not None:
        recording.unreadable[CONFIG_FILE] = "it could not be parsed, and so was left out of the capture"
    if arguments := recording.files.get(_KERNEL_ARGUMENTS):
        kept = [word for word in arguments.partition(b" -- ")[0].split() if word.startswith(_CPU_ARGUMENTS)]
        recording.files[_KERNEL_ARGUMENTS] = b" ".join(kept) + b"\n"
    return recording
