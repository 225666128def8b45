"""An OpenShift node built from the documentation: 0,8 reserved, 1,9 mixed, and the rest isolated."""

import json

from cpumodel.assemble import build_document
from cpumodel.codec import to_builtins
from cpumodel.cpuset import CpuSet
from cpumodel.moments import to_datetime
from cpumodel.object_files import ObjectSet
from cpumodel.objects import objects_for
from cpumodel.report import NodeReport
from tests.support.hosts import CONFIG, CPU, Host

RUNTIMES = "etc/crio/crio.conf.d/99-runtimes.conf"
MIXED_FILE = "etc/kubernetes/openshift-workload-mixed-cpus"
PINNING_FILE = "etc/kubernetes/openshift-workload-pinning"
RESOURCE = "workload.openshift.io/enable-shared-cpus"
ROLE = {"node-role.kubernetes.io/du": ""}
PHY = "ran/du/phy"
LAYOUTS = ("v1", "v2-runc", "v2-crun", "v2-runc-partition", "v2-crun-partition")


def profile(name="du", cpu=(), metadata=(), conditions=(), **spec):
    sets = {"reserved": "0,8", "shared": "1,9", "isolated": "2-7,10-15", **dict(cpu)}
    return {
        "apiVersion": "performance.openshift.io/v2",
        "kind": "PerformanceProfile",
        "metadata": {"name": name, **dict(metadata)},
        "spec": {"cpu": sets, "workloadHints": {"mixedCpus": True}, "nodeSelector": ROLE, **spec},
        "status": {"conditions": [{"type": condition, "status": "True"} for condition in conditions]},
    }


def node(name="node", labels=ROLE, annotations=None, capacity=None):
    return {
        "kind": "Node",
        "metadata": {"name": name, "labels": labels, "annotations": annotations},
        "status": {"capacity": {"cpu": "16", RESOURCE: "256"} if capacity is None else capacity},
    }


def document_from(report, *raw_objects, **notes):
    given = ObjectSet()
    given.add(raw_objects)
    objects = objects_for("node", {kind: known.values() for kind, known in given.trimmed.items()}, **notes)
    return to_builtins(build_document("node", to_datetime(0), report or NodeReport(), objects=objects))


def found(document):
    """Each finding's code, or for a misconfiguration the part of its key that says which."""
    return sorted(
        f["key"].split("/")[1] if f["code"] == "manager-misconfigured" else f["code"] for f in document["findings"]
    )


def unchecked(document):
    return {entry["code"] for entry in document["unchecked"]}


class OpenShiftHost(Host):
    """`ran/du/phy` was granted 2,10 and opted in. `objects` is what the API serves, by name."""

    def __init__(self, root, layout="v2-runc"):
        super().__init__(root, layout[:2], runtime="crio")
        self.layout = layout
        self.objects = {"node": node(), "profile": profile()}
        self.remove(CONFIG)
        self.write(f"{CPU}/nohz_full", "2-7,10-15\n")
        self.set_kubelet_reserved("0-1,8-9")
        self.set_crio("0,8", "1,9")
        self.write(MIXED_FILE, '{"shared_cpus": {"containers_limit": 256}}')
        self.write("proc/cmdline", "root=/dev/sda4 isolcpus=managed_irq,2-7,10-15 nohz_full=2-7,10-15\n")
        self.add("shop/web/app")
        self.add("db/pg/app", "4,12")
        self.add_mixed(PHY, "2,10")

    def judged(self):
        return self.document(*self.objects.values())

    def set_kubelet_reserved(self, cpus):
        config = {"kind": "KubeletConfiguration", "cpuManagerPolicy": "static", "reservedSystemCPUs": cpus}
        self.write("etc/kubernetes/kubelet.conf", json.dumps(config))

    def set_crio(self, reserved, shared=None):
        shared_line = f'shared_cpuset = "{shared}"\n' if shared else ""
        self.write(RUNTIMES, f'[crio.runtime]\ninfra_ctr_cpuset = "{reserved}"  # Sandboxes.\n{shared_line}')

    def add(self, subject, cpus=None, annotations=(), runtime_class=None, asks=None):
        pod, _, name = subject.rpartition("/")
        self.start(subject, cpus, qos="guaranteed" if asks else None)
        size = asks or (cpus and len(CpuSet.parse(cpus)))
        raw = self.objects[pod] = self.pod_object(pod, **({name: size} if size else {}))
        raw["metadata"]["annotations"].update(annotations)
        raw["spec"]["runtimeClassName"] = runtime_class
        return raw

    def add_mixed(self, subject, grant):
        self.add(subject, grant, {f"cpu-shared.crio.io/{subject.split('/')[2]}": "enable"}, "performance-du")
        both, scope = f"{grant},1,9", self.cgroups[subject]
        self.set_cpuset(subject, both)
        self.set_variables(subject, OPENSHIFT_ISOLATED_CPUS=grant, OPENSHIFT_SHARED_CPUS="1,9")
        if "crun" in self.layout:
            self.write_cgroup(scope, both, [])
            self.cgroups[subject] = f"{scope}/container"
            self.set_cpuset(subject, both)
        if self.layout != "v1":
            self.write_cgroup(f"{self.cgroups[subject]}/cgroup-child", grant, [])
        if "partition" in self.layout:
            self.write(f"{self.cgroups[subject]}/cgroup-child/cpuset.cpus.partition", "isolated\n")
            for folder in (scope, self.cgroups[subject]):
                self.write(f"{folder}/cpuset.cpus.effective", "1,9\n")

    def set_variables(self, subject, **variables):
        entries = {"TOKEN": "hunter2", **variables, "PIN": "424242"}
        self.write(f"proc/{self.pids[subject]}/environ", "".join(f"{k}={v}\0" for k, v in entries.items()))

    def partition(self):
        """Confines `shop/web/app` to what is not reserved, and adds the management container `dns/dns/app`."""
        self.write(PINNING_FILE, '{"management": {"cpuset": "0,8"}}')
        workload = '[crio.runtime.workloads.management]\nresources = { "cpushares" = 0, "cpuset" = "0,8" }\n'
        self.write("etc/crio/crio.conf.d/99-workload-pinning.conf", workload)
        self.objects["node"]["status"]["capacity"]["management.workload.openshift.io/cores"] = "16k"
        self.add("dns/dns/app", annotations={"target.workload.openshift.io/management": "{}"})
        self.set_cpuset("dns/dns/app", "0,8")
        self.set_cpuset("shop/web/app", "3,5-7,11,13-15")

    def take_7_and_15_offline(self):
        self.write(f"{CPU}/online", "0-6,8-14\n")
        self.write(f"{CPU}/offline", "7,15\n")
        self.write(f"{CPU}/present", "0-15\n")
        self.write_checkpoint(default=str(CpuSet.parse(self.shared_pool) - CpuSet.parse("7,15")))

    def remove_files(self):
        """As an agent sees the node without the mounts."""
        for path in ("etc/crio", MIXED_FILE, PINNING_FILE):
            if (self.root / path).exists():
                self.remove(path)
