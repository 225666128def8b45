"""What several rules need."""

import shlex
from collections.abc import Iterable, Iterator

from cpumodel.document import Container, Pool, Unchecked
from cpumodel.kinds.cmk_configs import pool_configs
from cpumodel.state import NodeState

SHOW_CHECKPOINT = "cat /var/lib/kubelet/cpu_manager_state"


def grant_key(container: Container) -> str:
    """Like a grant, the key survives a restart of the container."""
    return f"{container.pod_uid}/{container.name}"


def show_cpuset(container: Container) -> str | None:
    if container.cgroup is None:
        return None
    on_v1 = container.cgroup.startswith("/sys/fs/cgroup/cpuset/")
    return f"cat {shlex.quote(container.cgroup)}/{'cpuset.effective_cpus' if on_v1 else 'cpuset.cpus.effective'}"


def show_grants(state: NodeState, manager: str | None) -> str:
    """A command that prints a manager's own record."""
    node = shlex.quote(state.name)
    if manager == "cmk":
        has_folder = state.report.cmk and state.report.cmk.lists and not pool_configs(state.objects.cmk_configs)
        return (
            "grep -r . /etc/cmk/pools"
            if has_folder
            else f"kubectl get configmap -A -o yaml --field-selector metadata.name=cmk-config-{node}"
        )
    if manager in ("nri", "koordinator"):
        return f"kubectl get noderesourcetopology {node} -o yaml"
    return "grep -r DRA_CPUSET /var/run/cdi" if manager == "dra" else SHOW_CHECKPOINT


def shared_pools(state: NodeState) -> list[Pool]:
    """What is left beside exclusive grants. A manager that makes none, such as NRI's balloons, leaves nothing over."""
    granting = {pool.manager for pool in state.pools if pool.role == "exclusive"}
    return [pool for pool in state.pools if pool.role == "shared" and pool.manager in granting]


def unknown_grants(code: str, state: NodeState, needs_topology: bool = False) -> Iterator[Unchecked]:
    """For a rule about pinned containers: why `state.pinned` may lack some, or cannot be judged."""
    if reason := state.why_unjudged:
        yield Unchecked(code, reason)
    elif needs_topology and state.report.topology is None and state.pinned:
        yield Unchecked(code, "the topology is unknown")
    elif state.manager("cmk") and not (state.report.cmk and state.report.cmk.is_complete):
        yield Unchecked(code, "some of CMK's tasks are out of sight")
    else:
        reason = "some containers could not be matched with their grants"
        yield from unchecked_for(code, reason, state, state.perhaps_pinned)


def unchecked_for(code: str, reason: str, state: NodeState, containers: list[Container]) -> Iterator[Unchecked]:
    """Where it is every container, the node stands for them."""
    if containers:
        is_all = len(containers) >= len(state.running)
        yield Unchecked(code, reason, [] if is_all else sorted(_subjects(containers)))


def stale_pods(state: NodeState, granted: Iterable[str]) -> set[str]:
    """Of the pods with a grant, those that are gone or finished. Without the API, those that have no cgroup."""
    if state.objects.pods is None:
        return set(granted) - {pod.uid for pod in state.report.pods} if state.report.pods is not None else set()
    ended = {uid for uid in granted if uid not in state.pods or state.pods[uid].is_finished}
    if not ended:
        return ended
    # A static pod may have no object, and a new pod's may still be on its way.
    alive = {c.pod_uid for c in state.containers if c.running is not False}
    unheard_of = {pod.uid for pod in state.report.pods or () if pod.uid not in state.pods}
    return ended - alive - unheard_of


def unknown_containers(code: str, state: NodeState) -> Iterator[Unchecked]:
    """The containers whose declared and enforced sets cannot be compared."""
    if unread := [c for c in state.running if c.enforced is None]:
        yield Unchecked(code, "the cpuset of some containers could not be read", _subjects(unread))
    if unmatched := [
        c for c in state.containers if c.running is None or c.manager is None or (c.pool and c.declared is None)
    ]:
        yield Unchecked(code, "some containers could not be matched with their grants", _subjects(unmatched))


def _subjects(containers: list[Container]) -> list[str]:
    """A container without its names could be the subject of any open finding, so it leaves the whole node unchecked."""
    return [c.subject for c in containers] if all(c.pod and c.name for c in containers) else []
