from collections.abc import Mapping
from typing import IO, Any

import msgspec
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from dashboard.garbage import collector

_LIMIT_BYTES = 2**20


class JsonParser(BaseParser):
    """Refuses a body that is too large or too deep with a 400, where the stock parser would fail."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(_LIMIT_BYTES + 1)
        collector.note_left_behind(len(body))
        if len(body) > _LIMIT_BYTES:
            raise ParseError("The body is larger than the limit of 1 MiB.")
        try:
            return msgspec.json.decode(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ParseError(f"The body is not valid JSON: {error}") from error
