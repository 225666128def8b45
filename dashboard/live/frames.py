"""What a browser is sent; docs/live-feed.md describes it."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

import msgspec
from channels.db import database_sync_to_async
from django.db import Error

from cpumodel.codec import from_json
from cpumodel.cpuset import CpuSet
from cpumodel.document import TrackedNode
from cpumodel.moments import to_datetime
from cpumodel.summary import NodeSummary
from cpumodel.tenants.nodes import node_for, summary_for
from cpumodel.tenants.tenant import Tenant
from cpumodel.timeline import GAP_MS
from cpumodel.wire import UNKNOWN_PERCENT
from dashboard import clock
from dashboard.accounts.authentication import tenant_of
from dashboard.history.documents import current_document, present_nodes, reporting_node, summary_json
from dashboard.live.news import News
from dashboard.outages import is_outage
from dashboard.queries.tenants import taken_since


class OfFleet(msgspec.Struct, tag_field="subscribe", tag="fleet"):
    pass


class OfNode(msgspec.Struct, tag_field="subscribe", tag="node"):
    name: Annotated[str, msgspec.Meta(max_length=1000)]


async def build_frame(
    viewer: object, subscription: OfFleet | OfNode, is_snapshot: bool, news: News, latest: News
) -> dict[str, object]:
    tenant = tenant_of(viewer)
    if isinstance(subscription, OfFleet):
        nodes = await _summaries(None if is_snapshot else news, tenant)
        usage = await _usage(latest if is_snapshot else news, tenant)
        return {"type": "fleet", "snapshot": is_snapshot, "nodes": nodes, "usage": usage}
    name = subscription.name
    frame: dict[str, object] = {"type": "node", "name": name}
    if is_snapshot or news.documents:
        frame["node"] = await database_sync_to_async(_document)(name, tenant)
    return {**frame, "usage": await _usage(latest.about(name) if is_snapshot else news, tenant)}


def _document(name: str, tenant: Tenant | None) -> TrackedNode | None:
    node = reporting_node(name)
    document = current_document(node) if node else None
    return node_for(tenant, document) if tenant and document else document


async def _summaries(news: News | None, tenant: Tenant | None) -> Sequence[object]:
    """Without news, all of them."""

    def read() -> list[msgspec.Raw]:
        return [summary_json(node) for node in present_nodes().defer("counters")]

    whole = await database_sync_to_async(read)() if news is None else list(map(msgspec.Raw, news.summaries.values()))
    if tenant is None or not whole:
        return whole
    # A whole fleet's would hold up the event loop.
    return await asyncio.to_thread(lambda: [summary_for(tenant, from_json(bytes(s), NodeSummary)) for s in whole])


async def _usage(news: News, tenant: Tenant | None) -> dict[str, object]:
    samples = news.usage
    if tenant and samples:
        samples = await database_sync_to_async(_samples_for)(tenant, dict(samples))
    return {node: {"observed_at": to_datetime(at), "percent": percent} for node, (at, percent) in samples.items()}


def _samples_for(tenant: Tenant, samples: dict[str, tuple[int, bytes]]) -> dict[str, tuple[int, bytes]]:
    """The load of other tenants' CPUs is unknown. A silent node's last sample is left out, as its grants have ended."""
    since = clock.now() - GAP_MS
    try:
        taken = taken_since(tenant, [node for node, (at, _) in samples.items() if at > since], since - GAP_MS)
    except Error as error:
        if is_outage(error):  # The load alone is no reason to close a socket.
            return {}
        raise
    return {node: (samples[node][0], _without(cpus, samples[node][1])) for node, cpus in taken.items()}


def _without(cpus: CpuSet, percent: bytes) -> bytes:
    return bytes(UNKNOWN_PERCENT if cpu in cpus else load for cpu, load in enumerate(percent))
