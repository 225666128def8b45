from argparse import ArgumentParser, Namespace

from coreatlas.local_node import add_local_node, read_local_node
from coreatlas.options import CommandError, pod_name
from coreatlas.output import print_json, print_node, print_preflight, print_verdict
from cpumodel.assemble import build_document
from cpumodel.document import SEVERITIES, Finding, NodeDocument, severity_rank
from cpumodel.objects import ClusterObjects
from cpumodel.preflight import CODES, preflight
from cpumodel.verdict.judge import judge_pod
from nodeagent.sampling import CounterSampler


def add_arguments(parser: ArgumentParser) -> None:
    add_local_node(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", dest="form", action="store_const", const="json", help="print the node document")
    form.add_argument("--svg", dest="form", action="store_const", const="svg", help="print a picture")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--pod", type=pod_name, metavar="NAMESPACE/NAME", help="give the verdict on one pod instead")
    part.add_argument("--preflight", action="store_true", help="say what a restart or a daemon-reload would do instead")
    parser.add_argument("--fail-on", choices=SEVERITIES, help="exit with 1 if a finding is this severe or worse")


def run(options: Namespace) -> int:
    if options.form == "svg" and (options.pod or options.preflight):
        raise CommandError("--svg draws the node, and does not go with --pod or --preflight")
    name, observed_at, scan, of_node = read_local_node(options)
    if options.fail_on and not options.objects and all(source.status == "absent" for source in scan.report.sources):
        raise CommandError(f"{options.root} holds none of a node's files, so --fail-on has nothing to check")
    counters = CounterSampler().sample(scan.counters, 0)
    document = build_document(name, observed_at, scan.report, counters, objects=of_node, is_single_moment=True)
    worst = max((severity_rank(finding.severity) for finding in _show(document, of_node, options)), default=0)
    return int(options.fail_on is not None and worst >= severity_rank(options.fail_on))


def _show(document: NodeDocument, objects: ClusterObjects, options: Namespace) -> list[Finding]:
    """Returns the findings that are about what was shown."""
    if options.pod:
        verdict = judge_pod(document, objects, *options.pod)
        if verdict is None:
            raise CommandError(f"{document.name} has no pod {'/'.join(options.pod)}; without --pod, all are listed")
        (print_json if options.form else print_verdict)(verdict)
        return verdict.findings
    if options.preflight:
        if options.form:
            print_json(preflight(document))
        else:
            print_preflight([preflight(document)])
        return [finding for finding in document.findings if finding.code in CODES]
    print_node(document, options.form)
    return document.findings
