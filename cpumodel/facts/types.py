from typing import Annotated

from msgspec import Meta

from cpumodel.limits import MAX_TEXT

# PostgreSQL cannot store a NUL, and no real name has a control character.
Text = Annotated[str, Meta(max_length=MAX_TEXT, pattern=r"\A[ -\U0010ffff]*+\Z")]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
