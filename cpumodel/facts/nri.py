from msgspec import Struct


class NriFacts(Struct, frozen=True):
    pass
