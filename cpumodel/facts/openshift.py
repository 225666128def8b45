"""What OpenShift's tuning left on a node. Part of the agent protocol: add fields with defaults only."""

from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CONTAINERS


class TunedCgroup(Struct, frozen=True, omit_defaults=True):
    """What CRI-O's hooks did to a container. Only a mixed-CPU container on cgroup v2 has a `cgroup-child`."""

    child_cpus: CpuSet | None = None
    invalid_partition: Text | None = None
    is_balanced: bool | None = None
    has_quota: bool | None = None


class OpenShiftFacts(Struct, frozen=True, omit_defaults=True):
    """`None` is unknown, and an empty set was looked for and is not configured."""

    reserved: CpuSet | None = None  # CRI-O's `infra_ctr_cpuset`.
    shared: CpuSet | None = None  # CRI-O's `shared_cpuset`.
    isolated: CpuSet | None = None  # The kernel's `isolcpus`, whatever its flags.
    is_partitioned: bool | None = None
    management: CpuSet | None = None  # Empty on a partitioned node until it has a profile.
    containers_limit: Count | None = None
    irq_cpus: CpuSet | None = None
    cgroups: Annotated[dict[Text, TunedCgroup], Meta(max_length=MAX_CONTAINERS)] = {}  # By container id.
