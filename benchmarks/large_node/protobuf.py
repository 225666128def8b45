"""The kubelet's PodResources replies."""

import random
from collections.abc import Iterable, Mapping

from cpumodel.cpuset import CpuSet


def listed(cpus_by_subject: Mapping[str, CpuSet]) -> bytes:
    """In another order each time, as the kubelet's are."""
    pods = []
    for subject, cpus in cpus_by_subject.items():
        namespace, pod, name = (part.encode() for part in subject.split("/"))
        container = _field(1, name) + (_cpus(3, cpus) if cpus else b"")
        pods.append(_field(1, _field(1, pod) + _field(2, namespace) + _field(3, container)))
    return b"".join(random.sample(pods, len(pods)))


def allocatable(cpus: CpuSet) -> bytes:
    return _cpus(2, cpus)


def _cpus(number: int, cpus: Iterable[int]) -> bytes:
    ids = list(cpus)
    return _field(number, b"".join(map(_varint, random.sample(ids, len(ids)))))


def _field(number: int, content: bytes) -> bytes:
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
