"""Runs alerting in the test's own thread, on a story's clock, against a real webhook."""

from cpumodel.moments import SECOND
from dashboard.alerts.couriers import deliver_to, receivers_due
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.evaluation import evaluate
from dashboard.alerts.file_sync import sync_file
from dashboard.alerts.idleness import pass_if_idle
from dashboard.alerts.models import Rule
from tests.support.stories import report

# Of the story's 14 exclusive CPUs.
FULL = report({"telco/upf/app": "1-4,9-12", "db/pg/app": "5-7,13-15"})
ROOMY = report({"telco/upf/app": "1,9"})
DRIFTING = report({"telco/upf/app": "1,9"}, enforced={"telco/upf/app": "1"})
EXHAUSTED = {"condition": "finding", "codes": ["pool-exhausted"]}


def with_free(free):
    return report({"telco/upf/app": ",".join(map(str, [*range(1, 8), *range(9, 16)][: 14 - free]))})


class Alerting:
    def __init__(self, story, admin, webhook):
        self.story, self.admin, self.webhook = story, admin, webhook
        last_evaluation()

    def create(self, path, **body):
        reply = self.admin.post(path, **body)
        assert reply.status_code == 201, reply.content
        return reply.json()

    def receiver(self, name="hook", **fields):
        return self.create("receivers/", **{"name": name, "kind": "webhook", "url": self.webhook.url, **fields})

    def rule(self, name="test", **fields):
        """In place of the default rules. Unless it names receivers, it notifies the webhook."""
        Rule.objects.filter(source="default").delete()
        if "receivers" not in fields and not self.admin.all("receivers/"):
            self.receiver(default=True)
        return self.create("alert-rules/", name=name, **fields)

    def alerts(self, **filters):
        return self.admin.all("alerts/", **filters)

    def wait(self, seconds, step=10):
        """Agents send their samples every 10 s, and a round runs every `step` seconds."""
        for _ in range(0, seconds, step):
            self.story.wait(step)
            self.round()

    def settle(self):
        """Long enough for a finding to open, and for its message to go."""
        self.wait(50)

    def round(self):
        sync_file(self.story.now)
        if not pass_if_idle(self.story.now):
            evaluate(self.story.now)
        self.deliver()

    def deliver(self, after_seconds=0):
        self.story.now += after_seconds * SECOND
        for receiver in receivers_due(self.story.now):
            deliver_to(receiver)
