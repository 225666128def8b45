"""The store. Reports, objects, presence and chunks are what was received; the other tables are derived from them.

Times are milliseconds since 1970. An interval includes its start but not its end, and has no end while it lasts.
"""

from django.db import models
from django.db.models import F, Func, Q

_ID_LENGTH = 28

# Of a finding's version. Nearly all that have no end are resolved, which PostgreSQL cannot tell from the two columns'
# statistics, so it would read the whole table. It takes a condition like this one to be rare, and uses the index.
# SQLite matches it with an index's only if it has no parameters.
_UNRESOLVED = "CASE WHEN %(expressions)s = 'resolved' THEN 1 ELSE 0 END = 0"
IS_UNRESOLVED = Q(Func("state", template=_UNRESOLVED, output_field=models.BooleanField()))
IS_UNRESOLVED_SQL = _UNRESOLVED % {"expressions": "state"}


class Node(models.Model):
    name = models.CharField(max_length=253, unique=True)
    simulated = models.BooleanField(default=False)
    agent_version = models.TextField(default="")
    stream = models.CharField(max_length=32, default="")
    clock_offset_ms = models.BigIntegerField(default=0)
    heard_at = models.BigIntegerField(null=True)
    is_silent = models.BooleanField(default=False)
    # When the watcher last stored the node's objects, and up to when they are joined with its reports.
    objects_at = models.BigIntegerField(default=0)
    joined_at = models.BigIntegerField(default=0)
    is_deleted = models.BooleanField(default=False)
    # No time before this counts as silence: the node was away from the cluster, or its replica was lost.
    awaited_since = models.BigIntegerField(default=0)
    # The replica that has the node's socket, if any. The epoch grows whenever the right to write changes hands.
    replica = models.CharField(max_length=32, default="")
    epoch = models.BigIntegerField(default=0)
    has_overview = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["id"], name="unjoined_nodes", condition=Q(objects_at__gt=F("joined_at"))),
            models.Index(fields=["id"], name="agentless_nodes", condition=Q(stream="")),
        ]

    def __str__(self) -> str:
        return self.name


class OfNode(models.Model):
    # Every table has an index that starts with the node, which makes the key's own redundant.
    node = models.ForeignKey(Node, models.CASCADE, db_index=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"


class Overview(models.Model):
    """A node's newest summary and outline, ready to serve. It has none until its first report.

    With an outline that cannot be read, both are written again at the node's next message.
    """

    node = models.OneToOneField(Node, models.CASCADE, primary_key=True)
    outline = models.BinaryField()  # First, since SQLite reads through a row, and fit asks this of every node.
    summary = models.BinaryField()

    def __str__(self) -> str:
        return f"Overview {self.pk}"


class LatestCounters(models.Model):
    node = models.OneToOneField(Node, models.CASCADE, primary_key=True)
    body = models.BinaryField()

    def __str__(self) -> str:
        return f"LatestCounters {self.pk}"


class Version(OfNode):
    """Valid from `at` until the next. Only `versions.py` reads and writes `body`.

    `depth` is at least the number of differences that lead up to this one, while it is the newest.
    """

    at = models.BigIntegerField()
    until = models.BigIntegerField(null=True)
    depth = models.SmallIntegerField()
    digest = models.BinaryField()

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["until"])]


class Report(Version):
    """A node's state, with what was known of its agent then."""

    agent_version = models.TextField(default="")
    clock_offset_ms = models.BigIntegerField(default=0)
    body = models.BinaryField()  # Last, since SQLite reads through a row to reach a column.

    class Meta(Version.Meta):
        constraints = [models.UniqueConstraint(fields=["node", "at"], name="one_report_per_moment")]


class ObjectsVersion(Version):
    """A node's cluster objects."""

    is_deleted = models.BooleanField(default=False)
    body = models.BinaryField()

    class Meta(Version.Meta):
        constraints = [models.UniqueConstraint(fields=["node", "at"], name="one_objects_version_per_moment")]


class WatchStatus(models.Model):
    """One row: when a watcher last knew its nodes and pods to be current."""

    current_at = models.BigIntegerField()
    listing_at = models.BigIntegerField(default=0)  # When it was last partway through a long list, which is no outage.

    def __str__(self) -> str:
        return f"current at {self.current_at}"


class WatchLease(models.Model):
    """One row: the watcher that may write."""

    holder = models.CharField(max_length=32)
    renewed_at = models.BigIntegerField()

    def __str__(self) -> str:
        return f"held by {self.holder}"


class Replica(models.Model):
    """A running `serve`, which rewrites its row every few seconds."""

    name = models.CharField(max_length=32, primary_key=True)
    alive_at = models.BigIntegerField(default=0)
    listening_since = models.BigIntegerField(default=0)
    caught_up_to = models.BigIntegerField(default=0)
    busy_at = models.BigIntegerField(default=0)
    # Filled for a moment after a failure, to learn whether the disk has room again.
    ballast = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.name


class Presence(OfNode):
    """The first and last of a run of messages with no gap between them."""

    first = models.BigIntegerField()
    last = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["node", "first"]), models.Index(fields=["first"])]


class Minute(OfNode):
    """Usage and counters as they were received, until their hour is over and they move into a chunk."""

    start = models.BigIntegerField()
    usage = models.BinaryField()
    counters = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["node", "start"], name="one_row_per_minute")]
        indexes = [models.Index(fields=["start", "node"], name="minutes_by_start")]


class Chunk(OfNode):
    """Usage and counters: an hour of samples, or a span of their roll-ups."""

    step_seconds = models.IntegerField()
    start = models.BigIntegerField()
    is_rolled_up = models.BooleanField(default=False)
    usage = models.BinaryField()
    counters = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["node", "step_seconds", "start"], name="one_chunk_per_span")]
        indexes = [models.Index(fields=["step_seconds", "is_rolled_up", "start"])]


class Interval(OfNode):
    id = models.CharField(max_length=_ID_LENGTH, primary_key=True)
    start = models.BigIntegerField()
    end = models.BigIntegerField(null=True)
    ended_by_gap = models.BooleanField(default=False)

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["node", "start"]),
            models.Index(fields=["node", "end", "start"]),
            models.Index(fields=["end"]),
        ]


class Assignment(Interval):
    """`container` is JSON; the columns beside it are for filters."""

    container = models.BinaryField()
    subject = models.TextField()
    pod_uid = models.TextField()
    namespace = models.TextField(null=True)
    pod = models.TextField(null=True)
    workload = models.TextField(null=True)
    manager = models.TextField(null=True)
    pool = models.TextField(null=True)
    exclusive = models.BooleanField(null=True)
    follows_pool = models.BooleanField()
    owned_mask = models.TextField()
    cpu_mask = models.TextField()

    class Meta(Interval.Meta):
        indexes = [*Interval.Meta.indexes, models.Index(fields=["namespace", "pod"])]


class PoolVersion(Interval):
    """`pool` is JSON; the columns beside it are for filters."""

    pool = models.BinaryField()
    manager = models.TextField()
    name = models.TextField()
    role = models.CharField(max_length=16)
    cpu_mask = models.TextField()
    free = models.IntegerField(null=True)

    class Meta(Interval.Meta):
        indexes = [
            *Interval.Meta.indexes,
            models.Index(
                fields=["node", "manager", "name", "start"], name="free_cpus", condition=Q(free__isnull=False)
            ),
        ]


class ProfileVersion(Interval):
    """`managers` and `labels` are between commas, such as `,kubelet,` and `,pool=ran,`."""

    managers = models.TextField()
    free = models.IntegerField(null=True)
    labels = models.TextField(null=True)


class FindingVersion(OfNode):
    """A finding as it stood for a while. The last version has no end, and is `resolved` once the finding is over."""

    finding_id = models.CharField(max_length=_ID_LENGTH)
    start = models.BigIntegerField()
    end = models.BigIntegerField(null=True)
    state = models.CharField(max_length=8)
    since = models.BigIntegerField()
    opened_at = models.BigIntegerField(null=True)
    code = models.CharField(max_length=40)
    severity = models.CharField(max_length=8)
    namespaces = models.TextField(default="")  # Those of its subjects, between commas.
    finding = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["finding_id"]),
            # Neither serves a search for what has no end, which would pass every finding that there ever was.
            models.Index(fields=["end"], name="superseded_findings", condition=Q(end__isnull=False)),
            models.Index(fields=["start"], name="resolved_findings", condition=Q(state="resolved")),
            models.Index(fields=["node", "start"]),
            models.Index(
                fields=["node", "end", "start", "state", "severity"],  # Enough to tell a node's worst.
                name="unresolved_findings",
                condition=IS_UNRESOLVED,
            ),
            models.Index(
                fields=["end", "finding_id", "state", "severity", "code"],
                name="present_findings",
                condition=Q(end=None) & IS_UNRESOLVED,
            ),
        ]


class Event(OfNode):
    id = models.CharField(max_length=_ID_LENGTH, primary_key=True)
    at = models.BigIntegerField()
    kind = models.CharField(max_length=32)
    message = models.TextField()
    subject = models.TextField(null=True)
    namespace = models.TextField(null=True)
    pod = models.TextField(null=True)
    code = models.CharField(max_length=40, null=True)
    cpus = models.TextField()
    gained = models.TextField(null=True)
    lost = models.TextField(null=True)
    cpu_mask = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["node", "at"]),
            models.Index(fields=["namespace", "pod"], name="rejected_pods", condition=Q(kind="pod-rejected")),
        ]
