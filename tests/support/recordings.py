"""The recordings of a real kubelet, and the findings that each gives with its objects."""

from tests.support.needs import CAPTURES

RECORDINGS = sorted(folder.name for folder in CAPTURES.iterdir() if folder.is_dir())
NEEDS_OBJECTS = {"pin-missing", "resize-stuck", "admission-loop"}
# Their kubelet still counts on a CPU that is offline.
UNPREDICTABLE = {"offline-v1": {"pool-fragmented"}, "offline-v2": {"pool-fragmented"}}
RECORDED_FINDINGS = {
    "drift": {"cpuset-drift", "exclusive-overlap"},
    "drift-daemon-reload": {"cpuset-drift", "exclusive-overlap"},
    "after-reload": {"cpuset-drift", "exclusive-overlap"},
    "online-again-v1": {"cpuset-drift"},
    "fragmented": {"pool-fragmented"},
    "exhausted": {"pool-exhausted"},
    "resize-refused": {"resize-stuck"},
    "resize-gate-on": {"pin-missing"},
    "offline-v2": {"granted-cpu-offline", "pin-missing"},
}
