"""systemd has other CPUs on record for a container than its cgroup, and applies them at a daemon-reload."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.rules.common import grant_key, unchecked_for
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "reload-unsafe"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    if state.report.pods is None:
        yield Unchecked(CODE, state.why_unjudged or "the cgroups are unknown")
        return
    unknown = [container for container in state.running if container.after_reload is None]
    reason = "systemd's records in /run/systemd/transient are unknown" if state.report.topology else None
    yield from unchecked_for(CODE, reason or "the topology is unknown", state, unknown)
    moving = sorted((c for c in state.running if c.after_reload not in (None, c.enforced)), key=lambda c: c.subject)
    yield from (_finding(grant_key(container), [container]) for container in moving if container.exclusive)
    if shared := [container for container in moving if not container.exclusive]:
        yield _finding("shared", shared)


def _finding(key: str, containers: list[Container]) -> Finding:
    first, subjects = containers[0], [container.subject for container in containers]
    move = f"from {cpus_phrase(first.enforced or NO_CPUS)} to {first.after_reload}"
    if any((c.enforced, c.after_reload) != (first.enforced, first.after_reload) for c in containers):
        move = f"to other CPUs, the first of them {move}"
    scope = next((part for part in reversed((first.cgroup or "").split("/")) if part.endswith(".scope")), "")
    return Finding(
        code=CODE,
        key=key,
        severity="warning",
        title="A daemon-reload would move containers",
        cpus=CpuSet.union((c.enforced or NO_CPUS) ^ (c.after_reload or NO_CPUS) for c in containers),
        subjects=subjects,
        message=f"A systemctl daemon-reload would move {listed(subjects)} {move}, which is systemd's AllowedCPUs.",
        remedy="Avoid reloads until the runtime is updated: runc 1.1.5 hands systemd a scrambled mask, and package "
        "upgrades and systemctl enable reload too. After a reload, restart the kubelet, which sets every cpuset again.",
        confirm=f"systemctl show -p AllowedCPUs -p EffectiveCPUs {shlex.quote(scope)}",
    )
