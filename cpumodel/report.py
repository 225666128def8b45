"""The raw facts that an agent reads on its node. Part of the agent protocol: add fields with defaults only."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.cmk import CmkFacts
from cpumodel.facts.dra import DraFacts
from cpumodel.facts.host import HostProcesses, Rates
from cpumodel.facts.nri import NriFacts
from cpumodel.facts.numbering import Numbering
from cpumodel.facts.openshift import OpenShiftFacts
from cpumodel.facts.pod_resources import PodResources
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CONTAINERS, MAX_CPUS
from cpumodel.topology import Topology

Qos = Literal["Guaranteed", "Burstable", "BestEffort"]


class Source(Struct, frozen=True, gc=False):
    name: Text
    status: Literal["ok", "absent", "error"]
    detail: Text = ""


class Quota(Struct, frozen=True, omit_defaults=True, gc=False):
    """The tightest CPU quota on a cgroup or its ancestors, and the file that sets it. Neither, where there is none."""

    millicores: Count | None = None
    file: Text | None = None


class ContainerCgroup(Struct, frozen=True, omit_defaults=True, gc=False):
    """A container or a sandbox; cgroups do not tell them apart. `command` is read for unnamed ones only.

    `allowed_cpus` is systemd's `AllowedCPUs` for its scope, and is empty where systemd has no such setting.
    `memory_nodes` is read for those that look pinned.
    """

    id: Text
    path: Text
    running: bool
    name: Text | None = None
    enforced: CpuSet | None = None
    affinity: CpuSet | None = None
    has_own_cpuset: bool = False
    command: Text | None = None
    has_uneven_affinity: bool = False  # Its threads' masks differ from each other.
    allowed_cpus: CpuSet | None = None
    quota: Quota | None = None
    memory_nodes: Annotated[list[Count], Meta(max_length=MAX_CPUS)] | None = None

    @property
    def is_pause(self) -> bool:
        return self.command in ("pause", "pod")  # OpenShift calls its pause program `pod`.


class PodCgroup(Struct, frozen=True, gc=False):
    uid: Text
    qos: Qos
    containers: Annotated[list[ContainerCgroup], Meta(max_length=MAX_CONTAINERS)]


class PodName(Struct, frozen=True, gc=False):
    namespace: Text
    name: Text


class Checkpoint(Struct, frozen=True):
    """The kubelet's `cpu_manager_state`. `entries` is by pod UID, then by container name."""

    policy: Text
    default_cpus: CpuSet
    entries: dict[Text, dict[Text, CpuSet]] = {}
    baselines: dict[Text, dict[Text, CpuSet]] = {}
    pod_sets: dict[Text, CpuSet] = {}  # Pods that were granted one set, which their entries divide.
    entries_by_id: dict[Text, CpuSet] = {}  # Format v1 knows containers by their ids.
    is_checksum_right: bool | None = None


class KubeletConfig(Struct, frozen=True):
    """`reserved_millicores` counts only where `reserved_cpus` is not given."""

    policy: Text = "none"
    options: dict[Text, Text] = {}
    topology_policy: Text = "none"
    reconcile_seconds: Annotated[float, Meta(ge=0, le=86400)] = 10.0
    reserved_cpus: CpuSet | None = None
    reserved_millicores: Count = 0
    topology_scope: Text = "container"
    memory_policy: Text = "None"
    topology_options: dict[Text, Text] = {}
    has_pod_level_managers: bool = False
    is_policy_unstated: bool = False
    are_flags_hidden: bool = False  # The kubelet's command line, which overrides its files, was out of sight.


class NodeReport(Struct, frozen=True, kw_only=True):
    """A part is `None` when its source is absent or unreadable; `sources` says which."""

    topology: Topology | None = None
    numbering: Numbering | None = None
    pods: Annotated[list[PodCgroup], Meta(max_length=MAX_CONTAINERS)] | None = None
    pod_names: dict[Text, PodName] = {}
    checkpoint: Checkpoint | None = None
    kubelet_config: KubeletConfig | None = None
    memory_nodes: dict[Text, dict[Text, list[Count]]] | None = None  # The memory manager's, keyed like grants.
    pod_resources: PodResources | None = None
    dra: DraFacts | None = None
    openshift: OpenShiftFacts | None = None
    cmk: CmkFacts | None = None
    nri: NriFacts | None = None
    kernel_args: Annotated[dict[Text, Text], Meta(max_length=100)] | None = None
    host: HostProcesses | None = None
    rates: Rates | None = None
    sources: Annotated[list[Source], Meta(max_length=100)] = []


class CpuCounters(Struct, frozen=True, array_like=True, gc=False):
    """A cgroup's CPU time and throttling. Without a quota controller the last three are unknown."""

    usage_usec: Count | None
    periods: Count | None
    throttled_periods: Count | None
    throttled_usec: Count | None


class ContainerCounters(Struct, frozen=True, array_like=True, gc=False):
    """`recent` is the growth since the previous reading, `interval_ms` ago; the first reading has none."""

    short_id: Text
    total: CpuCounters
    recent: CpuCounters | None = None
    interval_ms: Count = 0


def short_id(container_id: str) -> str:
    """The prefix that runtimes print, which is enough to tell one node's containers apart."""
    return container_id[:13]
