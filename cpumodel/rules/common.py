"""What several rules need."""

import shlex
from collections.abc import Iterable, Iterator

from cpumodel.document import Container, Unchecked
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


def stale_pods(state: NodeState, granted: Iterable[str]) -> set[str]:
    """Of the pods with a grant, those that are gone or finished. Without the API, those that have no cgroup."""
    if state.objects.pods is None:
        return set(granted) - {pod.uid for pod in state.report.pods} if state.report.pods is not None else set()
    # A static pod may have no object, and a new pod's may still be on its way.
    alive = {c.pod_uid for c in state.containers if c.running is not False} | {
        uid for uid, pod in state.pods.items() if not pod.is_finished
    }
    unheard_of = {pod.uid for pod in state.report.pods or () if pod.uid not in state.pods}
    return set(granted) - alive - unheard_of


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
