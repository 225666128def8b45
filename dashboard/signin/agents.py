"""Agents whose credentials are not in the store: the shared token, and pods."""

import asyncio
import hmac
from concurrent.futures import Future
from functools import cache, partial
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from dashboard.signin.holders import AgentHolder, TryLaterError
from dashboard.signin.reviews import Reviewer

_WAIT_SECONDS = 8  # An agent gives up on its handshake after 10.


def agent_for(secret: str) -> AgentHolder | None:
    """May wait for the Kubernetes API, and raises `TryLaterError` if that cannot say."""
    answer = _ask(secret, address=None)
    try:
        return answer.result(_WAIT_SECONDS) if isinstance(answer, Future) else answer
    except TimeoutError:
        raise TryLaterError from None


async def agent_for_socket(secret: str, address: str | None) -> AgentHolder | None:
    """The same, without holding the one thread that all sockets share."""
    answer = _ask(secret, address)
    if not isinstance(answer, Future):
        return answer
    review = asyncio.wrap_future(answer)
    review.add_done_callback(lambda done: done.cancelled() or done.exception())  # A late failure is no news.
    await asyncio.wait([review], timeout=_WAIT_SECONDS)  # It goes on, and the agent's next try finds the result.
    if not review.done():
        raise TryLaterError
    return review.result()


@cache
def reviewer() -> Reviewer | None:
    """`None` unless pods may sign in. Nothing is contacted yet."""
    if not settings.AGENT_SERVICE_ACCOUNT:
        return None
    # The client takes a second and tens of megabytes to import.
    from dashboard.cluster.api import Api
    from dashboard.cluster.credentials import CredentialsError, read_kubeconfig, read_service_account

    if settings.TOKEN_REVIEW_KUBECONFIG:
        load = partial(read_kubeconfig, Path(settings.TOKEN_REVIEW_KUBECONFIG))
    else:
        load = partial(read_service_account, "without COREATLAS_TOKEN_REVIEW_KUBECONFIG it")
    try:
        return Reviewer(Api(load), settings.AGENT_SERVICE_ACCOUNT, settings.AGENT_AUDIENCE)
    except CredentialsError as error:
        raise ImproperlyConfigured(f"COREATLAS_AGENT_SERVICE_ACCOUNT: {error}") from error


def _ask(secret: str, address: str | None) -> Future[AgentHolder | None] | AgentHolder | None:
    secret = secret.strip()
    if settings.AGENT_TOKEN and secret.isascii() and hmac.compare_digest(secret, settings.AGENT_TOKEN):
        return AgentHolder("COREATLAS_AGENT_TOKEN")
    pods = reviewer()
    return pods.review(secret, address) if pods else None
