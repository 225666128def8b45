"""The shape of OpenShift's `manager-misconfigured` findings."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding
from cpumodel.managers.openshift.tuning import NAME
from cpumodel.managers.placing import misconfigured

CODE = "manager-misconfigured"


def note(
    key: str, title: str, subjects: list[str], message: str, remedy: str, confirm: str | None, cpus: CpuSet = NO_CPUS
) -> Finding:
    """One that rests on the API's objects has `NAME` among its subjects, so that it stays open without them."""
    return misconfigured(f"{NAME}/{key}", title, message, remedy, confirm, subjects, cpus)
