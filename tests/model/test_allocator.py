import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpumodel.allocator.distributed import distributed
from cpumodel.allocator.machine import Machine, Place
from cpumodel.allocator.packed import NotEnoughCpusError, packed
from cpumodel.allocator.take import take
from cpumodel.cpuset import CpuSet
from cpumodel.simulation.profiles import Shape, build_topology
from tests.support.needs import MACHINES

UPSTREAM_FILE = MACHINES.parent / "reference/allocator-cases.json"
UPSTREAM = json.loads(UPSTREAM_FILE.read_text()) if UPSTREAM_FILE.exists() else {"cases": []}
CASES = [pytest.param(c, id=c["id"]) for c in UPSTREAM["cases"] if c["algorithm"] in ("packed", "distributed")]
NO_CASES = pytest.param(None, marks=pytest.mark.skip(reason="the kubelet's test cases are not beside the checkout"))
OPTIONS = ["", "distribute-cpus-across-numa", "distribute-cpus-across-cores", "prefer-align-cpus-by-uncorecache"]


@pytest.mark.parametrize("case", CASES or [NO_CASES])
def test_the_kubelets_own_cases(case):
    machine = Machine([Place(**cpu) for cpu in UPSTREAM["topologies"][case["topology"]]])
    arguments = (machine, CpuSet.parse(case["available"]), case["request"])

    def allocate():
        options = case["options"]
        return (
            packed(*arguments, **options)
            if case["algorithm"] == "packed"
            else distributed(*arguments, options["group_size"])
        )

    if "error" in case:
        with pytest.raises(NotEnoughCpusError):
            allocate()
    else:
        assert allocate() == CpuSet.parse(case["expected"])


@given(st.sampled_from([Shape(2, 2, 4, 8), Shape(1, 1, 1, 8, threads=1)]), st.sampled_from(OPTIONS), st.data())
def test_on_an_even_machine_a_result_has_the_size_asked_and_only_free_cpus(shape, option, data):
    machine = Machine.of(build_topology(shape))
    pool = CpuSet.of(data.draw(st.sets(st.sampled_from(list(machine.cpus)))))
    count = data.draw(st.integers(0, len(pool)))

    taken = take(machine, pool, count, {option: "true"})

    assert (len(taken), taken <= pool) == (count, True)
