"""What OpenShift's tuning left on a node. Part of the agent protocol: add fields with defaults only."""

from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CONTAINERS, MAX_CPUS


class TunedCgroup(Struct, frozen=True, omit_defaults=True):
    """What CRI-O's hooks did to a container. Only a mixed-CPU container on cgroup v2 has a `cgroup-child`.

    `told_shared` and `told_exclusive` are its `OPENSHIFT_SHARED_CPUS` and `OPENSHIFT_ISOLATED_CPUS`.
    """

    child_cpus: CpuSet | None = None
    invalid_partition: Text | None = None
    is_balanced: bool | None = None
    has_quota: bool | None = None
    told_shared: CpuSet | None = None
    told_exclusive: CpuSet | None = None
    lacks_variables: bool = False  # They were looked for, and are closed to the agent or not set.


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
    # The CPUs of Guaranteed containers, by the value of their `pm_qos_resume_latency_us` and `scaling_governor`.
    resume_latencies: Annotated[dict[Text, CpuSet], Meta(max_length=MAX_CPUS)] = {}
    governors: Annotated[dict[Text, CpuSet], Meta(max_length=MAX_CPUS)] = {}
