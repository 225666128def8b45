"""A pod's verdict, a preflight and a comparison, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from cpumodel.drawing.cells import node_label, unchecked_notes
from cpumodel.drawing.prose import finding_lines, layers, shown, styled, wrapped
from cpumodel.drawing.terminal import table
from cpumodel.preflight import Preflight
from cpumodel.text import counted, cpus_phrase, listed, printable
from cpumodel.traits import Comparison
from cpumodel.verdict.shapes import ContainerVerdict, PodDetail, PodVerdict

_ANSWERS = {True: "yes", False: "no", None: "?"}
_SHARING = {"cpu": "On its CPUs", "core": "Others on its cores", "l3": "Others under its L3"}
_MOST_NAMED = 8


def verdict_lines(verdict: PodVerdict, width: int, colour: bool) -> Iterator[str]:
    yield from (styled(line, "1", colour) for line in wrapped(verdict.message, width, ""))
    about = (node_label(verdict.node, verdict.simulated), verdict.workload, verdict.qos)
    yield printable(" · ".join([*filter(None, about), f"{verdict.observed_at:%Y-%m-%d %H:%M:%S} UTC"]))
    if isinstance(verdict, PodDetail) and verdict.in_gap:
        yield "The node is silent, and this is its last known state."
    if verdict.containers:
        header = ("CONTAINER", "PINNED", "ASKED", "DECLARED", "ENFORCED", "AFFINITY", "USED", "THROTTLED", "QUOTA")
        yield from ("", *table([header, *map(_container_row, verdict.containers)]), "")
        for label, items in _company(verdict):
            text = "unknown" if items is None else listed(items, _MOST_NAMED) if items else "none"
            yield from wrapped(f"{label}: {text}", width, "")
    for finding in verdict.findings:
        yield from ("", *finding_lines(finding, width, colour))
    if isinstance(verdict, PodDetail) and verdict.changes:
        yield from ("", "Last changes:")
        for event in verdict.changes:
            opened = "Opened: " if event.kind == "finding-opened" else ""
            yield printable(f"  {event.at:%Y-%m-%d %H:%M:%S}  {opened}{event.message}")
    if verdict.unchecked:
        yield from ("", *map(printable, unchecked_notes(verdict.unchecked)))


def preflight_lines(nodes: Sequence[Preflight], width: int) -> Iterator[str]:
    for node in nodes:
        if node.outcome == "safe" and len(nodes) > 1:
            continue
        yield printable(f"{node_label(node.node, node.simulated)}: restart {node.restart}, reload {node.reload}")
        for finding in node.refusals:
            yield from wrapped(f"{finding.message} {finding.remedy}", width)
        for move in node.moves:
            onto = f", onto the CPUs of {listed(move.lands_on)}" if move.lands_on else ""
            way = f"from {cpus_phrase(move.enforced)} to {shown(move.after_reload)}{onto}"
            yield from wrapped(f"A daemon-reload would move {move.subject} {way}.", width)
        for note in unchecked_notes(node.unchecked):
            yield from wrapped(note, width)
        yield ""
    counts = (f"{sum(node.outcome == one for node in nodes)} {one}" for one in ("unsafe", "unknown", "safe"))
    yield f"{counted(len(nodes), 'node')}: {', '.join(counts)}."
    if any(node.outcome == "unsafe" for node in nodes):
        yield "More: coreatlas explain restart-unsafe, or reload-unsafe"


def comparison_lines(comparison: Comparison) -> list[str]:
    marks = {True: "*", False: "", None: "?"}
    rows = [(marks[one.differs], one.name, *(value or "?" for value in one.values)) for one in comparison.traits]
    header = ("", "", *(node_label(node.name, node.simulated) for node in comparison.nodes))
    return [*table([header, *rows]), "", "* differs   ? unknown"]


def _container_row(container: ContainerVerdict) -> tuple[str, ...]:
    def number(value: float | None, unit: str = "") -> str:
        return "?" if value is None else f"{value:g}{unit}"

    name, usage = container.name or container.subject, container.usage
    if container.running is False:
        return name, "-", number(container.asked), *layers(container), "", "", ""
    return (
        *(name, _ANSWERS[container.pinned], number(container.asked)),
        *layers(container),
        *(number(usage.cpus_used if usage else None), number(usage.throttled_percent if usage else None, "%")),
        "-" if container.quota_cpus is None else number(container.quota_cpus),
    )


def _company(verdict: PodVerdict) -> Iterable[tuple[str, list[str] | None]]:
    neighbours, interrupts, tasks = verdict.neighbours, verdict.interrupts, verdict.host_tasks
    for shares, label in _SHARING.items():
        names = [f"{one.subject} ({one.cpus})" for one in neighbours or () if one.shares == shares]
        yield label, None if neighbours is None else names
    firing = [f"{one.name} (IRQ {one.irq}, CPU {one.cpu}, {one.per_second}+/s)" for one in interrupts or ()]
    yield "Interrupts", None if interrupts is None else firing
    running = [f"{task.command} (PID {task.pid}, {cpus_phrase(task.cpus)})" for task in tasks or ()]
    yield "Host tasks", None if tasks is None else running
