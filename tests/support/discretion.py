"""A limited viewer is shown some rules' sentences whole, so every document that a rule's test builds is checked."""

import re

import pytest

from cpumodel import assemble
from cpumodel.document import NodeDocument
from cpumodel.tenants.findings import DISCREET_CODES


def indiscretions(document):
    """The code and the name, wherever one of those rules names a pod that is not among its subjects."""
    for finding in (one for one in document.findings if one.code in DISCREET_CODES):
        words = f"{finding.message} {finding.remedy} {finding.confirm}"
        named = [one for one in document.containers if one.subject in finding.subjects]
        allowed = {*finding.subjects, *(name for container in named for name in _names(container))}
        for name in {name for container in document.containers for name in _names(container)} - allowed:
            if name in words and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", words):
                yield finding.code, name


def _names(container):
    workload = container.workload and f"{container.namespace}/{container.workload}"
    names = (container.pod and f"{container.namespace}/{container.pod}", container.pod_uid, container.id, workload)
    return filter(None, names)


@pytest.fixture(autouse=True)
def discreet_rules(monkeypatch):
    def checked(**fields):
        document = NodeDocument(**fields)
        assert not list(indiscretions(document)), "reword the rule, or take it out of DISCREET_CODES"
        return document

    monkeypatch.setattr(assemble, "NodeDocument", checked)
