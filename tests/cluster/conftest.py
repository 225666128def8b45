import threading
from contextlib import ExitStack
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import pytest

from cpumodel.objects import NO_OBJECTS
from dashboard.cluster import feed, health
from dashboard.cluster.api import Api
from dashboard.cluster.credentials import read_kubeconfig
from dashboard.cluster.watcher import following
from dashboard.history.models import Node, ObjectsVersion
from dashboard.history.objects import objects_at
from nodeagent.simulated_api.catalog import Catalog
from nodeagent.simulated_api.server import ApiServer, Handler
from tests.support.kube import write_kubeconfig
from tests.support.servers import wait_for


class FaultyHandler(Handler):
    def do_GET(self):  # noqa: N802
        url = urlsplit(self.path)
        self.plural, self.query = url.path.rpartition("/")[2], dict(parse_qsl(url.query))
        self.server.requests.append(self)
        self.close_connection = True
        if not (self.server.fault and self.server.fault(self)):
            super().do_GET()

    def end_headers(self):
        self.send_header("Connection", "close")  # One handler per request, so that each can be looked at later.
        super().end_headers()

    def refuse(self, status):
        self.answer(status, {"kind": "Status", "code": status})
        return True


class Rig:
    """The real feeds on the simulator's API. The test's own thread publishes, so it sees every stored version."""

    def __init__(self, folder, stack):
        self.api = stack.enter_context(ApiServer(Catalog(), 0))
        self.api.RequestHandlerClass, self.api.requests, self.api.fault = FaultyHandler, [], None
        threading.Thread(target=self.api.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(self.api.shutdown)
        self.token_file = folder / "token"
        self.token_file.write_text("first\n")
        self._kubeconfig = write_kubeconfig(folder / "kubeconfig", self.api.url, {"tokenFile": "token"})
        self._watcher = stack.enter_context(ExitStack())

    def show(self, *objects):
        self.api.catalog.update("test", objects)

    def start(self, namespace=None, outage_seconds=600):
        self._watcher.close()
        api = Api(partial(read_kubeconfig, self._kubeconfig))
        self.publisher = self._watcher.enter_context(following(api, namespace, outage_seconds))

    def until(self, condition):
        return wait_for(lambda: not self.publisher.step() and condition())

    def asked(self, plural):
        return [request for request in self.api.requests if request.plural == plural]

    def until_asked_again(self, plural, times=2):
        enough = len(self.asked(plural)) + times
        self.until(lambda: len(self.asked(plural)) >= enough)

    def objects(self, name="a"):
        node = Node.objects.filter(name=name).first()
        return objects_at(node) if node else NO_OBJECTS

    def pods(self, name="a"):
        pods = self.objects(name).pods
        return pods and sorted(pod.name for pod in pods)

    def versions(self, name="a"):
        return ObjectsVersion.objects.filter(node__name=name).count()


@pytest.fixture
def rig(db, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "WATCH_SECONDS", 1)
    monkeypatch.setattr(feed, "DISCOVERY_SECONDS", 0.1)
    monkeypatch.setattr(feed, "_LONGEST_PAUSE", 0.25)
    monkeypatch.setattr(health, "_FIRST_REFUSAL_SECONDS", 0.2)
    with ExitStack() as stack:
        yield Rig(tmp_path, stack)
