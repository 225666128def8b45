from collections.abc import Mapping
from typing import Any

from rest_framework.renderers import BaseRenderer

from cpumodel.codec import to_json


class JsonRenderer(BaseRenderer):
    """Renders the model's own types, so that the API and `inspect` cannot come apart."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return b"" if data is None else to_json(data)
