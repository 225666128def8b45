"""What a healthy simulated node has besides its pods: kernel arguments, host tasks and interrupts."""

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.facts.host import HostProcesses, HostTask, Interrupt, Rates
from cpumodel.report import Source
from cpumodel.simulation.scene import Scene

_TUNED = {"idle": "poll", "intel_pstate": "disable", "nosoftlockup": "", "skew_tick": "1", "tsc": "reliable"}
_KERNEL_ARGS = {"ran": _TUNED, "ocp": _TUNED, "db": {"transparent_hugepage": "never"}}
_FIRST_QUEUE = 120


def with_surroundings(scene: Scene, pool: str, reserved: CpuSet) -> Scene:
    """The host keeps its own work on the reserved CPUs."""
    report = scene.report
    assert report.topology
    arguments = dict(_KERNEL_ARGS.get(pool, {}))
    if report.openshift:
        arguments["isolcpus"] = f"managed_irq,{report.openshift.isolated}"
    elif report.topology.isolated:
        arguments["isolcpus"] = str(report.topology.isolated)
    queues = [
        Interrupt(_FIRST_QUEUE + n, f"eth0-TxRx-{n}", cpu, 100 if n % 2 else 1000) for n, cpu in enumerate(reserved)
    ]
    report = replace(
        report,
        kernel_args=arguments,
        host=HostProcesses(report.topology.online, [HostTask(812, "chronyd", reserved, pinned=True)]),
        rates=Rates(interrupts=queues, running_tasks=[], throttled={}, saturated=[]),
        sources=[*report.sources, Source("interrupts", "ok"), Source("host-tasks", "ok")],
    )
    return scene._replace(report=report)
