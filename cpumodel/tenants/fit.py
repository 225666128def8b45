"""Fit, with advice to move only what the tenant can."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.sites import Site, WithTenants
from cpumodel.tenants.tenant import Tenant


def fit_for(tenant: Tenant, sites: Sequence[Site], demand: Demand, with_tenants: WithTenants = iter) -> FitAnswer:
    def with_its_own(some: Sequence[Site]) -> Iterator[Site]:
        for site in with_tenants(some):
            yield replace(site, tenants=[one for one in site.tenants if one.pod.namespace in tenant.namespaces])

    answer = fit(sites, demand, with_its_own)
    if answer.advice is None:
        return answer
    message = f"{answer.advice.message} Only the pods of your namespaces were considered for a move."
    return replace(answer, advice=replace(answer.advice, message=message))
