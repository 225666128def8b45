"""Reads the variables of single sign-on and of proxies. The settings import this, so it may not import models."""

import ipaddress
import re
import ssl
from dataclasses import dataclass, field

import msgspec
import yaml
from django.core.exceptions import ImproperlyConfigured

from cpumodel.addresses import is_loopback
from dashboard import environment
from dashboard.names import is_namespace

_ROLES = ("admin", "operator", "viewer")


@dataclass(frozen=True)
class Oidc:
    issuer: str
    client_id: str
    client_secret: str | None = field(repr=False)
    ca_file: str | None
    scopes: str | None
    label: str
    username_claim: str
    groups_claim: str
    session_hours: float
    role_groups: dict[str, list[str]]  # The strongest role first.
    namespace_groups: dict[str, list[str]]


def read_oidc(public_url: str | None) -> Oidc | None:
    issuer, client_id = environment.web_address("OIDC_ISSUER"), environment.text("OIDC_CLIENT_ID")
    if not (issuer or client_id):
        return None
    if not (issuer and client_id and public_url):
        missing = "OIDC_ISSUER" if not issuer else "OIDC_CLIENT_ID" if not client_id else "PUBLIC_URL"
        raise ImproperlyConfigured(f"single sign-on also needs COREATLAS_{missing}")
    if not (issuer.lower().startswith("https:") or is_loopback(issuer)):
        raise ImproperlyConfigured("COREATLAS_OIDC_ISSUER must be an https:// address, unless it is on loopback")
    oidc = Oidc(
        issuer=issuer.removesuffix("/.well-known/openid-configuration"),
        client_id=client_id,
        client_secret=environment.secret("OIDC_CLIENT_SECRET"),
        ca_file=_ca_file("OIDC_CA_FILE"),
        scopes=environment.text("OIDC_SCOPES"),
        label=environment.text("OIDC_LABEL") or "single sign-on",
        username_claim=environment.text("OIDC_USERNAME_CLAIM") or "preferred_username",
        groups_claim=environment.text("OIDC_GROUPS_CLAIM") or "groups",
        session_hours=environment.number("OIDC_SESSION_HOURS", 0.05, 720) or 12,
        role_groups={role: _names(f"OIDC_{role.upper()}_GROUPS") for role in _ROLES},
        namespace_groups=_namespace_groups("OIDC_NAMESPACE_GROUPS"),
    )
    if not (any(oidc.role_groups.values()) or oidc.namespace_groups):
        raise ImproperlyConfigured(
            "single sign-on would admit nobody: set COREATLAS_OIDC_ADMIN_GROUPS, _OPERATOR_GROUPS, _VIEWER_GROUPS "
            "or _NAMESPACE_GROUPS"
        )
    return oidc


def read_trusted_proxies() -> list[str]:
    try:
        networks = [ipaddress.ip_network(name, strict=False) for name in _names("TRUSTED_PROXIES")]
    except ValueError as error:
        raise ImproperlyConfigured(f"COREATLAS_TRUSTED_PROXIES: {error}") from error
    # A listener on :: sees its IPv4 peers in this form.
    mapped = [f"::ffff:{net.network_address}/{96 + net.prefixlen}" for net in networks if net.version == 4]
    return [*map(str, networks), *mapped]


def _names(variable: str) -> list[str]:
    """Separated by commas, or a list in brackets for names that hold one."""
    value = environment.text(variable) or ""
    if not value.startswith("["):
        return _split(value)
    try:
        return msgspec.convert(yaml.load(value, yaml.BaseLoader), list[str])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        raise ImproperlyConfigured(f'COREATLAS_{variable} must be such as a,b or ["a", "b"], not {value!r}') from error


def _split(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,\n]", text) if name.strip()]


def _namespace_groups(variable: str) -> dict[str, list[str]]:
    try:
        # The base loader leaves a group named 1001 or "no" as text. JSON may have tabs, which YAML may not.
        document = yaml.load((environment.secret(variable) or "{}").expandtabs(), yaml.BaseLoader)
        given = msgspec.convert(document, dict[str, list[str] | str])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        raise ImproperlyConfigured(
            f'COREATLAS_{variable} must map groups to namespaces, such as {{"team-a": ["shop", "web"]}}'
        ) from error
    groups = {group: _split(names) if isinstance(names, str) else names for group, names in given.items()}
    for group, names in groups.items():
        if problem := next((f"{name!r} is not a namespace" for name in names if not is_namespace(name)), None):
            raise ImproperlyConfigured(f"COREATLAS_{variable}, group {group!r}: {problem}")
        if not names:
            raise ImproperlyConfigured(f"COREATLAS_{variable}, group {group!r}: it has no namespace")
    return groups


def _ca_file(variable: str) -> str | None:
    file = environment.text(variable)
    try:
        if file:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError as error:
        cause = "it holds no certificate in PEM form" if isinstance(error, ssl.SSLError) else error.strerror
        raise ImproperlyConfigured(f"COREATLAS_{variable}: cannot use {file}: {cause}") from error
    return file
