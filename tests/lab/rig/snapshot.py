"""Runs on the node: prints its CPU-related files as JSON, {path: [kind, content]}, for pack.py.

tar will not do, because sysfs and procfs misreport file sizes, and packing is
left to the host because it would take minutes on an emulated CPU.
"""

import glob
import json
import os

TREES = ["/sys/devices/system/cpu", "/sys/devices/system/node"]
SKIPPED_DIRS = {"power", "hotplug", "vulnerabilities"}
SKIPPED_FILES = {"uevent", "crash_notes", "crash_notes_size", "vmstat", "subsystem", "driver", "firmware_node"}
CGROUP_FILES = {
    "cgroup.controllers",
    "cgroup.events",
    "cgroup.procs",
    "cgroup.subtree_control",
    "cgroup.threads",
    "cgroup.type",
    "cpu.cfs_period_us",
    "cpu.cfs_quota_us",
    "cpu.max",
    "cpu.pressure",
    "cpu.shares",
    "cpu.stat",
    "cpu.weight",
    "cpuacct.stat",
    "cpuacct.usage",
    "cpuacct.usage_percpu",
    "tasks",
}
V1_HIERARCHIES = {"cpuset", "cpu,cpuacct", "systemd", "unified"}
FILES = [
    "/proc/cgroups",
    "/proc/cmdline",
    "/proc/cpuinfo",
    "/proc/interrupts",
    "/proc/mounts",
    "/proc/stat",
    "/proc/uptime",
    "/proc/1/mountinfo",
    "/proc/self/mountinfo",
    "/proc/sys/kernel/hostname",
    "/proc/sys/kernel/osrelease",
    "/proc/irq/default_smp_affinity",
    "/proc/irq/*/smp_affinity_list",
    "/proc/irq/*/effective_affinity_list",
    "/var/lib/kubelet/*_state",
    "/var/lib/kubelet/config.yaml",
    "/run/systemd/transient/*.scope",
    "/run/systemd/transient/*.scope.d/50-AllowedCPUs.conf",
]
NAMES_ONLY = ["/var/log/pods/*/*/*.log", "/var/log/containers/*.log"]

found = {}


def add_file(path):
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            data = b""
            while chunk := os.read(descriptor, 16384):
                data += chunk
        finally:
            os.close(descriptor)
    except OSError:  # write-only, or its process has gone
        return
    found[path] = ("file", data.decode("latin-1"))


def add_tree(path, wanted):
    found[path] = ("directory", "")
    for entry in list(os.scandir(path)):
        if not wanted(entry):
            continue
        if entry.is_symlink():
            found[entry.path] = ("link", os.readlink(entry.path))
        elif entry.is_dir():
            add_tree(entry.path, wanted)
        else:
            add_file(entry.path)


def in_topology(entry):
    return not (entry.name in SKIPPED_DIRS or entry.name in SKIPPED_FILES or entry.name.startswith("memory"))


def in_cgroups(entry):
    if not entry.is_dir():
        return entry.name in CGROUP_FILES or entry.name.startswith("cpuset.")
    if os.path.dirname(entry.path) == "/sys/fs/cgroup" and os.path.isdir("/sys/fs/cgroup/cpuset"):
        return os.path.basename(os.path.realpath(entry.path)) in V1_HIERARCHIES
    return True


def add_process(path):
    for name in ("status", "stat", "cgroup", "comm", "cmdline", "cpuset"):
        add_file(f"{path}/{name}")
    try:
        tasks = os.listdir(f"{path}/task")
    except OSError:
        return
    for task in tasks:
        add_file(f"{path}/task/{task}/status")
        add_file(f"{path}/task/{task}/stat")


# What changes fastest goes first, so that checkpoint, cgroups and processes agree.
for pattern in FILES:
    for file in glob.glob(pattern):
        add_file(file)
add_tree("/sys/fs/cgroup", in_cgroups)
for process in glob.glob("/proc/[0-9]*"):
    add_process(process)
for pod in glob.glob("/var/log/pods/*"):
    found[pod] = ("directory", "")
for pattern in NAMES_ONLY:
    for file in glob.glob(pattern):
        found[file] = ("file", "")
for tree in TREES:
    add_tree(tree, in_topology)
print(json.dumps(found))
