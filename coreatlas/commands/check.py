from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from coreatlas.object_files import add_objects, read_documents, read_objects
from coreatlas.options import CommandError, add_node_name, add_setting
from coreatlas.output import print_json, print_text
from coreatlas.roots import open_root
from cpumodel.assemble import explain_node
from cpumodel.fields import Fields
from cpumodel.kinds import profiles
from cpumodel.managers.openshift.verdict import Verdict, judge
from cpumodel.object_files import ObjectSet, label_of, raw_objects
from cpumodel.report import NodeReport
from cpumodel.state import NodeState
from nodeagent.readers.hostname import read_node_name
from nodeagent.scanner import Scanner


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("profile", metavar="PROFILE", help="a file of JSON or YAML, or - for standard input")
    add_setting(parser, "--root", "a node to check it against: a folder or a tar archive", metavar="PATH")
    add_node_name(parser)
    add_objects(parser)
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(options: Namespace) -> int:
    given = _read_profiles(options.profile)
    objects = read_objects(options.objects)
    state = _node_state(options, objects)
    others = {profile.name: profile for profile in (*objects.trimmed.get("profiles", {}).values(), *given)}
    nodes = list(objects.trimmed.get("nodes", {}).values())
    verdicts = [judge(profile, list(others.values()), nodes, state) for profile in given]
    is_valid = all(verdict.valid for verdict in verdicts)
    if options.json:
        print_json({"valid": is_valid, "profiles": verdicts})
    else:
        print_text("\n".join("".join(f"{line}\n" for line in _lines(verdict)) for verdict in verdicts))
    return int(not is_valid)


def _read_profiles(file: str) -> list[profiles.Profile]:
    found = []
    for kind, raw in raw_objects(read_documents(file)):
        if kind == profiles.KIND.name:
            try:
                found.append(profiles.trim(Fields(raw)))
            except ValueError as error:
                raise CommandError(f"cannot read {file}: {label_of(kind, raw)}: {error}") from error
    if not found:
        raise CommandError(f"{file} holds no object of kind {profiles.KIND.name}")
    return found


def _node_state(options: Namespace, objects: ObjectSet) -> NodeState | None:
    """The node as it is now, or `None` when no single one was given."""
    name = options.node or (objects.node_names[0] if len(objects.node_names) == 1 else None)
    if options.root is None:
        if options.node and name not in objects.node_names:
            raise CommandError(f"--node needs --root, or --objects with a Node called {name}")
        return explain_node(name, NodeReport(), objects.of_node(name)) if name else None
    root, _ = open_root(options.root)
    report = Scanner(root).scan().report
    if all(source.status == "absent" for source in report.sources):
        raise CommandError(f"{options.root} holds none of a node's files")
    name = name or read_node_name(root) or "node"
    return explain_node(name, report, objects.of_node(name))


def _lines(verdict: Verdict) -> Iterator[str]:
    yield f"PerformanceProfile {verdict.name} is {'valid' if verdict.valid else 'invalid'}."
    sections = {
        "Errors": [problem.message for problem in verdict.errors],
        "Warnings": [problem.message for problem in verdict.warnings],
        "Settings that follow": [
            f"{component:<8} {name:<26} {value}"
            for component, settings in verdict.settings.items()
            for name, value in settings.items()
        ],
        "The node differs": [problem.message for problem in verdict.differences or ()],
        "Not checked": verdict.unchecked,
    }
    for title, lines in sections.items():
        if lines:
            yield from ("", f"{title}:", *(f"  {line}" for line in lines))
