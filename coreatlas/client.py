"""A typed client for the REST API. The names in `__all__` are CoreAtlas's public Python API."""

import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from types import TracebackType
from typing import Self
from urllib.parse import quote

from coreatlas.connection import ApiError, Connection, Page, parameters
from cpumodel.acceptance import Acceptance
from cpumodel.alert_shapes import Alert, Silence
from cpumodel.answers import (
    Assignment,
    ContainerUsageSeries,
    CpuHours,
    Event,
    NodeDetail,
    NodeFinding,
    NodePool,
    NodeSummary,
    UncheckedRules,
    UsageSeries,
)
from cpumodel.cpuset import CpuSet
from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.capacity import Headroom
from cpumodel.fit.waste import Waste
from cpumodel.incidents import Incident
from cpumodel.outliers import Outlier
from cpumodel.preflight import Preflight
from cpumodel.traits import Comparison
from cpumodel.verdict.shapes import PodDetail

__all__ = [
    "Acceptance",
    "Alert",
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
    "NodeDetail",
    "NodeFinding",
    "NodePool",
    "NodeSummary",
    "Outlier",
    "PodDetail",
    "Preflight",
    "Silence",
    "Time",
    "UncheckedRules",
    "UsageSeries",
    "Waste",
]

Time = datetime | date | timedelta | float | str  # A timedelta is from now, so the past is negative.
_Several = str | Sequence[str]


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
        self._api = Connection(url, token, timeout_seconds, ca_file)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._api.close()

    def nodes(
        self,
        *,
        at: Time | None = None,
        name: _Several | None = None,
        search: str | None = None,
        manager: str | None = None,
        severity: _Several | None = None,
        min_free: int | None = None,
        max_free: int | None = None,
        simulated: bool | None = None,
        include_deleted: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[NodeSummary]:
        return self._api.pages("nodes/", Page[NodeSummary], locals())

    def node(self, name: str, *, at: Time | None = None) -> NodeDetail:
        return self._api.get(_under(name), NodeDetail, {"at": at})

    def svg(self, name: str, *, at: Time | None = None) -> str:
        return self._api.request("GET", _under(name, "svg/"), parameters({"at": at})).text

    def compare(self, name: str, other: str, *, at: Time | None = None) -> Comparison:
        return self._api.get(_under(name, f"compare/{_escaped(other)}/"), Comparison, {"at": at})

    def pod(self, namespace: str, name: str, *, at: Time | None = None, node: str | None = None) -> PodDetail:
        return self._api.get(f"pods/{_escaped(namespace)}/{_escaped(name)}/", PodDetail, {"at": at, "node": node})

    def usage(
        self, name: str, *, start: Time | None = None, end: Time | None = None, step: int | str | None = None
    ) -> UsageSeries:
        return self._api.get(_under(name, "usage/"), UsageSeries, {**locals(), "name": None})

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
        return self._api.get(_under(name, "container-usage/"), ContainerUsageSeries, {**locals(), "name": None})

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
        return self._api.pages("assignments/", Page[Assignment], locals())

    def pools(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        manager: str | None = None,
        role: str | None = None,
        selector: str | None = None,
    ) -> Iterator[NodePool]:
        return self._api.pages("pools/", Page[NodePool], locals())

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
        return self._api.pages("findings/", Page[NodeFinding], locals())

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
        return self._api.pages("incidents/", Page[Incident], locals())

    def unchecked(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        code: _Several | None = None,
        selector: str | None = None,
    ) -> Iterator[UncheckedRules]:
        return self._api.pages("unchecked/", Page[UncheckedRules], locals())

    def acceptances(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        include_ended: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[Acceptance]:
        return self._api.pages("acceptances/", Page[Acceptance], locals())

    def accept(self, findings: _Several, *, reason: str, expires_at: Time) -> Acceptance:
        """`findings` are ids. Needs the role operator."""
        ids = [findings] if isinstance(findings, str) else list(findings)
        return self._api.post("acceptances/", Acceptance, {"findings": ids, "reason": reason, "expires_at": expires_at})

    def withdraw(self, acceptance: int) -> None:
        self._api.request("DELETE", f"acceptances/{acceptance:d}/")

    def preflight(
        self,
        *,
        at: Time | None = None,
        node: str | None = None,
        outcome: _Several | None = None,
        selector: str | None = None,
    ) -> Iterator[Preflight]:
        return self._api.pages("preflight/", Page[Preflight], locals())

    def outliers(
        self,
        *,
        at: Time | None = None,
        group_by: str | None = None,
        odd: bool | None = None,
        selector: str | None = None,
    ) -> Iterator[Outlier]:
        return self._api.pages("outliers/", Page[Outlier], locals())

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
        return self._api.post("fit/", FitAnswer, {**locals(), "at": None}, at)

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
        return self._api.pages("capacity/", Page[Headroom], locals())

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
        return self._api.get("waste/", Page[Waste], locals()).results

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
        return self._api.pages("events/", Page[Event], locals())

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
        return self._api.get("cpu-hours/", Page[CpuHours], locals()).results

    def alerts(
        self,
        *,
        start: Time | None = None,
        end: Time | None = None,
        node: str | None = None,
        rule: str | None = None,
        code: _Several | None = None,
        severity: _Several | None = None,
        state: _Several | None = None,
        selector: str | None = None,
    ) -> Iterator[Alert]:
        return self._api.pages("alerts/", Page[Alert], locals())

    def acknowledge(self, alert: int, *, comment: str = "") -> Alert:
        """Needs the role operator."""
        return self._api.post(f"alerts/{alert:d}/acknowledgement/", Alert, {"comment": comment})

    def silences(self, *, state: _Several | None = None) -> Iterator[Silence]:
        return self._api.pages("silences/", Page[Silence], locals())

    def silence(
        self,
        *,
        comment: str,
        expires_at: Time,
        matchers: Mapping[str, str] | None = None,
        selector: str | None = None,
        starts_at: Time | None = None,
    ) -> Silence:
        """Give alerts' labels in `matchers`, nodes' in `selector`, or both. Needs the role operator."""
        if isinstance(starts_at, timedelta):  # The API counts only backwards from now.
            starts_at = datetime.now(UTC) + starts_at
        return self._api.post("silences/", Silence, {**locals(), "matchers": dict(matchers or {})})

    def end_silence(self, silence: int) -> None:
        self._api.request("DELETE", f"silences/{silence:d}/")


def _under(node: str, route: str = "") -> str:
    return f"nodes/{_escaped(node)}/{route}"


def _escaped(name: str) -> str:
    return quote(name, safe="", errors="replace")
