from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Text
from cpumodel.limits import MAX_CPUS

CDI_KIND = "dra.k8s.io/cpu"


class DraFacts(Struct, frozen=True):
    """The CPUs of prepared claims by claim UID, from the CDI folder. Incomplete if a file of the driver's is broken.

    `reserved` is the running driver's, from its flag or its configuration file.
    """

    prepared: Annotated[dict[Text, CpuSet], Meta(max_length=MAX_CPUS)] = {}
    is_complete: bool = True
    reserved: CpuSet | None = None
