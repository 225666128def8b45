"""Which profile is a node's, and whether the node has had the time to take it."""

from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.profiles import Profile
from cpumodel.state import NodeState

_MACHINE_CONFIG = "machineconfiguration.openshift.io/"


def profiles_of(state: NodeState) -> list[Profile] | None:
    """The profiles that select the node, or `None` when that cannot be told."""
    objects, facts = state.objects, state.report.openshift
    if not objects.profiles:
        return objects.profiles
    if objects.node:
        return [profile for profile in objects.profiles if profile.selects(objects.node.labels)]
    # A profile's RuntimeClass keeps pods to its nodes.
    classes = {pod.runtime_class for pod in state.pods.values()}
    if in_use := [profile for profile in objects.profiles if profile.runtime_class in classes]:
        return in_use
    # The node has taken some profile, and there is only one.
    is_the_only = len(objects.profiles) == 1 and facts and facts.reserved and not objects.unavailable
    return objects.profiles if is_the_only else None


def is_rolling_out(profile: Profile, node: NodeObject | None) -> bool:
    """Nodes take a change one by one, with a reboot. A paused or degraded rollout will not end by itself."""
    notes = node.annotations if node else {}
    if profile.is_paused or profile.is_degraded or notes.get(f"{_MACHINE_CONFIG}state") == "Degraded":
        return False
    current, desired = notes.get(f"{_MACHINE_CONFIG}currentConfig"), notes.get(f"{_MACHINE_CONFIG}desiredConfig")
    return profile.is_progressing or current != desired


def is_openshift_node(node: NodeObject | None) -> bool:
    return bool(node and any("openshift.io/" in key for key in (*node.labels, *node.annotations)))
