"""Faults that CMK's books show by themselves."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.kinds.cmk_configs import CmkConfig
from cpumodel.managers.cmk import notes
from cpumodel.managers.cmk.books import RESOURCES, Books, show_config
from cpumodel.managers.placing import has_current_pods
from cpumodel.state import NodeState
from cpumodel.text import counted, cpus_phrase

_LOCK_STUCK = "cmk-lock-stuck"
_LONGEST_HOLD_SECONDS = 180
_LONGEST_HOSTNAME = 63


def check_config_maps(state: NodeState, books: Books) -> Iterator[Finding | Unchecked]:
    config = books.config
    if "cmk_configs" in state.objects.unavailable or (config is None and not books.lists):
        yield Unchecked(_LOCK_STUCK, books.doubt or "CMK's ConfigMap is unknown")
    if config is None or books.is_outdated:
        return
    if config.problem:
        yield _unreadable(config)
    if config.owner:
        yield _held_lock(state, config, config.owner)
    elif books.reconfigure:
        yield notes.note(
            "reconfigure",
            "A CMK reconfigure was interrupted",
            f"The ConfigMap {books.reconfigure.name} is left although nobody holds CMK's lock, "
            "so the next reconfigure will fail.",
            "Check that each task runs on its CPUs, then delete that ConfigMap.",
            show_config(books.reconfigure),
        )


def check_lists(state: NodeState, books: Books) -> Iterator[Finding | Unchecked]:
    listed = CpuSet.union(one.cpus for one in books.lists)
    if twice := CpuSet.repeated(one.cpus for one in books.lists):
        yield _bad_lists(books, "listed-twice", twice, "more than once")
    if state.report.topology is None:
        yield Unchecked(notes.CODE, "the topology is unknown")
    elif missing := listed - state.report.topology.online:
        yield _bad_lists(books, "not-online", missing, "that this node does not have online")
    yield from _check_capacity(state, books)


def _bad_lists(books: Books, key: str, cpus: CpuSet, how: str) -> Finding:
    return notes.note(
        key,
        "CMK's pools do not fit the machine",
        f"CMK's pools list {cpus_phrase(cpus)} {how}.",
        "They were edited, or the hardware or SMT setting has changed. Drain the node and run cmk init again.",
        books.show,
        cpus,
    )


def _check_capacity(state: NodeState, books: Books) -> Iterator[Finding | Unchecked]:
    node = state.objects.node
    if node is None or "nodes" in state.objects.unavailable:
        yield Unchecked(notes.CODE, "the node's capacity is unknown", list(RESOURCES.values()))
        return
    for pool, resource in RESOURCES.items():
        advertised, cores = node.extended_capacity.get(resource, ""), sum(one.pool == pool for one in books.lists)
        if advertised.isdecimal() and advertised != str(cores):
            yield notes.note(
                f"capacity/{pool}",
                "The node's capacity differs from CMK's pool",
                f"The node advertises {advertised} of {resource}, but CMK's pool {pool} has {counted(cores, 'core')}.",
                "Run cmk discover on the node again.",
                f"kubectl get node {shlex.quote(node.name)} -o jsonpath='{{.status.capacity}}'",
                subject=resource,
            )


def _held_lock(state: NodeState, config: CmkConfig, owner: str) -> Finding:
    """The lock has no time stamp. Any write changes the version and so the key, which starts the clock again."""
    is_gone = _is_gone(state, owner)
    how = "which no longer runs on this node" if is_gone else "which has not released it"
    return Finding(
        code=_LOCK_STUCK,
        key=f"cmk/{owner}/{config.resource_version or ''}",
        severity="warning",
        title="CMK's lock is stuck",
        subjects=[_subject(config)],
        message=f"CMK's lock in {config.name} is held by {owner}, {how}, so no task can start or be reclaimed.",
        remedy="The lock never expires. Delete that pod if it still runs, then set the annotation Owner to nothing.",
        confirm=show_config(config),
        settle_seconds=None if is_gone else _LONGEST_HOLD_SECONDS,
    )


def _is_gone(state: NodeState, owner: str) -> bool:
    """The owner is a host name: the pod's name cut short, or the node's for a pod on the host's network."""
    if not has_current_pods(state):
        return False
    if any(container.pod is None for container in state.running):  # That pod may be the owner.
        return False
    names = [pod.name for pod in state.pods.values() if not pod.is_finished]
    names += [container.pod for container in state.running if container.pod]
    names += [state.name, state.name.partition(".")[0]]
    return not any(owner in (name, name[:_LONGEST_HOSTNAME].rstrip("-.")) for name in names)


def _unreadable(config: CmkConfig) -> Finding:
    return Finding(
        code="source-unreadable",
        key="cmk-config",
        severity="warning",
        title="A source cannot be read",
        subjects=[_subject(config)],
        message=f"The ConfigMap {config.name} cannot be read: {config.problem}.",
        remedy="Restore it, or drain the node and run cmk init again. What depends on it is unchecked.",
        confirm=show_config(config),
    )


def _subject(config: CmkConfig) -> str:
    """Without its namespace, since what is wrong with it concerns the whole node."""
    return f"ConfigMap/{config.name}"
