from rest_framework import serializers
from rest_framework.exceptions import APIException

from dashboard.accounts.validation import MOST_NAMESPACES


class LastAdminError(APIException):
    status_code = 409


def namespaces_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=63),
        required=False,
        allow_null=True,
        max_length=MOST_NAMESPACES,
        help_text="Limits a viewer to these. Null is all of them, and an empty list none.",
    )
