from msgspec import Struct


class CmkFacts(Struct, frozen=True):
    pass
