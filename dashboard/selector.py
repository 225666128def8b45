"""An event loop that looks at busy agents' sockets five times a second, instead of waking for each message.

Waking up costs several times what handling a sample does. Requests and browsers never wait for this.
"""

import asyncio
import selectors
import time
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

_NAP_SECONDS = 0.2

Ready = list[tuple[selectors.SelectorKey, int]]


class TwoSpeedSelector(selectors.BaseSelector):
    """After a look that found work, the patient sockets get a nap. After one that found none, they wake it at once."""

    def __init__(self) -> None:
        self._prompt = selectors.DefaultSelector()
        self._patient: Any = selectors.DefaultSelector()
        self._patient_files: set[int] = set()
        self._nap_ends_at: float | None = 0.0  # `None` while the prompt selector watches the patient one.

    def set_patient(self, file: int, is_patient: bool) -> None:
        key = self.get_map().get(file)
        if key:
            self.unregister(file)
        (self._patient_files.add if is_patient else self._patient_files.discard)(file)
        if key:
            self.register(file, key.events, key.data)

    def end_nap(self) -> None:
        """For a socket that probably has more to read."""
        if self._nap_ends_at:
            self._nap_ends_at = 0.0

    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        return self._of(fileobj).register(fileobj, events, data)

    def unregister(self, fileobj: Any) -> selectors.SelectorKey:
        return self._of(fileobj).unregister(fileobj)

    def modify(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        return self._of(fileobj).modify(fileobj, events, data)

    def get_map(self) -> Mapping[Any, selectors.SelectorKey]:
        return ChainMap(self._prompt.get_map(), self._patient.get_map())  # type: ignore[arg-type]

    def select(self, timeout: float | None = None) -> Ready:
        if self._nap_ends_at is None:
            ready = self._prompt.select(timeout)
            others = [one for one in ready if one[0].fileobj is not self._patient]
            if len(others) == len(ready):
                return ready
            self._prompt.unregister(self._patient)
            return others + self._look()
        left = self._nap_ends_at - time.monotonic()
        ready = self._prompt.select(left if timeout is None else min(left, timeout))
        return ready + self._look() if time.monotonic() >= self._nap_ends_at else ready

    def close(self) -> None:
        self._prompt.close()
        self._patient.close()

    def _of(self, fileobj: Any) -> selectors.BaseSelector:
        file = fileobj if isinstance(fileobj, int) else fileobj.fileno()
        return self._patient if file in self._patient_files else self._prompt

    def _look(self) -> Ready:
        ready: Ready = self._patient.select(0)
        self._nap_ends_at = time.monotonic() + _NAP_SECONDS if ready else None
        if not ready:
            self._prompt.register(self._patient, selectors.EVENT_READ)
        return ready


class TwoSpeedLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self.selector = TwoSpeedSelector()
        super().__init__(self.selector)
