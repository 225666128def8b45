from cpumodel.facts.cmk import CmkFacts
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

SOURCE = "cmk"
FOLDERS: tuple[str, ...] = ()


def read(source: SourceReader, context: ScanContext) -> CmkFacts | None:
    return None
