"""Stores what the Kubernetes API says about each node. The writer that holds the node joins it with its reports."""

import hashlib

from cpumodel.codec import to_msgpack
from cpumodel.moments import LAST_MOMENT
from cpumodel.objects import NO_OBJECTS, ClusterObjects, with_last_known
from dashboard.history import sql
from dashboard.history.locks import locking, short_transaction
from dashboard.history.models import Node
from dashboard.history.versions import OBJECTS

_SIMULATED_LABEL = "coreatlas.io/simulated"
_IS_NEWEST = """SELECT 1 FROM history_node AS node JOIN history_objectsversion ON node_id = node.id AND at = objects_at
    WHERE name = %s AND digest = %s"""


def store_objects(name: str, objects: ClusterObjects, now: int) -> bool:
    """Returns whether they differ from the last ones. A node that is new to the store is created."""
    encoded, digest = _encoded(objects)
    if not objects.unavailable and sql.fetch_one(_IS_NEWEST, [name, digest]):
        return False  # As for most nodes when a watcher starts, and with no lock taken.
    with short_transaction():
        node_id, last_at = _lock(name, objects)
        if objects.unavailable:
            encoded, digest = _encoded(with_last_known(objects, OBJECTS.value_at(node_id) or NO_OBJECTS))
            if sql.fetch_one(_IS_NEWEST, [name, digest]):
                return False
        at = max(now, last_at + 1)
        OBJECTS.add(node_id, at, encoded, digest=digest, is_deleted=objects.is_deleted)
        sql.execute("UPDATE history_node SET objects_at = %s WHERE id = %s", [at, node_id])
    return True


def objects_at(node: Node, at: int | None = None) -> ClusterObjects:
    """Those of a moment, or the newest."""
    return OBJECTS.value_at(node.pk, LAST_MOMENT if at is None else at) or NO_OBJECTS


def _encoded(objects: ClusterObjects) -> tuple[bytes, bytes]:
    """With their digest."""
    encoded = to_msgpack(objects)
    return encoded, hashlib.blake2b(encoded, digest_size=16).digest()


def _lock(name: str, objects: ClusterObjects) -> sql.Row:
    while not (rows := sql.fetch(f"SELECT id, objects_at FROM history_node WHERE name = %s{locking()}", [name])):
        is_simulated = bool(objects.node and objects.node.labels.get(_SIMULATED_LABEL) == "true")
        Node.objects.bulk_create([Node(name=name, simulated=is_simulated)], ignore_conflicts=True)
    return rows[0]
