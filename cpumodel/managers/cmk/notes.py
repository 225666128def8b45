"""The faults of CMK that no other code fits."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding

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
    return Finding(
        code=CODE,
        key=f"cmk/{key}",
        severity="info",
        title=title,
        cpus=cpus,
        subjects=[subject],
        message=message,
        remedy=remedy,
        confirm=confirm,
    )
