"""A scan that inotify prompts reads little, and reports what a first full scan would."""

import asyncio
from contextlib import closing, suppress

import pytest

from nodeagent import agent
from nodeagent.roots.folder import FolderRoot
from nodeagent.scanner import Scanner
from nodeagent.watcher import Watcher
from tests.support.hosts import Host

pytest.importorskip("inotify_simple")

UPF, WEB, OTHER = "telco/upf/app", "shop/web-0/app", "shop/web-1/app"


def large_node(folder, **layout):
    host = Host(folder, **layout)
    host.start(UPF, "1,9")
    for number in range(21):
        host.start(f"shop/web-{number}/app")
    return host


def unseen(host, subject, cpus):
    """The kernel moves a container because of another cgroup, without an event."""
    host.set_affinity(subject, cpus, cpus)
    for file in (host.root / host.cgroups[subject]).glob("cpuset.*effective*"):
        (host.root / "alias").hardlink_to(file)  # inotify tells only the folder that a file was opened in.
        (host.root / "alias").write_text(f"{cpus}\n")
        host.remove("alias")


def changes(host):
    """Each, and whether it touches nothing but the containers that were written to."""
    web, pod = host.cgroups[WEB], host.cgroups[UPF].rpartition("/")[0]
    host.set_cpuset(WEB, "2-7")
    yield True
    host.reconcile()
    yield True
    host.set_cpuset(UPF, "2,10")
    host.set_allowed_cpus(UPF, "1,9")
    yield True
    host.write_cgroup(web, host.shared_pool, [host.pids[WEB], host.pids[UPF]])
    yield True
    host.write(f"{web}/cpuset.cpus", "many\n")
    host.write(f"{web}/cpuset.effective_cpus", "many\n")
    yield False
    host.set_cpuset(WEB, "2-7")
    yield False  # Nothing is kept from a scan with a fault.
    host.write(f"{web}/cpuset.cpus.partition", "root\n")
    unseen(host, OTHER, "0,8")
    yield False
    host.set_cpuset(WEB, "2-6")
    unseen(host, OTHER, "0,7-8")
    yield False
    host.write(f"{web}/cpuset.cpus.partition", "member\n")
    unseen(host, OTHER, host.shared_pool)
    yield False
    host.write(f"{pod}/cpuset.cpus", "2\n")
    unseen(host, UPF, "2")
    yield False
    host.write_cgroup(f"{web}/inner", "0-15", [])
    yield False
    host.write_cgroup(f"{web}/inner", "0-3", [])
    yield True
    host.start("db/pg/app", "3,11")
    yield False
    host.grant(OTHER, "4,12", reconcile=False)
    yield False
    host.delete_pod("db/pg")
    yield False
    host.delete_pod("shop/web-5")
    host.start("shop/new/app")
    yield False


@pytest.mark.parametrize("meets_the_tick", [False, True])
@pytest.mark.parametrize("layout", [{}, {"version": "v1", "driver": "cgroupfs"}], ids=["v2", "v1"])
def test_a_prompted_scan_sees_what_a_full_one_does(tmp_path, layout, meets_the_tick):
    host, root = large_node(tmp_path, **layout), FolderRoot(str(tmp_path))
    scanner = Scanner(root, lambda: 0)

    async def follow():
        with closing(Watcher(root, lambda: None)) as watcher:
            scan = scanner.scan()
            watcher.follow(scan.folders)
            for is_local in changes(host):
                before, written = scan.report, watcher.take_writes()
                scan = scanner.scan_lightly(has_changes=True) if meets_the_tick else scanner.scan_changes(written)
                watcher.follow(scan.folders)
                watcher.take_writes()

                assert before != scan.report == host.report()
                assert scan.is_of_writes == (is_local and not meets_the_tick)

    asyncio.run(follow())


@pytest.mark.parametrize(
    "scan", [Scanner.scan, Scanner.scan_changes, lambda scanner: scanner.scan_lightly(has_changes=True)]
)
def test_a_cpuset_that_is_cleared_to_no_effect_is_seen(tmp_path, scan):
    host, scanner = large_node(tmp_path), Scanner(FolderRoot(str(tmp_path)), lambda: 0)
    before = scanner.scan().report
    host.write(f"{host.cgroups[WEB]}/cpuset.cpus", "\n")

    assert before != scan(scanner).report == host.report()


def test_a_container_in_the_place_of_another_cgroup_is_seen(host):
    folder = host.root / host.cgroups["shop/web/app"]
    folder.rename(folder.with_name("conmon"))
    scanner = Scanner(FolderRoot(str(host.root)), lambda: 0)
    before = scanner.scan().report
    folder.with_name("conmon").rename(folder)

    assert before != scanner.scan().report == host.report()


def test_cmk_is_found_in_a_written_container_and_kept_when_another_is_written(host):
    scanner = Scanner(FolderRoot(str(host.root)), lambda: 0)
    assert scanner.scan().report.cmk is None
    host.write(f"proc/{host.pids[UPF]}/comm", "cmk\n")
    host.write(f"proc/{host.pids[UPF]}/cmdline", "\0".join(["/opt/bin/cmk", "isolate", "--pool=exclusive", "upf", ""]))

    for subject in (UPF, "shop/web/app"):
        scan = scanner.scan_changes({host.cgroups[subject]})

        assert scan.is_of_writes
        assert scan.report.cmk == host.report().cmk is not None


class Reports:
    """In place of the stream."""

    def __init__(self):
        self.rescan, self.watched, self._queue = asyncio.Event(), asyncio.Event(), asyncio.Queue()
        self.run = asyncio.Event().wait
        self.usage = self.counters = lambda _: None

    def report(self, report, is_as_before):
        self._queue.put_nowait(report)

    async def reach(self, pods):
        async with asyncio.timeout(60):
            while (await self._queue.get()).pods != pods:
                pass


def test_the_agent_keeps_listening_and_looks_everywhere_when_asked(host, monkeypatch):
    monkeypatch.setattr(agent, "LIVE_SECONDS", 3600)  # No periodic scan comes to help.

    async def run():
        stream = Reports()
        task = asyncio.create_task(agent.Agent(FolderRoot(str(host.root)), stream).run())
        for cpus in ("2", "3", "4", "5"):
            await stream.reach(host.report().pods)
            host.set_cpuset("shop/web/app", cpus)
        unseen(host, UPF, "1")
        stream.rescan.set()
        await stream.reach(host.report().pods)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run())
