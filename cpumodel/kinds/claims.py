from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind


class Claim(Struct, frozen=True):
    name: str


def trim(fields: Fields) -> Claim | None:
    return None


KIND = Kind(
    "ResourceClaim", "claims", "resource.k8s.io", ["v1", "v1beta2", "v1beta1"], "resourceclaims", trim, lambda _: []
)
