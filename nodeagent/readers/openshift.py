from cpumodel.facts.openshift import OpenShiftFacts
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

SOURCE = "openshift"
FOLDERS: tuple[str, ...] = ()


def read(source: SourceReader, context: ScanContext) -> OpenShiftFacts | None:
    return None
