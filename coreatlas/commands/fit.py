from argparse import ArgumentParser, Namespace

from coreatlas.inputs import open_input
from coreatlas.local_node import add_local_node, read_local_node
from coreatlas.options import CommandError, add_server, whole_number
from coreatlas.output import print_json, print_text
from coreatlas.remote import open_client
from cpumodel.assemble import explain_node
from cpumodel.drawing.fit import describe_fit
from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.manifest import MAX_MANIFEST_BYTES, WhichWorkloadError, read_manifest
from cpumodel.fit.sites import site_of
from cpumodel.limits import MAX_CPUS
from cpumodel.structured import decode_text

_WIDEST_ENCODING = 4


def add_arguments(parser: ArgumentParser) -> None:
    pod = parser.add_mutually_exclusive_group(required=True)
    pod.add_argument("--cpus", type=whole_number(1, MAX_CPUS), metavar="N", help="one container with N exclusive CPUs")
    pod.add_argument("-f", "--filename", metavar="MANIFEST", help="a Pod or a workload, or - for standard input")
    parser.add_argument("--workload", metavar="KIND/NAME", help="which of several workloads in the manifest")
    add_server(parser, required=False)
    parser.add_argument("--selector", help="with --server: only the nodes whose labels match")
    parser.add_argument("--at", metavar="TIME", help="with --server: as the nodes were at that moment")
    add_local_node(parser)
    parser.add_argument("--json", action="store_true", help="print the answer as the API gives it")


def run(options: Namespace) -> int:
    manifest, demand = (None, Demand.of_count(options.cpus)) if options.cpus else _read_manifest(options)
    answer = _ask_server(options, manifest) if _is_for_server(options) else _ask_files(options, demand)
    if options.json:
        print_json(answer)
    else:
        print_text(describe_fit(answer))
    return 0


def _read_manifest(options: Namespace) -> tuple[str, Demand]:
    file = options.filename
    try:
        with open_input(file) as stream:
            text = decode_text(stream.read(_WIDEST_ENCODING * (MAX_MANIFEST_BYTES + 2)))
        return text, read_manifest(text, options.workload)
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}") from error
    except WhichWorkloadError as error:
        raise CommandError(f"{file}: {error}, with --workload") from error
    except ValueError as error:
        raise CommandError(f"cannot read {file}: {error}") from error


def _is_for_server(options: Namespace) -> bool:
    """A flag outweighs a variable, so COREATLAS_SERVER can stay set while a recording is asked."""
    has_files = "--root" in options.flags or bool(options.objects)
    if has_files and "--server" in options.flags:
        raise CommandError("--server asks a dashboard, and does not go with --root or --objects")
    if (has_files or not options.server) and (options.selector or options.at):
        raise CommandError("--selector and --at need --server")
    return bool(options.server) and not has_files


def _ask_server(options: Namespace, manifest: str | None) -> FitAnswer:
    node = options.node if "--node" in options.flags else None
    with open_client(options) as client:
        return client.fit(
            cpus=options.cpus,
            manifest=manifest,
            workload=options.workload,
            selector=options.selector,
            node=node,
            at=options.at,
        )


def _ask_files(options: Namespace, demand: Demand) -> FitAnswer:
    node = read_local_node(options)
    return fit([site_of(explain_node(node.name, node.scan.report, node.objects))], demand)
