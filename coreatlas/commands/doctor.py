import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from coreatlas.doctor.checks import Check
from coreatlas.doctor.names import check_names
from coreatlas.doctor.node import check_node
from coreatlas.doctor.values import check_agent_values
from coreatlas.installation import has_dashboard
from coreatlas.options import add_data_dir, add_setting
from coreatlas.output import print_json, print_lines
from coreatlas.roots import open_root
from cpumodel.text import counted, printable


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser, "--root", "check an agent's view of this node, instead of the dashboard", metavar="PATH")
    if has_dashboard():
        from coreatlas.commands.watch_cluster import add_cluster_arguments

        add_data_dir(parser)
        add_cluster_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")


def run(options: Namespace) -> int:
    checks = list(_checks(options))
    is_healthy = all(check.status != "error" for check in checks)
    if options.json:
        print_json({"healthy": is_healthy, "checks": checks})
    else:
        print_lines(map(printable, _lines(checks)))
    return int(not is_healthy)


def _checks(options: Namespace) -> Iterator[Check]:
    yield from check_names(os.environ)
    # A flag outweighs a variable, so COREATLAS_ROOT can stay set.
    is_for_node = "--root" in options.flags or (options.root and "--data-dir" not in options.flags)
    if is_for_node or not has_dashboard():
        yield from check_agent_values()
        yield from check_node(open_root(options.root or "/")[0], options.root or "/")
    else:
        from coreatlas.doctor.dashboard import check_dashboard

        yield from check_dashboard(options.data_dir)
    if has_dashboard():
        yield from _watching(options)


def _watching(options: Namespace) -> Iterator[Check]:
    from coreatlas.commands.watch_cluster import api_from

    if api := api_from(options):
        from coreatlas.doctor.cluster import check_watching

        yield from check_watching(api, options.cmk_namespace)
    else:
        yield Check("cluster-watching", "unchecked", "Pass --kubeconfig or --in-cluster to check the watcher's rights.")


def _lines(checks: list[Check]) -> Iterator[str]:
    width = max(len(check.name) for check in checks)
    for check in checks:
        yield f"{check.status:<9}  {check.name:<{width}}  {check.message}"
        if check.remedy:
            yield f"{'':<9}  {'':<{width}}  Fix: {check.remedy}"
    found = Counter(check.status for check in checks)
    yield ""
    yield f"{counted(found['error'], 'error')}, {counted(found['warning'], 'warning')}, {found['unchecked']} unchecked."
