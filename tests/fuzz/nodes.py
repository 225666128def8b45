"""The nodes that fuzzing starts from: one for each CPU manager, built as the other tests build them."""

import json
import tarfile
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nodeagent.capture import record_node
from nodeagent.roots.base import SMALL_FILE_BYTES, HostRoot, ReadError, too_large
from nodeagent.roots.folder import FolderRoot
from tests.managers.test_missing_inputs import balloons, dra, koordinator_beside_static, openshift, topology_aware
from tests.support import nri_nodes
from tests.support.cmk_nodes import CmkNode
from tests.support.dra_nodes import UPF, WEB
from tests.support.hosts import CHECKPOINT, CPU, Host
from tests.support.manifests import node_object, rejected_pod
from tests.support.needs import CAPTURES

_FROM_A_REAL_KUBELET = {
    "coreatlas/List.pb": "api/podresources-list.pb",
    "coreatlas/GetAllocatableResources.pb": "api/podresources-allocatable.pb",
    **{path: path for path in (f"var/lib/kubelet/{name}_manager_state" for name in ("cpu", "memory"))},
    "var/lib/kubelet/config.yaml": "var/lib/kubelet/config.yaml",
}


class SeedNode(NamedTuple):
    files: dict
    objects: list


class MemoryRoot(HostRoot):
    def __init__(self, files):
        super().__init__()
        self._files, self._folders = dict(files), {}
        for path in files:
            self._list(path)

    def changed(self, path, content):
        """A copy that shares what it can, since listing every file again would cost more than a scan."""
        other = MemoryRoot({})
        other._files, other._folders = {**self._files, path: content}, dict(self._folders)
        if path not in self._files:
            other._list(path)
        return other

    def read(self, path, limit=SMALL_FILE_BYTES):
        if path in self._folders:
            raise ReadError(path, "it is not a regular file")
        if len(self._files.get(path, b"")) > limit:
            raise too_large(path, limit)
        return self._files.get(path)

    def entries(self, path):
        return self._folders.get(self._resolve_folder(path))

    def _link_target(self, resolved_path):
        return None

    def _list(self, path):
        is_folder = False
        while path:
            path, _, name = path.rpartition("/")
            self._folders[path], is_folder = {**self._folders.get(path, {}), name: is_folder}, True


def _kubelet(folder, version="v2", driver="systemd"):
    host = Host(folder, version, driver)
    host.start(UPF, "1,9")
    host.start(WEB)
    host.set_quota(host.cgroups[UPF], 2)
    host.set_allowed_cpus(UPF, "0-15")
    host.run_on_host(900, "poller", "1", ticks=500, last_cpu=1)
    host.run_on_host(901, "kubelet", "0-15")
    host.write("proc/901/cmdline", "kubelet\0--config=/var/lib/kubelet/config.yaml\0--kube-reserved\0cpu=500m\0")
    host.write(
        "proc/interrupts", f"{' '.join(f'CPU{cpu}' for cpu in range(16))}\n 24: {'7 ' * 16} PCI-MSI 1-edge eth0\n"
    )
    host.write("proc/cmdline", "ro isolcpus=managed_irq,domain,2-3 nohz_full=2-3 hugepages=4\n")
    host.write("proc/sys/kernel/hostname", "node\n")
    host.write("proc/stat", "".join(f"cpu{cpu} 9 0 4 70 1 0 2 0 0 0\n" for cpu in ("", *range(16))))
    for cpu in range(16):
        host.write(f"{CPU}/cpu{cpu}/cpu_capacity", "1024\n" if cpu % 8 < 4 else "512\n")
    pods = [host.pod_object("telco/upf", app=2), host.pod_object("shop/web"), rejected_pod("late", 9)]
    return host, [node_object(), *pods]


def _real_kubelet(folder):
    host, objects = _kubelet(folder, "v1", "cgroupfs")
    with tarfile.open(CAPTURES / "drift/capture.tar.gz") as archive:
        for path, member in _FROM_A_REAL_KUBELET.items():
            (host.root / path).parent.mkdir(exist_ok=True)
            (host.root / path).write_bytes(archive.extractfile(member).read())
    return host, objects


def _nri_with_cache(folder):
    host, objects = topology_aware(folder)
    host.remove("var/lib/nri-resource-policy/containers")
    host.write(nri_nodes.CACHE, nri_nodes.cache("topology-aware", {UPF: "4-5,12-13"}))
    return host, objects


def _dra_with_driver(folder):
    host, objects = dra(folder)
    host.write(f"proc/{host.pids[WEB]}/comm", "dracpu\n")
    host.write(f"proc/{host.pids[WEB]}/cmdline", "dracpu\0--config=/etc/driver.yaml\0")
    volume = f"var/lib/kubelet/pods/{host.uid(WEB)}/volumes/kubernetes.io~configmap/config"
    host.write(f"{volume}/driver.yaml", "reservedCPUs: 0,8\n")
    return host, objects


def _unusual(folder):
    """k3s with drop-ins, the newest checkpoint, the memory manager, and four NUMA nodes."""
    host, objects = _kubelet(folder)
    host.remove("proc/901")
    arguments = ["config-dir=/etc/kubelet.d", "feature-gates=PodLevelResourceManagers=true", "reserved-cpus=0,8"]
    host.write("etc/rancher/k3s/config.yaml", json.dumps({"kubelet-arg": arguments}))
    host.write("var/lib/kubelet/kubeadm-flags.env", 'ARGS="--kube-reserved=cpu=500m --root-dir /var/lib/kubelet"\n')
    options = {"cpuManagerPolicyOptions": {"full-pcpus-only": "true"}, "cpuManagerReconcilePeriod": "1m5s"}
    host.write("etc/kubelet.d/10-cpus.conf", json.dumps({**options, "topologyManagerPolicy": "restricted"}))
    uid = host.uid(UPF)
    state = {"policyName": "static", "defaultCpuSet": host.shared_pool, "entries": {uid: {"app": "1,9"}}}
    state |= {"baselines": {uid: {"app": {"baseline": "1,9"}}}, "podEntries": {uid: {"cpuSet": "1,9"}}}
    host.write(CHECKPOINT, json.dumps({"data": json.dumps(state), "checksum": 1}))
    memory = {"policyName": "Static", "entries": {uid: {"app": [{"numaAffinity": [0]}]}}}
    host.write("var/lib/kubelet/memory_manager_state", json.dumps(memory))
    host.remove("sys/devices/system/node")
    for node in range(4):
        cpus = [cpu for cpu in range(16) if cpu % 8 // 2 == node]
        host.write(f"sys/devices/system/node/node{node}/cpulist", f"{','.join(map(str, cpus))}\n")
        host.write(f"sys/devices/system/node/node{node}/distance", "10 12 32 32\n")
        for cpu in cpus:
            host.write(f"{CPU}/cpu{cpu}/topology/core_id", f"{cpu % 4}\n")
            host.write(f"{CPU}/cpu{cpu}/topology/physical_package_id", f"{node // 2}\n")
    return host, objects


def _cmk(layout):
    def build(folder):
        node = CmkNode(folder, layout)
        return node.host, node.objects()

    return build


@cache
def seed_nodes():
    """Each has only the files that the agent reads."""
    managers = [_dra_with_driver, balloons, _nri_with_cache, koordinator_beside_static]
    managers += [_cmk("configmap"), _cmk("directory"), topology_aware, _unusual]
    nodes = []
    for build in (_kubelet, _real_kubelet, openshift("v2-crun-partition", True).values[0], *managers):
        with tempfile.TemporaryDirectory() as folder:
            host, objects = build(Path(folder))
            recording = record_node(FolderRoot(folder))
            # What a capture redacts is what most needs fuzzing.
            wanted = [path for path in recording.files if (host.root / path).is_file()]
            files = {**recording.files, **{path: (host.root / path).read_bytes() for path in wanted}}
            nodes.append(SeedNode(files, json.loads(json.dumps(objects))))
    return nodes
