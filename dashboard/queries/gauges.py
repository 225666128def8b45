"""Gauges with a series for every node, in Prometheus's text format.

prometheus_client checks each label's name anew for each series, which takes over a second at 5,000 nodes.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from prometheus_client.utils import floatToGoString

_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", '"': r"\""})
_TO_ESCAPE = re.compile(r'[\\\n"]')
_number = lru_cache(maxsize=1024)(floatToGoString)  # Most are counts of CPUs.


class Gauge:
    def __init__(self, name: str, meaning: str, labels: Sequence[str]) -> None:
        self._lines = [f"# HELP {name} {meaning}\n# TYPE {name} gauge\n"]
        pairs = (f'{label}="{{{labels.index(label)}}}"' for label in sorted(labels))
        self._series = name + "{{" + ",".join(pairs) + "}} {value}\n"

    def add(self, labels: Sequence[str], value: float) -> None:
        if _TO_ESCAPE.search("".join(labels)):
            labels = [label.translate(_ESCAPES) for label in labels]
        self._lines.append(self._series.format(*labels, value=_number(value)))

    def __bytes__(self) -> bytes:
        return "".join(self._lines).encode()
