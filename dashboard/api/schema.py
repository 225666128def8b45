"""Teaches drf-spectacular the model's types and this API's conventions."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiExample, OpenApiResponse, extend_schema

from cpumodel.codec import to_builtins
from cpumodel.cpuset import CpuSet
from dashboard.api.parameters import Query

F = TypeVar("F", bound=Callable[..., Any])

_CPU_LIST = {"type": "string", "pattern": r"^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$"}
_FIELD_ERRORS = {
    "type": "object",
    "description": "What is wrong, by the name of each parameter or field.",
    "additionalProperties": {
        "oneOf": [{"type": "array", "items": {"type": "string"}}, {"type": ["string", "integer"]}]
    },
}
TEXT = {"type": "string"}
_schemas: dict[str, Any] = {}


class Problem(msgspec.Struct):
    detail: str


class Schema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        """The method's own docstring; those of base classes are for developers."""
        return getattr(self.view, self.method.lower()).__doc__ or ""


def operation(
    name: str,
    summary: str,
    query: type[Query] | None,
    responses: dict[Any, Any],
    example: object = None,
    **details: Any,
) -> Callable[[F], F]:
    """Describe a view's method, with the errors that any route can give."""
    errors = {
        400: OpenApiResponse(_FIELD_ERRORS, "A parameter is unknown or has a bad value."),
        401: OpenApiResponse(Problem, "No valid credentials."),
        403: OpenApiResponse(Problem, "The role does not allow it."),
    }
    examples = (
        [OpenApiExample("Example", to_builtins(example), response_only=True, status_codes=[200])] if example else []
    )
    return extend_schema(
        operation_id=name,
        summary=summary,
        parameters=[query] if query else [],
        responses={**errors, **responses},
        examples=examples,
        **details,
    )


def list_operation(name: str, summary: str, query: type[Query], example: Sequence[msgspec.Struct]) -> Callable[[F], F]:
    page = _page_of(type(example[0]))
    responses = {(200, "application/json"): page, (200, "text/csv"): TEXT}
    return operation(name, summary, query, responses, page(None, None, example))


@cache
def _page_of(kind: Any) -> Any:
    fields: Any = [("next", str | None), ("previous", str | None), ("results", list[kind])]
    return msgspec.defstruct(f"{kind.__name__}Page", fields)


class StructExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: Any) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: AutoSchema, direction: Any) -> str:
        return self.get_name(auto_schema, direction)

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> Any:
        _, components = msgspec.json.schema_components(
            [self.target], schema_hook=_custom_schema, ref_template="#/components/schemas/{name}"
        )
        for name, schema in components.items():
            # A reply has every field, also those with a default. Limits on text are for agents' messages.
            schema["required"] = list(schema["properties"])
            for field in schema["properties"].values():
                field.pop("default", None)
                if field.pop("maxLength", None):
                    del field["pattern"]
            if _schemas.setdefault(name, schema) != schema:
                raise TypeError(f"two structs are called {name}, and the schema would describe only one")
            if name != self.target.__name__:
                component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)  # type: ignore[no-untyped-call]
                auto_schema.registry.register_on_missing(component)
        return components[self.target.__name__]


class BearerExtension(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "dashboard.accounts.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `coreatlas token create`."}


def _custom_schema(kind: type) -> dict[str, Any]:
    if kind is not CpuSet:
        raise NotImplementedError(kind)
    return dict(_CPU_LIST)
