"""Makes and checks tokens and sign-in links, and ends sessions."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.utils import timezone

from dashboard.accounts.models import Role, SignInLink, Token, User
from dashboard.signin.agents import agent_for
from dashboard.signin.holders import AgentHolder

LINK_LIFETIME = timedelta(minutes=15)
LINK_USER = "sign-in-link"
_TOKEN_PREFIX = "cat_"  # It lets secret scanners recognise one.

# For the agents inside this process. They are never stored, so they end with it.
_process_tokens: dict[str, Token] = {}


def create_token(name: str, role: str, namespaces: list[str] | None = None, expires_at: datetime | None = None) -> str:
    secret = _new_token_secret()
    Token.objects.create(
        name=name, role=role, namespaces=namespaces, expires_at=expires_at, secret_hash=_hashed(secret)
    )
    return secret


def create_process_token() -> str:
    secret = _new_token_secret()
    _process_tokens[_hashed(secret)] = Token(name="this process", role=Role.AGENT)
    return secret


def bearer_secret(authorization: str) -> str | None:
    """`None` for another scheme, which may be meant for a proxy in front and must not spoil a browser's session."""
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def token_in(authorization: str) -> Token | AgentHolder | None:
    """The valid token that an Authorization header holds, if any."""
    secret = bearer_secret(authorization)
    return (issued_token(secret) or agent_for(secret)) if secret else None


def issued_token(secret: str) -> Token | None:
    """Of those that this dashboard made. Any other kind costs no query."""
    if not secret.startswith(_TOKEN_PREFIX):
        return None
    secret_hash = _hashed(secret)
    token = _process_tokens.get(secret_hash) or Token.objects.filter(secret_hash=secret_hash).first()
    return None if token is None or token.is_expired else token


def create_link(dashboard_url: str) -> str:
    """The secret goes in the fragment, which browsers send to no server, proxy or log."""
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(secret_hash=_hashed(secret), expires_at=timezone.now() + LINK_LIFETIME)
    return f"{dashboard_url}/signin#{secret}"


def redeem_link(secret: str) -> User | None:
    """Whoever can make a link can read the store, so a link signs in as an admin."""
    # Deleting is the check, so two requests cannot both use one link.
    deleted, _ = SignInLink.objects.filter(secret_hash=_hashed(secret), expires_at__gt=timezone.now()).delete()
    if not deleted:
        return None
    defaults = {"granted_role": Role.ADMIN, "password": make_password(None)}
    return User.objects.get_or_create(username=LINK_USER, defaults=defaults)[0]


def end_sessions(user: User) -> None:
    """Django only ignores an inactive user's sessions, so they would work again once the user is let back in."""
    lasting = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
    for session in [one for one in lasting if one.get_decoded().get(SESSION_KEY) == str(user.pk)]:
        session.delete()


def _new_token_secret() -> str:
    return _TOKEN_PREFIX + secrets.token_urlsafe(32)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
