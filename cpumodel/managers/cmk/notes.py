"""The faults of CMK that no other code fits."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding
from cpumodel.managers.placing import misconfigured

CODE = "manager-misconfigured"


def note(
    key: str,
    title: str,
    message: str,
    remedy: str,
    confirm: str,
    cpus: CpuSet = NO_CPUS,
    subject: str = "cmk",
) -> Finding:
    return misconfigured(f"cmk/{key}", title, message, remedy, confirm, [subject], cpus)
