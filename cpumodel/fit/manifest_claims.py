"""The CPUs that a manifest asks of the DRA driver."""

from cpumodel.fields import Fields
from cpumodel.fit.manifest_checks import containers_in
from cpumodel.kinds.claims import CAPACITY, DRIVER


def claimed_cpus(spec: Fields, objects: list[tuple[str, Fields]]) -> dict[str, int | None]:
    """A claim that the manifest does not define may be for CPUs or for anything else."""
    paths = {"ResourceClaim": ("spec",), "ResourceClaimTemplate": ("spec", "spec")}
    defined = {(k, f.text("metadata", "name")): _cpus_in(f.child(*paths[k])) for k, f in objects if k in paths}
    sizes = {
        claim.text("name"): defined.get(("ResourceClaim", claim.text("resourceClaimName")))
        if claim.text("resourceClaimName")
        else defined.get(("ResourceClaimTemplate", claim.text("resourceClaimTemplateName")))
        for claim in spec.children("resourceClaims")
    }
    claimed: dict[str, int | None] = {}
    for container in containers_in(spec):
        used = [claim.text("name") for claim in container.children("resources", "claims")]
        counts = [sizes.get(name) for name in used]
        claimed[container.required("name")] = None if None in counts else sum(count or 0 for count in counts)
        sizes.update({name: 0 for name in used if sizes.get(name)})  # A claim counts once.
    return {name: cpus for name, cpus in claimed.items() if cpus != 0}


def _cpus_in(claim: Fields) -> int | None:
    """`None` where the scheduler may choose among alternatives, or takes all that there is."""
    total = 0
    for request in claim.children("devices", "requests"):
        exact = request.child("exactly") or request
        millicores = exact.millicores("capacity", "requests", CAPACITY)
        if request.children("firstAvailable") or exact.text("allocationMode") == "All":
            return None
        if millicores or exact.text("deviceClassName") == DRIVER:
            total += max(1, exact.integer("count") or 1) * -(-(millicores or 1000) // 1000)
    return total
