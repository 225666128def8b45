import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document, explain_node
from cpumodel.fit.demand import Demand
from cpumodel.fit.nodes import fit_on
from cpumodel.fit.sites import site_of
from cpumodel.moments import to_datetime
from cpumodel.outline import Build, Checks, Room, is_readable, outline_of, part_in
from cpumodel.preflight import preflight
from cpumodel.simulation.fleet import build_fleet
from cpumodel.traits import traits_of


@pytest.fixture(scope="module")
def judged():
    facts = [(node.name, node.report(), node.objects()) for node in build_fleet(60, seed=1)]
    return [
        (explain_node(name, report, objects), build_document(name, to_datetime(0), report, objects=objects))
        for name, report, objects in facts
    ]


def test_an_outline_answers_as_the_whole_node_does(judged):
    for state, document in judged:
        outline, site = outline_of(state, document), site_of(state)
        room = part_in(outline, Room)

        assert replace(room.site, kubelet=None) == replace(site, kubelet=None, tenants=[])
        assert room.pools == [pool for pool in document.pools if pool.capacity]
        for demand in map(Demand.of_count, (1, 2, 7, 24)):
            assert fit_on(room.site, demand) == fit_on(site, demand)
        assert part_in(outline, Build) == Build(document.labels, traits_of(document))
        assert part_in(outline, Checks) == Checks(preflight(document), document.unchecked)


def test_another_releases_outline_is_not_read(judged):
    outline = outline_of(*judged[0])

    assert is_readable(outline)
    assert not is_readable(b"0.0.0\n" + outline.partition(b"\n")[2])
