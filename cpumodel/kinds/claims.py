"""Allocated ResourceClaims, as far as they concern the DRA CPU driver."""

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind

DRIVER = "dra.cpu"
CAPACITY = "dra.cpu/cpu"
VERSIONS = ("v1", "v1beta2", "v1beta1")


class Result(Struct, frozen=True, omit_defaults=True):
    """One allocated device. `pool` is the node's name, and only a grouped device has consumed `millicores`."""

    request: str
    pool: str
    device: str
    millicores: int | None = None
    is_admin: bool = False


class OpaqueConfig(Struct, frozen=True, omit_defaults=True):
    """A broken one is kept with its `error`, since it is a finding and not a malformed object.

    `is_flat` is for the first draft's `cpuset`, which is not under `cpuConfig`.
    """

    source: str | None = None
    requests: list[str] = []
    api_version: str | None = None
    cpus: CpuSet | None = None
    is_flat: bool = False
    error: str | None = None

    def applies_to(self, request: str) -> bool:
        return not self.requests or request in self.requests or request.partition("/")[0] in self.requests


class Claim(Struct, frozen=True, omit_defaults=True):
    """`reserved_for` holds the names of pods, by their UID. One written by hand may have a made-up `uid`."""

    namespace: str
    name: str
    uid: str
    results: list[Result]
    configs: list[OpaqueConfig] = []
    reserved_for: dict[str, str] = {}
    nodes: list[str] = []

    @property
    def has_uid(self) -> bool:
        return self.uid != f"{self.namespace}.{self.name}"


def trim(claim: Fields) -> Claim | None:
    devices = claim.child("status", "allocation", "devices")
    results = [_result(result) for result in devices.children("results") if result.text("driver") == DRIVER]
    if not results:
        return None
    namespace, name = claim.text("metadata", "namespace") or "default", claim.required("metadata", "name")
    users = (user for user in claim.children("status", "reservedFor") if user.text("resource") in ("pods", None))
    return Claim(
        namespace=namespace,
        name=name,
        uid=claim.text("metadata", "uid") or f"{namespace}.{name}",
        results=results,
        configs=[_config(config) for config in devices.children("config") if config.text("opaque", "driver") == DRIVER],
        reserved_for={user.text("uid") or user.required("name"): user.required("name") for user in users},
        nodes=[
            node
            for term in claim.children("status", "allocation", "nodeSelector", "nodeSelectorTerms")
            for match in term.children("matchFields")
            if (match.text("key"), match.text("operator")) == ("metadata.name", "In")
            for node in match.texts("values")
        ],
    )


def _result(result: Fields) -> Result:
    return Result(
        request=result.required("request"),
        pool=result.required("pool"),
        device=result.required("device"),
        millicores=result.millicores("consumedCapacity", CAPACITY),
        is_admin=bool(result.flag("adminAccess")),
    )


def _config(config: Fields) -> OpaqueConfig:
    source, requests = config.text("source"), config.texts("requests")
    try:
        parameters = Fields(config.child("opaque").raw.get("parameters"), "parameters")
        is_flat = "cpuset" in parameters.raw and "cpuConfig" not in parameters.raw
        cpus = parameters.cpus("cpuset") if is_flat else parameters.cpus("cpuConfig", "cpuset")
        return OpaqueConfig(source, requests, parameters.text("apiVersion"), cpus, is_flat)
    except ValueError as error:
        return OpaqueConfig(source, requests, error=str(error))


def _nodes_of(claim: Claim) -> list[str]:
    """A pool has its node's name, unless the driver was given another."""
    return claim.nodes or sorted({result.pool for result in claim.results})


KIND = Kind("ResourceClaim", "claims", "resource.k8s.io", VERSIONS, "resourceclaims", trim, _nodes_of)
