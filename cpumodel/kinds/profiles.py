"""OpenShift's PerformanceProfiles. An invalid one survives trimming, so that it can be reported."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.fields import Fields
from cpumodel.kinds.base import EVERY_NODE, Kind
from cpumodel.structured import parse_documents
from cpumodel.text import printable

T = TypeVar("T")

_PAUSE = "performance.openshift.io/pause-reconcile"
_DRA = "performance.openshift.io/dra-resource-management"
_KUBELET_SETTINGS = "kubeletconfig.experimental"


class Profile(Struct, frozen=True, omit_defaults=True):
    """A set or a selector is `None` when it is unset or cannot be read. `malformed` says why, by the field's path."""

    name: str
    reserved: CpuSet | None = None
    isolated: CpuSet | None = None
    shared: CpuSet | None = None
    offlined: CpuSet | None = None
    ovs_dpdk: CpuSet | None = None
    balance_isolated: bool = True
    mixed_cpus: bool = False
    real_time: bool = True
    real_time_kernel: bool = False
    high_power_consumption: bool = False
    per_pod_power_management: bool = False
    topology_policy: str = "best-effort"
    kubelet_options: dict[str, str] = {}
    node_selector: dict[str, str] | None = None
    machine_config_label: dict[str, str] | None = None
    machine_config_pool_selector: dict[str, str] | None = None
    uses_dra: bool = False
    is_paused: bool = False
    is_progressing: bool = False
    is_degraded: bool = False
    malformed: dict[str, str] = {}

    @property
    def sets(self) -> dict[str, CpuSet]:
        """Those that name a CPU, by their field in `spec.cpu`."""
        named = {
            "reserved": self.reserved,
            "isolated": self.isolated,
            "shared": self.shared,
            "offlined": self.offlined,
            "ovsDpdk": self.ovs_dpdk,
        }
        return {name: cpus for name, cpus in named.items() if cpus}

    @property
    def runtime_class(self) -> str:
        return f"performance-{self.name}"

    def selects(self, labels: dict[str, str]) -> bool:
        return bool(self.node_selector and self.node_selector.items() <= labels.items())


def trim(profile: Fields) -> Profile:
    malformed: dict[str, str] = {}

    def read(get: Callable[..., T | None], *keys: str) -> T | None:
        try:
            return get(*keys)
        except ValueError as error:
            malformed[".".join(keys)] = printable(str(error))
            return None

    def hint(name: str) -> bool | None:
        return read(profile.flag, "spec", "workloadHints", name)

    def annotation(name: str) -> str | None:
        return read(profile.text, "metadata", "annotations", name)

    conditions = _true_conditions(profile)
    return Profile(
        name=profile.required("metadata", "name"),
        reserved=read(profile.cpus, "spec", "cpu", "reserved"),
        isolated=read(profile.cpus, "spec", "cpu", "isolated"),
        shared=read(profile.cpus, "spec", "cpu", "shared"),
        offlined=read(profile.cpus, "spec", "cpu", "offlined"),
        ovs_dpdk=read(profile.cpus, "spec", "cpu", "ovsDpdk"),
        balance_isolated=read(profile.flag, "spec", "cpu", "balanceIsolated") is not False,
        mixed_cpus=bool(hint("mixedCpus")),
        real_time=hint("realTime") is not False,
        real_time_kernel=bool(read(profile.flag, "spec", "realTimeKernel", "enabled")),
        high_power_consumption=bool(hint("highPowerConsumption")),
        per_pod_power_management=bool(hint("perPodPowerManagement")),
        topology_policy=read(profile.text, "spec", "numa", "topologyPolicy") or "best-effort",
        kubelet_options=read(partial(profile.parsed, _policy_options), "metadata", "annotations", _KUBELET_SETTINGS)
        or {},
        node_selector=read(profile.text_map, "spec", "nodeSelector") or None,
        machine_config_label=read(profile.text_map, "spec", "machineConfigLabel") or None,
        machine_config_pool_selector=read(profile.text_map, "spec", "machineConfigPoolSelector") or None,
        uses_dra=annotation(_DRA) == "true",
        is_paused=annotation(_PAUSE) == "true",
        is_progressing="Progressing" in conditions,
        is_degraded="Degraded" in conditions,
        malformed=malformed,
    )


def _policy_options(settings: str) -> dict[str, str]:
    documents = parse_documents(settings)
    return Fields(documents[0] if documents else None).text_map("cpuManagerPolicyOptions")


def _true_conditions(profile: Fields) -> set[str | None]:
    try:
        return {
            c.text("type") for c in profile.children("status", "conditions") if c.text("status") in ("True", "true")
        }
    except ValueError:  # The status is the operator's, and no fault of the profile.
        return set()


KIND = Kind(
    "PerformanceProfile",
    "profiles",
    "performance.openshift.io",
    ["v2"],
    "performanceprofiles",
    trim,
    lambda _: [EVERY_NODE],
)
