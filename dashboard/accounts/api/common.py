from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from dashboard.accounts.validation import MOST_NAMESPACES


@extend_schema_field({"type": "array", "items": {"type": "string"}, "maxItems": MOST_NAMESPACES})
class Namespaces(serializers.Field[list[str], list[str], list[str], Any]):
    def __init__(self) -> None:
        meaning = "Limits a viewer to these. Null is all of them, and an empty list none."
        super().__init__(required=False, allow_null=True, help_text=meaning)

    def to_internal_value(self, data: object) -> list[str]:
        if not (isinstance(data, list) and all(isinstance(name, str) for name in data)):
            raise ValidationError("Give a list of names, or null for all namespaces.")
        return data
