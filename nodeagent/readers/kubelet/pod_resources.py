"""The kubelet's PodResources API, and the little of protobuf that its replies need."""

from collections import defaultdict
from functools import lru_cache

from cpumodel.cpuset import CpuSet
from cpumodel.facts.pod_resources import ClaimUse, ListedContainer, PodResources
from cpumodel.limits import MAX_CONTAINERS
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader
from nodeagent.roots.base import ReadError

_SERVICE = "/v1.PodResourcesLister"
_VARINT, _LENGTH_DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}
_SMALL_POD_BYTES = 1024


class PodResourcesReader:
    """The allocatable CPUs are fixed when the kubelet starts, which is also when it makes its socket."""

    def __init__(self) -> None:
        self._allocatable: tuple[object, CpuSet] | None = None

    def forget(self) -> None:
        self._allocatable = None

    def read(self, source: SourceReader, folder: str) -> PodResources | None:
        socket = f"{folder}/pod-resources/kubelet.sock"
        known, self._allocatable, stamp = self._allocatable, None, source.root.stamp(socket)
        try:
            if (listed := source.root.call(socket, f"{_SERVICE}/List")) is None:
                return None
            if known and stamp and known[0] == stamp:
                found = PodResources(known[1], _parse_holders(listed))
            elif (allocatable := source.root.call(socket, f"{_SERVICE}/GetAllocatableResources")) is not None:
                found = parse_pod_resources(listed, allocatable)
            else:
                return None
            self._allocatable = stamp, found.allocatable
            return found
        except ReadError as error:
            source.fail(socket, error.reason)
        except ValueError as error:
            source.fail(socket, str(error))
        return None


def parse_pod_resources(listed: bytes, allocatable: bytes) -> PodResources:
    return PodResources(_Message(allocatable).cpus(2), _parse_holders(listed))


def _parse_holders(listed: bytes) -> list[ListedContainer]:
    pods = _Message(listed).blobs(1)
    containers = (c for pod in pods for c in (_remembered_holders if len(pod) < _SMALL_POD_BYTES else _holders)(pod))
    # The kubelet's order changes from call to call, which must not look like a change.
    kept = sorted(containers, key=lambda c: (c.namespace, c.pod, c.name))
    if len(kept) > MAX_CONTAINERS:
        raise ValueError(f"it lists more than the limit of {MAX_CONTAINERS} containers")
    return kept


def _holders(pod_message: bytes) -> list[ListedContainer]:
    """The containers that hold CPUs, claims or devices."""
    pod = _Message(pod_message)
    containers = (
        ListedContainer(pod.text(2), pod.text(1), one.text(1), one.cpus(3), _claims(one), _device_nodes(one))
        for one in pod.children(3)
    )
    return [one for one in containers if one.cpus or one.claims or one.device_nodes]


_remembered_holders = lru_cache(maxsize=512)(_holders)  # Most pods are told in the very same bytes each time.


def _claims(container: "_Message") -> list[ClaimUse]:
    claims = (
        ClaimUse(claim.text(2), claim.text(3), sorted(cdi.text(1) for r in claim.children(4) for cdi in r.children(1)))
        for claim in container.children(5)
    )
    return sorted(claims, key=lambda claim: claim.name)


def _device_nodes(container: "_Message") -> dict[str, list[int]]:
    """A device without a topology is at home anywhere, so its resource is left out."""
    devices: dict[str, list[list[int]]] = {}
    for device in container.children(2):
        nodes = [node.number(1) for topology in device.children(3) for node in topology.children(1)]
        devices.setdefault(device.text(1), []).append([node for node in nodes if node < 2**63])  # Not -1.
    return {name: sorted({node for nodes in some for node in nodes}) for name, some in devices.items() if all(some)}


class _Message:
    """Fields by number. Unknown ones are skipped, and repeated integers may be packed or not."""

    def __init__(self, data: bytes) -> None:
        self._numbers: dict[int, list[int]] = defaultdict(list)
        self._blobs: dict[int, list[bytes]] = defaultdict(list)
        place = 0
        while place < len(data):
            key, place = _varint(data, place)
            field, wire_type = key >> 3, key & 7
            if wire_type == _VARINT:
                number, place = _varint(data, place)
                self._numbers[field].append(number)
                continue
            size, place = (
                _varint(data, place) if wire_type == _LENGTH_DELIMITED else (_FIXED_BYTES.get(wire_type, -1), place)
            )
            if not 0 <= size <= len(data) - place:
                raise ValueError("its reply is cut short or is not protobuf")
            if wire_type == _LENGTH_DELIMITED:
                self._blobs[field].append(data[place : place + size])
            place += size

    def blobs(self, field: int) -> list[bytes]:
        return self._blobs[field]

    def children(self, field: int) -> list["_Message"]:
        return [_Message(blob) for blob in self._blobs[field]]

    def text(self, field: int) -> str:
        return clean(self._blobs[field][-1].decode(errors="replace")) if self._blobs[field] else ""

    def number(self, field: int) -> int:
        return self._numbers[field][-1] if self._numbers[field] else 0

    def cpus(self, field: int) -> CpuSet:
        numbers = list(self._numbers[field])
        for packed in self._blobs[field]:
            place = 0
            while place < len(packed):
                number, place = _varint(packed, place)
                numbers.append(number)
        return CpuSet.of(numbers)


def _varint(data: bytes, place: int) -> tuple[int, int]:
    if place < len(data) and data[place] < 0x80:
        return data[place], place + 1
    number = 0
    for count, byte in enumerate(data[place : place + 10]):
        number |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return number, place + count + 1
    raise ValueError("its reply is cut short or is not protobuf")
