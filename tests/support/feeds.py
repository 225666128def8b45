"""The live feed without sockets."""

import json

from asgiref.sync import async_to_sync

from cpumodel.codec import to_json
from cpumodel.tenants.tenant import Tenant
from dashboard.live.followers import follower_of
from dashboard.live.hub import Hub


class Feed:
    def __init__(self, monkeypatch):
        monkeypatch.setattr("channels.db.close_old_connections", lambda: None)  # It would end the test's transaction.
        self.hub = Hub()

    def follow(self, subscription, namespaces=None):
        viewer = Viewer(follower_of(subscription, self.hub, namespaces and Tenant(frozenset(namespaces))))
        self.hub.listeners.add(viewer.follower)
        return viewer

    def publish(self, news):
        self.hub.publish(news)
        self.hub.broadcast()


class Viewer:
    def __init__(self, follower):
        self.follower = follower

    def frame(self):
        return json.loads(to_json(async_to_sync(self.follower.next_frame)()))

    def frames(self):
        """All that it is owed."""
        return list(iter(self.frame, None))
