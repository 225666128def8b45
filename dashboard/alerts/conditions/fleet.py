"""What one evaluation knows of the nodes. Each part is read once, and only if a rule needs it."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from django.db.models import OuterRef, QuerySet, Subquery

from cpumodel.alert_shapes import RuleSpec
from cpumodel.moments import rfc3339
from cpumodel.rules import node_silent
from cpumodel.selector import parse_selector
from cpumodel.timeline import GAP_MS
from dashboard.alerts.conditions.stocks import Stock, read_stocks
from dashboard.history.documents import present_nodes, with_summaries
from dashboard.history.entries import lasting_at, unresolved
from dashboard.history.models import Assignment, Node, ProfileVersion
from dashboard.queries.labels import is_selected

_FEW_NODES = 1000


class FleetNode(NamedTuple):
    name: str
    simulated: bool
    heard_at: int


class _Pods(msgspec.Struct):
    pods: list[str]


class Fleet:
    """Nodes go by their keys. A node is in a scope by what was last known of it."""

    def __init__(self, now: int, rows: QuerySet[Node] | None = None) -> None:
        self.now = now
        self._rows = present_nodes() if rows is None else rows

    def among(self, nodes: Collection[int]) -> "Fleet":
        """One that knows at least these nodes. Most rounds are about a few, and need not read thousands."""
        return self if len(nodes) > _FEW_NODES else Fleet(self.now, self._rows.filter(pk__in=nodes))

    @cached_property
    def nodes(self) -> dict[int, FleetNode]:
        rows = self._rows.values_list("pk", "name", "simulated", "heard_at")
        return {pk: FleetNode(name, simulated, heard_at or 0) for pk, name, simulated, heard_at in rows}

    @cached_property
    def stocks(self) -> list[Stock]:
        return [stock for stock in read_stocks(self.now) if stock.node in self.nodes]

    def is_silent(self, node: int) -> bool:
        return self.now >= self.nodes[node].heard_at + GAP_MS

    def path_of(self, node: int) -> str:
        """The node's page at this moment, or at its last one with data."""
        one = self.nodes[node]
        return f"/nodes/{quote(one.name)}?at={rfc3339(min(self.now, one.heard_at))}"

    def label(self, node: int, key: str) -> str | None:
        return self._labels.get(node, {}).get(key)

    def in_scope(self, spec: RuleSpec) -> Collection[int]:
        """By selector and manager. What a pool and a namespace mean is up to each condition."""
        nodes = set(self.nodes)
        if spec.selector:
            nodes &= set(
                self._rows.filter(is_selected(parse_selector(spec.selector), None)).values_list("pk", flat=True)
            )
        if spec.manager:
            nodes = {node for node in nodes if f",{spec.manager}," in self._managers.get(node, "")}
        return nodes

    def runs(self, node: int, namespace: str, known_until: int | None = None) -> bool:
        """Whether the namespace has a pod there, or had one when the node's data ended or its pods lost their names."""
        if known_until is None and namespace in self._namespaces.get(node, ()):
            return True
        its_own = Assignment.objects.filter(node=node, namespace=namespace)
        if known_until is not None and its_own.filter(lasting_at(known_until - 1)).exists():
            return True
        return node in self._nameless_pods and its_own.filter(pod_uid__in=self._nameless_pods[node]).exists()

    def has_pool(self, node: int, name: str) -> bool:
        return (node, name) in self._pools

    def missing_ms(self, stock: Stock) -> int:
        """How long a pool has lacked data, less the time in which the dashboard itself was not listening."""
        if self.is_silent(stock.node):
            return self.now - self._silent_since.get(stock.node, self.now)
        return self.now - (stock.known_until or self.now)

    @cached_property
    def _pools(self) -> set[tuple[int, str]]:
        return {(stock.node, stock.pool.name) for stock in self.stocks}

    @cached_property
    def _silent_since(self) -> dict[int, int]:
        return dict(unresolved().filter(code=node_silent.CODE).values_list("node", "since"))

    @cached_property
    def _nameless_pods(self) -> dict[int, set[str]]:
        pods: dict[int, set[str]] = {}
        for node, uid in Assignment.objects.filter(namespace=None, end=None).values_list("node", "pod_uid"):
            pods.setdefault(node, set()).add(uid)
        return pods

    @cached_property
    def _labels(self) -> dict[int, dict[str, str]]:
        known = self._last_known("labels", labels=None)
        return {node: dict(pair.partition("=")[::2] for pair in text.split(",")) for node, text in known.items()}

    @cached_property
    def _managers(self) -> dict[int, str]:
        return self._last_known("managers", managers=",,")

    @cached_property
    def _namespaces(self) -> dict[int, set[str]]:
        summaries = with_summaries(self._rows).values_list("pk", "stored_summary").iterator()
        return {
            node: {pod.partition("/")[0] for pod in msgspec.json.decode(summary or b"", type=_Pods).pods}
            for node, summary in summaries
        }

    def _last_known(self, column: str, **unknown: str | None) -> dict[int, str]:
        versions = ProfileVersion.objects.filter(node=OuterRef("pk")).exclude(**unknown).order_by("-start")
        rows = self._rows.annotate(value=Subquery(versions.values(column)[:1])).values_list("pk", "value")
        return {node: value for node, value in rows if value is not None}
