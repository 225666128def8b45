"""Rules that hold on machines of which there is no recording."""

import pytest

from tests.support.hosts import CPU, source


def kinds(host):
    return [(kind["name"], kind["cpus"]) for kind in host.document()["topology"]["kinds"]]


def set_speeds(host, file, fast, slow):
    for cpu in range(16):
        host.write(f"{CPU}/cpu{cpu}/{file}", f"{fast if cpu % 8 < 2 else slow}\n")


def test_different_capacities_are_kinds(host):
    set_speeds(host, "cpu_capacity", 1024, 446)

    assert kinds(host) == [("performance", "0-1,8-9"), ("efficiency", "2-7,10-15")]


def test_favoured_cores_are_not_a_kind(host):
    set_speeds(host, "cpufreq/cpuinfo_max_freq", 5_000_000, 4_700_000)

    assert kinds(host) == []


def test_a_servers_priority_cores_are_not_a_kind(host):
    set_speeds(host, "cpufreq/base_frequency", 2_700_000, 2_100_000)

    assert kinds(host) == []


def test_sysfs_says_what_is_isolated(host):
    host.write(f"{CPU}/isolated", "2-3\n")
    host.write(f"{CPU}/nohz_full", "   (null)\n")
    host.write("proc/cmdline", "isolcpus=4 nohz_full=4")

    topology = host.document()["topology"]

    assert (topology["isolated"], topology["nohz_full"]) == ("2-3", "")


@pytest.mark.parametrize(
    ("arguments", "isolated", "tickless"),
    [
        ("ro quiet", "", ""),
        ("isolcpus=2-3,10", "2-3,10", ""),
        ("isolcpus=managed_irq,2-7 nohz_full=0-7", "", "1-7"),
        ("isolcpus=nohz,domain,14-N", "14-15", "14-15"),
        ("isolcpus=0-11:2/4", "0-1,4-5,8-9", ""),
        ("isolcpus=7-2", "", ""),
        ("ro -- isolcpus=2", "", ""),
    ],
)
def test_without_sysfs_the_kernels_arguments_say(host, arguments, isolated, tickless):
    host.remove(f"{CPU}/isolated")
    host.write("proc/cmdline", f"{arguments}\n")

    topology = host.document()["topology"]

    assert (topology["isolated"], topology["nohz_full"]) == (isolated, tickless)


def test_with_neither_isolation_is_unknown(host):
    host.remove(f"{CPU}/isolated")

    assert host.document()["topology"]["isolated"] is None


def test_sockets_come_from_their_ids_where_there_are_no_sibling_lists(host):
    for cpu in range(16):
        host.remove(f"{CPU}/cpu{cpu}/topology/package_cpus_list")

    assert host.document()["topology"]["sockets"] == [{"id": 0, "cpus": "0-3,8-11"}, {"id": 1, "cpus": "4-7,12-15"}]


def test_a_broken_file_leaves_its_cpus_unplaced_and_the_rest_right(host):
    for cpu in (3, 11):
        host.write(f"{CPU}/cpu{cpu}/topology/core_cpus_list", "3,")

    document = host.document()

    assert source(document, "topology")["status"] == "error"
    assert len(document["topology"]["cores"]) == 7
    assert (document["layout"][-1]["label"], document["layout"][-1]["cpus"]) == ("Place unknown", "3,11")
