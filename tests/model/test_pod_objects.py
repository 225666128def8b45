import pytest

from cpumodel.codec import to_json
from cpumodel.fields import Fields
from cpumodel.kinds import pods


def pod(metadata=None, **container):
    spec = {"nodeName": "n", "containers": [{"name": "app", **container}]}
    return pods.trim(Fields({"metadata": {"name": "p", **(metadata or {})}, "spec": spec}))


@pytest.mark.parametrize(
    ("kind", "name", "workload"),
    [
        ("ReplicaSet", "web-5d8f7", "Deployment/web"),
        ("ReplicaSet", "bare", "ReplicaSet/bare"),
        ("Job", "report-29123456", "CronJob/report"),
        ("Job", "migrate-2", "Job/migrate-2"),
        ("StatefulSet", "pg", "StatefulSet/pg"),
        ("Node", "n", "Pod/p"),
    ],
)
def test_a_workload_is_the_top_controller(kind, name, workload):
    owners = [{"kind": "Other", "name": "x"}, {"kind": kind, "name": name, "controller": True}]

    assert pod({"ownerReferences": owners, "labels": {"pod-template-hash": "5d8f7"}}).workload == workload


def test_nothing_that_could_be_a_secret_is_kept():
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": "SECRET", "cpu-shared.crio.io/app": "enable"}

    trimmed = pod({"annotations": annotations}, env=[{"name": "A", "value": "SECRET"}], args=["SECRET"])

    assert b"SECRET" not in to_json(trimmed)
    assert trimmed.annotations == {"cpu-shared.crio.io/app": "enable"}
