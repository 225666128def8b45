"""A CMK node: `ran/du/app` holds core 3,11, and `shop/web/app` is a shared task."""

import copy

import yaml

from tests.support.hosts import ALL_CPUS, CPU, Host

DU, WEB, PLAIN = "ran/du/app", "shop/web/app", "logs/shipper/app"
CORES = "cmk.intel.com/exclusive-cores"
ISOLATE = ("/opt/bin/cmk", "isolate", "--pool=exclusive", "l1app", "--", "--password=hunter2")
BOOKS = {
    "exclusive": {0: {"2,10": [], "3,11": ["5002"]}, 1: {}},
    "infra": {0: {"0,8,1,9": []}, 1: {"6,14,7,15": []}},
    "shared": {0: {}, 1: {"4,12": ["6002"]}},
}
MOVES = """\
!!python/object:intel.reconfigure.Procs
process_map:
  '5002': !!python/object:intel.reconfigure.Pid
    new_clist: 2,10
    old_clists:
    - 3,11
"""


def config_map(text, name="cmk-config-node", owner="", version="7", namespace="cmk-namespace"):
    metadata = {"name": name, "namespace": namespace, "resourceVersion": version, "annotations": {"Owner": owner}}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"config": text}}


def node_object(cores):
    metadata = {"name": "node", "labels": {"cmk.intel.com/cmk-node": "true"}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"capacity": {CORES: str(cores)}}}


class CmkNode:
    """A container's processes are a shell, the launcher, the task and its workload, with PIDs such as 5000 to 5003."""

    def __init__(self, folder, layout):
        self.host, self.layout = Host(folder), layout
        self.books = copy.deepcopy(BOOKS)
        self.owner, self.version, self.cores, self.extra = "", "7", 2, []
        self._pids = {}
        self.host.write(f"{CPU}/isolated", "2-5,10-13\n")
        self.host.start(PLAIN)
        self.start(DU, 5000, "3,11")
        self.start(WEB, 6000, "4,12")

    def start(self, subject, first_pid, mask):
        self.host.start(subject)
        self.host.set_policy_none()
        self.process(subject, first_pid, 1, ALL_CPUS, command=("bash", "-c", " ".join(ISOLATE)))
        self.process(subject, first_pid + 1, first_pid, ALL_CPUS, command=ISOLATE)
        self.process(subject, first_pid + 2, first_pid + 1, mask, command=ISOLATE)
        self.process(subject, first_pid + 3, first_pid + 2, mask, mask)

    def process(self, subject, pid, parent, *masks, command=("l1app", "--password=hunter2")):
        name = command[0].rpartition("/")[2]
        self.host.write(f"proc/{pid}/comm", f"{name}\n")
        self.host.write(f"proc/{pid}/cmdline", "\0".join(command) + "\0")
        self.host.write(f"proc/{pid}/environ", "TOKEN=hunter2\0")
        self.host.write(f"proc/{pid}/status", f"Name:\t{name}\nPPid:\t{parent}\nCpus_allowed_list:\t{masks[0]}\n")
        for thread, mask in enumerate(masks):
            self.host.write(f"proc/{pid}/task/{pid + 100 * thread}/status", f"Cpus_allowed_list:\t{mask}\n")
        if subject:
            self._pids.setdefault(subject, set()).add(pid)
            self.set_cpuset(subject, None)

    def set_cpuset(self, subject, cpus):
        self.host.write_cgroup(self.host.cgroups[subject], cpus, sorted(self._pids[subject]))

    def assign(self, cpus, *pids, pool="exclusive", socket=0):
        self.books.setdefault(pool, {}).setdefault(socket, {})[cpus] = [str(pid) for pid in pids]

    def write_directory(self):
        if (self.host.root / "etc/cmk").exists():
            self.host.remove("etc/cmk")
        self.host.write("etc/cmk/lock", "")
        for pool, sockets in self.books.items():
            self.host.write(f"etc/cmk/pools/{pool}/exclusive", str(int(pool.startswith("exclusive"))))
            for socket, lists in sockets.items():
                (self.host.root / f"etc/cmk/pools/{pool}/{socket}").mkdir()
                for cpus, pids in lists.items():
                    self.host.write(f"etc/cmk/pools/{pool}/{socket}/{cpus}/tasks", ",".join(pids))

    def objects(self):
        """Also brings the books up to date, wherever they are."""
        pods = [self.host.pod_object(subject.rpartition("/")[0]) for subject in (DU, WEB, PLAIN)]
        pods[0]["spec"]["containers"][0]["resources"] = {"limits": {CORES: "1"}}
        objects = [node_object(self.cores), *pods, *self.extra]
        if self.layout == "directory":
            self.write_directory()
            return objects
        return [*objects, config_map(yaml.safe_dump(self.books), owner=self.owner, version=self.version)]

    def document(self, **options):
        return self.host.document(*self.objects(), **options)


def found(document):
    return sorted((finding["code"], finding["cpus"]) for finding in document["findings"])


def unchecked(document):
    return {entry["code"] for entry in document["unchecked"]}
