from cpumodel.facts.nri import NriFacts
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

SOURCE = "nri"
FOLDERS: tuple[str, ...] = ()


def read(source: SourceReader, context: ScanContext) -> NriFacts | None:
    return None
