"""The CPUs that a claim's allocation names, and the driver's rules for naming them."""

from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.kinds.claims import Claim, OpaqueConfig, Result
from cpumodel.kinds.slices import Device
from cpumodel.managers.dra.devices import DRAFT_DEVICE, mode_of
from cpumodel.text import counted, cpus_phrase, excerpt


class Scheduled(NamedTuple):
    """`cpus` is `None` where the driver picks them. `problem` ends a sentence that starts with the claim's name.

    On NUMA and socket devices only the driver's external allocator obeys an opaque cpuset, so it is not `is_binding`.
    """

    cpus: CpuSet | None = None
    is_binding: bool = False
    problem: str | None = None


class _RuleError(Exception):
    pass


def size_of(results: list[Result]) -> int | None:
    sizes = [1000 if mode_of(result.device) == "individual" else result.millicores for result in results]
    return None if None in sizes else sum(size or 0 for size in sizes) // 1000


def scheduled_for(claim: Claim, devices: dict[str, Device] | None) -> Scheduled:
    by_request: dict[str, list[Result]] = {}
    for result in claim.results:
        by_request.setdefault(result.request, []).append(result)
    try:
        sets = [_of_request(claim, request, results, devices or {}) for request, results in by_request.items()]
    except _RuleError as error:
        return Scheduled(problem=str(error))
    named = NO_CPUS
    for cpus in filter(None, sets):
        if twice := named & cpus:
            return Scheduled(problem=f"names {cpus_phrase(twice)} for two of its requests")
        named |= cpus
    is_binding = all(mode_of(result.device) in ("individual", "machine") for result in claim.results)
    return Scheduled() if None in sets else Scheduled(named, is_binding)


def _of_request(claim: Claim, request: str, results: list[Result], devices: dict[str, Device]) -> CpuSet | None:
    first = results[0].device
    if mode_of(first) == "individual":
        cpus = [devices[result.device].cpu if result.device in devices else None for result in results]
        return None if None in cpus else CpuSet.of(cpu for cpu in cpus if cpu is not None)
    for result in results:
        if result.millicores is not None and (not result.millicores or result.millicores % 1000):
            raise _RuleError(f"consumes {result.millicores}m of {result.device}, not a positive whole number of CPUs")
    configs = [config for config in claim.configs if config.applies_to(request)]
    if not configs:
        if mode_of(first) == "machine" and first != DRAFT_DEVICE:
            raise _RuleError(f"has no opaque cpuset for its request {request}, which {first} needs")
        return None
    if len(configs) > 1:
        raise _RuleError(f"has {len(configs)} opaque configurations for its request {request}, where one is allowed")
    named, size = _of_config(configs[0], is_draft=first == DRAFT_DEVICE), size_of(results)
    if named and size is not None and len(named) != size:
        raise _RuleError(f"names {cpus_phrase(named)} in its opaque cpuset but consumes {counted(size, 'CPU')}")
    return named


def _of_config(config: OpaqueConfig, is_draft: bool) -> CpuSet | None:
    if config.error:
        raise _RuleError(f"has an opaque configuration that does not parse ({config.error})")
    if config.source == "FromClass":
        raise _RuleError("takes its opaque cpuset from the DeviceClass, where only the claim may give it")
    if is_draft and config.api_version is None:
        return config.cpus or None
    if config.api_version != "v1alpha1":
        found = f"apiVersion {excerpt(config.api_version)}" if config.api_version else "no apiVersion"
        raise _RuleError(f"has an opaque configuration with {found}, where the driver needs v1alpha1")
    if config.is_flat or not config.cpus:
        raise _RuleError("has an opaque configuration with no CPUs in cpuConfig.cpuset")
    return config.cpus
