"""Each of the dashboard's checks, failing and passing, against real servers."""

import re
from functools import partial

import pytest
import redis

from coreatlas.doctor.broker import check_redis
from coreatlas.doctor.cluster import check_token_review, check_watching
from coreatlas.doctor.database import check_folder, check_space
from dashboard.cluster.api import Api
from dashboard.cluster.credentials import read_kubeconfig
from tests.operations.doctor import diagnose
from tests.operations.stores import is_refusal
from tests.support.certificates import Authority
from tests.support.kube import running_cluster, write_kubeconfig
from tests.support.servers import Server, wait_for
from tests.support.services import free_port, running_redis

KEY = "hunter2" * 8


def test_on_a_new_machine_it_makes_nothing(new_store):
    store = new_store("sqlite")

    found = diagnose(store)

    assert (found.named("error"), found.named("warning")) == (set(), {"database"})
    assert {"setting-names", "setting-values", "setting-risks", "data-folder"} <= found.named("ok")
    assert found.named("unchecked") == {"jobs", "cluster-watching"}
    assert list(store.folder.iterdir()) == []


def test_every_bad_value_is_named_at_once(new_store):
    bad = {"port": "tcp://10.0.0.7:80", "history_days": "ever", "log_level": "loud", "redis_url": "amqp://:hunter2@x"}

    found = diagnose(new_store("sqlite"), **bad, tls_cert=__file__)

    lines = found.about("setting-values").splitlines()
    assert sorted(re.match(r"error: COREATLAS_(\w+)", line)[1].lower() for line in lines) == sorted([*bad, "tls_cert"])
    assert "enableServiceLinks" in lines[0]
    assert "database" in found.named("unchecked")


def test_risky_combinations_and_servers_that_are_down(new_store):
    store, down = new_store("sqlite"), f":hunter2@127.0.0.1:{free_port()}"
    risky = {"public_url": "http://atlas.example.org", "allowed_hosts": "other", "oidc_label": "SSO", "demo": 3}

    first = diagnose(store, **risky, secret_key="hunter2", redis_url=f"redis://{down}/0")
    second = diagnose(
        store,
        database_url=f"postgresql://user{down}/name",
        redis_url=f"redis://{down}/0",
        public_url="https://atlas.example.org",
        agent_service_account="coreatlas/agent",
    )

    for cause in (
        "short enough",
        "without PostgreSQL",
        "ALLOWED_HOSTS",
        "without TLS",
        "OIDC_ISSUER",
        "COREATLAS_DEMO",
    ):
        assert (cause in first.about("setting-risks"), cause in second.about("setting-risks")) == (True, False)
    assert re.fullmatch("error: .*share a key.*\nwarning: .*TRUSTED_PROXIES.*", second.about("setting-risks"))
    assert second.named("error") == {"setting-risks", "database", "redis", "cluster-token-review"}
    assert {"workers", "jobs"} <= second.named("unchecked")


def test_an_embedded_store_running_newer_and_broken(new_store):
    store = new_store("sqlite")
    server = Server(store.folder)
    try:
        server.start()
        wait_for(lambda: store.sql("SELECT 1 FROM alerts_evaluation WHERE evaluated_at > 0"))
        running = wait_for(lambda: "jobs" in (found := diagnose(store)).named("ok") and found)
    finally:
        server.close()
    store.make_newer()
    before = store.contents()
    newer = diagnose(store)
    assert store.contents() == before
    store.file.write_text("not a database " * 500)

    assert running.named("error") == set()
    assert {"database", "database-writing", "migrations", "web"} <= running.named("ok")
    assert re.match("error: .*history.9999_later.* Run the newer release", newer.about("migrations"))
    assert re.match("error: .*not a database.*Restore a backup", diagnose(store).about("database"))


def test_damage_deep_in_the_file_is_found(new_store):
    store = new_store("sqlite")
    store.migrate()
    assert "database-integrity" in diagnose(store).named("ok")
    ((page,),) = store.sql("SELECT rootpage FROM sqlite_master WHERE name = 'accounts_token'")
    ((page_bytes,),) = store.sql("PRAGMA page_size")
    with store.file.open("r+b") as file:
        file.seek((page - 1) * page_bytes)
        file.write(b"\xff" * page_bytes)

    assert diagnose(store).named("error") == {"database-integrity"}


@pytest.mark.parametrize(("days", "expected"), [(1, "ok: "), (-1, "error: COREATLAS_TLS_CERT expired")])
def test_a_certificates_expiry(new_store, tmp_path, days, expected):
    certificate, key = Authority(tmp_path).issue("localhost", days=days)

    assert diagnose(new_store("sqlite"), tls_cert=certificate, tls_key=key).about("setting-values").startswith(expected)


def test_postgresql_that_is_new_read_only_or_another_users(new_store):
    store = new_store("postgresql")
    name = store.url.rpartition("/")[2]

    new = diagnose(store, database_url=f"{store.url}?options=-cdefault_transaction_read_only%3Don")
    assert store.contents() == {}
    store.sql(f"CREATE TABLE notes (line text); CREATE ROLE guest_of_{name} LOGIN")
    foreign = diagnose(store, database_url=store.url.replace("//coreatlas@", f"//guest_of_{name}@"))

    assert new.about("database-writing").startswith("error: It is read-only.")
    assert re.match("warning: .*coreatlas migrate", new.about("migrations"))
    assert new.about("database-durability").startswith("warning: With fsync off")  # As the tests' server runs.
    assert foreign.about("database-writing").startswith("error: The user may not read and change notes.")


def test_a_missing_worker_is_told_from_a_missing_beat(new_store, tmp_path):
    store = new_store("postgresql")
    assert store.run("migrate").returncode == store.run("backup", tmp_path / "backup").returncode == 0
    with running_redis(tmp_path) as url:
        store.variables |= {"COREATLAS_REDIS_URL": url, "COREATLAS_SECRET_KEY": KEY}
        server = Server(store.folder, **store.variables)
        try:
            neither = diagnose(store)
            worker = server.start_celery("worker", "--loglevel", "info")
            wait_for(lambda: " ready." in worker.output, seconds=120)
            no_beat = wait_for(lambda: "workers" in (found := diagnose(store)).named("ok") and found, seconds=120)
            server.start_celery("beat")
            wait_for(lambda: store.sql("SELECT 1 FROM alerts_evaluation WHERE evaluated_at > 0"), seconds=120)
            both = wait_for(lambda: not (found := diagnose(store)).named("error") and found)
            restoring = store.run("restore", tmp_path / "backup")
        finally:
            server.close()

    assert (neither.named("error"), no_beat.named("error")) == ({"workers", "jobs"}, {"jobs"})
    assert "Start `celery -A dashboard beat`" in no_beat.about("jobs")
    assert {"database-writing", "migrations", "redis", "workers", "jobs"} <= both.named("ok")
    assert {"web", "alerts"} <= both.named("warning")
    assert is_refusal(restoring, "is in use")


def test_redis(tmp_path):
    with running_redis(tmp_path) as url, redis.Redis.from_url(url) as client:
        assert check_redis(url).status == "ok"
        assert "out of range" in check_redis(f"{url}99".replace("/099", "/99")).message
        client.config_set("maxmemory", 1000)
        assert (check_redis(url).status, check_redis(url).remedy) == ("error", "Raise its maxmemory.")
        client.replicaof("127.0.0.1", free_port())
        assert check_redis(url).message == "Redis is a read-only replica."
        client.config_set("requirepass", "another")
        refused = check_redis(url.replace("//", "//:hunter2@"))

    assert (refused.status, "password" in refused.message, "hunter2" in refused.message) == ("error", True, False)
    assert check_redis("redis://:hunter2/@cache:6379/0").message == "COREATLAS_REDIS_URL is malformed."


@pytest.mark.parametrize(
    ("free_mib", "used_mib", "status"),
    [(600, 10, "ok"), (500, 10, "warning"), (900, 10_000, "warning"), (60, 0, "error")],
)
def test_free_space(free_mib, used_mib, status):
    assert check_space(free_mib * 2**20, used_mib * 2**20).status == status


def test_the_data_folder(tmp_path):
    (key := tmp_path / "secret_key").touch()
    key.chmod(0o644)
    tmp_path.chmod(0o700)
    assert (check_folder(tmp_path).status, check_folder(key / "below").status) == ("ok", "error")
    tmp_path.chmod(0o755)
    assert check_folder(tmp_path).message == f"Any user can read {key}."


def test_cluster_rights(new_store, tmp_path):
    def kubeconfig(token):
        url, authority = f"https://127.0.0.1:{cluster.port}", {"certificate-authority": str(cluster.certificate)}
        return write_kubeconfig(tmp_path / "kubeconfig", url, {"token": token}, **authority)

    def rbac(kind, name, **body):
        return {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": kind, "metadata": {"name": name}, **body}

    with running_cluster(tmp_path) as cluster:
        stranger = Api(partial(read_kubeconfig, kubeconfig("hunter2")))
        assert [check.remedy for check in check_watching(stranger, None)] == ["Renew the credentials."]
        api = Api(partial(read_kubeconfig, file := kubeconfig(cluster.watcher_token()[0])))
        wait_for(lambda: [check.status for check in check_watching(api, None)] == ["ok"])

        reviewing = {"agent_service_account": "coreatlas/agent", "token_review_kubeconfig": file}
        found = diagnose(new_store("sqlite"), "--kubeconfig", file, "--cmk-namespace", "cmk", **reviewing)
        assert found.about("cluster-watching").startswith(
            "warning: The watcher may not list or watch configmaps in cmk."
        )
        assert re.match("error: .*system:auth-delegator", found.about("cluster-token-review"))

        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "system:auth-delegator"}
        account = {"kind": "ServiceAccount", "name": "coreatlas-watcher", "namespace": "coreatlas"}
        cluster.create(rbac("ClusterRoleBinding", "reviews", roleRef=role, subjects=[account]))
        wait_for(lambda: check_token_review(api).status == "ok")
        rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}
        cluster.patch(rbac("ClusterRole", "coreatlas-watcher"), {"rules": [rule]})
        errors = wait_for(
            lambda: [c.message for c in list(check_watching(api, None)) if "pods" in c.message and c.status == "error"]
        )
        assert errors == ["The watcher may not watch pods."]
    assert "cannot connect" in check_token_review(api).message
