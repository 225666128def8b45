from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind


class Profile(Struct, frozen=True):
    name: str


def trim(fields: Fields) -> Profile | None:
    return None


KIND = Kind(
    "PerformanceProfile", "profiles", "performance.openshift.io", ["v2"], "performanceprofiles", trim, lambda _: []
)
