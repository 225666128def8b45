"""A CPU quota keeps a pinned container from using the CPUs that it has to itself."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.report import Quota
from cpumodel.rules.common import grant_key, unchecked_for, unknown_grants
from cpumodel.state import NodeState
from cpumodel.text import counted

CODE = "pinned-throttled"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    yield from unknown_grants(CODE, state)
    rates = state.report.rates
    throttled = rates.throttled if rates else None
    unread = []
    for container in state.pinned:
        cgroup = state.cgroup_of(container)
        quota = cgroup.quota if cgroup else None
        percent = (throttled or {}).get(container.id or "")
        count = len(state.online_part(state.owned_by(container)))
        # CMK grants whole cores whatever a container requests, so there only the effect of a quota counts.
        is_low = container.manager != "cmk" and quota and quota.millicores and quota.millicores < 1000 * count
        if is_low or percent:
            yield _finding(container, count, quota, percent)
        elif quota is None:
            unread.append(container)
    if state.pinned and throttled is None:
        yield Unchecked(CODE, "it needs two readings of the containers' CPU counters")
    else:
        yield from unchecked_for(CODE, "the quota of some containers could not be read", state, unread)


def _finding(container: Container, count: int, quota: Quota | None, percent: int | None) -> Finding:
    facts = [f"is throttled in over {percent}% of its periods"] if percent else []
    confirm = ["cat", f"{(container.cgroup or '').replace('/cgroup/cpuset/', '/cgroup/cpu/', 1)}/cpu.stat"]
    if quota and quota.millicores and quota.file:
        facts.append(f"is under a quota of {quota.millicores / 1000:g} CPUs")
        confirm = ["cat", quota.file, f"{quota.file.rpartition('/')[0]}/cpu.stat"]
    return Finding(
        code=CODE,
        key=grant_key(container),
        severity="warning",
        title="A pinned container is throttled",
        cpus=container.declared or NO_CPUS,
        subjects=[container.subject],
        message=f"{container.subject} holds {counted(count, 'exclusive CPU')} but {' and '.join(facts)}.",
        remedy="A pinned container needs no quota. Since 1.33 the kubelet sets none on a new one, so recreate the pod; "
        "before that, use cpuCFSQuota: false or CRI-O's cpu-quota.crio.io annotation. "
        "If the quota is below the pod's limit, find what wrote it.",
        confirm=shlex.join(confirm),
    )
