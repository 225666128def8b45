"""What can go wrong. Each returns once its cause is gone, but without waiting for agents or alerts to catch up."""

import resource
import signal
import time

import psycopg

from tests.support.servers import wait_for


def kill_a_replica(trial):
    _kill_and_start(trial, trial.rng.choice(trial.installation.webs))


def lose_a_replica_for_long(trial):
    """Longer than it takes the other to give it up."""
    _kill_and_start(trial, trial.rng.choice(trial.installation.webs), seconds=40)


def restart_each_replica(trial):
    for web in trial.installation.webs:
        web.stop_cleanly()
        web.start()
        web.wait_until_up()
        time.sleep(1.5)  # For the balancer to notice.


def freeze_a_replica(trial):
    """Its agents move to the other. It then wakes up with messages of theirs that it has not stored."""
    process = trial.rng.choice(trial.installation.webs).process.popen
    process.send_signal(signal.SIGSTOP)
    try:
        time.sleep(2.5)
        trial.spawn(trial.balancer.cut(tell_the_replica=False)).result()
        trial.pause(2, 6)
    finally:
        process.send_signal(signal.SIGCONT)


def kill_the_worker(trial):
    _kill_and_start(trial, trial.worker)


def kill_beat(trial):
    _kill_and_start(trial, trial.beat)


def kill_the_watcher(trial):
    _kill_and_start(trial, trial.watcher)


def overlap_two_watchers(trial):
    old, trial.watcher = trial.watcher, trial.add_watcher()
    trial.watcher.wait_until_up()
    trial.relabel_nodes()
    trial.pause(1, 3)
    old.stop_cleanly()
    trial.retired.append(old)


def restart_postgresql(trial, seconds=0):
    trial.postgresql.stop(crash=trial.rng.random() < 0.5)
    _wait_until_unready(trial)
    for web in trial.installation.webs:
        reply = trial.installation.request("GET", "nodes/", web)
        assert (reply.status_code, list(reply.json())) == (503, ["detail"])
    trial.pause(seconds, seconds + 2)
    trial.postgresql.start()


def lose_postgresql_for_long(trial):
    """Longer than a node may be quiet."""
    restart_postgresql(trial, seconds=40)


def stall_postgresql(trial):
    """It answers no write, and refuses none."""
    with psycopg.connect(trial.installation.variables["COREATLAS_DATABASE_URL"]) as connection:
        connection.execute("LOCK TABLE history_node IN EXCLUSIVE MODE")
        _wait_until_unready(trial)
        time.sleep(20)


def flush_redis(trial):
    trial.redis.execute("FLUSHALL")


def restart_redis(trial):
    trial.redis.stop()
    trial.pause(1, 8)
    assert {web.probe("readyz") for web in trial.installation.webs} == {200}
    trial.redis.start()


def cut_agents_off(trial):
    trial.spawn(trial.balancer.cut(tell_the_replica=trial.rng.random() < 0.5)).result()


def cut_the_stores_connections(trial):
    trial.postgresql.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname LIKE 'store%'")
    for kind in ("pubsub", "normal"):
        trial.redis.execute("CLIENT", "KILL", "TYPE", kind)
    time.sleep(1)  # For the writers to notice, so that readiness is not from before.


def fill_the_disk(trial):
    if not trial.disk.is_real:
        _forbid_writes(trial)
        return
    try:
        _wait_until_unready(trial, meanwhile=trial.disk.fill)
        trial.pause(1, 3)
    finally:
        trial.disk.free()
    if trial.postgresql:
        trial.postgresql.start()  # Without room for its log, it ends.


def _forbid_writes(trial):
    """Stands in for a full disk: PostgreSQL turns read-only, and SQLite's process may write only small files."""

    def allow(is_allowed):
        if trial.postgresql:
            setting = f"default_transaction_read_only = {not is_allowed}"
            trial.postgresql.execute(f"ALTER SYSTEM SET {setting}", "SELECT pg_reload_conf()")
        else:
            limits = (resource.RLIM_INFINITY if is_allowed else 2**16, resource.RLIM_INFINITY)
            resource.prlimit(trial.installation.webs[0].process.popen.pid, resource.RLIMIT_FSIZE, limits)

    allow(False)
    _wait_until_unready(trial)
    trial.pause(1, 3)
    allow(True)


def _wait_until_unready(trial, meanwhile=lambda: None):
    def is_unready():
        meanwhile()
        time.sleep(0.2)
        return 503 in {web.probe("readyz") for web in trial.installation.webs}

    wait_for(is_unready, "readiness to fail", seconds=120)
    assert {web.probe("healthz") for web in trial.installation.webs} == {200}


def _kill_and_start(trial, service, seconds=0):
    service.kill()
    trial.pause(seconds, seconds + 2)
    service.start()
    service.wait_until_up()


ONE_OF_EACH = [
    kill_a_replica,
    kill_the_worker,
    kill_the_watcher,
    restart_postgresql,
    flush_redis,
    cut_agents_off,
    fill_the_disk,
]
OTHERS = [restart_each_replica, freeze_a_replica, kill_beat, overlap_two_watchers, restart_redis]
OTHERS += [cut_the_stores_connections]
LONG = [lose_a_replica_for_long, lose_postgresql_for_long, stall_postgresql]
