"""A node's rejected pods: whose they are, and which resource was to blame."""

import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from cpumodel.kinds.pods import PodObject
from cpumodel.kinds.rejections import Rejection
from cpumodel.moments import to_moment
from cpumodel.objects import ClusterObjects

Cause = Literal["cpu", "memory", "device", "other"]
_GENERATED = re.compile(r"(?:-[bcdfghjklmnpqrstvwxz2456789]{8,10}|-[0-9]{8,})?-[bcdfghjklmnpqrstvwxz2456789]{5}$")
_ORDINAL = re.compile(r"-[0-9]+$")


class Rejected(NamedTuple):
    """`pod` is `None` once the failed pod has been deleted."""

    at: int
    rejection: Rejection
    pod: PodObject | None


def cause_of(rejection: Rejection) -> Cause:
    """A topology error does not say which resource could not be aligned, and counts as the CPUs'."""
    message = rejection.message.lower()
    if rejection.reason != "UnexpectedAdmissionError" or "cpus" in message or "accounting error" in message:
        return "cpu"
    return "memory" if "memory" in message else "device" if "device" in message else "other"


def rejections_by_workload(objects: ClusterObjects) -> dict[str, list[Rejected]]:
    """By `namespace/name`, oldest first. A pod's status and its event tell of the same rejection."""
    if not (objects.rejections or any(pod.rejection for pod in objects.pods or ())):
        return {}
    pods = {pod.api_uid: pod for pod in objects.pods or ()}
    namesakes = {(pod.namespace, pod.name): pod for pod in pods.values()}
    from_pods = [pod.rejection for pod in pods.values() if pod.rejection]
    timed = [(at, one) for one in (*from_pods, *(objects.rejections or ())) if (at := _moment(one.time))]
    unique = {one.pod_uid or (one.namespace, one.pod, at): (at, one) for at, one in timed}
    repeats = Counter((one.namespace, one.pod) for _, one in unique.values())
    grouped: dict[str, list[Rejected]] = {}
    for at, one in sorted(unique.values(), key=lambda pair: (pair[0], pair[1].pod)):
        pod = pods.get(one.pod_uid or "") or namesakes.get((one.namespace, one.pod))
        # A controller that deletes its failed pods leaves only their names to go by.
        suffix = _ORDINAL if repeats[one.namespace, one.pod] > 1 else _GENERATED
        name = pod.workload.partition("/")[2] if pod else suffix.sub("", one.pod)
        grouped.setdefault(f"{one.namespace}/{name}", []).append(Rejected(at, one, pod))
    return grouped


def _moment(text: str | None) -> int | None:
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(text or "")
        return to_moment(time if time.tzinfo else time.replace(tzinfo=UTC)) if time.year < 9999 else None
    return None
