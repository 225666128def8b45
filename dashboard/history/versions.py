"""A node's reports and objects, version by version."""

from cpumodel.objects import ClusterObjects
from cpumodel.report import NodeReport
from dashboard.history.models import ObjectsVersion, Report
from dashboard.history.packing import unpack


def report_in(row: Report) -> NodeReport:
    return unpack(row.body, NodeReport)


def objects_in(row: ObjectsVersion) -> ClusterObjects:
    return unpack(row.body, ClusterObjects)
