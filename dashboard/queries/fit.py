"""Where in the fleet a pod would fit."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.sites import Site
from cpumodel.outline import Admission
from cpumodel.tenants.fit import fit_for
from cpumodel.tenants.tenant import Tenant
from dashboard.queries.outlines import outlines, site_in
from dashboard.queries.states import stored


def fit_among(nodes: QuerySet[Any], demand: Demand, at: int | None, now: int, tenant: Tenant | None) -> FitAnswer:
    def with_tenants(some: Sequence[Site]) -> Iterator[Site]:
        return (one.site() for one in stored([site.name for site in some], at, now))

    sites = [site_in(one) for one in outlines(nodes, at, now, Admission)]
    return fit(sites, demand, with_tenants) if tenant is None else fit_for(tenant, sites, demand, with_tenants)
