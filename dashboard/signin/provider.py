"""The authorization code flow with the OpenID Connect provider."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from joserfc.errors import JoseError
from msgspec import Struct

from cpumodel.addresses import is_loopback
from cpumodel.text import printable
from dashboard.signin.configuration import Oidc
from dashboard.signin.recent import Recent

logger = logging.getLogger(__name__)

_ANSWER_SECONDS = 10
_discovered: Recent[Any] = Recent(seconds=300, most=1)


class SignInError(Exception):
    """The message is for the person who tried."""


class Attempt(Struct):
    """What only the browser that began a sign-in knows."""

    state: str
    nonce: str
    code_verifier: str


class _Session(OAuth2Session):
    def request(self, *arguments: Any, **details: Any) -> Any:
        # REQUESTS_CA_BUNDLE would otherwise win over the session's own authority.
        return super().request(*arguments, **{**details, "verify": self.verify})


class _Provider(DjangoOAuth2App):
    client_cls = _Session


def oidc() -> Oidc:
    assert settings.OIDC is not None
    return settings.OIDC


def discover() -> Any:
    """Authlib's client for the provider."""
    key = repr(oidc()), oidc().client_secret
    if known := _discovered.get(key):
        return known
    provider = OAuth().register(
        "oidc",
        client_cls=_Provider,
        client_id=oidc().client_id,
        client_secret=oidc().client_secret,
        server_metadata_url=f"{oidc().issuer}/.well-known/openid-configuration",
        client_kwargs={
            "code_challenge_method": "S256",
            "default_timeout": _ANSWER_SECONDS,
            "verify": oidc().ca_file or True,
            "trust_env": not is_loopback(oidc().issuer),
        },
    )
    with _explained():
        metadata = provider.load_server_metadata()
        methods = metadata.get("token_endpoint_auth_methods_supported") or []
        if oidc().client_secret and "client_secret_post" in methods and "client_secret_basic" not in methods:
            provider.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return _discovered.put(key, provider)


def begin() -> tuple[str, Attempt]:
    """Where to send the browser."""
    provider = discover()
    with _explained():
        # Some providers name no groups without this scope, and others refuse a scope that they do not know.
        has_scope = "groups" in (provider.server_metadata.get("scopes_supported") or [])
        scopes = oidc().scopes or ("profile email groups" if has_scope else "profile email")
        scope = " ".join(dict.fromkeys(["openid", *scopes.replace(",", " ").split()]))
        begun = provider.create_authorization_url(_redirect_uri(), scope=scope)
    return begun["url"], Attempt(begun["state"], begun["nonce"], begun["code_verifier"])


def finish(attempt: Attempt, code: str) -> dict[str, Any]:
    """The person's verified claims."""
    provider = discover()
    with _explained():
        token = provider.fetch_access_token(_redirect_uri(), code=code, code_verifier=attempt.code_verifier)
        required = {"aud": {"essential": True, "values": [oidc().client_id]}}
        claims = provider.parse_id_token(token, attempt.nonce, claims_options=required)
        if claims is None:
            raise SignInError("The provider sent no ID token.")
        needed = [oidc().groups_claim, oidc().username_claim, *["email_verified"] * (oidc().groups_claim == "email")]
        if all(name in claims for name in needed) or "userinfo_endpoint" not in provider.server_metadata:
            return dict(claims)
        return {**provider.userinfo(token={**token, "userinfo": claims}), **claims}


def _redirect_uri() -> str:
    return f"{settings.PUBLIC_URL}/oidc/callback"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except SignInError:
        raise
    except Exception as error:  # Authlib checks no types in the provider's documents, so a wrong one fails in any way.
        logger.warning("single sign-on with %s failed: %s", oidc().issuer, printable(repr(error)[:500]))
        raise SignInError(_cause(error)) from error


def _cause(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "The dashboard does not trust the provider's certificate. An admin can set COREATLAS_OIDC_CA_FILE."
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "The dashboard cannot reach the provider. Try again later."
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"The provider answered the dashboard with HTTP {error.response.status_code}."
    if isinstance(error, AuthlibBaseError | JoseError):
        return f"The exchange with the provider failed ({error})."
    return "The provider does not answer as OpenID Connect requires."
