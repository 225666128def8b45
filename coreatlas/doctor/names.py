"""Variables that look like settings and have no effect. No message quotes a value, which may be a secret."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from coreatlas.doctor.checks import Check

_PLAIN = """
    AGENT_AUDIENCE AGENT_SERVICE_ACCOUNT ALERTS_FILE ALLOWED_HOSTS API_PORT AUDIT_DAYS CA_FILE CMK_NAMESPACE DATA_DIR
    DEMO EMAIL_FROM HISTORY_DAYS HOST HSTS_SECONDS IN_CLUSTER KUBECONFIG KUBECONFIG_OUT LOG_FORMAT LOG_LEVEL MAX_AGENTS
    MAX_AGENTS_PER_TOKEN MAX_VIEWERS MAX_VIEWERS_PER_USER NODE NODES NO_LOCAL_AGENT OIDC_ADMIN_GROUPS OIDC_CA_FILE
    OIDC_CLIENT_ID OIDC_GROUPS_CLAIM OIDC_ISSUER OIDC_LABEL OIDC_OPERATOR_GROUPS OIDC_SCOPES OIDC_SESSION_HOURS
    OIDC_USERNAME_CLAIM OIDC_VIEWER_GROUPS PORT PUBLIC_URL PULSE_FILE ROOT SEED SERVER SETTLE_SECONDS TLS_CERT
    TLS_KEY TOKEN_REVIEW_KUBECONFIG TRUSTED_PROXIES USAGE_5M_DAYS USAGE_HOURLY_DAYS USAGE_RAW_HOURS
"""
_ALSO_AS_FILES = """
    AGENT_TOKEN DATABASE_URL HEARTBEAT_URL OIDC_CLIENT_SECRET OIDC_NAMESPACE_GROUPS REDIS_URL SECRET_KEY SMTP_URL TOKEN
"""
_PREFIX = "COREATLAS_"
_NAMES = [*_PLAIN.split(), *(f"{name}{suffix}" for name in _ALSO_AS_FILES.split() for suffix in ("", "_FILE"))]
SETTINGS = frozenset(_PREFIX + name for name in _NAMES)
# What the kubelet sets for each Service whose name starts with ours.
_SERVICE_LINK = re.compile(r".*_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_[0-9]+_(TCP|UDP)\w*)")


def check_names(variables: Mapping[str, str]) -> list[Check]:
    return list(_problems(variables)) or [Check("setting-names", "ok", "Every COREATLAS_* variable is a setting.")]


def _problems(variables: Mapping[str, str]) -> Iterator[Check]:
    for name, value in sorted(variables.items()):
        if name in SETTINGS:
            if name.removeprefix(_PREFIX) in _ALSO_AS_FILES.split() and value and variables.get(f"{name}_FILE"):
                yield Check("setting-names", "warning", f"{name} is ignored, since {name}_FILE is set.", "Unset one.")
        elif (rest := _after_prefix(name)) and not (_SERVICE_LINK.fullmatch(name) or value.startswith("tcp://")):
            close = get_close_matches(rest, _NAMES, 1, 0.7)
            remedy = f"Did you mean {_PREFIX}{close[0]}?" if close else "Remove it, or see the manual's settings."
            yield Check("setting-names", "warning", f"{name} is not a setting, and has no effect.", remedy)


def _after_prefix(name: str) -> str | None:
    """The prefix may be misspelt too."""
    first, _, rest = name.strip().upper().replace("-", "_").replace("CORE_ATLAS", "COREATLAS").partition("_")
    return rest if get_close_matches(first, ["COREATLAS"], 1, 0.85) else None
