"""Faults that are laid over a healthy scene of the static policy. Most strike its first pod, which is pinned."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.host import HostTask, Interrupt
from cpumodel.report import ContainerCgroup, Quota
from cpumodel.rules.strict import ANNOTATION
from cpumodel.simulation.scene import Scene
from cpumodel.topology import Group

Trouble = Literal["noisy", "reload", "restart", "throttled", "stuck", "unpinned", "offline", "saturated", "untuned"]


def _victim(scene: Scene) -> tuple[ContainerCgroup, CpuSet]:
    assert scene.report.pods
    (container,) = scene.report.pods[0].containers
    return container, container.enforced or NO_CPUS


def _changed(scene: Scene, **changes: Any) -> Scene:
    return scene._replace(report=replace(scene.report, **changes))


def _with_victim(scene: Scene, **changes: Any) -> Scene:
    assert scene.report.pods
    first, *others = scene.report.pods
    return _changed(scene, pods=[replace(first, containers=[replace(_victim(scene)[0], **changes)]), *others])


def _noisy(scene: Scene) -> Scene:
    """The pod is marked as latency-critical, so its intruders are warnings."""
    host, rates, grant = scene.report.host, scene.report.rates, _victim(scene)[1]
    assert host
    assert rates
    scene.pods[0]["metadata"]["annotations"] = {ANNOTATION: "true"}
    task = HostTask(4711, "ptp4l", CpuSet.of([grant.first]), pinned=True)
    interrupts = [*(rates.interrupts or ()), Interrupt(187, "nvme0q7", grant.last, 1000)]
    return _changed(scene, host=replace(host, pinned=[*host.pinned, task]), rates=replace(rates, interrupts=interrupts))


def _reload(scene: Scene) -> Scene:
    container, grant = _victim(scene)
    scope = f"/sys/fs/cgroup/kubepods.slice/cri-containerd-{container.id}.scope"
    return _with_victim(scene, path=scope, allowed_cpus=CpuSet(grant.bits >> 1))


def _restart(scene: Scene) -> Scene:
    """Someone has turned on strict reservation in the kubelet's file."""
    config = scene.report.kubelet_config
    assert config
    return _changed(scene, kubelet_config=replace(config, options={**config.options, "strict-cpu-reservation": "true"}))


def _throttled(scene: Scene) -> Scene:
    container, grant = _victim(scene)
    assert scene.report.rates
    scene = _changed(scene, rates=replace(scene.report.rates, throttled={container.id: 10}))
    return _with_victim(scene, quota=Quota(500 * len(grant), f"{container.path}/cpu.max"))


def _asking_for_more(scene: Scene, is_admitted: bool) -> Scene:
    pod, held = scene.pods[0], len(_victim(scene)[1])
    for amounts in pod["spec"]["containers"][0]["resources"].values():
        amounts["cpu"] = str(held + 2)
    pod["status"]["containerStatuses"][0]["allocatedResources"] = {"cpu": str(held + 2 * is_admitted)}
    if not is_admitted:
        pod["status"]["conditions"] = [{"type": "PodResizePending", "status": "True", "reason": "Infeasible"}]
    return scene


def _offline(scene: Scene) -> Scene:
    topology, grant = scene.report.topology, _victim(scene)[1]
    assert topology
    lost = CpuSet.of([grant.last])
    levels: dict[str, Any] = {
        level: [Group(group.id, group.cpus - lost) for group in getattr(topology, level) if group.cpus - lost]
        for level in ("sockets", "numa", "l3", "cores")
    }
    scene = _changed(scene, topology=replace(topology, online=topology.online - lost, offline=lost, **levels))
    return _with_victim(scene, enforced=grant - lost, affinity=grant - lost)


def _saturated(scene: Scene) -> Scene:
    rates, checkpoint = scene.report.rates, scene.report.checkpoint
    assert rates
    assert checkpoint
    return _changed(scene, rates=replace(rates, saturated=[checkpoint.default_cpus]))


def _untuned(scene: Scene) -> Scene:
    """No finding, but the odd one out in its pool."""
    arguments = scene.report.kernel_args or {}
    return _changed(scene, kernel_args={name: value for name, value in arguments.items() if name != "idle"})


TROUBLES: dict[str | None, Callable[[Scene], Scene]] = {
    "noisy": _noisy,
    "reload": _reload,
    "restart": _restart,
    "throttled": _throttled,
    "stuck": lambda scene: _asking_for_more(scene, is_admitted=False),
    "unpinned": lambda scene: _asking_for_more(scene, is_admitted=True),
    "offline": _offline,
    "saturated": _saturated,
    "untuned": _untuned,
}
