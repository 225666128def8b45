import sys
from argparse import ArgumentParser, Namespace

from coreatlas.open_files import raise_open_file_limit
from coreatlas.options import add_server, add_setting, whole_number
from coreatlas.streaming import dashboard_from, stream_until_stopped
from cpumodel.simulation.fleet import MAX_FLEET, build_fleet
from cpumodel.text import counted
from nodeagent.simulator import simulate


def add_arguments(parser: ArgumentParser) -> None:
    add_server(parser)
    add_setting(parser, "--nodes", "how many nodes", required=True, type=whole_number(1, MAX_FLEET), metavar="N")
    add_setting(parser, "--seed", "the same seed gives the same fleet", type=int, default=0, metavar="S")


def run(options: Namespace) -> int:
    dashboard = dashboard_from(options)
    raise_open_file_limit()
    print(f"Streaming {counted(options.nodes, 'simulated node')} to {dashboard.url}", file=sys.stderr)
    return stream_until_stopped(simulate(dashboard, build_fleet(options.nodes, options.seed)))
