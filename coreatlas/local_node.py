"""One node from its files and `--objects`, for the commands that need no server."""

import os
import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from typing import NamedTuple

from coreatlas.object_files import add_objects, read_objects
from coreatlas.options import add_node_name
from coreatlas.roots import add_root, open_root
from cpumodel.objects import ClusterObjects
from nodeagent.readers.hostname import as_node_name, read_node_name
from nodeagent.scanner import Scan, Scanner


class LocalNode(NamedTuple):
    name: str
    observed_at: datetime
    scan: Scan
    objects: ClusterObjects


def add_local_node(parser: ArgumentParser) -> None:
    add_root(parser)
    add_node_name(parser)
    add_objects(parser)


def read_local_node(options: Namespace) -> LocalNode:
    root, observed_at = open_root(options.root)
    objects = read_objects(options.objects)
    only_node = objects.node_names[0] if len(objects.node_names) == 1 else None
    named = objects.named_nodes
    only_named = min(named) if len(named) == 1 else None
    file_name = os.path.basename(os.path.abspath(options.root)).partition(".tar")[0]
    name = options.node or only_node or read_node_name(root) or only_named or as_node_name(file_name) or "node"
    of_node = objects.of_node(name)
    if (named and name not in named) or (objects.trimmed.get("pods") and not of_node.pods):
        what = "pods given is on" if name in named else "objects given is of"
        print(f"coreatlas: none of the {what} the node {name}; --node names another", file=sys.stderr)
    return LocalNode(name, observed_at, Scanner(root).scan(), of_node)
