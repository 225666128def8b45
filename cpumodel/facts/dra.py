from msgspec import Struct


class DraFacts(Struct, frozen=True):
    pass
