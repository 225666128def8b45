import asyncio
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from coreatlas.open_files import raise_open_file_limit
from coreatlas.options import CommandError, add_server, add_setting, whole_number
from coreatlas.streaming import dashboard_from, stream_until_stopped
from cpumodel.simulation.fleet import MAX_FLEET, build_fleet
from cpumodel.text import counted
from nodeagent.simulated_api.catalog import Catalog
from nodeagent.simulated_api.fleet import serve_objects
from nodeagent.simulated_api.server import ApiServer
from nodeagent.simulator import simulate


def add_arguments(parser: ArgumentParser) -> None:
    add_server(parser)
    add_setting(parser, "--nodes", "how many nodes", required=True, type=whole_number(1, MAX_FLEET), metavar="N")
    add_setting(parser, "--seed", "the same seed gives the same fleet", type=int, default=0, metavar="S")
    about_port = "also serve the fleet's objects as a Kubernetes API on this loopback port; 0 takes any free port"
    add_setting(parser, "--api-port", about_port, type=whole_number(0, 65535), metavar="N")
    add_setting(parser, "--kubeconfig-out", "write a kubeconfig for that API to this file", metavar="FILE")


def run(options: Namespace) -> int:
    if options.kubeconfig_out and options.api_port is None:
        raise CommandError("--kubeconfig-out needs --api-port")
    dashboard = dashboard_from(options)
    raise_open_file_limit()
    api = None if options.api_port is None else _open_api(options.api_port, options.kubeconfig_out)
    print(f"Streaming {counted(options.nodes, 'simulated node')} to {dashboard.url}", file=sys.stderr)
    fleet = build_fleet(options.nodes, options.seed)

    async def run_fleet() -> None:
        await asyncio.gather(simulate(dashboard, fleet), *([serve_objects(api, fleet)] if api else []))

    return stream_until_stopped(run_fleet())


def _open_api(port: int, kubeconfig: str | None) -> ApiServer:
    try:
        api = ApiServer(Catalog(), port)
    except OSError as error:
        raise CommandError(f"cannot listen on port {port}: {error.strerror}; choose another --api-port") from error
    if kubeconfig:
        _write_kubeconfig(Path(kubeconfig), api)
    print(f"Serving the fleet's objects at {api.url}", file=sys.stderr)
    return api


def _write_kubeconfig(path: Path, api: ApiServer) -> None:
    try:
        # A slip of the hand must not cost someone the keys to a real cluster.
        if path.is_file() and (earlier := path.read_bytes()) and not api.is_own_kubeconfig(earlier):
            raise CommandError(f"{path} exists and is not the simulator's; choose another --kubeconfig-out")
        path.write_text(api.kubeconfig())
    except OSError as error:
        raise CommandError(f"cannot write the kubeconfig {path}: {error.strerror}") from error
