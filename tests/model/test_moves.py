import random
from itertools import combinations, permutations, product

import pytest
from msgspec.structs import replace

from cpumodel.allocator.admission import Need
from cpumodel.allocator.room import admits
from cpumodel.codec import to_builtins
from cpumodel.cpuset import CpuSet
from cpumodel.fit import moves
from cpumodel.fit.moves import advise
from tests.support.manifests import ask, cpus_in, demand_of, node_object, pod, site, verdict
from tests.support.stories import configured, report


def aligned(grants):
    return configured(report(grants), topology_policy="single-numa-node")


def sites_of(fleet):
    return [site(aligned(grants), name=name) for name, grants in fleet.items()]


def random_fleet(rng):
    fleet = {name: {} for name in ("n1", "n2")}
    for name, number in product(fleet, range(7)):
        node = verdict(rng.choice([1, 2, 2, 3, 4]), site(aligned(fleet[name])))
        if node["fits"]:
            fleet[name][f"ns/{name}-{number}/app"] = cpus_in(node)["app"]
    return {name: {s: cpus for s, cpus in grants.items() if rng.random() < 0.7} for name, grants in fleet.items()}


def fewest_moves_by_trying_everything(fleet, size):
    kubelets = {one.name: one.kubelet for one in sites_of(fleet)}

    def play(state, steps):
        for name, cpus in steps:
            if not admits(state[name], [Need("app", "app", cpus)]):
                return False
            state[name] = state[name].less(state[name].admit([Need("app", "app", cpus)])["app"])
        return True

    for number, (name, grants) in product((1, 2, 3), fleet.items()):
        for leaving in combinations(map(CpuSet.parse, grants.values()), number):
            cleared = kubelets | {name: kubelets[name].plus(CpuSet.union(leaving))}
            for sizes, homes in product(set(permutations(map(len, leaving))), product(fleet, repeat=number)):
                if play(dict(cleared), [(name, size), *zip(homes, sizes, strict=True)]):
                    return number
    return None


def test_advice_carried_out_makes_the_pod_fit_and_no_fewer_moves_would():
    rng, advised = random.Random(2), 0
    for _ in range(60):
        fleet, size = random_fleet(rng), rng.choice([4, 5, 6])
        advice = ask(size, *sites_of(fleet))["advice"]
        if advice is None:
            continue
        fewest = fewest_moves_by_trying_everything(fleet, size)
        assert len(advice["moves"]) == fewest or (fewest is None and len(advice["moves"]) not in (1, 2, 3))
        if not advice["moves"]:
            continue
        advised += 1
        for move in advice["moves"]:
            assert fleet[advice["node"]].pop(f"ns/{move['pod']}/app") == move["cpus"]
        arrivals = [("new", size, advice["node"], advice)]
        arrivals += [(move["pod"], len(CpuSet.parse(move["cpus"])), move["to"], move) for move in advice["moves"]]
        for name, cpus, node, promised in arrivals:
            fit = verdict(cpus, site(aligned(fleet[node])))
            assert (fit["fits"], cpus_in(fit)) == (True, cpus_in(promised))
            fleet[node][f"ns/{name}/app"] = cpus_in(fit)["app"]
    assert advised >= 10


def test_on_a_single_node_a_pod_can_move_to_the_other_numa_node():
    advice = ask(4, site(aligned({"a/big/app": "4-6,12-13", "a/mid/app": "1,9", "a/small/app": "2"})))["advice"]

    assert [(m["pod"], m["cpus"], m["to"], cpus_in(m)) for m in advice["moves"]] == [
        ("small", "2", "node", {"app": "14"})
    ]
    assert (cpus_in(advice), advice["cut_short"]) == ({"app": "2-3,10-11"}, False)


def running(name, cpus, owner="StatefulSet", **spec):
    raw = pod(cpus, name=name, nodeName="full", **spec) | {"status": {"phase": "Running"}}
    owners = [{"kind": owner, "name": name, "controller": True}]
    return raw | {"metadata": {"namespace": "a", "name": name, "uid": f"uid-a-{name}", "ownerReferences": owners}}


@pytest.mark.parametrize(
    ("small", "moved"),
    [
        (running("small", 2), "small"),
        (running("small", 2, owner="DaemonSet"), "large"),
        (running("small", 2, nodeSelector={"pool": "ran"}), "large"),
    ],
)
def test_a_pod_moves_only_where_it_may_go(small, moved):
    grants = {"a/small/app": "1,9", "a/large/app": "2-3,10-11", "a/rest/app": "4-7,12-15"}
    objects = (node_object("full", labels={"pool": "ran"}), small, running("large", 4), running("rest", 8))
    full, other = site(report(grants), *objects, name="full"), site(report(), node_object("other"), name="other")

    advice = ask(pod(2, nodeSelector={"pool": "ran"}), full, other)["advice"]

    assert [(move["pod"], move["to"]) for move in advice["moves"]] == [(moved, "other")]


def test_a_shared_pod_moves_when_its_request_is_what_is_in_the_way():
    full = site(report(shared=["a/web/app"]), node_object("full"), running("web", "7500m"), name="full")
    other = site(report(), node_object("other", cpus="7900m"), {"kind": "PodList"}, name="other")

    advice = ask(8, full, other)["advice"]

    assert [(move["pod"], move["cpus"], move["to"]) for move in advice["moves"]] == [("web", "", "other")]


def test_a_pod_that_nobody_would_recreate_moves_last_and_is_named_as_that():
    grants = {"a/small/app": "1,9", "a/large/app": "2-3,10-11", "a/rest/app": "4-7,12-15"}

    def advice(owner):
        pods = (running("small", 2, "Node"), running("large", 4, owner), running("rest", 8, owner))
        full = site(report(grants), node_object("full", labels={"pool": "ran"}), *pods, name="full")
        return ask(pod(2, nodeSelector={"pool": "ran"}), full, site(report(), node_object("b"), name="b"))["advice"]

    assert advice("StatefulSet")["message"] == "It would fit on full after moving a/large."
    assert "No controller is known to recreate a/small" in advice("Node")["message"]


def test_advice_owns_up_to_nodes_that_it_knows_nothing_of():
    full, silent = site(report({"a/a/app": "1-7,9-15"}), node_object()), site(report(), name="other").silenced()

    assert ask(2, full, silent)["advice"]["message"].endswith("This leaves out 1 node of unknown state.")
    assert ask(pod(2, nodeSelector={"pool": "typo"}), full, silent)["advice"] is None


def test_no_way_and_a_search_that_was_cut_short_are_told_apart():
    packed = [site(aligned({f"a/p{cpu}/app": str(cpu) for cpu in range(16) if cpu not in (0, 8, 1, 4)}))]

    too_large, nowhere, hasty = (
        to_builtins(advise(packed, demand_of(size), steps)) for size, steps in ((9, 10**6), (3, 10**6), (2, 10))
    )

    assert [(a["node"], a["cut_short"]) for a in (too_large, nowhere, hasty)] == [(None, False)] * 2 + [(None, True)]
    assert "even with every movable pod gone" in too_large["message"]
    assert "would fit nowhere else" in nowhere["message"]
    assert "cut short" in hasty["message"]


@pytest.mark.parametrize(("size", "moved", "cut_short"), [(2, 1, False), (3, 2, True), (9, 0, False)])
def test_only_the_roomiest_nodes_that_are_large_enough_are_unpacked(monkeypatch, size, moved, cut_short):
    monkeypatch.setattr(moves, "MOST_NODES", 1)
    taken = {"fuller": (0, 8, 1), "roomier": (0, 8, 1, 4)}
    sites = sites_of({name: {f"a/p{n}/app": str(n) for n in range(16) if n not in but} for name, but in taken.items()})
    unpacked = []

    def with_tenants(some):
        unpacked.extend(one.name for one in some)
        return [one for one in sites if one.name in unpacked]

    advice = advise([replace(one, tenants=[]) for one in sites], demand_of(size), with_tenants=with_tenants)

    assert (len(advice.moves), advice.cut_short) == (moved, cut_short)
    assert unpacked == (["roomier"] if moved else [])
