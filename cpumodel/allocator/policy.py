"""The settings that steer the static policy and the topology manager."""

from collections.abc import Mapping

from msgspec import Struct

from cpumodel.report import KubeletConfig

TOPOLOGY_POLICIES = ("none", "best-effort", "restricted", "single-numa-node")
_GO_TRUE = {"1", "t", "T", "TRUE", "true", "True"}
_OPTIONS = {
    "full-pcpus-only": "whole_cores",
    "distribute-cpus-across-numa": "across_numa",
    "distribute-cpus-across-cores": "across_cores",
    "prefer-align-cpus-by-uncorecache": "by_uncore",
    "align-by-socket": "by_socket",
    "strict-cpu-reservation": "is_strict",
}


class Policy(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """`unknown_options` are switched on, and are none of those that the allocator follows."""

    whole_cores: bool = False
    across_numa: bool = False
    across_cores: bool = False
    by_uncore: bool = False
    by_socket: bool = False
    is_strict: bool = False
    topology: str = "none"
    is_pod_scope: bool = False
    prefers_closest: bool = False
    unknown_options: tuple[str, ...] = ()

    @staticmethod
    def of(config: KubeletConfig) -> "Policy":
        switched_on = [name for name in config.options if is_on(config.options, name)]
        return Policy(
            **{_OPTIONS[name]: True for name in switched_on if name in _OPTIONS},
            topology=config.topology_policy,
            is_pod_scope=config.topology_scope == "pod" and config.topology_policy != "none",
            prefers_closest=is_on(config.topology_options, "prefer-closest-numa-nodes"),
            unknown_options=tuple(name for name in switched_on if name not in _OPTIONS),
        )

    @property
    def demands_alignment(self) -> bool:
        return self.topology in ("restricted", "single-numa-node")


def is_on(options: Mapping[str, str], name: str) -> bool:
    return options.get(name) in _GO_TRUE
