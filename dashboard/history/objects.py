"""Stores what the Kubernetes API says about each node. The writer that holds the node joins it with its reports."""

import hashlib

from cpumodel.codec import to_msgpack
from cpumodel.moments import LAST_MOMENT
from cpumodel.objects import NO_OBJECTS, ClusterObjects, with_last_known
from dashboard.history import sql
from dashboard.history.locks import locked, short_transaction
from dashboard.history.models import Node, ObjectsVersion
from dashboard.history.packing import pack, unpack

_SIMULATED_LABEL = "coreatlas.io/simulated"


@short_transaction()
def store_objects(name: str, objects: ClusterObjects, now: int) -> bool:
    """Returns whether they differ from the last ones. A node that is new to the store is created."""
    is_simulated = bool(objects.node and objects.node.labels.get(_SIMULATED_LABEL) == "true")
    node = locked(Node.objects.only("objects_at")).get_or_create(name=name, defaults={"simulated": is_simulated})[0]
    if objects.unavailable:
        objects = with_last_known(objects, objects_at(node))
    digest = hashlib.blake2b(to_msgpack(objects), digest_size=16).digest()
    if ObjectsVersion.objects.filter(node=node, at=node.objects_at, digest=digest).exists():
        return False
    at = max(now, node.objects_at + 1)
    ObjectsVersion.objects.create(node=node, at=at, digest=digest, body=pack(objects), is_deleted=objects.is_deleted)
    Node.objects.filter(pk=node.pk).update(objects_at=at)
    return True


def objects_at(node: Node, at: int | None = None) -> ClusterObjects:
    """Those of a moment, or the newest."""
    last = "SELECT body FROM history_objectsversion WHERE node_id = %s AND at <= %s ORDER BY at DESC"
    row = sql.fetch_one(last, [node.pk, LAST_MOMENT if at is None else at])
    return unpack(row[0], ClusterObjects) if row else NO_OBJECTS


def objects_after(node: Node, at: int) -> list[tuple[int, ClusterObjects]]:
    later = "SELECT at, body FROM history_objectsversion WHERE node_id = %s AND at > %s ORDER BY at"
    return [(at, unpack(body, ClusterObjects)) for at, body in sql.fetch(later, [node.pk, at])]
