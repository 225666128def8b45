"""What a PerformanceProfile and workload partitioning put on a node."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.openshift import OpenShiftFacts
from cpumodel.fields import Fields
from cpumodel.structured import parse_json
from nodeagent.readers.context import ScanContext
from nodeagent.readers.openshift.crio import DROP_INS, CrioConfig, read_crio_config
from nodeagent.readers.openshift.hooks import has_mixed_container, read_cpu_setting, read_tuned_cgroups
from nodeagent.readers.source import SourceReader

SOURCE = "openshift"
FOLDERS: tuple[str, ...] = ()  # These files change only with a reboot.

_MIXED_FILE = "etc/kubernetes/openshift-workload-mixed-cpus"
_PINNING_FILE = "etc/kubernetes/openshift-workload-pinning"
_OPERATORS_DROP_INS = {"99-runtimes.conf", "99-workload-pinning.conf", "01-workload-pinning-default.conf"}


def read(source: SourceReader, context: ScanContext) -> OpenShiftFacts | None:
    # Any other node has these folders too, and is not at fault when they are closed to the agent.
    quiet = SourceReader(source.root, SOURCE)
    is_marked = has_mixed_container(context) or any(
        quiet.parsed(file, str) is not None for file in (_MIXED_FILE, _PINNING_FILE)
    )
    if not (is_marked or _OPERATORS_DROP_INS.intersection(quiet.names(DROP_INS) or ())):
        return None
    crio = read_crio_config(source)
    if crio == CrioConfig() and not is_marked:
        return None
    failures = source.failures
    pinned = source.parsed(_PINNING_FILE, _parse_pinning)
    management = crio.management if crio and crio.management is not None else pinned
    is_known = crio is not None and source.failures == failures
    return OpenShiftFacts(
        reserved=crio.reserved if crio else None,
        shared=crio.shared if crio else None,
        isolated=source.parsed("proc/cmdline", _parse_isolcpus),  # `record_node` redacts it, for all its readers.
        is_partitioned=True if management is not None else False if is_known else None,
        management=management,
        containers_limit=source.parsed(_MIXED_FILE, _parse_limit),
        irq_cpus=source.parsed("proc/irq/default_smp_affinity", CpuSet.parse_mask),
        cgroups=read_tuned_cgroups(source, context, crio),
        resume_latencies=read_cpu_setting(source, context, "power/pm_qos_resume_latency_us"),
        # Unlike cpufreq's frequencies, the governor's name is read without disturbing the CPU.
        governors=read_cpu_setting(source, context, "cpufreq/scaling_governor"),
    )


def _parse_pinning(text: str) -> CpuSet:
    return Fields(parse_json(text)).cpus("management", "cpuset") or NO_CPUS


def _parse_limit(text: str) -> int | None:
    limit = Fields(parse_json(text)).integer("shared_cpus", "containers_limit")
    if limit is not None and limit < 0:
        raise ValueError("shared_cpus.containers_limit is negative")
    return limit


def _parse_isolcpus(text: str) -> CpuSet | None:
    """`None` for a list in one of the kernel's rarer forms, which the operator never writes."""
    values = [word.partition("=")[2] for word in text.partition(" -- ")[0].split() if word.startswith("isolcpus=")]
    items = [item for value in values for item in value.strip('"').split(",")]
    try:
        return CpuSet.parse(",".join(item for item in items if item not in ("domain", "managed_irq", "nohz")))
    except ValueError:
        return None
