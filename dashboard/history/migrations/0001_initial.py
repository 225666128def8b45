import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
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
                ("summary", models.BinaryField(null=True)),
                ("counters", models.BinaryField(null=True)),
            ],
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
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["finding_id"], name="history_fin_finding_a4cca7_idx"),
                    models.Index(fields=["end", "start"], name="history_fin_end_b16dc1_idx"),
                    models.Index(fields=["node", "start"], name="history_fin_node_id_79f350_idx"),
                    models.Index(
                        condition=models.Q(("state", "resolved"), _negated=True),
                        fields=["node", "end"],
                        name="unresolved_findings",
                    ),
                ],
            },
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
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["node", "at"], name="history_eve_node_id_5fa119_idx"),
                    models.Index(fields=["at"], name="history_eve_at_393582_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step_seconds", models.IntegerField()),
                ("start", models.BigIntegerField()),
                ("usage", models.BinaryField()),
                ("counters", models.BinaryField()),
                ("is_rolled_up", models.BooleanField(default=False)),
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["step_seconds", "is_rolled_up", "start"], name="history_chu_step_se_372b0a_idx"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("node", "step_seconds", "start"), name="one_chunk_per_span")
                ],
            },
        ),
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
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["node", "start"], name="history_ass_node_id_e10728_idx"),
                    models.Index(fields=["node", "end"], name="history_ass_node_id_0b339d_idx"),
                    models.Index(fields=["end"], name="history_ass_end_235d7b_idx"),
                    models.Index(fields=["namespace", "pod"], name="history_ass_namespa_01709f_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="ObjectsVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.BigIntegerField()),
                ("digest", models.BinaryField()),
                ("body", models.BinaryField()),
                ("is_deleted", models.BooleanField(default=False)),
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["at"], name="history_obj_at_2c4c98_idx")],
                "constraints": [models.UniqueConstraint(fields=("node", "at"), name="one_objects_version_per_moment")],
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
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["node", "start"], name="history_poo_node_id_3219cc_idx"),
                    models.Index(fields=["node", "end"], name="history_poo_node_id_90ecc6_idx"),
                    models.Index(fields=["end"], name="history_poo_end_913208_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first", models.BigIntegerField()),
                ("last", models.BigIntegerField()),
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["node", "first"], name="history_pre_node_id_a57361_idx")],
            },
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
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["node", "start"], name="history_pro_node_id_279d43_idx"),
                    models.Index(fields=["node", "end"], name="history_pro_node_id_14e099_idx"),
                    models.Index(fields=["end"], name="history_pro_end_d4f855_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("agent_version", models.TextField(default="")),
                ("clock_offset_ms", models.BigIntegerField(default=0)),
                ("at", models.BigIntegerField()),
                ("digest", models.BinaryField()),
                ("body", models.BinaryField()),
                (
                    "node",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="history.node"),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["at"], name="history_rep_at_d0a35f_idx")],
                "constraints": [models.UniqueConstraint(fields=("node", "at"), name="one_report_per_moment")],
            },
        ),
    ]
