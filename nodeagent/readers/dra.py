from cpumodel.facts.dra import DraFacts
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

SOURCE = "dra"
FOLDERS: tuple[str, ...] = ()


def read(source: SourceReader, context: ScanContext) -> DraFacts | None:
    return None
