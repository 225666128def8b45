"""Reads the Kubernetes API as raw JSON. The client's models cost 18 times as much, and would keep whole pods."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlencode

import urllib3
from kubernetes.client.rest import RESTClientObject

from cpumodel.text import printable
from dashboard.cluster.credentials import CredentialsError
from dashboard.cluster.pages import Page, page_in, parse_json

Query = Mapping[str, str | int]

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 65  # The server gives up on a request after a minute.
_SECONDS_BETWEEN_RELOADS = 2
_LONGEST_RETRY_AFTER = 60
_NO_ANSWER = "it does not answer"


class ApiError(Exception):
    """`status` is `None` when there was no usable answer."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(printable(message[:300]))
        self.status = status
        self.retry_after = min(retry_after, _LONGEST_RETRY_AFTER)

    @property
    def is_timeout(self) -> bool:
        return str(self) == _NO_ANSWER


class Api:
    """`load` gives the client's `Configuration`. It is called again after a refusal, for rotated credentials."""

    def __init__(self, load: Callable[[], Any]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._connect()
        self._authorization()

    @property
    def host(self) -> str:
        """For people to read, so without any password."""
        return urllib3.util.parse_url(self._configuration.host)._replace(auth=None).url

    def get(self, path: str, query: Query | None = None) -> dict[str, Any]:
        with self._request(path, query or {}, _ANSWER_SECONDS, {"Accept-Encoding": "gzip"}) as response:
            return _parse(response.data)

    def get_page(self, path: str, query: Query) -> Page:
        with self._request(path, query, _ANSWER_SECONDS, {"Accept-Encoding": "gzip"}) as response:
            text = response.data
        try:
            return page_in(text)
        except ValueError as error:
            raise ApiError(str(error)) from None

    def post(self, path: str, body: Mapping[str, Any], seconds: float) -> dict[str, Any]:
        with self._request(path, {}, seconds, {"Content-Type": "application/json"}, json.dumps(body)) as response:
            return _parse(response.data)

    @contextmanager
    def stream(self, path: str, query: Query, silent_seconds: float) -> Iterator[Iterator[dict[str, Any]]]:
        """One object per line, until the server ends the answer."""
        with self._request(path, query, silent_seconds, {}) as response:
            yield (_parse(line) for line in _lines(response) if line.strip())

    @contextmanager
    def _request(
        self, path: str, query: Query, seconds: float, headers: dict[str, str], body: str | None = None
    ) -> Iterator[Any]:
        response = None
        try:
            with self._lock:
                url = f"{self._configuration.host}{path}?{urlencode(query)}".removesuffix("?")
                pool, authorization = self._pool, self._authorization()
            response = pool.request(
                "GET" if body is None else "POST",
                url,
                body=body,
                headers={"Accept": "application/json", "User-Agent": "coreatlas", **headers, **authorization},
                timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=seconds),
                preload_content=False,
                retries=False,
                redirect=False,
            )
            if response.status == 401:
                self._reload()
            if response.status not in (200, 201):
                response.drain_conn()
                raise _refusal(response)
            yield response
        except CredentialsError as error:
            self._reload()
            raise ApiError(str(error)) from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            if isinstance(error, urllib3.exceptions.SSLError):  # Certificates rotate too.
                self._reload()
            raise ApiError(_failure(error)) from None
        finally:
            if response is not None:
                response.close()  # A connection that was read to its end is back in the pool by now.
                response.release_conn()

    def _authorization(self) -> dict[str, str]:
        try:
            value = self._configuration.auth_settings().get("BearerToken", {}).get("value") or ""
        except Exception:  # A refresh may read a file, run a plugin or ask a provider.
            raise CredentialsError("the token could not be renewed") from None
        value = value.strip()
        if not (value.isascii() and value.isprintable()):  # http.client would quote it in its error.
            raise CredentialsError("the cluster's token should be one line of plain text")
        return {"Authorization": value} if value else {}

    def _connect(self) -> None:
        self._loaded_at = time.monotonic()
        configuration = self._load()
        configuration.connection_pool_maxsize = 32  # Each kind holds one.
        try:
            self._pool = RESTClientObject(configuration).pool_manager
        except (ValueError, ImportError):
            raise CredentialsError("the cluster's proxy should be an http(s) address") from None
        self._configuration = configuration

    def _reload(self) -> None:
        # A file in mid-rotation leaves the last credentials in use.
        with self._lock, suppress(CredentialsError):
            if time.monotonic() - self._loaded_at > _SECONDS_BETWEEN_RELOADS:
                self._connect()


def _lines(response: Any) -> Iterator[bytes]:
    rest = b""
    while chunk := response.read1(65536):  # `read` would wait for a full buffer.
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    yield rest


def _parse(text: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := parse_json(text), dict):
            return value
    raise ApiError("its answer is not a JSON object")


def _refusal(response: Any) -> ApiError:
    delay = response.headers.get("Retry-After", "")
    message = "it refuses the credentials" if response.status == 401 else f"it answers HTTP {response.status}"
    return ApiError(message, response.status, float(delay) if delay.isdecimal() else 0)


def _failure(error: Exception) -> str:
    """Without urllib3's object addresses, since the words are stored and compared."""
    if isinstance(error, urllib3.exceptions.SSLError):
        return f"TLS failed: {error}"
    if isinstance(error, urllib3.exceptions.NewConnectionError):
        return f"cannot connect: {getattr(error.__cause__, 'strerror', None) or 'no route'}"
    return _NO_ANSWER if isinstance(error, urllib3.exceptions.TimeoutError) else "the connection broke"
