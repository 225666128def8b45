"""Whether CMK is on a node, and which of its records count."""

import shlex
from typing import NamedTuple

from cpumodel.facts.cmk import CmkFacts, CpuList
from cpumodel.kinds.cmk_configs import CmkConfig, pool_configs
from cpumodel.managers.placing import has_failed
from cpumodel.state import NodeState

NAME = "cmk"
RESOURCES = {
    "exclusive": "cmk.intel.com/exclusive-cores",
    "exclusive-non-isolcpus": "cmk.intel.com/exclusive-non-isolcpus-cores",
}
NODE_LABEL = "cmk.intel.com/cmk-node"


class Books(NamedTuple):
    """`lists` is empty when they are unknown. `doubt` says why they cannot clear a finding."""

    lists: list[CpuList]
    config: CmkConfig | None
    reconfigure: CmkConfig | None
    doubt: str | None
    is_outdated: bool  # The ConfigMap is the last one seen before the API went out of reach.

    @property
    def show(self) -> str:
        return show_config(self.config) if self.config else "grep -r '' /etc/cmk/pools"


def show_config(config: CmkConfig) -> str:
    return shlex.join(["kubectl", "get", "configmap", "-n", config.namespace, config.name, "-o", "yaml"])


def books_of(state: NodeState) -> Books | None:
    """`None` on a node without CMK."""
    facts = state.report.cmk or CmkFacts()
    everything = state.objects.cmk_configs or []
    configs = pool_configs(everything)
    is_unreadable = has_failed(state, NAME)
    if not (configs or is_unreadable or _is_advertised(state) or _shows_on_node(state, facts)):
        return None
    config = configs[0] if len(configs) == 1 else None
    lists = (config.lists if config else None) if configs else facts.lists
    is_unavailable = "cmk_configs" in state.objects.unavailable
    doubt = None
    if is_unavailable:
        doubt = "CMK's ConfigMap is unavailable"
    elif len(configs) > 1:
        doubt = "several namespaces have a CMK ConfigMap for this node"
    elif is_unreadable or (config and config.problem):
        doubt = "CMK's pools or processes cannot be read"
    elif not lists:
        doubt = "CMK's pools are unknown: give its ConfigMap (--cmk-namespace), or mount /etc/cmk"
    reconfigure = next((c for c in everything if c.is_reconfigure and config and c.namespace == config.namespace), None)
    return Books(lists or [], config, reconfigure, doubt, is_outdated=is_unavailable and bool(configs))


def _is_advertised(state: NodeState) -> bool:
    node = state.objects.node
    return node is not None and (
        node.labels.get(NODE_LABEL) == "true"
        or any(node.extended_capacity.get(resource, "0") != "0" for resource in RESOURCES.values())
    )


def _shows_on_node(state: NodeState, facts: CmkFacts) -> bool:
    if any(process.program == "isolate" for process in facts.processes):
        return True
    if not facts.lists:
        return False
    # Removing CMK leaves its directory. Beside a successor, only a task that may be alive shows that it still runs.
    has_successor = any(m.name != NAME and (m.name != "kubelet" or m.policy == "static") for m in state.managers)
    listed = {pid for one in facts.lists for pid in one.pids}
    return not has_successor or any(p.pid in listed and p.program is None for p in facts.processes)
