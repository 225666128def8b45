"""How the client talks to the API: parameters, pages and refusals. Internal, but for `ApiError`."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec

from cpumodel.addresses import is_loopback
from cpumodel.codec import from_json
from nodeagent.trust import TrustError, read_authorities, tls_problem

T = TypeVar("T")

_PAGE_SIZE = 1000


class ApiError(Exception):
    """`status` is the HTTP status, or `None` when no reply came. `body` is the reply's JSON, if it had any."""

    def __init__(self, message: str, status: int | None = None, body: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.body = body or {}


class Page(msgspec.Struct, Generic[T]):
    next: str | None
    results: list[T]


class Connection:
    def __init__(
        self, url: str, token: str | None, timeout_seconds: float, ca_file: str | os.PathLike[str] | None
    ) -> None:
        self._url = url.rstrip("/")
        token = (token or os.environ.get("COREATLAS_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise ApiError("the token holds characters that no token has")
        ca_file = os.fspath(ca_file or os.environ.get("COREATLAS_CA_FILE", "").strip())
        try:
            self._http = httpx.Client(
                base_url=f"{self._url}/api/v1/",
                headers={"Authorization": f"Bearer {token}"} if token else {},
                timeout=timeout_seconds,
                trust_env=not is_loopback(url),
                verify=read_authorities(ca_file) if ca_file and urlsplit(url).scheme == "https" else True,
            )
        except TrustError as error:
            raise ApiError(str(error)) from error
        except (httpx.InvalidURL, ValueError) as error:
            raise ApiError(f"{url!r} is not an address: {error}") from error

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, kind: type[T], arguments: dict[str, Any]) -> T:
        return self._decoded(self.request("GET", path, parameters(arguments)), kind)

    def post(self, path: str, kind: type[T], body: dict[str, Any], at: object = None) -> T:
        return self._decoded(self.request("POST", path, parameters({"at": at}), parameters(body)), kind)

    def pages(self, path: str, page_type: type[Page[T]], arguments: dict[str, Any]) -> Iterator[T]:
        if any(value in ([], ()) for value in arguments.values()):
            return  # Nothing is one of none. A query cannot say that, and without the filter everything would match.
        query: str | dict[str, Any] = {**parameters(arguments), "limit": _PAGE_SIZE}
        while query:
            page = self._decoded(self.request("GET", path, query), page_type)
            yield from page.results
            # Only the link's query is followed, so that the token goes to no other address than the one given.
            query = urlsplit(page.next or "").query

    def request(
        self, method: str, path: str, query: str | dict[str, Any] | None = None, body: object = None
    ) -> httpx.Response:
        try:
            reply = self._http.request(method, path, params=query, json=body)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ApiError(f"cannot ask {self._url}: {tls_problem(error) or error}") from error
        if not reply.is_success:
            raise _refusal(reply)
        return reply

    def _decoded(self, reply: httpx.Response, kind: type[T]) -> T:
        try:
            return from_json(reply.content, kind)
        except msgspec.DecodeError as error:
            raise ApiError(f"{self._url} did not answer as CoreAtlas does: {error}", reply.status_code) from error


def parameters(arguments: dict[str, Any]) -> dict[str, Any]:
    """A method's keyword arguments as parameters. `from` cannot be an argument's name in Python."""
    names = {"start": "from", "end": "to"}
    given = {key: value for key, value in arguments.items() if value is not None and key != "self"}
    return {names.get(key, key): _parameter(value) for key, value in given.items()}


def _parameter(value: object) -> object:
    if isinstance(value, datetime):
        with suppress(ValueError, OverflowError):  # The API then says what is wrong with it.
            value = value.astimezone()  # Without a zone it is local time, as elsewhere in Python.
    if isinstance(value, timedelta) and value > timedelta():
        return f"{math.ceil(value.total_seconds())}s"  # An expiry, which is in whole seconds.
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.3f}s" if value else "now"
    return value.isoformat() if isinstance(value, date) else value


def _refusal(reply: httpx.Response) -> ApiError:
    try:
        body = msgspec.json.decode(reply.content, type=dict[str, Any])
    except msgspec.DecodeError:
        body = {}
    problems = [f"{name}: {' '.join(map(str, texts))}" for name, texts in body.items() if isinstance(texts, list)]
    message = body.get("detail") or " ".join(problems) or reply.reason_phrase
    return ApiError(f"{message} (HTTP {reply.status_code})", reply.status_code, body)
