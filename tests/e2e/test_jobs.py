"""Roll-ups and retention, run by a real Celery worker and by `serve` itself."""

import pytest

from tests.support.servers import wait_for
from tests.support.services import running_redis

OLD_USAGE = """
from cpumodel import wire
from cpumodel.moments import DAY
from dashboard import clock
from dashboard.history.recorder import NodeRecorder, Sighting
from dashboard.usage.samples import store_minute
from tests.support.stories import report

start = (clock.now() - 5 * DAY) // DAY * DAY
node = Node.objects.create(name="old")
NodeRecorder(node).record([Sighting(start, report())], start)
store_minute(node, start, [wire.Usage(1, start + 1, bytes([10])), wire.Usage(2, start + 10_001, bytes([30]))])
"""


def raw_samples_are_gone(server):
    return server.get("nodes/old/usage/", **{"from": "-7d", "step": 240}).json().get("suggested_step") == 300


def assert_rolled_up(server):
    series = server.get("nodes/old/usage/", **{"from": "-7d", "step": "1h"}).json()
    assert [(mean[0], peak[0]) for mean, peak in zip(series["mean"], series["peak"], strict=True) if mean] == [(20, 30)]


def test_serve_runs_the_jobs_where_there_is_no_redis(serve):
    server = serve()
    server.stop()
    server.shell(OLD_USAGE)

    server.start()

    wait_for(lambda: raw_samples_are_gone(server))
    assert_rolled_up(server)


@pytest.fixture
def redis_url(tmp_path):
    with running_redis(tmp_path) as url:
        yield url


def test_a_celery_worker_runs_the_jobs_that_beat_schedules(redis_url, serve, postgresql):
    server = serve(COREATLAS_DATABASE_URL=postgresql.new_database(), COREATLAS_REDIS_URL=redis_url)
    server.stop()
    server.shell(OLD_USAGE)
    server.start().start_celery("worker", "--pool=solo")
    assert not raw_samples_are_gone(server)

    # Beat's own loop would first wait a minute. This sends what it schedules, twice over.
    server.shell(
        "from dashboard.celery import app\n"
        "for entry in 2 * list(app.conf.beat_schedule.values()): app.send_task(entry['task'], **entry['options'])"
    )

    wait_for(lambda: raw_samples_are_gone(server))
    assert_rolled_up(server)
