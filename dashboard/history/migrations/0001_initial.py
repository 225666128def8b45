import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_UNRESOLVED = "CASE WHEN %(expressions)s = 'resolved' THEN 1 ELSE 0 END = 0"
IS_UNRESOLVED = models.Q(models.Func("state", template=_UNRESOLVED, output_field=models.BooleanField()))


def index_names_bytewise(_apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Pages of nodes are in this order, which is SQLite's own. Without it, each would filter and sort the fleet."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute('CREATE INDEX nodes_bytewise ON history_node (name COLLATE "C")')


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.CharField(max_length=28, primary_key=True, serialize=False)),
                ("start", models.BigIntegerField()),
                ("end", models.BigIntegerField(null=True)),
                ("ended_by_gap", models.BooleanField(default=False)),
                ("container", models.BinaryField()),
                ("subject", models.TextField()),
                ("pod_uid", models.TextField()),
                ("namespace", models.TextField(null=True)),
                ("pod", models.TextField(null=True)),
                ("workload", models.TextField(null=True)),
                ("manager", models.TextField(null=True)),
                ("pool", models.TextField(null=True)),
                ("exclusive", models.BooleanField(null=True)),
                ("follows_pool", models.BooleanField()),
                ("owned_mask", models.TextField()),
                ("cpu_mask", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step_seconds", models.IntegerField()),
                ("start", models.BigIntegerField()),
                ("is_rolled_up", models.BooleanField(default=False)),
                ("usage", models.BinaryField()),
                ("counters", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.CharField(max_length=28, primary_key=True, serialize=False)),
                ("at", models.BigIntegerField()),
                ("kind", models.CharField(max_length=32)),
                ("message", models.TextField()),
                ("subject", models.TextField(null=True)),
                ("namespace", models.TextField(null=True)),
                ("pod", models.TextField(null=True)),
                ("code", models.CharField(max_length=40, null=True)),
                ("cpus", models.TextField()),
                ("gained", models.TextField(null=True)),
                ("lost", models.TextField(null=True)),
                ("cpu_mask", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="FindingVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finding_id", models.CharField(max_length=28)),
                ("start", models.BigIntegerField()),
                ("end", models.BigIntegerField(null=True)),
                ("state", models.CharField(max_length=8)),
                ("since", models.BigIntegerField()),
                ("opened_at", models.BigIntegerField(null=True)),
                ("code", models.CharField(max_length=40)),
                ("severity", models.CharField(max_length=8)),
                ("namespaces", models.TextField(default="")),
                ("finding", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Node",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=253, unique=True)),
                ("simulated", models.BooleanField(default=False)),
                ("agent_version", models.TextField(default="")),
                ("stream", models.CharField(default="", max_length=32)),
                ("clock_offset_ms", models.BigIntegerField(default=0)),
                ("heard_at", models.BigIntegerField(null=True)),
                ("is_silent", models.BooleanField(default=False)),
                ("objects_at", models.BigIntegerField(default=0)),
                ("joined_at", models.BigIntegerField(default=0)),
                ("is_deleted", models.BooleanField(default=False)),
                ("awaited_since", models.BigIntegerField(default=0)),
                ("replica", models.CharField(default="", max_length=32)),
                ("epoch", models.BigIntegerField(default=0)),
                ("has_overview", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Minute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.BigIntegerField()),
                ("usage", models.BinaryField()),
                ("counters", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ObjectsVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.BigIntegerField()),
                ("until", models.BigIntegerField(null=True)),
                ("depth", models.SmallIntegerField()),
                ("digest", models.BinaryField()),
                ("is_deleted", models.BooleanField(default=False)),
                ("body", models.BinaryField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PoolVersion",
            fields=[
                ("id", models.CharField(max_length=28, primary_key=True, serialize=False)),
                ("start", models.BigIntegerField()),
                ("end", models.BigIntegerField(null=True)),
                ("ended_by_gap", models.BooleanField(default=False)),
                ("pool", models.BinaryField()),
                ("manager", models.TextField()),
                ("name", models.TextField()),
                ("role", models.CharField(max_length=16)),
                ("cpu_mask", models.TextField()),
                ("free", models.IntegerField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="ProfileVersion",
            fields=[
                ("id", models.CharField(max_length=28, primary_key=True, serialize=False)),
                ("start", models.BigIntegerField()),
                ("end", models.BigIntegerField(null=True)),
                ("ended_by_gap", models.BooleanField(default=False)),
                ("managers", models.TextField()),
                ("free", models.IntegerField(null=True)),
                ("labels", models.TextField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Replica",
            fields=[
                ("name", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("alive_at", models.BigIntegerField(default=0)),
                ("listening_since", models.BigIntegerField(default=0)),
                ("caught_up_to", models.BigIntegerField(default=0)),
                ("busy_at", models.BigIntegerField(default=0)),
                ("ballast", models.BinaryField(default=b"")),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.BigIntegerField()),
                ("until", models.BigIntegerField(null=True)),
                ("depth", models.SmallIntegerField()),
                ("digest", models.BinaryField()),
                ("agent_version", models.TextField(default="")),
                ("clock_offset_ms", models.BigIntegerField(default=0)),
                ("body", models.BinaryField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WatchLease",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("holder", models.CharField(max_length=32)),
                ("renewed_at", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="WatchStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("current_at", models.BigIntegerField()),
                ("listing_at", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="LatestCounters",
            fields=[
                (
                    "node",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="history.node",
                    ),
                ),
                ("body", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Overview",
            fields=[
                (
                    "node",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="history.node",
                    ),
                ),
                ("outline", models.BinaryField()),
                ("summary", models.BinaryField()),
            ],
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(
                condition=models.Q(("objects_at__gt", models.F("joined_at"))), fields=["id"], name="unjoined_nodes"
            ),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(condition=models.Q(("stream", "")), fields=["id"], name="agentless_nodes"),
        ),
        migrations.AddField(
            model_name="findingversion",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="event",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="chunk",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="assignment",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="minute",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="objectsversion",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="poolversion",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="presence",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="profileversion",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddField(
            model_name="report",
            name="node",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
        ),
        migrations.AddIndex(
            model_name="findingversion",
            index=models.Index(fields=["finding_id"], name="history_fin_finding_a4cca7_idx"),
        ),
        migrations.AddIndex(
            model_name="findingversion",
            index=models.Index(condition=models.Q(("end__isnull", False)), fields=["end"], name="superseded_findings"),
        ),
        migrations.AddIndex(
            model_name="findingversion",
            index=models.Index(condition=models.Q(("state", "resolved")), fields=["start"], name="resolved_findings"),
        ),
        migrations.AddIndex(
            model_name="findingversion",
            index=models.Index(fields=["node", "start"], name="history_fin_node_id_79f350_idx"),
        ),
        migrations.AddIndex(
            model_name="findingversion",
            index=models.Index(
                condition=IS_UNRESOLVED,
                fields=["node", "end", "start", "state", "severity"],
                name="unresolved_findings",
            ),
        ),
        migrations.AddIndex(
            model_name="findingversion",
            index=models.Index(
                condition=models.Q(end=None) & IS_UNRESOLVED,
                fields=["end", "finding_id", "state", "severity", "code"],
                name="present_findings",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["node", "at"], name="history_eve_node_id_5fa119_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("kind", "pod-rejected")), fields=["namespace", "pod"], name="rejected_pods"
            ),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=models.Index(fields=["step_seconds", "is_rolled_up", "start"], name="history_chu_step_se_372b0a_idx"),
        ),
        migrations.AddConstraint(
            model_name="chunk",
            constraint=models.UniqueConstraint(fields=("node", "step_seconds", "start"), name="one_chunk_per_span"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["node", "start"], name="history_ass_node_id_e10728_idx"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["node", "end", "start"], name="history_ass_node_id_cb132c_idx"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["end"], name="history_ass_end_235d7b_idx"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["namespace", "pod"], name="history_ass_namespa_01709f_idx"),
        ),
        migrations.AddIndex(
            model_name="minute",
            index=models.Index(fields=["start", "node"], name="minutes_by_start"),
        ),
        migrations.AddConstraint(
            model_name="minute",
            constraint=models.UniqueConstraint(fields=("node", "start"), name="one_row_per_minute"),
        ),
        migrations.AddIndex(
            model_name="objectsversion",
            index=models.Index(fields=["until"], name="history_obj_until_3ba6d6_idx"),
        ),
        migrations.AddConstraint(
            model_name="objectsversion",
            constraint=models.UniqueConstraint(fields=("node", "at"), name="one_objects_version_per_moment"),
        ),
        migrations.AddIndex(
            model_name="poolversion",
            index=models.Index(fields=["node", "start"], name="history_poo_node_id_3219cc_idx"),
        ),
        migrations.AddIndex(
            model_name="poolversion",
            index=models.Index(fields=["node", "end", "start"], name="history_poo_node_id_25912c_idx"),
        ),
        migrations.AddIndex(
            model_name="poolversion",
            index=models.Index(fields=["end"], name="history_poo_end_913208_idx"),
        ),
        migrations.AddIndex(
            model_name="poolversion",
            index=models.Index(
                condition=models.Q(("free__isnull", False)),
                fields=["node", "manager", "name", "start"],
                name="free_cpus",
            ),
        ),
        migrations.AddIndex(
            model_name="presence",
            index=models.Index(fields=["node", "first"], name="history_pre_node_id_a57361_idx"),
        ),
        migrations.AddIndex(
            model_name="presence",
            index=models.Index(fields=["first"], name="history_pre_first_a18354_idx"),
        ),
        migrations.AddIndex(
            model_name="profileversion",
            index=models.Index(fields=["node", "start"], name="history_pro_node_id_279d43_idx"),
        ),
        migrations.AddIndex(
            model_name="profileversion",
            index=models.Index(fields=["node", "end", "start"], name="history_pro_node_id_aa6f00_idx"),
        ),
        migrations.AddIndex(
            model_name="profileversion",
            index=models.Index(fields=["end"], name="history_pro_end_d4f855_idx"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["until"], name="history_rep_until_a69b03_idx"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("node", "at"), name="one_report_per_moment"),
        ),
        migrations.RunPython(index_names_bytewise, migrations.RunPython.noop),
    ]
