"""Real PostgreSQL and Redis servers on free loopback ports."""

import glob
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, nullcontext
from itertools import count

import psycopg
import redis

from tests.support.needs import require
from tests.support.servers import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class PostgreSql:
    """It keeps its files in `folder`, which its user must be able to reach. Only a durable one waits for the disk."""

    def __init__(self, folder, is_durable=False):
        # Debian keeps the server's programs off the PATH.
        initdb = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")
        self._programs = os.path.dirname(os.path.realpath(require(initdb, "PostgreSQL")))
        self._port, self._numbers, self._process = free_port(), count(), None
        self._fsync = f"--fsync={'on' if is_durable else 'off'}"
        self._url = f"postgresql://coreatlas@127.0.0.1:{self._port}"
        self._options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self._options |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        create = [initdb, "-D", "data", "-U", "coreatlas", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        # A language's collation, as most real databases have, sorts unlike SQLite. Older servers lack the option.
        if subprocess.run([*create, "--locale-provider=icu", "--icu-locale=en-US"], **self._options).returncode:
            subprocess.run(create, check=True, **self._options)

    def start(self):
        """Also after it has stopped or crashed."""

        def is_up():
            if self._process is None or self._process.poll() is not None:
                arguments = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", "", self._fsync]
                self._process = subprocess.Popen([f"{self._programs}/postgres", *arguments], **self._options)
            return self.answers()

        wait_for(is_up, "PostgreSQL")

    @property
    def pid(self):
        return self._process.pid

    def stop(self, crash=False):
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait()

    def answers(self):
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def execute(self, *statements):
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def new_database(self):
        name = f"store_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return f"{self._url}/{name}"


@contextmanager
def running_postgresql(folder=None, is_durable=False):
    with nullcontext(folder) if folder else tempfile.TemporaryDirectory(prefix="coreatlas-postgresql-") as its_folder:
        server = PostgreSql(its_folder, is_durable)
        try:
            server.start()
            yield server
        finally:
            server.stop(crash=True)


class Redis:
    def __init__(self, folder):
        self._program, self._folder = require(shutil.which("redis-server"), "Redis"), folder
        self._port, self._process = free_port(), None
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self):
        arguments = [self._program, "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(arguments, cwd=self._folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis")

    @property
    def pid(self):
        return self._process.pid

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def execute(self, *command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    def _answers(self):
        try:
            return self.execute("PING")
        except redis.ConnectionError:
            return False


@contextmanager
def running_redis(folder):
    server = Redis(folder)
    try:
        server.start()
        yield server.url
    finally:
        server.stop()
