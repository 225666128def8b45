"""What a browser is sent; docs/live-feed.md describes it."""

from typing import Annotated

import msgspec
from channels.db import database_sync_to_async

from cpumodel.document import TrackedNode
from cpumodel.moments import to_datetime
from dashboard.history.documents import current_document, present_nodes, reporting_node, summary_json
from dashboard.live.news import News


class OfFleet(msgspec.Struct, tag_field="subscribe", tag="fleet"):
    pass


class OfNode(msgspec.Struct, tag_field="subscribe", tag="node"):
    name: Annotated[str, msgspec.Meta(max_length=1000)]


async def build_frame(
    viewer: object, subscription: OfFleet | OfNode, is_snapshot: bool, news: News, latest: News
) -> dict[str, object]:
    if isinstance(subscription, OfFleet):
        nodes = await _all_summaries() if is_snapshot else [msgspec.Raw(s) for s in news.summaries.values()]
        usage = _usage(latest if is_snapshot else news)
        return {"type": "fleet", "snapshot": is_snapshot, "nodes": nodes, "usage": usage}
    name = subscription.name
    frame: dict[str, object] = {"type": "node", "name": name}
    if is_snapshot or news.documents:
        frame["node"] = await database_sync_to_async(_document)(name)
    return {**frame, "usage": _usage(latest.about(name) if is_snapshot else news)}


def _document(name: str) -> TrackedNode | None:
    node = reporting_node(name)
    return current_document(node) if node else None


def _usage(news: News) -> dict[str, object]:
    return {node: {"observed_at": to_datetime(at), "percent": percent} for node, (at, percent) in news.usage.items()}


async def _all_summaries() -> list[msgspec.Raw]:
    def read() -> list[msgspec.Raw]:
        return [summary_json(node) for node in present_nodes().defer("counters")]

    summaries: list[msgspec.Raw] = await database_sync_to_async(read)()
    return summaries
