"""Builds a node's files in a folder.

The machine has 16 CPUs on two sockets: NUMA 0 is 0-3,8-11, NUMA 1 is 4-7,12-15, and n and n+8 are siblings.
"""

import hashlib
import json
import shutil
import uuid
from datetime import UTC, datetime
from itertools import count

from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.codec import to_builtins
from cpumodel.cpuset import CpuSet
from cpumodel.facts.host import Rates
from cpumodel.object_files import ObjectSet
from nodeagent.roots.folder import FolderRoot
from nodeagent.sampling import CounterSampler
from nodeagent.scanner import Scan, Scanner

ALL_CPUS = "0-15"
CPU = "sys/devices/system/cpu"
CHECKPOINT = "var/lib/kubelet/cpu_manager_state"
CONFIG = "var/lib/kubelet/config.yaml"
UNITS = "run/systemd/transient"
CALM = Rates(interrupts=[], running_tasks=[], throttled={}, saturated=[])
_PREFIXES = {"containerd": ("cri-containerd-", ""), "crio": ("crio-", "crio-"), "docker": ("docker-", "")}


def document_of(root, *raw_objects, is_single_moment=False):
    """The document of a node called `node`, joined with objects as the API serves them.

    Unless it is a single moment, the node has been calm for the minutes that rates need.
    """
    scan = Scanner(root).scan()
    return document_from(scan if is_single_moment else _calm(scan), *raw_objects, is_single_moment=is_single_moment)


def _calm(scan):
    return Scan(replace(scan.report, rates=CALM), scan.counters)


def document_from(scan, *raw_objects, is_single_moment=False):
    given = ObjectSet()
    given.add(raw_objects)
    counters = CounterSampler().sample(scan.counters, 0)
    objects, now = given.of_node("node"), datetime.now(UTC)
    document = build_document("node", now, scan.report, counters, objects=objects, is_single_moment=is_single_moment)
    assert [finding.code for finding in document.findings if not finding.confirm] == []
    return to_builtins(document)


def by_subject(document):
    return {container["subject"]: container for container in document["containers"]}


def source(document, name):
    return next(source for source in document["sources"] if source["name"] == name)


def codes(document):
    return sorted(finding["code"] for finding in document["findings"])


def alarms(document):
    """The codes of the warning and critical findings."""
    return sorted(finding["code"] for finding in document["findings"] if finding["severity"] != "info")


def only(document, code):
    (finding,) = (finding for finding in document["findings"] if finding["code"] == code)
    return finding


def unchecked(document):
    return {entry["code"] for entry in document["unchecked"]}


def with_init(pod, name="setup", is_sidecar=False):
    """Makes one of a pod's containers an init container. A plain one that does not run has finished."""
    for part, usual, early in (
        ("spec", "containers", "initContainers"),
        ("status", "containerStatuses", "initContainerStatuses"),
    ):
        pod[part][early] = [one for one in pod[part][usual] if one["name"] == name]
        pod[part][usual] = [one for one in pod[part][usual] if one["name"] != name]
    status = pod["status"]["initContainerStatuses"][0]
    if is_sidecar:
        pod["spec"]["initContainers"][0]["restartPolicy"] = "Always"
    elif "waiting" in status["state"]:
        status["state"] = {"terminated": {}}
    return pod


class Host:
    """A healthy node with the static policy and CPUs 0 and 8 reserved. Containers are named `namespace/pod/name`."""

    all_cpus = ALL_CPUS

    def __init__(self, root, version="v2", driver="systemd", runtime="containerd", under="", kubelet_root=""):
        self.root = root
        self.uids = {}
        self.cgroups = {}
        self.pids = {}
        self.grants = {}
        self._is_v1, self._driver, self._runtime, self._kubelet_root = version != "v2", driver, runtime, kubelet_root
        self._top = "/".join(filter(None, ["sys/fs/cgroup", "cpuset" * self._is_v1, under]))
        self._shared = []
        self._next_pid = count(100, 10)
        self._write_machine()
        if version == "hybrid":
            self.write("sys/fs/cgroup/unified/cgroup.controllers", "\n")
        if not self._is_v1:
            self.write("sys/fs/cgroup/cgroup.controllers", "cpuset cpu\n")
        self.write_cgroup(f"{self._top}/system.slice", None, [1])
        self.run_on_host(1, "systemd", self.all_cpus)
        (root / UNITS).mkdir(parents=True, exist_ok=True)
        self.write(CONFIG, 'kind: KubeletConfiguration\ncpuManagerPolicy: static\nreservedSystemCPUs: "0,8"\n')
        self.write_checkpoint()

    def document(self, *raw_objects, **options):
        return document_of(FolderRoot(str(self.root)), *raw_objects, **options)

    def pod_object(self, pod, **cpus_by_container):
        """The Pod `namespace/name` as the API would serve it. It is Guaranteed if `cpus_by_container` is given."""
        namespace, name = pod.split("/")
        names = [s.split("/")[2] for s in dict.fromkeys((*self.grants, *self.cgroups)) if s.startswith(f"{pod}/")]
        names = list(filter(None, dict.fromkeys([*names, *cpus_by_container])))
        sizes = {c: {"cpu": str(cpus), "memory": "64Mi"} for c, cpus in cpus_by_container.items()}
        containers = [
            {"name": c, "resources": {"requests": dict(sizes[c]), "limits": dict(sizes[c])} if c in sizes else {}}
            for c in names
        ]
        statuses = [
            {"name": c, "containerID": f"containerd://{container_id(f'{pod}/{c}')}", "state": {"running": {}}}
            if f"{pod}/{c}" in self.cgroups
            else {"name": c, "state": {"waiting": {}}}
            for c in names
        ]
        return {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"namespace": namespace, "name": name, "uid": self.uid(pod), "labels": {}, "annotations": {}},
            "spec": {"nodeName": "node", "containers": containers},
            "status": {
                "phase": "Running",
                "qosClass": "Guaranteed" if sizes else "Burstable",
                "containerStatuses": statuses,
            },
        }

    def set_policy_none(self):
        """Call it after starting containers, which writes a static checkpoint."""
        self.write(CONFIG, "kind: KubeletConfiguration\ncpuManagerPolicy: none\n")
        self.write(CHECKPOINT, '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}')

    def report(self):
        return Scanner(FolderRoot(str(self.root))).scan().report

    def write(self, path, content):
        """Replace a file in one step, as the kubelet does."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(".draft")
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(file)

    def remove(self, path):
        target = self.root / path
        shutil.rmtree(target) if target.is_dir() else target.unlink()

    @property
    def shared_pool(self):
        return str(CpuSet.parse(self.all_cpus) - CpuSet.union(map(CpuSet.parse, self.grants.values())))

    def write_checkpoint(self, default=None):
        entries = {}
        for subject, cpus in self.grants.items():
            entries.setdefault(self.uid(subject), {})[subject.split("/")[2]] = cpus
        default = self.shared_pool if default is None else default
        self.write(CHECKPOINT, json.dumps({"policyName": "static", "defaultCpuSet": default, "entries": entries}))

    def uid(self, subject):
        pod = "/".join(subject.split("/")[:2])
        return self.uids.setdefault(pod, str(uuid.uuid5(uuid.NAMESPACE_URL, pod)))

    def grant(self, subject, cpus, reconcile=True):
        """An entry in the checkpoint, and nothing else."""
        self.grants[subject] = cpus
        self.write_checkpoint()
        if reconcile:
            self.reconcile()

    def reconcile(self):
        for subject in self._shared:
            self.set_cpuset(subject, self.shared_pool)

    def start(self, subject, cpus=None, qos=None, reconcile=True, sandbox=True):
        """Start a container, on the shared pool or with a grant of `cpus`."""
        namespace, pod, name = subject.split("/")
        pod_folder = self.pod_folder(subject, qos or ("guaranteed" if cpus else "burstable"))
        if cpus:
            self.grant(subject, cpus, reconcile)
        else:
            self._shared.append(subject)
        if not (self.root / pod_folder).exists():
            self.write_cgroup(pod_folder, None, [])
            if sandbox:
                self._run(f"{namespace}/{pod}/", pod_folder, None, "pause")
        self.write(f"var/log/pods/{namespace}_{pod}_{self.uid(subject)}/{name}/0.log", "")
        self.write(f"var/log/containers/{pod}_{namespace}_{name}-{container_id(subject)}.log", "")
        self._run(subject, pod_folder, cpus or self.shared_pool, "worker")

    def delete_pod(self, pod, release=True):
        subjects = [subject for subject in self.cgroups if subject.startswith(f"{pod}/")]
        self.remove(self.cgroups[subjects[0]].rpartition("/")[0])
        for subject in subjects:
            shutil.rmtree(self.root / f"proc/{self.pids[subject]}", ignore_errors=True)
        self._shared = [subject for subject in self._shared if subject not in subjects]
        if release:
            self.grants = {subject: cpus for subject, cpus in self.grants.items() if not subject.startswith(f"{pod}/")}
            self.write_checkpoint()
            self.reconcile()

    def set_cpuset(self, subject, cpus):
        self.set_affinity(subject, cpus, cpus)
        self.write_cgroup(self.cgroups[subject], cpus, [self.pids[subject]])

    def set_affinity(self, subject, *thread_masks):
        pid = self.pids[subject]
        for thread, mask in enumerate(thread_masks, start=pid):
            self.write(f"proc/{pid}/task/{thread}/status", f"Name:\tworker\nCpus_allowed_list:\t{mask}\n")

    def run_on_host(self, pid, command, mask, flags=0, ticks=0, last_cpu=0):
        """A process of one thread, outside every pod."""
        stat = f"{pid} ({command}) S 0 0 0 0 -1 {flags} 0 0 0 0 {ticks} 0 {'0 ' * 23}{last_cpu} 0 0\n"
        for folder in (f"proc/{pid}", f"proc/{pid}/task/{pid}"):
            self.write(f"{folder}/status", f"Name:\t{command}\nCpus_allowed_list:\t{mask}\n")
            self.write(f"{folder}/stat", stat)

    def write_interrupts(self, rows):
        """`rows` has each interrupt's name and its counts by CPU, by its number or its label."""
        lines = [" " * 11 + "".join(f"CPU{cpu:<8}" for cpu in range(16))]
        for irq, (name, counts) in rows.items():
            columns = "".join(f" {counts.get(cpu, 0):>10}" for cpu in range(16))
            lines.append(f"{irq:>3}:{columns}   PCI-MSI 1-edge      {name}")
        self.write("proc/interrupts", "\n".join(lines) + "\n")

    def set_quota(self, folder, cpus):
        """`None` lifts it."""
        if self._is_v1:
            folder = folder.replace("/cpuset/", "/cpu,cpuacct/", 1)
            self.write(f"{folder}/cpu.cfs_quota_us", f"{round(cpus * 50_000) if cpus else -1}\n")
            self.write(f"{folder}/cpu.cfs_period_us", "50000\n")
        else:
            self.write(f"{folder}/cpu.max", f"{round(cpus * 100_000) if cpus else 'max'} 100000\n")

    def set_allowed_cpus(self, subject, cpus):
        """systemd's own record of a container's CPUs."""
        scope = self.cgroups[subject].rpartition("/")[2]
        self.write(f"{UNITS}/{scope}.d/50-AllowedCPUs.conf", f"[Scope]\nAllowedCPUs=\nAllowedCPUs={cpus}\n")

    def write_cgroup(self, folder, cpus, pids):
        """Without `cpus`, the cgroup inherits all of them."""
        self.write(f"{folder}/cpuset.cpus", f"{cpus or self.all_cpus * self._is_v1}\n")
        self.write(
            f"{folder}/{'cpuset.effective_cpus' if self._is_v1 else 'cpuset.cpus.effective'}",
            f"{cpus or self.all_cpus}\n",
        )
        self.write(f"{folder}/cgroup.procs", "".join(f"{pid}\n" for pid in pids))

    def pod_folder(self, subject, qos):
        levels = [*filter(None, [self._kubelet_root]), "kubepods", *([] if qos == "guaranteed" else [qos])]
        if self._driver == "cgroupfs":
            return "/".join([self._top, *levels, f"pod{self.uid(subject)}"])
        levels.append(f"pod{self.uid(subject).replace('-', '_')}")
        return "/".join([self._top, *("-".join(levels[: depth + 1]) + ".slice" for depth in range(len(levels)))])

    def _run(self, subject, pod_folder, cpus, program):
        systemd_prefix, cgroupfs_prefix = _PREFIXES[self._runtime]
        name = container_id(subject)
        name = f"{systemd_prefix}{name}.scope" if self._driver == "systemd" else cgroupfs_prefix + name
        folder = self.cgroups[subject] = f"{pod_folder}/{name}"
        pid = self.pids[subject] = next(self._next_pid)
        self.write(f"proc/{pid}/comm", f"{program}\n")
        self.set_affinity(subject, cpus or self.all_cpus, cpus or self.all_cpus)
        if self._is_v1:
            accounts = folder.replace("/cpuset/", "/cpu,cpuacct/", 1)
            self.write(f"{accounts}/cpuacct.usage", "2500000000\n")
            self.write(f"{accounts}/cpu.stat", "nr_periods 40\nnr_throttled 4\nthrottled_time 250000000\n")
        else:
            self.write(
                f"{folder}/cpu.stat", "usage_usec 2500000\nnr_periods 40\nnr_throttled 4\nthrottled_usec 250000\n"
            )
        if self._driver == "systemd":
            self.write(f"{UNITS}/{name}", "[Scope]\nDelegate=yes\n")
        self.set_quota(folder, None)
        self.write_cgroup(folder, cpus, [pid])

    def _write_machine(self):
        self.write(f"{CPU}/online", f"{self.all_cpus}\n")
        self.write(f"{CPU}/isolated", "\n")
        self.write("proc/stat", "".join(f"cpu{cpu} 100 0 100 800 0 0 0 0 0 0\n" for cpu in range(16)))
        for socket, cpus in enumerate(("0-3,8-11", "4-7,12-15")):
            self.write(f"sys/devices/system/node/node{socket}/cpulist", f"{cpus}\n")
            for cpu in CpuSet.parse(cpus):
                self.write(f"{CPU}/cpu{cpu}/topology/core_cpus_list", f"{cpu % 8},{cpu % 8 + 8}\n")
                self.write(f"{CPU}/cpu{cpu}/topology/package_cpus_list", f"{cpus}\n")
                self.write(f"{CPU}/cpu{cpu}/topology/physical_package_id", f"{socket}\n")


def container_id(subject):
    return hashlib.sha256(subject.encode()).hexdigest()
