"""The REST API and its schema."""

from typing import Any

from dashboard import environment

AUDIT_DAYS = environment.number("AUDIT_DAYS", 1, 36500) or 400

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "dashboard.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["dashboard.accounts.authentication.CanView"],
    "DEFAULT_RENDERER_CLASSES": ["dashboard.api.renderers.JsonRenderer"],
    "DEFAULT_PARSER_CLASSES": ["dashboard.api.parsers.JsonParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "dashboard.api.renderers.AlwaysJson",
    "EXCEPTION_HANDLER": "dashboard.api.errors.reply_to",
    "DEFAULT_SCHEMA_CLASS": "dashboard.api.schema.Schema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CoreAtlas",
    "DESCRIPTION": "Who holds each CPU of a Kubernetes cluster, whether the kernel agrees, and who held it before. "
    "CPU sets are kernel lists such as `0-1,4`. `null` means unknown. Later releases may add fields.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["dashboard.accounts.authentication.CanView"],
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}
