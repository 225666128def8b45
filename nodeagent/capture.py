"""Records what a scan reads. Each reader redacts the files of its own that could hold a secret."""

from cpumodel.structured import decode_text
from nodeagent.readers.hostname import read_node_name
from nodeagent.readers.kernel_args import KERNEL_ARGUMENTS, kept_words
from nodeagent.roots.base import HostRoot
from nodeagent.roots.recording import RecordingRoot
from nodeagent.scanner import Scanner


def record_node(root: HostRoot) -> RecordingRoot:
    recording = RecordingRoot(root)
    Scanner(recording).scan()
    read_node_name(recording)
    # Several readers use the kernel's arguments, so those are redacted once, here.
    if arguments := recording.files.get(KERNEL_ARGUMENTS):
        recording.redact(KERNEL_ARGUMENTS, " ".join(kept_words(decode_text(arguments))).encode() + b"\n")
    return recording
