"""Records what a scan reads. Each reader redacts the files of its own that could hold a secret."""

from nodeagent.readers.hostname import read_node_name
from nodeagent.roots.base import HostRoot
from nodeagent.roots.recording import RecordingRoot
from nodeagent.scanner import Scanner

_KERNEL_ARGUMENTS = "proc/cmdline"
_CPU_ARGUMENTS = (
    b"isolcpus=",
    b"nohz_full=",
    b"rcu_nocbs",
    b"irqaffinity=",
    b"systemd.cpu_affinity=",
    b"tuned.non_isolcpus=",
    b"nosmt",
)


def record_node(root: HostRoot) -> RecordingRoot:
    recording = RecordingRoot(root)
    Scanner(recording).scan()
    read_node_name(recording)
    # Several readers use the kernel's arguments, so those are redacted once, here.
    if arguments := recording.files.get(_KERNEL_ARGUMENTS):
        kept = [word for word in arguments.partition(b" -- ")[0].split() if word.startswith(_CPU_ARGUMENTS)]
        recording.redact(_KERNEL_ARGUMENTS, b" ".join(kept) + b"\n")
    return recording
