"""What a valid profile becomes on a node."""

from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.kinds.profiles import Profile


class Setting(NamedTuple):
    component: str
    name: str
    value: str


def mixed_set_of(profile: Profile) -> CpuSet:
    return profile.shared if profile.mixed_cpus and profile.shared else NO_CPUS


def kubelet_reserved_for(profile: Profile, mixed: CpuSet) -> CpuSet:
    return (profile.reserved or NO_CPUS) | mixed | (profile.ovs_dpdk or NO_CPUS)


def kernel_isolated_for(profile: Profile) -> CpuSet:
    return (profile.isolated or NO_CPUS) | (profile.ovs_dpdk or NO_CPUS)


def settings_of(profile: Profile, machine: CpuSet | None = None) -> list[Setting]:
    """With the feature gate of mixed CPUs on. Without the `machine`'s CPUs, it has those that the profile names."""
    mixed, isolated = mixed_set_of(profile), kernel_isolated_for(profile)
    flags = "managed_irq" if profile.balance_isolated else "domain,managed_irq"
    rows = [
        *(("kubelet", name, value) for name, value in _kubelet_settings(profile).items()),
        ("crio", "infra_ctr_cpuset", profile.reserved),
        ("crio", "shared_cpuset", mixed),
        ("kernel", "isolcpus", f"{flags},{isolated}"),
        ("kernel", "nohz_full", isolated),
        ("kernel", "rcu_nocbs", isolated),
        ("kernel", "systemd.cpu_affinity", (machine or CpuSet.union(profile.sets.values())) - isolated),
        ("kernel", "offline", profile.offlined),
        ("cluster", "runtimeClassName", profile.runtime_class),
    ]
    return [Setting(component, name, str(value)) for component, name, value in rows if value]


def _kubelet_settings(profile: Profile) -> dict[str, str]:
    if profile.uses_dra:
        return {"cpuManagerPolicy": "none", "topologyManagerPolicy": "none"}
    whole_cores = {"full-pcpus-only": "true"} if profile.topology_policy == "single-numa-node" else {}
    options = whole_cores | profile.kubelet_options
    return {
        "cpuManagerPolicy": "static",
        "cpuManagerReconcilePeriod": "5s",
        "cpuManagerPolicyOptions": ",".join(f"{name}={value}" for name, value in sorted(options.items())),
        "reservedSystemCPUs": str(kubelet_reserved_for(profile, mixed_set_of(profile))),
        "topologyManagerPolicy": profile.topology_policy,
    }
