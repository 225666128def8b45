"""Who may use each route. `tests/dashboard/test_routes.py` fails for one that is missing here."""

from django.urls import URLResolver, get_resolver

from dashboard.web.views import page_pattern

# `limited` is a viewer of some namespaces only, and `nobody` has no credentials.
ADMINS = frozenset({"admin"})
OPERATORS = ADMINS | {"operator"}
VIEWERS = OPERATORS | {"viewer"}
TENANTS = VIEWERS | {"limited"}
ANYONE = TENANTS | {"agent", "nobody"}

_API = {
    "nodes/": {"GET": TENANTS},
    "nodes/<str:name>/": {"GET": TENANTS},
    "nodes/<str:name>/svg/": {"GET": TENANTS},
    "nodes/<str:name>/usage/": {"GET": TENANTS},
    "nodes/<str:name>/container-usage/": {"GET": TENANTS},
    "nodes/<str:name>/compare/<str:other>/": {"GET": TENANTS},
    "pods/<str:namespace>/<str:name>/": {"GET": TENANTS},
    "search/": {"GET": TENANTS},
    "assignments/": {"GET": TENANTS},
    "pools/": {"GET": TENANTS},
    "fit/": {"POST": TENANTS},
    "capacity/": {"GET": TENANTS},
    "waste/": {"GET": TENANTS},
    "findings/": {"GET": TENANTS},
    "incidents/": {"GET": TENANTS},
    "events/": {"GET": TENANTS},
    "cpu-hours/": {"GET": TENANTS},
    "unchecked/": {"GET": VIEWERS},
    "preflight/": {"GET": VIEWERS},
    "outliers/": {"GET": VIEWERS},
    "acceptances/": {"GET": VIEWERS, "POST": OPERATORS},
    "acceptances/<int:id>/": {"GET": VIEWERS, "DELETE": OPERATORS},
    "alerting/": {"GET": VIEWERS},
    "alerts/": {"GET": VIEWERS},
    "alerts/<int:id>/": {"GET": VIEWERS},
    "alerts/<int:id>/acknowledgement/": {"POST": OPERATORS, "DELETE": OPERATORS},
    "alert-rules/": {"GET": VIEWERS, "POST": OPERATORS},
    "alert-rules/preview/": {"POST": VIEWERS},
    "alert-rules/<int:id>/": {"GET": VIEWERS, "PATCH": OPERATORS, "DELETE": OPERATORS},
    "receivers/": {"GET": VIEWERS, "POST": ADMINS},
    "receivers/<int:id>/": {"GET": VIEWERS, "PATCH": ADMINS, "DELETE": ADMINS},
    "receivers/<int:id>/test/": {"POST": ADMINS},
    "deliveries/": {"GET": VIEWERS},
    "silences/": {"GET": VIEWERS, "POST": OPERATORS},
    "silences/<int:id>/": {"GET": VIEWERS, "DELETE": OPERATORS},
    "users/": {"GET": ADMINS, "POST": ADMINS},
    "users/<int:id>/": {"GET": ADMINS, "PATCH": ADMINS, "DELETE": ADMINS},
    "tokens/": {"GET": ADMINS, "POST": ADMINS},
    "tokens/<int:id>/": {"GET": ADMINS, "DELETE": ADMINS},
    "audit/": {"GET": ADMINS},
    "session/": {"GET": ANYONE, "POST": ANYONE, "DELETE": ANYONE},
    "schema/": {"GET": TENANTS},
    "docs/": {"GET": TENANTS},
}
API_ROUTES = {f"api/v1/{route}": methods for route, methods in _API.items()} | {"metrics": {"GET": VIEWERS}}

# Django's plain views hold no data about the cluster. Each has a path to try.
OPEN_ROUTES = {
    "healthz": "/healthz",
    "readyz": "/readyz",
    "oidc/start": "/oidc/start",
    "oidc/callback": "/oidc/callback",
    r"^docs/findings/(?P<code>[a-z-]+)(?:\.md)?$": "/docs/findings/cpuset-drift",
    page_pattern(): "/nodes/edge-07",
}

SOCKETS = {"ws/v1/agent/": frozenset({"agent"}), "ws/v1/live/": TENANTS, "": frozenset()}


def routed_views(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routed_views(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback
