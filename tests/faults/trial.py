"""An installation with its witnesses, to which faults are done."""

import random
import time
from contextlib import ExitStack, contextmanager

from nodeagent.stream import Dashboard
from tests.cluster.builders import node
from tests.faults.disk import small_disk
from tests.faults.installation import Installation
from tests.faults.network import Balancer, background_loop
from tests.faults.witnesses import Browser, LedgerAgent
from tests.support.hosts import Host
from tests.support.kube import running_cluster, write_kubeconfig
from tests.support.receivers import Webhook
from tests.support.servers import wait_for
from tests.support.services import Redis, running_postgresql

AGENTLESS, HOST = "no-agent", "the-host"


class Trial:
    def __init__(self, folder, stack, seed, agents):
        self.folder, self.rng = folder, random.Random(seed)
        self.names = [f"edge-{number}" for number in range(agents)]
        self.postgresql = self.cluster = None
        self.retired, self.round = [], 0
        self._stack, self._seed = stack, seed
        self.webhook = stack.enter_context(Webhook())

    def install_embedded(self):
        self.disk = self._stack.enter_context(small_disk(64))
        self._install({"COREATLAS_DATA_DIR": str(self.disk.folder / "data")}, replicas=1)

    def install_replicated(self):
        (self.folder / "cluster").mkdir()
        self.cluster = self._stack.enter_context(running_cluster(self.folder / "cluster"))
        for name in (*self.names, AGENTLESS):
            self.cluster.create(node(name, round="0"))
        self.disk = self._stack.enter_context(small_disk(256))
        self.postgresql = self._stack.enter_context(running_postgresql(self.disk.folder))
        self.redis = Redis(self.folder)
        self._stack.callback(self.redis.stop)
        self.redis.start()
        stores = {"COREATLAS_DATABASE_URL": self.postgresql.new_database(), "COREATLAS_REDIS_URL": self.redis.url}
        self._install(stores, replicas=2)
        self.worker, self.beat = self.installation.add("worker"), self.installation.add("beat")
        self.watcher = self.add_watcher()
        self.watcher.wait_until_up()

    def add_watcher(self):
        server, user = f"https://127.0.0.1:{self.cluster.port}", {"token": self.cluster.watcher_token()[0]}
        authority = {"certificate-authority": str(self.cluster.certificate)}
        kubeconfig = write_kubeconfig(self.folder / f"kubeconfig-{self.round}", server, user, **authority)
        return self.installation.add("watcher", {"/cluster/kubeconfig": kubeconfig}, "Watching the cluster")

    def bring_witnesses(self):
        installation = self.installation
        self.spawn = self._stack.enter_context(background_loop())
        self.balancer = Balancer([web.port for web in installation.webs])
        self.spawn(self.balancer.start()).result()
        self._stack.callback(lambda: self.spawn(self.balancer.close()).result())
        dashboard = Dashboard(self.balancer.url, lambda: installation.agent_token, is_direct=True)
        self.agents = [LedgerAgent(dashboard, name, self._seed, self.webhook) for name in self.names]
        self.browsers = [Browser(web.url, installation.token) for web in installation.webs]
        self.lives = [self.spawn(agent.live_its_life()) for agent in self.agents]
        self.lives += [self.spawn(browser.follow()) for browser in self.browsers]
        swaps = {"http://web:8000": self.balancer.url, "/host": Host(self.folder / "host").root}
        installation.add("agent", swaps, COREATLAS_TOKEN=installation.agent_token, COREATLAS_NODE=HOST)
        wait_for(lambda: {HOST, *self.names} <= self.browsers[0].nodes.keys(), "the agents")

    def suffer(self, faults):
        for number, fault in enumerate(faults, start=1):
            print(time.strftime("%H:%M:%S", time.gmtime()), f"fault {number}: {fault.__name__}", flush=True)
            self.relabel_nodes()
            fault(self)
            self.installation.wait_until_ready()
            self.check_nothing_else_ended()
            self.pause(0.5, 4)

    def relabel_nodes(self):
        self.round += 1
        for name in (self.rng.choice(self.names), AGENTLESS) if self.cluster else ():
            self.cluster.patch(node(name), {"metadata": {"labels": {"round": str(self.round)}}})

    def check_nothing_else_ended(self):
        for service in self.installation.services:
            assert service.is_running or service in self.retired, f"{service.name} ended: {service.process.output}"
        assert not [life.result() for life in self.lives if life.done()]

    def pause(self, shortest, longest):
        time.sleep(self.rng.uniform(shortest, longest))

    def _install(self, variables, replicas):
        self.installation = Installation(self.folder, variables, replicas)
        self._stack.callback(self.installation.close)
        self.installation.start()
        receiver = {"name": "hook", "kind": "webhook", "url": self.webhook.url}
        rule = {"name": "faults", "condition": "finding", "codes": ["cpuset-drift", "node-silent"], "for_seconds": 0}
        for path, body in (("receivers/", receiver), ("alert-rules/", {**rule, "receivers": ["hook"]})):
            reply = self.installation.request("POST", path, json=body)
            assert reply.status_code == 201, reply.text


@contextmanager
def running_trial(folder, install, seed, agents):
    with ExitStack() as stack:
        trial = Trial(folder, stack, seed, agents)
        install(trial)
        trial.bring_witnesses()
        yield trial
