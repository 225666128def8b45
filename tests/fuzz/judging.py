"""What the dashboard and `inspect` do with a report. None of it may fail on one that the wire lets through."""

from xml.etree import ElementTree

from cpumodel.assemble import build_document, explain_node
from cpumodel.codec import from_json, to_json
from cpumodel.document import NodeDocument
from cpumodel.drawing.fit import describe_fit
from cpumodel.drawing.reports import preflight_lines, verdict_lines
from cpumodel.drawing.svg import draw_svg
from cpumodel.drawing.terminal import draw_terminal
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.sites import site_of
from cpumodel.moments import HOUR, to_datetime
from cpumodel.preflight import preflight
from cpumodel.summary import summarise
from cpumodel.timeline import Timeline
from cpumodel.traits import traits_of
from cpumodel.verdict.judge import judge_pod


def judge(report, objects, counters=()):
    document = build_document("node", to_datetime(HOUR), report, counters, objects=objects)
    from_json(to_json(document), NodeDocument)  # As the client reads it.
    to_json([summarise(document, []), traits_of(document)])
    ElementTree.fromstring(draw_svg(document).encode())
    lines = [draw_terminal(document, 100, False), *preflight_lines([preflight(document)], 100)]
    for namespace, pod in list({(c.namespace, c.pod): None for c in document.containers if c.pod})[:2]:
        if verdict := judge_pod(document, objects, namespace, pod):
            lines += verdict_lines(verdict, 100, False)
    lines.append(describe_fit(fit([site_of(explain_node("node", report, objects))], Demand.of_count(2))))
    assert b"\x1b" not in "".join(lines).encode(), "a node's text would steer the terminal"


def follow(before, report, objects):
    """Into history: intervals, events, and findings that settle."""
    timeline = Timeline("node", 1, before, objects)
    timeline.heard(HOUR, report)
    timeline.heard(2 * HOUR)
    entries = timeline.take_entries()
    to_json([entries.begun, entries.events, entries.episodes])
