"""The kubelet's CPU manager."""

from msgspec.structs import replace

from cpumodel.document import Manager
from cpumodel.managers.kubelet.admission import with_admission
from cpumodel.managers.kubelet.books import NAME, books_of
from cpumodel.managers.kubelet.faults import faults
from cpumodel.managers.kubelet.placement import placed
from cpumodel.managers.kubelet.pools import pools_of
from cpumodel.report import NodeReport
from cpumodel.state import NodeState

__all__ = ["NAME", "explain", "faults"]


def explain(state: NodeState) -> NodeState:
    report = state.report
    config, policy = report.kubelet_config, _policy(report)
    is_unreadable = any(s.name.startswith("kubelet-") and s.status == "error" for s in report.sources)
    if not (policy or config or is_unreadable):
        return state
    manager = Manager(NAME, policy, config.options if config else {}, config.topology_policy if config else None)
    state = replace(state, managers=[*state.managers, manager])
    if policy == "none":
        return replace(state, containers=[replace(c, manager=NAME, exclusive=False) for c in state.containers])
    books = books_of(report)
    if policy:
        state = replace(state, pools=[*state.pools, *pools_of(report, books)])
    if books is None:
        state = replace(state, blockers=[*state.blockers, "the kubelet's grants are unknown"])
    return with_admission(placed(state, books) if books else state, books)


def _policy(report: NodeReport) -> str | None:
    """What the running kubelet wrote or says comes first. Flags that are out of sight may override a file's `none`."""
    if report.checkpoint:
        return report.checkpoint.policy
    if report.pod_resources:
        return "static" if report.pod_resources.allocatable else "none"
    return "static" if report.kubelet_config and report.kubelet_config.policy == "static" else None
