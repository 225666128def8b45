"""What each release offered, stored and sent still works. Never change its files to make these pass."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from cpumodel import __version__
from tests.releases.answers import facts_of, stored_answers
from tests.releases.streams import replay
from tests.releases.surface import surface
from tests.support.needs import RELEASES
from tests.support.servers import Server, wait_for

# Retention would rightly empty a store that is opened years later.
FOR_EVER = {f"COREATLAS_{name}_DAYS": "36500" for name in ("HISTORY", "USAGE_5M", "USAGE_HOURLY")}
FOR_EVER["COREATLAS_USAGE_RAW_HOURS"] = "876000"


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


def read(release, name):
    content = gzip.decompress((release / f"{name}.gz").read_bytes())
    return json.loads(content) if name.endswith(".json") else content


def test_this_version_is_saved():
    assert (RELEASES / __version__).is_dir()


@pytest.mark.parametrize("way", ["in-place", "restored-into-postgresql"])
def test_its_store_opens_whole(release, way, request, tmp_path):
    database = {}
    if way != "in-place":
        database["COREATLAS_DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    expected = read(release, "expected.json")

    with closing(Server(tmp_path, **FOR_EVER, **database)) as server:
        if database:
            server.run("restore", release / "store.backup")
        else:
            server.data_dir.mkdir()
            (server.data_dir / "coreatlas.sqlite3").write_bytes(read(release, "store.sqlite3"))
        server.start().tokens["admin"] = expected["token"]
        answers = stored_answers(
            lambda path: server.get(path, as_role="admin").json(), expected["facts"], *expected["period"]
        )

    # Once the stored acceptance has expired, its finding rightly raises new alerts.
    newest = max(identity for identity, *_ in expected["answers"]["alerts/"])
    answers["alerts/"] = [alert for alert in answers["alerts/"] if alert[0] <= newest]
    assert answers == expected["answers"]


def test_its_agents_are_accepted_and_no_public_name_is_gone(release, serve):
    server, expected = serve(), read(release, "expected.json")["facts"]
    streams = read(release, "streams.json")
    server.token("agent")

    with ThreadPoolExecutor(len(streams)) as threads:
        list(threads.map(partial(replay, server), streams))

    for name, facts in expected.items():
        wait_for(lambda name=name, facts=facts: facts_of(server.node(name)) == facts, f"the last state of {name}")
    assert any(server.get("nodes/sim-ran-01/usage/").json()["mean"])
    assert set((release / "surface.txt").read_text().splitlines()) - surface(server.metrics()) == set()
