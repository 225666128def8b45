import json
import math
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpumodel.allocator import room
from cpumodel.allocator.admission import Kubelet, Need
from cpumodel.allocator.balance import choose_nodes
from cpumodel.allocator.distributed import distributed
from cpumodel.allocator.effort import Effort
from cpumodel.allocator.errors import AllocationError, NotEnoughCpusError, SmtAlignmentError, TopologyAffinityError
from cpumodel.allocator.hints import Hints, hint_for
from cpumodel.allocator.machine import Machine, Place
from cpumodel.allocator.packed import packed
from cpumodel.allocator.policy import TOPOLOGY_POLICIES, Policy
from cpumodel.allocator.take import take
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.numbering import Numbering
from cpumodel.report import KubeletConfig
from cpumodel.simulation.profiles import Shape, build_topology
from tests.support.needs import MACHINES

UPSTREAM_FILE = MACHINES.parent / "reference/allocator-cases.json"
UPSTREAM = json.loads(UPSTREAM_FILE.read_text()) if UPSTREAM_FILE.exists() else {"cases": []}
CASES = [pytest.param(case, id=case["id"]) for case in UPSTREAM["cases"]]
NO_CASES = pytest.param(None, marks=pytest.mark.skip(reason="the kubelet's test cases are not beside the checkout"))
EVEN_SHAPES = (Shape(2, 2, 4, 8), Shape(2, 1, 1, 4), Shape(1, 1, 1, 8, threads=1), Shape(4, 1, 2, 4, 4))
cpus = CpuSet.parse


def outcome_of(case):
    machine = Machine([Place(**cpu) for cpu in UPSTREAM["topologies"][case["topology"]]])
    available, request, options = cpus(case["available"]), case["request"], case["options"]
    if case["algorithm"] == "packed":
        return {"expected": packed(machine, available, request, **options)}
    if case["algorithm"] == "distributed":
        return {"expected": distributed(machine, available, request, options["group_size"])}
    policy = Policy.of(KubeletConfig("static", {name: str(value) for name, value in options.items()}))
    if case["algorithm"] == "hints":
        hints = Hints(machine, policy, available)
        found = (
            h for size in range(1, len(machine.numa) + 1) for h in sorted(hints.of_size(request, size), key=sorted)
        )
        return {"expected_hints": [{"numa": sorted(h), "preferred": hints.is_preferred(request, h)} for h in found]}
    reserved = (
        cpus(case["reserved"]) if "reserved" in case else take(machine, machine.cpus, case["reserved_count"], policy)
    )
    kubelet = Kubelet(machine, policy, reserved, available - reserved)
    if isinstance(request, int):
        return {"expected": kubelet.allocate(request, case.get("hint"))}
    taken = CpuSet.union(kubelet.admit([Need(str(n), "app", size) for n, size in enumerate(request)]).values())
    return {"expected_l3": [cache for cache, its_cpus in machine.l3.items() if its_cpus & taken]}


@pytest.mark.parametrize("case", CASES or [NO_CASES])
def test_the_kubelets_own_cases(case):
    try:
        outcome = outcome_of(case)
    except NotEnoughCpusError as error:
        outcome = {"error": {"kind": "not-enough-cpus", "requested": error.requested, "available": error.available}}
    except SmtAlignmentError as error:
        numbers = {"requested": error.requested, "cpus_per_core": error.per_core}
        lack = {"kind": "smt-not-enough-physical", "available_physical": error.physical}
        outcome = {"error": numbers | ({"kind": "smt-not-multiple"} if error.physical is None else lack)}

    ((key, value),) = outcome.items()
    assert value == (cpus(case[key]) if key == "expected" else case[key])


@st.composite
def kubelets(draw, shapes=EVEN_SHAPES):
    topology = build_topology(draw(st.sampled_from(shapes)))
    rng = random.Random(draw(st.integers(0, 10**6)))
    distances = [[10 if a is b else rng.choice([12, 20, 32]) for b in topology.numa] for a in topology.numa]
    machine = Machine.of(topology, Numbering(distances=distances))
    options = draw(st.sampled_from(["", "across_numa", "across_cores", "by_uncore"])).split()
    options += [name for name in ("whole_cores", "by_socket", "is_pod_scope", "prefers_closest") if rng.random() < 0.4]
    policy = Policy(**dict.fromkeys(options, True), topology=draw(st.sampled_from(TOPOLOGY_POLICIES)))
    reserved, share = rng.choice([cpus("0"), machine.cores[0]]), rng.random()
    return Kubelet(
        machine, policy, reserved, CpuSet.of(c for c in machine.cpus - reserved if rng.random() < share**0.5)
    )


@given(kubelets(), st.lists(st.tuples(st.sampled_from(["init", "sidecar", "app"]), st.integers(0, 8)), max_size=4))
def test_on_an_even_machine_each_grant_has_the_size_asked_and_only_free_cpus(kubelet, containers):
    needs = [Need(str(n), *container) for n, container in enumerate(sorted(containers, key=lambda c: c[0] == "app"))]
    if not room.admits(kubelet, needs):
        policy = kubelet.policy
        assert policy.whole_cores or policy.demands_alignment or sum(n.cpus for n in needs) > len(kubelet.free)
        return

    grants = kubelet.admit(needs)

    assert {name: len(taken) for name, taken in grants.items()} == {n.name: n.cpus for n in needs if n.cpus}
    assert CpuSet.union(grants.values()) <= kubelet.free
    for earlier, later in combinations([need for need in needs if need.cpus], 2):
        assert earlier.kind == "init" or not grants[earlier.name] & grants[later.name]


@given(kubelets())
def test_the_largest_fit_is_the_largest_size_that_is_admitted(kubelet):
    sizes = [n for n in range(1, len(kubelet.free) + 2) if room.admits(kubelet, [Need("app", "app", n)])]

    assert room.largest_fit(kubelet) == max(sizes, default=0)


@given(
    kubelets(),
    st.lists(st.tuples(st.sampled_from(["init", "sidecar"]), st.integers(1, 5)), max_size=2),
    st.integers(1, 10),
)
def test_replicas_are_those_admitted_one_after_the_other(kubelet, earlier, size):
    containers = [*earlier, ("app", size)]
    needs, filling, admitted = [Need(f"c{n}", *one) for n, one in enumerate(containers)], kubelet, 0
    while room.admits(filling, needs):
        filling, admitted = filling.less(CpuSet.union(filling.admit(needs).values())), admitted + 1

    assert (room.replicas(kubelet, needs, 1000), room.replicas(kubelet, needs, 1)) == (admitted, min(1, admitted))


@given(
    kubelets(shapes=[Shape(2, 3, 3, 6), Shape(4, 1, 1, 2)]), st.integers(1, 14), st.sets(st.integers(1, 15), max_size=2)
)
def test_the_hint_is_the_best_of_all_sets_of_numa_nodes(kubelet, count, reusable):
    machine, reusable = kubelet.machine, CpuSet.of(reusable) - kubelet.free
    policy = Policy(
        topology="best-effort", by_socket=kubelet.policy.by_socket, prefers_closest=kubelet.policy.prefers_closest
    )
    hints, ranked = Hints(machine, policy, kubelet.free, reusable), []
    for nodes in (nodes for size in range(1, 7) for nodes in combinations(machine.numa, size)):
        there = CpuSet.union(machine.numa[node] for node in nodes)
        if reusable <= there and len(there & (kubelet.free | reusable)) >= count:
            distance = policy.prefers_closest * sum(machine.distances[a][b] for a in nodes for b in nodes)
            ranked.append(
                (not hints.is_preferred(count, nodes), len(nodes), distance, sum(1 << n for n in nodes), nodes)
            )

    assert hints.chosen(count) == (min(ranked)[-1][::-1] if ranked else None)
    assert hint_for(machine, policy, kubelet.free, count, reusable) == hints.chosen(count)


@pytest.mark.parametrize(
    ("cores", "free", "tidy"),
    [
        pytest.param(["0", "1", "2"], "2", "0", id="one-thread"),
        pytest.param(["0,3", "1,4", "2,5"], "2,4-5", "0-1,3", id="far-siblings"),
        pytest.param(["0-1", "2-3", "4-5"], "1-2", "0,2", id="neighbours-of-two-cores"),
        pytest.param(["0,5", "1-2", "3-4"], "2-4", "0-1,5", id="irregular"),
    ],
)
def test_tidying_keeps_the_numbers_of_whole_and_half_cores(cores, free, tidy):
    machine = Machine([Place(cpu, core.first, 0, 0, 0) for core in map(cpus, cores) for cpu in core])

    assert machine.tidied(cpus(free)) == cpus(tidy)


class GoSlice:
    """Appending shares the array while it has room, and doubles it otherwise."""

    def __init__(self, array=(), length=0):
        self.array, self.length = array, length

    def append(self, item):
        array = self.array if self.length < len(self.array) else [*self.array, *[None] * max(1, self.length)]
        array[self.length] = item
        return GoSlice(array, self.length + 1)

    @property
    def items(self):
        return tuple(self.array[: self.length])


def go_combinations(items, size, chosen=None):
    chosen = chosen or GoSlice()
    if size == 0:
        yield chosen
    for index in range(len(items) - size + 1 if size else 0):
        yield from go_combinations(items[index + 1 :], size - 1, chosen.append(items[index]))


def by_trying_everything(available, size, count, group):
    def deviation(numbers):
        mean = math.floor(sum(numbers) / len(numbers) * 1000 + 0.5) / 1000
        return math.floor(math.sqrt(sum((n - mean) ** 2 for n in numbers) / len(numbers)) * 1000 + 0.5) / 1000

    share = count // size // group * group
    best = (math.inf, None, None)
    for members in go_combinations(range(len(available)), size):
        if best[0] == 0:
            break
        counts = [available[node] for node in members.items]
        if min(counts) < share or sum(n // group * group for n in counts) < count:
            continue
        left = [n - share * (node in members.items) for node, n in enumerate(available)]
        roomy = [node for node in members.items if left[node] >= group]
        local = (deviation(left), GoSlice()) if count == share * size else (math.inf, None)
        for extra_size in range(len(roomy) if count > share * size else 0, 0, -1):
            for extra in go_combinations(roomy, extra_size):
                rounds = [node for turn in range(count) for node in extra.items if left[node] >= (turn + 1) * group]
                takes = rounds[: (count - share * size) // group]
                score = deviation([n - group * takes.count(node) for node, n in enumerate(left)])
                if len(takes) * group == count - share * size and score < local[0]:
                    local = (score, extra)
        if local[0] < best[0]:
            best = (local[0], members, local[1])
    return best[1] and (best[0], best[1].items, best[2].items)


def test_the_pruned_search_picks_the_nodes_that_trying_everything_does_overwritten_winners_included():
    rng = random.Random(5)
    for _ in range(400):
        least, group = rng.choice([0, 4, 7]), rng.choice([1, 2])
        available = [rng.randint(least, 8) for _ in range(rng.randint(2, 8))]
        size = rng.randint(1, len(available))
        count = group * rng.randint(size, max(size, size * 7 // group))

        found = choose_nodes(available, size, count, group, Effort())

        assert found == by_trying_everything(available, size, count, group), (available, size, count, group)


@pytest.mark.parametrize(
    "policy",
    [
        Policy(across_numa=True),
        Policy(topology="restricted", by_socket=True),
        Policy(topology="best-effort", prefers_closest=True, across_numa=True, whole_cores=True),
    ],
)
def test_sixteen_numa_nodes_stay_within_the_searchs_limit(policy):
    rng, topology = random.Random(1), build_topology(Shape(4, 4, 4, 32))
    distances = [[10 if a == b else 12 if a // 4 == b // 4 else 32 for b in range(16)] for a in range(16)]
    machine = Machine.of(topology, Numbering(distances=distances))
    kubelet = Kubelet(machine, policy, NO_CPUS, CpuSet.union(c for c in machine.cores.values() if rng.random() < 0.9))

    for count in (2, 38, 118, 202):
        try:
            assert len(kubelet.admit([Need("app", "app", count)])["app"]) == count
        except AllocationError:
            assert policy.demands_alignment or policy.across_numa
    assert room.largest_fit(kubelet) > 100


def two_sockets(free, **policy):
    return Kubelet(Machine.of(build_topology(Shape(2, 1, 1, 4))), Policy(**policy), cpus("0,8"), cpus(free))


def test_in_container_scope_the_app_must_follow_its_init_container_but_not_in_pod_scope():
    needs = [Need("setup", "init", 1), Need("app", "app", 4)]

    with pytest.raises(TopologyAffinityError) as refusal:
        two_sockets("3-7,12-15", topology="single-numa-node").admit(needs)
    grants = two_sockets("3-7,12-15", topology="single-numa-node", is_pod_scope=True).admit(needs)

    assert (refusal.value.container, refusal.value.reused) == ("app", [0])
    assert grants == {"setup": cpus("4"), "app": cpus("4-5,12-13")}


def test_a_sidecar_keeps_its_cpus_and_an_init_container_lends_its_own():
    def admit(kind):
        return two_sockets("1-3,9-11").admit([Need("first", kind, 2), Need("app", "app", 2)])

    assert admit("init") == {"first": cpus("1,9"), "app": cpus("1,9")}
    assert admit("sidecar") == {"first": cpus("1,9"), "app": cpus("2,10")}


def test_restricted_counts_reserved_cpus_when_it_decides_how_many_nodes_a_size_needs():
    kubelet = two_sockets("1-3,5-7,9-11,13-15", topology="restricted")

    assert [n for n in range(1, 14) if room.admits(kubelet, [Need("app", "app", n)])] == [*range(1, 7), *range(9, 13)]


def test_on_an_uneven_machine_the_kubelet_takes_a_sibling_that_is_not_free():
    hybrid = Machine([Place(cpu, core, 0, 0, 0) for cpu, core in enumerate([0, 0, 2, 3, 4])])

    assert Kubelet(hybrid, Policy(), cpus("0"), cpus("1-4")).admit([Need("app", "app", 2)]) == {"app": cpus("0-1")}
