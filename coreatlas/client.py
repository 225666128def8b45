"""A typed client for the REST API. The names in `__all__` are CoreAtlas's public Python API."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from types import TracebackType
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote, urlsplit

import httpx
import msgspec

from cpumodel.acceptance import Acceptance
from cpumodel.addresses import is_loopback
from cpumodel.answers import (
    Assignment,
    ContainerUsageSeries,
    CpuHours,
    Event,
    NodeFinding,
    NodePool,
    ServedNode,
    ServedSummary,
    UncheckedRules,
    UsageSeries,
)
from cpumodel.codec import from_json
from cpumodel.cpuset import CpuSet
from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.capacity import Headroom
from cpumodel.fit.waste import Waste
from cpumodel.incidents import Incident
from cpumodel.outliers import Outlier
from cpumodel.preflight import Preflight
from cpumodel.traits import Comparison
from cpumodel.verdict.shapes import TrackedPod
from nodeagent.trust import TrustError, read_authorities, tls_problem

__all__ = [
    "Acceptance",
    "ApiError",
    "Assignment",
    "Client",
    "Comparison",
    "ContainerUsageSeries",
    "CpuHours",
    "CpuSet",
    "Event",
    "FitAnswer",
    "Headroom",
    "Incident",
    "NodeFinding",
    "NodePool",
    "Outlier",
    "Preflight",
    "ServedNode",
    "ServedSummary",
    "Time",
    "TrackedPod",
    "UncheckedRules",
    "UsageSeries",
    "Waste",
]

T = TypeVar("T")
Time = datetime | date | timedelta | float | str  # A timedelta is from now, so the past is negative.
_Several = str | Sequence[str]
_PAGE_SIZE = 1000


class ApiError(Exception):
    """`status` is the HTTP status, or `None` when no reply came. `body` is the reply's JSON, if it had any."""

    def __init__(self, message: str, status: int | None = None, body: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.body = body or {}


class _Page(msgspec.Struct, Generic[T]):
    next: str | None
    results: list[T]


class Client:
    """Lists are iterators that fetch their pages as they go.

    `token` defaults to `COREATLAS_TOKEN`, and `ca_file`, a private authority's certificate, to `COREATLAS_CA_FILE`.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        timeout_seconds: float = 60,
        ca_file: str | os.PathLike[str] | None = None,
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

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def nodes(
        self,
        *,
        at: Time | None = None,
        search: str | None = None,
        manager: str | None = None,
        severity: _Several | None = None,
        min_free: int | None = None,
        max_free: int | None = None,
        simulated: bool | None = None,
        include_deleted: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[ServedSummary]:
        return self._list("nodes/", _Page[ServedSummary], locals())

    def node(self, name: str, *, at: Time | None = None) -> ServedNode:
        return self._get(_under(name), ServedNode, _query({"at": at}))

    def svg(self, name: str, *, at: Time | None = None) -> str:
        return self._request(_under(name, "svg/"), _query({"at": at})).text

    def compare(self, name: str, other: str, *, at: Time | None = None) -> Comparison:
        return self._get(_under(name, f"compare/{_escaped(other)}/"), Comparison, _query({"at": at}))

    def pod(self, namespace: str, name: str, *, at: Time | None = None, node: str | None = None) -> TrackedPod:
        return self._get(f"pods/{_escaped(namespace)}/{_escaped(name)}/", TrackedPod, _query({"at": at, "node": node}))

    def usage(
        self, name: str, *, start: Time | None = None, end: Time | None = None, step: int | str | None = None
    ) -> UsageSeries:
        return self._get(_under(name, "usage/"), UsageSeries, _query(locals()))

    def container_usage(
        self,
        name: str,
        *,
        start: Time | None = None,
        end: Time | None = None,
        step: int | str | None = None,
        namespace: str | None = None,
        pod: str | None = None,
    ) -> ContainerUsageSeries:
        return self._get(_under(name, "container-usage/"), ContainerUsageSeries, _query(locals()))

    def assignments(
        self,
        *,
        at: Time | None = None,
        start: Time | None = None,
        end: Time | None = None,
        node: str | None = None,
        cpu: int | None = None,
        namespace: str | None = None,
        pod: str | None = None,
        workload: str | None = None,
        exclusive: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[Assignment]:
        return self._list("assignments/", _Page[Assignment], locals())

    def pools(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        manager: str | None = None,
        role: str | None = None,
        selector: str | None = None,
    ) -> Iterator[NodePool]:
        return self._list("pools/", _Page[NodePool], locals())

    def findings(
        self,
        *,
        at: Time | None = None,
        start: Time | None = None,
        end: Time | None = None,
        node: str | None = None,
        code: _Several | None = None,
        severity: _Several | None = None,
        state: _Several | None = None,
        include_brief: bool | None = None,
        accepted: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[NodeFinding]:
        return self._list("findings/", _Page[NodeFinding], locals())

    def incidents(
        self,
        *,
        at: Time | None = None,
        start: Time | None = None,
        end: Time | None = None,
        node: str | None = None,
        code: _Several | None = None,
        severity: _Several | None = None,
        state: _Several | None = None,
        selector: str | None = None,
    ) -> Iterator[Incident]:
        return self._list("incidents/", _Page[Incident], locals())

    def unchecked(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        code: _Several | None = None,
        selector: str | None = None,
    ) -> Iterator[UncheckedRules]:
        return self._list("unchecked/", _Page[UncheckedRules], locals())

    def acceptances(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        include_ended: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[Acceptance]:
        return self._list("acceptances/", _Page[Acceptance], locals())

    def accept(self, findings: _Several, *, reason: str, expires_at: Time) -> Acceptance:
        """`findings` are ids. Needs the role operator."""
        ids = [findings] if isinstance(findings, str) else list(findings)
        expiry = f"{expires_at.total_seconds():.0f}s" if isinstance(expires_at, timedelta) else _parameter(expires_at)
        body = {"findings": ids, "reason": reason, "expires_at": expiry}
        return self._decoded(self._request("acceptances/", {}, "POST", body), Acceptance)

    def withdraw(self, acceptance: int) -> None:
        self._request(f"acceptances/{acceptance:d}/", {}, "DELETE")

    def preflight(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        outcome: _Several | None = None,
        selector: str | None = None,
    ) -> Iterator[Preflight]:
        return self._list("preflight/", _Page[Preflight], locals())

    def outliers(
        self,
        *,
        at: Time | None = None,
        group_by: str | None = None,
        odd: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[Outlier]:
        return self._list("outliers/", _Page[Outlier], locals())

    def fit(
        self,
        *,
        cpus: int | None = None,
        manifest: str | None = None,
        workload: str | None = None,
        selector: str | None = None,
        node: str | None = None,
        at: Time | None = None,
    ) -> FitAnswer:
        """Give `cpus`, or the text of a `manifest`."""
        question = _query({**locals(), "at": None})
        return self._decoded(self._request("fit/", _query({"at": at}), "POST", question), FitAnswer)

    def capacity(
        self,
        *,
        at: Time | None = None,
        start: Time | None = None,
        per: str | None = None,
        group_by: str | None = None,
        size: int | None = None,
        node: str | None = None,
        selector: str | None = None,
    ) -> Iterator[Headroom]:
        return self._list("capacity/", _Page[Headroom], locals())

    def waste(
        self,
        *,
        at: Time | None = None,
        start: Time | None = None,
        group_by: str | None = None,
        node: str | None = None,
        namespace: str | None = None,
        selector: str | None = None,
    ) -> list[Waste]:
        return self._get("waste/", _Page[Waste], _query(locals())).results

    def events(
        self,
        *,
        at: Time | None = None,
        start: Time | None = None,
        end: Time | None = None,
        node: str | None = None,
        cpu: int | None = None,
        namespace: str | None = None,
        pod: str | None = None,
        kind: _Several | None = None,
        order: str | None = None,
        selector: str | None = None,
    ) -> Iterator[Event]:
        return self._list("events/", _Page[Event], locals())

    def cpu_hours(
        self,
        *,
        start: Time | None = None,
        end: Time | None = None,
        node: str | None = None,
        namespace: str | None = None,
        selector: str | None = None,
        group_by: str | None = None,
    ) -> list[CpuHours]:
        return self._get("cpu-hours/", _Page[CpuHours], _query(locals())).results

    def _list(self, path: str, page_type: type[_Page[T]], arguments: dict[str, Any]) -> Iterator[T]:
        query: str | dict[str, Any] = {**_query(arguments), "limit": _PAGE_SIZE}
        while query:
            page = self._get(path, page_type, query)
            yield from page.results
            # Only the link's query is followed, so that the token goes to no other address than the one given.
            query = urlsplit(page.next or "").query

    def _get(self, path: str, kind: type[T], query: str | dict[str, Any]) -> T:
        return self._decoded(self._request(path, query), kind)

    def _decoded(self, reply: httpx.Response, kind: type[T]) -> T:
        try:
            return from_json(reply.content, kind)
        except msgspec.DecodeError as error:
            raise ApiError(f"{self._url} did not answer as CoreAtlas does: {error}", reply.status_code) from error

    def _request(
        self, path: str, query: str | dict[str, Any], method: str = "GET", body: object = None
    ) -> httpx.Response:
        try:
            reply = self._http.request(method, path, params=query, json=body)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ApiError(f"cannot ask {self._url}: {tls_problem(error) or error}") from error
        if not reply.is_success:
            raise _refusal(reply)
        return reply


def _under(node: str, route: str = "") -> str:
    return f"nodes/{_escaped(node)}/{route}"


def _escaped(name: str) -> str:
    return quote(name, safe="", errors="replace")


def _query(arguments: dict[str, Any]) -> dict[str, Any]:
    """A method's keyword arguments as parameters. `from` cannot be an argument's name in Python."""
    names = {"start": "from", "end": "to"}
    given = {key: value for key, value in arguments.items() if value is not None and key not in ("self", "name")}
    return {names.get(key, key): _parameter(value) for key, value in given.items()}


def _parameter(value: object) -> object:
    if isinstance(value, datetime):
        with suppress(ValueError, OverflowError):  # The API then says what is wrong with it.
            value = value.astimezone()  # Without a zone it is local time, as elsewhere in Python.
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
