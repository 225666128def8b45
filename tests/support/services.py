"""Real PostgreSQL and Redis servers on free loopback ports."""

import glob
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count

import psycopg
import redis

from tests.support.needs import require
from tests.support.servers import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class PostgreSql:
    def __init__(self, port):
        self._url = f"postgresql://coreatlas@127.0.0.1:{port}"
        self._numbers = count()

    def answers(self):
        try:
            psycopg.connect(f"{self._url}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        name = f"store_{next(self._numbers)}"
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._url}/{name}"


@contextmanager
def running_postgresql():
    # Debian keeps the server's programs off the PATH.
    initdb = require(
        shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=""), "PostgreSQL"
    )
    with tempfile.TemporaryDirectory(prefix="coreatlas-postgresql-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        create = [initdb, "-D", "data", "-U", "coreatlas", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        # A language's collation, as most real databases have, sorts unlike SQLite. Older servers lack the option.
        if subprocess.run([*create, "--locale-provider=icu", "--icu-locale=en-US"], **options).returncode:
            subprocess.run(create, check=True, **options)
        port, program = free_port(), os.path.join(os.path.dirname(os.path.realpath(initdb)), "postgres")
        arguments = [program, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with subprocess.Popen(arguments, **options) as process:
            try:
                server = PostgreSql(port)
                wait_for(server.answers, "PostgreSQL")
                yield server
            finally:
                process.send_signal(signal.SIGINT)


@contextmanager
def running_redis(folder):
    program, port = require(shutil.which("redis-server"), "Redis"), free_port()

    def answers():
        try:
            with redis.Redis("127.0.0.1", port) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    arguments = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(answers, "Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.terminate()
