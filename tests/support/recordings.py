"""The recordings of a real kubelet, and the warning and critical findings that each gives with its objects."""

from tests.support.needs import CAPTURES

RECORDINGS = sorted(folder.name for folder in CAPTURES.iterdir() if folder.is_dir())
NEEDS_OBJECTS = {"pin-missing", "resize-stuck", "admission-loop"}
NEEDS_RATES = {"shared-pool-saturated", "pinned-throttled", "host-task-on-exclusive", "irq-on-exclusive"}
# Their kubelet still counts on a CPU that is offline.
UNPREDICTABLE = {"offline-v1": {"pool-fragmented"}, "offline-v2": {"pool-fragmented"}}
RECORDED_FINDINGS = {
    "drift": {"cpuset-drift", "exclusive-overlap"},
    "drift-daemon-reload": {"cpuset-drift", "exclusive-overlap"},
    "before-reload": {"reload-unsafe"},
    "offline-v1": {"restart-unsafe"},
    "after-reload": {"cpuset-drift", "exclusive-overlap"},
    "online-again-v1": {"cpuset-drift"},
    "fragmented": {"pool-fragmented"},
    "exhausted": {"pool-exhausted"},
    "resize-refused": {"resize-stuck"},
    "resize-gate-on": {"pin-missing"},
    "offline-v2": {"granted-cpu-offline", "pin-missing", "restart-unsafe"},
}


def unchecked_in(name):
    """With its objects. Only two recordings hold systemd's records, which do not matter on cgroup v1."""
    knows_reload = name in ("before-reload", "after-reload") or "v1" in name
    rates = set() if name == "policy-none" else NEEDS_RATES
    return rates | UNPREDICTABLE.get(name, set()) | (set() if knows_reload else {"reload-unsafe"})
