from typing import Any

from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat
from msgspec.structs import asdict

from cpumodel.answers import NodePool
from cpumodel.codec import from_json
from cpumodel.document import Pool
from cpumodel.moments import to_datetime
from dashboard.history.models import PoolVersion
from dashboard.queries.common import Period, bytewise, lasting_in, lasting_now, matching, with_node


def find_pools(
    at: int | None, now: int, node: str | None = None, manager: str | None = None, role: str | None = None
) -> QuerySet[Any]:
    """Ordered by `position`. A node in a gap has none."""
    rows = PoolVersion.objects.filter(lasting_now(now) if at is None else lasting_in(Period.moment(at)))
    position = Concat("node__name", Value(" "), "manager", Value(" "), "name", output_field=TextField())
    return with_node(matching(rows, node__name=node, manager=manager, role=role)).annotate(position=bytewise(position))


def describe_pool(row: PoolVersion) -> NodePool:
    pool = from_json(bytes(row.pool), Pool)
    return NodePool(**asdict(pool), node=row.node.name, simulated=row.node.simulated, since=to_datetime(row.start))
