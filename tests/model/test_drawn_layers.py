"""The terminal and the picture tell a container's sets apart: some CPUs, none, unknown, and not applicable."""

import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.drawing.svg import draw_svg
from cpumodel.drawing.terminal import draw_terminal
from cpumodel.moments import to_datetime
from tests.support.stories import report

SUBJECT = "db/pg/app"


def document_with(**changes):
    document = build_document("node", to_datetime(0), report({SUBJECT: "2-3"}))
    return replace(document, containers=[replace(container, **changes) for container in document.containers])


@pytest.mark.parametrize(
    ("changes", "declared"),
    [
        pytest.param({}, "2-3", id="pinned"),
        pytest.param({"exclusive": False, "pool": None}, "2-3", id="given-cpus-that-are-no-pool"),
        pytest.param({"exclusive": False, "pool": None, "declared": None}, "-", id="policy-none"),
        pytest.param({"exclusive": None, "pool": None, "declared": None}, "?", id="unknown"),
    ],
)
def test_the_terminal_shows_what_was_declared(changes, declared):
    lines = draw_terminal(document_with(**changes), 100, colour=False).splitlines()

    (row,) = (line for line in lines if f"{SUBJECT}  Guaranteed" in line)
    assert row.split()[-3:] == [declared, "2-3", "2-3"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        pytest.param({"enforced": CpuSet.parse("2")}, "declared 2-3, enforced 2", id="known"),
        pytest.param({"declared": None}, "declared unknown, enforced 2-3", id="declared-unknown"),
        pytest.param({"enforced": None}, "declared 2-3, enforced unknown", id="enforced-unknown"),
        pytest.param({"enforced": NO_CPUS}, "declared 2-3, enforced none", id="enforced-empty"),
    ],
)
def test_the_legend_tells_unknown_from_empty(changes, words):
    assert f"{SUBJECT}: {words}<" in draw_svg(document_with(**changes))
