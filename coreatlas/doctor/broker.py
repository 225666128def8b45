"""Redis, and the workers that listen to it."""

from typing import Any

import redis

from coreatlas.doctor.checks import Check, in_units
from cpumodel.logs import without_secrets
from cpumodel.text import counted

_CONNECT_SECONDS = 5
_PING_SECONDS = 3
_NEARLY_FULL = 0.9


def check_redis(url: str) -> Check:
    try:
        with redis.Redis.from_url(url, socket_connect_timeout=_CONNECT_SECONDS, socket_timeout=_CONNECT_SECONDS) as one:
            client: Any = one
            try:
                info = client.info()
            except redis.exceptions.NoPermissionError:
                client.ping()
                return Check("redis", "ok", "Redis answers. Its role and memory are closed to this user.")
    except ValueError:  # Its message may quote a password that was taken for the port.
        return Check("redis", "error", "COREATLAS_REDIS_URL is malformed.", "Percent-encode its password.")
    except redis.RedisError as error:
        remedy = "Check that the server runs, and the host, password and number in COREATLAS_REDIS_URL."
        return Check("redis", "error", f"Redis cannot be used: {without_secrets(str(error))}", remedy)
    if info.get("role") == "slave":
        return Check("redis", "error", "Redis is a read-only replica.", "Point COREATLAS_REDIS_URL at the primary.")
    if info.get("cluster_enabled"):
        return Check("redis", "error", "Celery cannot use Redis Cluster.", "Use a single server.")
    if (limit := info.get("maxmemory")) and info["used_memory"] > _NEARLY_FULL * limit:
        message = f"Redis uses {in_units(info['used_memory'])} of its {in_units(limit)}."
        return Check("redis", "error" if info["used_memory"] >= limit else "warning", message, "Raise its maxmemory.")
    return Check("redis", "ok", f"Redis {info.get('redis_version')} answers.")


def check_workers() -> Check:
    from dashboard.celery import app

    if replies := app.control.ping(timeout=_PING_SECONDS):
        return Check("workers", "ok", f"{counted(len(replies), 'worker')} answered.")
    remedy = "Start `celery -A dashboard worker` with the same settings."
    return Check("workers", "error", "No worker answers, so no alert is sent and no old data is removed.", remedy)
