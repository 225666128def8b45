"""The kubelet's own view of a machine, where it differs from the topology."""

import pytest

from coreatlas.roots import open_root
from cpumodel import wire
from cpumodel.allocator.machine import Machine
from nodeagent.scanner import Scanner
from tests.support.hosts import CONFIG, CPU
from tests.support.manifests import cpus_in, site, verdict
from tests.support.needs import MACHINES

NODES = "sys/devices/system/node"


@pytest.mark.parametrize(
    ("name", "cores", "sockets", "caches"),
    [
        pytest.param("epyc-7451-2s", 48, 2, 16, id="as-the-topology"),
        pytest.param("xeon-l5640-2s", 12, 2, 2, id="caches-as-large-as-their-numa-node"),
        pytest.param("kunpeng-920-2s", 128, 2, 2, id="caches-without-ids"),
        pytest.param("opteron-6276-4s", 64, 4, 4, id="siblings-with-core-ids-of-their-own"),
        pytest.param("riscv-milkv-pioneer", 16, 1, 1, id="core-ids-that-repeat"),
        pytest.param("power7-256cpu", 64, 1, 1, id="no-package-ids"),
    ],
)
def test_real_machines(name, cores, sockets, caches):
    if not MACHINES.exists():
        pytest.skip("the machines' archives are not beside the checkout")
    report = Scanner(open_root(str(MACHINES / f"{name}.tar.gz"))[0]).scan().report

    machine = Machine.of(report.topology, report.numbering)

    assert (len(machine.cores), len(machine.sockets), len(machine.l3)) == (cores, sockets, caches)
    assert wire.report_digest(report)


def test_cpus_with_one_core_id_are_one_core_to_the_kubelet(host):
    host.write(CONFIG, (host.root / CONFIG).read_text() + "cpuManagerPolicyOptions: {full-pcpus-only: 'true'}\n")
    for cpu in range(16):
        host.write(f"{CPU}/cpu{cpu}/topology/core_id", f"{cpu % 4 // 2}\n")

    assert "whole cores of 4 CPUs" in verdict(2, site(host.report()))["message"]


@pytest.mark.parametrize(("has_distances", "expected"), [(True, {"app": "2-3,6,10-11,14"}), (False, {})])
def test_the_closest_numa_nodes_are_preferred_where_their_distances_are_known(host, has_distances, expected):
    options = "topologyManagerPolicy: restricted\ntopologyManagerPolicyOptions: {prefer-closest-numa-nodes: 'true'}\n"
    host.write(CONFIG, (host.root / CONFIG).read_text() + options)
    host.write(f"{NODES}/node4/cpulist", "\n")
    for node in range(4):
        host.write(f"{NODES}/node{node}/cpulist", f"{2 * node}-{2 * node + 1},{2 * node + 8}-{2 * node + 9}\n")
        distances = (10 if other == node else 12 if other % 2 == node % 2 else 32 for other in range(5))
        host.write(f"{NODES}/node{node}/distance", " ".join(map(str, distances)) if has_distances else "")

    assert cpus_in(verdict(6, site(host.report()))) == expected
