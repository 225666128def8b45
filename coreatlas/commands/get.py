import inspect
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from coreatlas.client import Client, Comparison, ContainerUsageSeries, NodeDetail, PodDetail, UsageSeries
from coreatlas.options import add_server, pod_name
from coreatlas.output import print_json, print_lines, print_node, print_preflight, print_verdict
from coreatlas.remote import open_client
from cpumodel.drawing.reports import comparison_lines
from cpumodel.drawing.terminal import table
from cpumodel.tables import CSV_COLUMNS, cells_of, to_csv

_USAGE = ("node", "time", "cpu", "mean", "peak")
_RATES = ("cpu_seconds", "cpus_used", "throttled_seconds", "throttled_percent")
# Each kind is the client's method of that name. A terminal has room for fewer columns than CSV.
_TABLE_COLUMNS: dict[str, Sequence[str]] = {
    "nodes": ("name", "severity", "online", "managers.policy", "capacity.held", "capacity.free", "observed_at"),
    "node": (),
    "compare": (),
    "pod": (),
    "assignments": ("node", "subject", "exclusive", "declared", "enforced", "start", "end"),
    "pools": ("node", "manager", "name", "role", "cpus", "capacity.free"),
    "capacity": ("group", "node", "pool", "total", "free", "free_cores", "largest_fit", "room", "trend.runs_out_at"),
    "waste": ("namespace", "workload", "held", "idle", "stale", "stranded", "sufficient", "unjudged"),
    "findings": ("node", "severity", "code", "state", "since", "acceptance.accepted_by", "message"),
    "incidents": ("severity", "code", "state", "workload", "first_seen", "last_seen", "nodes", "message"),
    "unchecked": ("node", "reason", "codes"),
    "acceptances": ("id", "accepted_by", "expires_at", "faults.node", "faults.code", "reason"),
    "preflight": (),
    "outliers": ("node", "group", "odd", "message"),
    "alerts": ("id", "severity", "state", "rule", "node", "since", "acknowledgement.by", "title"),
    "silences": ("id", "state", "created_by", "expires_at", "matchers", "selector", "comment"),
    "events": ("at", "node", "kind", "message"),
    "usage": _USAGE,
    "container-usage": ("node", "time", "subject", *_RATES),
    "cpu-hours": ("namespace", "workload", "cpu_hours"),
}
_SIMULATED = {"acceptances": "faults.simulated", "silences": None}
_FLAGS = {"start": "--from", "end": "--to"}
_POD: dict[str, Any] = {"metavar": "NAMESPACE/NAME", "type": pod_name}
_MOST_IN_A_CELL = 3
_TIMES = ("at", "start", "end")


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="table", metavar="KIND", required=True, help=", ".join(_TABLE_COLUMNS))
    for kind in _TABLE_COLUMNS:
        command = kinds.add_parser(kind, allow_abbrev=False)
        add_server(command)
        for name, parameter in _filters(kind).items():
            if parameter.kind != parameter.KEYWORD_ONLY:
                command.add_argument(name, **_POD if kind == "pod" else {"metavar": "NODE"})
                continue
            flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
            if name.startswith("include_"):
                command.add_argument(flag, action="store_const", const=True)
            else:  # Repeats are passed on, so that the API can take them or refuse them.
                command.add_argument(flag, dest=name, action="append", metavar="TIME" if name in _TIMES else None)
        form = command.add_mutually_exclusive_group()
        for flag in ("json", *{"node": ["svg"], "pod": [], "compare": []}.get(kind, ["csv"])):
            form.add_argument(f"--{flag}", dest="form", action="store_const", const=flag)


def run(options: Namespace) -> int:
    kind = options.table
    filters = {name: getattr(options, name) for name in _filters(kind)}
    if kind == "pod":
        filters["namespace"], filters["name"] = options.name
    with open_client(options) as client:
        answer = getattr(client, kind.replace("-", "_"))(**filters)
        answer = list(answer) if isinstance(answer, Iterator) else answer
        if answer == [] and filters.get("node"):
            client.node(filters["node"][0])  # Fails for a mistyped name, which would read as "nobody was there".
    if isinstance(answer, NodeDetail):
        print_node(answer, options.form)
    elif options.form == "json":
        print_json(answer)
    elif options.form == "csv":
        columns = CSV_COLUMNS.get(kind) or (*_TABLE_COLUMNS[kind], "simulated")
        sys.stdout.buffer.write(to_csv(columns, _rows(answer)).encode())
    elif isinstance(answer, PodDetail):
        print_verdict(answer)
    elif isinstance(answer, Comparison):
        print_lines(comparison_lines(answer))
    elif kind == "preflight":
        print_preflight(answer)
    else:
        _print_table(_TABLE_COLUMNS[kind], _rows(answer), _SIMULATED.get(kind, "simulated"))
        if kind in ("findings", "incidents") and answer:
            print_lines(["", "More about a code: coreatlas explain CODE"])
    return 0


def _filters(kind: str) -> dict[str, inspect.Parameter]:
    parameters = list(inspect.signature(getattr(Client, kind.replace("-", "_"))).parameters.items())[1:]
    return dict(parameters[1:] if kind == "pod" else parameters)  # Its namespace and name are one argument.


def _rows(answer: Any) -> Iterable[object]:
    """A series becomes a row for each time and CPU, or each time and container, that has data."""
    if isinstance(answer, UsageSeries):
        return (
            {"simulated": answer.simulated, **dict(zip(_USAGE, (answer.node, time, *values), strict=True))}
            for time, means, peaks in zip(answer.times, answer.mean, answer.peak, strict=True)
            if means and peaks
            for values in zip(answer.cpus, means, peaks, strict=True)
        )
    if isinstance(answer, ContainerUsageSeries):
        return (
            {"node": answer.node, "simulated": answer.simulated, "time": time, "subject": container.subject}
            | {rate: getattr(container, rate)[place] for rate in _RATES}
            for place, time in enumerate(answer.times)
            for container in answer.containers
            if container.cpu_seconds[place] is not None
        )
    return list(answer)


def _print_table(columns: Sequence[str], results: Iterable[object], simulated: str | None) -> None:
    """`simulated` is the column that says so, which is shown only if it does."""
    every = (*columns, simulated) if simulated else columns
    rows = [[cell or "-" for cell in cells_of(result, every, _MOST_IN_A_CELL)] for result in results]
    header = [column.rpartition(".")[2].upper() for column in every]
    shown = len(every) if any("true" in row[-1] for row in rows) else len(columns)
    print_lines(table([row[:shown] for row in (header, *rows)]))
