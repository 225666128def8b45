from typing import Literal

from msgspec import Struct

Status = Literal["ok", "warning", "error", "unchecked"]


class Check(Struct, frozen=True):
    """Several may share a name. `remedy` is null where there is nothing to do."""

    name: str
    status: Status
    message: str
    remedy: str | None = None


def in_units(size: float) -> str:
    return f"{size / 2**30:.1f} GiB" if size >= 2**30 else f"{size / 2**20:.1f} MiB"
