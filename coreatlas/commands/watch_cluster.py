"""The watcher as a process of its own. `serve` takes the same flags from here."""

from __future__ import annotations

import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from coreatlas.options import CommandError, add_data_dir, add_setting, add_switch
from coreatlas.store import locked, open_store
from dashboard.names import is_namespace

if TYPE_CHECKING:
    from dashboard.cluster.api import Api


def add_arguments(parser: ArgumentParser) -> None:
    add_cluster_arguments(parser)
    add_data_dir(parser)


def add_cluster_arguments(parser: ArgumentParser) -> None:
    add_setting(parser, "--kubeconfig", "watch the cluster of this file's current context", metavar="FILE")
    add_switch(parser, "--in-cluster", "watch the cluster that this pod runs in")
    add_setting(parser, "--cmk-namespace", "read CMK's ConfigMaps in this namespace", type=_namespace, metavar="NAME")


def run(options: Namespace) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    api = api_from(options)
    if api is None:
        raise CommandError("no cluster: pass --kubeconfig FILE or --in-cluster")
    folder = open_store(options.data_dir)
    with watching_cluster(api, options, folder):
        print(f"Watching the cluster at {api.host}", file=sys.stderr)
        while True:
            signal.pause()


def api_from(options: Namespace) -> Api | None:
    """`None` unless a cluster is asked for. Nothing is contacted yet."""
    if options.kubeconfig and options.in_cluster:
        raise CommandError("pass either --kubeconfig or --in-cluster, not both")
    if options.kubeconfig == "":
        raise CommandError("--kubeconfig needs a file")
    if not (options.kubeconfig or options.in_cluster):
        return None
    # The client takes a second and tens of megabytes to import.
    from dashboard.cluster.api import Api
    from dashboard.cluster.credentials import CredentialsError, read_kubeconfig, read_service_account

    try:
        return Api(read_service_account if options.in_cluster else partial(read_kubeconfig, Path(options.kubeconfig)))
    except CredentialsError as error:
        raise CommandError(str(error)) from error


@contextmanager
def watching_cluster(api: Api, options: Namespace, folder: Path) -> Iterator[None]:
    from dashboard.cluster.watcher import watching

    with (
        locked("watch.lock", if_taken=f"another cluster watcher is using {folder}"),
        watching(api, options.cmk_namespace),
    ):
        yield


def _namespace(text: str) -> str:
    if not is_namespace(text):
        raise ArgumentTypeError(f"{text!r} is not the name of a namespace")
    return text
