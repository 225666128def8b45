from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind


class CmkConfig(Struct, frozen=True):
    name: str


def trim(fields: Fields) -> CmkConfig | None:
    return None


KIND = Kind("ConfigMap", "cmk_configs", "", ["v1"], "configmaps", trim, lambda _: [], needs_namespace=True)
