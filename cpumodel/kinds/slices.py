from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind


class Slice(Struct, frozen=True):
    name: str


def trim(fields: Fields) -> Slice | None:
    return None


KIND = Kind(
    "ResourceSlice",
    "slices",
    "resource.k8s.io",
    ["v1", "v1beta2", "v1beta1"],
    "resourceslices",
    trim,
    lambda _: [],
    "spec.driver=dra.cpu",
)
