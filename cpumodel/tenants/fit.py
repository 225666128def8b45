"""Fit, with advice to move only what the tenant can."""

from collections.abc import Sequence

from msgspec.structs import replace

from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.sites import Site
from cpumodel.tenants.tenant import Tenant


def fit_for(tenant: Tenant, sites: Sequence[Site], demand: Demand) -> FitAnswer:
    own = [replace(s, tenants=[one for one in s.tenants if one.pod.namespace in tenant.namespaces]) for s in sites]
    answer = fit(own, demand)
    if answer.advice is None:
        return answer
    message = f"{answer.advice.message} Only the pods of your namespaces were considered for a move."
    return replace(answer, advice=replace(answer.advice, message=message))
