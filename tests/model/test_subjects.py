import json

import pytest

from cpumodel.fields import Fields
from cpumodel.structured import parse_documents
from cpumodel.subjects import namespace_of, pod_of


@pytest.mark.parametrize(
    ("subject", "namespace", "pod"),
    [
        ("telco/upf/app", "telco", ("telco", "upf")),
        ("telco/Workload/upf", "telco", None),
        ("kubelet/shared", None, None),
        ("PerformanceProfile/du", None, None),
    ],
)
def test_whose_a_subject_is(subject, namespace, pod):
    assert (namespace_of(subject), pod_of(subject)) == (namespace, pod)


@pytest.mark.parametrize(
    ("text", "namespace"),
    [
        (json.dumps({"namespace": "null"}), "null"),
        ('namespace: "null"', "null"),
        ("namespace: 'null'\na: &x 1\nb: &x 2", "null"),
        ("namespace: null", None),
        ("namespace: ~\nnull: key\na: &x 1\nb: &x 2", None),
    ],
)
def test_a_namespace_may_be_named_null(text, namespace):
    (fields,) = map(Fields, parse_documents(text))

    assert (fields.text("namespace"), fields.text_map()["namespace"]) == (namespace, namespace or "")
