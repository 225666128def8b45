"""Where a workload that a node keeps rejecting would fit. One node's rules cannot know, so it is added on reading."""

from django.db.models import OuterRef, Subquery

from cpumodel.document import TrackedFinding
from cpumodel.fit.demand import Demand
from cpumodel.fit.nodes import fit_on
from cpumodel.fit.pinning import exclusive_cpus
from cpumodel.fit.rejections import cause_of, rejections_by_workload
from cpumodel.moments import SECOND, to_datetime
from cpumodel.outline import Admission
from cpumodel.rules import admission_loop
from cpumodel.text import listed
from dashboard import clock
from dashboard.history.models import ProfileVersion
from dashboard.queries.outlines import outlines, site_in
from dashboard.queries.states import chosen_nodes, stored

_MOST_ASKED = 100
_MOST_NAMED = 3
_FRESH_MS = 10 * SECOND
_known: dict[str, tuple[int, str]] = {}  # By workload, which many nodes may be rejecting at once.


def remedy_with_alternatives(node: str, finding: TrackedFinding) -> str:
    now = clock.now()
    if finding.code != admission_loop.CODE or finding.state == "resolved" or not finding.holds_at(to_datetime(now)):
        return finding.remedy
    for workload, (at, _) in list(_known.items()):
        if not 0 <= now - at < _FRESH_MS:
            _known.pop(workload, None)
    known = _known.get(finding.key) or _known.setdefault(finding.key, (now, _alternatives(node, finding.key, now)))
    return f"{known[1]} {finding.remedy}".strip()


def _alternatives(node: str, workload: str, now: int) -> str:
    """Nothing where the pod's spec is gone, or the cause is one that fit does not consider."""
    origin = next(stored(list(chosen_nodes(node=node).values_list("name", flat=True)), None, now), None)
    rejected = rejections_by_workload(origin.explain().objects).get(workload, []) if origin else []
    pod = next((one.pod for one in reversed(rejected) if one.pod and cause_of(one.rejection) == "cpu"), None)
    if origin is None or pod is None:
        return ""
    free = Subquery(ProfileVersion.objects.filter(node=OuterRef("pk"), end=None).values("free")[:1])
    others = chosen_nodes().filter(simulated=origin.node.simulated).exclude(name=node).alias(free_now=free)
    by_room = others.filter(free_now__gte=exclusive_cpus(pod)).order_by("-free_now", "name")
    roomy = list(by_room.values_list("pk", flat=True)[:_MOST_ASKED])
    rooms = outlines(chosen_nodes().filter(pk__in=roomy), None, now, Admission)
    demand, names = Demand.of_successor(pod), []
    for one in sorted(rooms, key=lambda one: roomy.index(one.pk)):
        fit = fit_on(site_in(one), demand, with_replicas=False)
        names += [fit.name] if fit.fits and (fit.pinned or not exclusive_cpus(pod)) else []
        if len(names) == _MOST_NAMED:
            return f"It would now fit on {listed(names)}, and maybe on more."
    if names:
        return f"It would now fit on {listed(names)}."
    return "No other node is known to have room for it." if len(roomy) < _MOST_ASKED else ""
