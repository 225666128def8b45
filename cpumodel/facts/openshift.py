from msgspec import Struct


class OpenShiftFacts(Struct, frozen=True):
    pass
