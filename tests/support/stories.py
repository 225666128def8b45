"""Plays agents into the real intake and store, on a clock that the test moves."""

from itertools import count

from msgspec.structs import replace

from cpumodel import wire
from cpumodel.cpuset import CpuSet
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.moments import SECOND
from cpumodel.report import Checkpoint, ContainerCgroup, KubeletConfig, NodeReport, PodCgroup, PodName, Source
from cpumodel.simulation.profiles import Shape, build_topology
from dashboard.ingest.intake import Intake
from dashboard.ingest.links import Arrival, Close, Link
from tests.support.hosts import container_id

MIDNIGHT = 1_767_571_200_000  # 2026-01-05
TOPOLOGY = build_topology(Shape(2, 1, 1, 4))
_STREAMS = count(1)


def report(pinned=None, shared=(), enforced=None, finished=None):
    """A 16-CPU node with 0 and 8 reserved. Containers are `namespace/pod/name`; `finished` ones only have a grant."""
    pinned, enforced = pinned or {}, enforced or {}
    grants = {subject: CpuSet.parse(cpus) for subject, cpus in {**pinned, **(finished or {})}.items()}
    pool = TOPOLOGY.online - CpuSet.union(grants.values())
    names, entries, cgroups = {}, {}, {}
    for subject in (*grants, *shared):
        namespace, pod, name = subject.split("/")
        uid = f"uid-{namespace}-{pod}"
        names[uid] = PodName(namespace, pod)
        if subject in grants:
            entries.setdefault(uid, {})[name] = grants[subject]
        if subject in (*pinned, *shared):
            cpus = CpuSet.parse(enforced[subject]) if subject in enforced else grants.get(subject, pool)
            cgroups.setdefault(uid, []).append(ContainerCgroup(container_id(subject), "/c", True, name, cpus, cpus))
    return NodeReport(
        topology=TOPOLOGY,
        pods=[PodCgroup(uid, "Guaranteed" if uid in entries else "Burstable", found) for uid, found in cgroups.items()],
        pod_names=names,
        checkpoint=Checkpoint("static", pool, entries),
        kubelet_config=KubeletConfig("static", reserved_cpus=CpuSet.parse("0,8")),
        sources=[Source("cgroups", "ok"), Source("kubelet-checkpoint", "ok")],
    )


def configured(its_report, **settings):
    return replace(its_report, kubelet_config=replace(its_report.kubelet_config, **settings))


def upf_pod(asked, admitted, pending=None):
    """The object of the pod `telco/upf`."""
    container = PodContainer("app", state="running", asked_millicores=1000 * asked, admitted_millicores=1000 * admitted)
    uid = "uid-telco-upf"
    return PodObject(
        "telco",
        "upf",
        uid,
        uid,
        "edge-07",
        "StatefulSet/upf",
        qos="Guaranteed",
        resize_pending=pending,
        containers=[container],
    )


class Story:
    """The dashboard's side. `now` is its clock. An agent streams to `intake`, unless it is given another `replica`."""

    def __init__(self):
        self.now = MIDNIGHT
        self.agents = []
        self.others = []
        self.restart()

    def restart(self):
        self.intake = Intake("first", self.now)
        for agent in self.agents:
            agent.link = None

    def add_replica(self, name="second"):
        self.others.append(Intake(name, self.now))
        return self.others[-1]

    def agent(self, name="edge-07", state=None, **options):
        self.agents.append(PlayedAgent(self, name, **options))
        if state:
            self.agents[-1].state(state)
        return self.agents[-1]

    def wait(self, seconds):
        """Let time pass, in which each agent that is not quiet sends a sample every 10 s."""
        end = self.now + round(seconds * SECOND)
        while self.now < end:
            self.now = min(end, self.now + 10 * SECOND)
            for agent in self.agents:
                if not agent.is_quiet:
                    agent.usage(agent.load)
            for replica in (self.intake, *self.others):
                replica.tick(self.now)


class PlayedAgent:
    """It connects when it has something to send and no connection."""

    def __init__(self, story, name, clock_error=0, simulated=False, replica=None):
        self.link = None
        self.replica = replica
        self.replies = []
        self.is_quiet = False
        self.load = bytes(16)
        self.clock_error = clock_error
        self._story, self._name, self._simulated = story, name, simulated
        self._stream, self._numbers = f"{next(_STREAMS):x}", count(1)

    @property
    def time(self):
        return self._story.now + self.clock_error

    def connect(self):
        link = self.link = Link(self._name, lambda reply: self._receive(link, reply))
        self.send(wire.Hello(1, self._name, self._stream, self.time, "1.0", self._simulated))

    def disconnect(self):
        self.send(None)
        self.link, self.is_quiet = None, True

    def send(self, *messages):
        if self.link is None:
            self.connect()
        if self.link:
            replica = self.replica or self._story.intake
            replica.take([Arrival(self.link, m, self._story.now) for m in messages], self._story.now)

    def state(self, its_report):
        self._story.now += 1
        self.send(wire.State(next(self._numbers), self.time, its_report))

    def usage(self, percent):
        self.send(wire.Usage(next(self._numbers), self.time, bytes(percent)))

    def counters(self, containers):
        self.send(wire.Counters(next(self._numbers), self.time, containers))

    def _receive(self, link, reply):
        self.replies.append(reply)
        if isinstance(reply, Close) and link is self.link:
            self.link = None
