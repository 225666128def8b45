import shutil
import subprocess
from types import SimpleNamespace

from django.db import connection
from django.test.utils import CaptureQueriesContext
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.parser import text_string_to_metric_families

from dashboard.queries.gauges import Gauge
from tests.support.needs import require
from tests.support.stories import report

FAULTY = report({"telco/upf/app": "1,9"}, ["shop/web/app"], enforced={"telco/upf/app": "1"})


def values(api, name, **labels):
    samples = (
        sample for family in text_string_to_metric_families(api.get("/metrics").text) for sample in family.samples
    )
    return [sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()]


def test_pools_capacity_and_findings(story, api):
    story.agent("gone", FAULTY).disconnect()
    story.agent("edge-07", FAULTY)
    story.wait(40)

    assert values(api, "coreatlas_pool_cpus", node="edge-07", role="shared") == [14]
    assert values(api, "coreatlas_pool_free_cpus") == [12]
    assert values(api, "coreatlas_node_findings", node="edge-07", code="cpuset-drift") == [1]
    assert [values(api, "coreatlas_findings", severity=level) for level in ("info", "warning")] == [[0], [1]]
    assert [values(api, "coreatlas_node_reporting", node=name) for name in ("gone", "edge-07")] == [[0], [1]]
    assert values(api, "coreatlas_connections", kind="agent") == [0]


def test_neither_series_nor_queries_grow_with_containers(story, api):
    def size():
        with CaptureQueriesContext(connection) as captured:
            return len(api.get("/metrics").text.splitlines()), len(captured)

    agent = story.agent(state=report())
    empty = size()
    agent.state(report({f"db/pod-{cpu}/app": str(cpu) for cpu in range(1, 8)}, ["shop/web/app"]))

    assert size() == empty


def test_promtool_accepts_them(story, api):
    story.agent(state=FAULTY, simulated=True)
    story.wait(40)
    promtool = require(shutil.which("promtool"), "Prometheus's promtool")

    checked = subprocess.run([promtool, "check", "metrics"], input=api.get("/metrics").content, capture_output=True)

    assert (checked.returncode, checked.stderr) == (0, b"")


def test_a_gauge_reads_as_the_client_library_would_write_it():
    about = ("some_gauge", "What it means.")
    ours, theirs = Gauge(*about, ["pool", "node"]), GaugeMetricFamily(*about, labels=["pool", "node"])
    for labels, value in [(['a "b"\\\n{0}é', "n"], 1_767_571_200.5), (["", "n"], True)]:
        ours.add(labels, value)
        theirs.add_metric(labels, value)

    assert bytes(ours) == generate_latest(SimpleNamespace(collect=lambda: [theirs]))
