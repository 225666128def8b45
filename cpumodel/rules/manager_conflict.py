"""Two CPU managers that exclude each other are both active."""

from collections.abc import Iterator
from itertools import combinations

from cpumodel.document import Finding, Unchecked
from cpumodel.rules.common import show_grants
from cpumodel.state import NodeState

CODE = "manager-conflict"
# Koordinator leaves the kubelet's grants alone.
_COMPATIBLE = ({"kubelet", "koordinator"},)


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    # OpenShift pins only through the kubelet, so it is the kubelet that conflicts.
    active = [m.name for m in state.managers if m.name != "openshift" and (m.name != "kubelet" or m.policy == "static")]
    kubelet = state.manager("kubelet")
    if state.objects.unavailable.keys() & {"slices", "topologies", "cmk_configs"}:
        yield Unchecked(CODE, "the objects of some CPU managers are unavailable")
    elif active and (kubelet is None or kubelet.policy is None):
        yield Unchecked(CODE, "the kubelet's policy is unknown")
    for pair in combinations(active, 2):
        if set(pair) not in _COMPATIBLE:
            names = " and ".join("the kubelet's static policy" if name == "kubelet" else name for name in pair)
            yield Finding(
                code=CODE,
                key="+".join(pair),
                severity="critical",
                title="Two CPU managers are active",
                subjects=list(pair),
                message=f"Both {names} assign CPUs on this node, and neither knows of the other's grants.",
                remedy="Keep one. To turn the kubelet's off, drain the node, set cpuManagerPolicy: none, "
                "delete /var/lib/kubelet/cpu_manager_state and restart it.",
                confirm="; ".join(dict.fromkeys(show_grants(state, name) for name in pair)),
            )
