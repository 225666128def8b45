import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from cpumodel.logs import parse_log_settings, without_secrets
from tests.support.servers import clean_environment

STARTS = {
    "dashboard": "import django; django.setup()",
    "nodeagent": "from coreatlas.logs import start_agent_logging; start_agent_logging()",
}


def logged(package, script, folder, **settings):
    variables = {f"COREATLAS_{name.upper()}": value for name, value in {"data_dir": str(folder), **settings}.items()}
    environment = clean_environment(DJANGO_SETTINGS_MODULE="dashboard.settings", TZ="Asia/Tokyo", **variables)
    program = f"import logging, sys\n{STARTS[package]}\nlog = logging.getLogger('{package}.part')\n{script}"
    return subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True).stderr


@pytest.mark.parametrize("package", STARTS)
def test_every_line_is_json_even_from_a_crash(package, tmp_path):
    script = """
import threading, warnings
log.debug("left out")
log.info("two\\nlines of %s", "text", extra={"node": "edge-07", "count": 3})
warnings.warn("careful")
thread = threading.Thread(target=lambda: 1 / 0); thread.start(); thread.join()
raise KeyError("django" in sys.modules)
"""
    began = datetime.now(UTC).replace(microsecond=0)
    first, warning, thread, crash = map(json.loads, logged(package, script, tmp_path, log_format="JSON").splitlines())

    assert began <= datetime.fromisoformat(first.pop("time")) <= datetime.now(UTC)
    expected = {"level": "INFO", "logger": f"{package}.part", "message": "two\nlines of text"}
    assert first == {**expected, "node": "edge-07", "count": 3}
    assert "careful" in warning["message"]
    assert "ZeroDivisionError" in thread["exception"]
    assert crash["exception"].endswith(f"KeyError: {package == 'dashboard'}")


@pytest.mark.parametrize(("level", "shown"), [("debug", 4), ("", 3), ("WARN", 2), ("error", 1)])
def test_the_level(level, shown, tmp_path):
    script = "for level in (10, 20, 30, 40): log.log(level, 'said')"

    lines = logged("nodeagent", script, tmp_path, log_level=level).splitlines()

    assert [line.split()[1] for line in lines] == ["DEBUG", "INFO", "WARNING", "ERROR"][-shown:]


@pytest.mark.parametrize("form", ["text", "json"])
def test_real_libraries_log_no_secret_even_at_debug(form, tmp_path):
    script = """
import http.server, threading, apprise, httpx, urllib3, websockets.sync.client
from django.test import RequestFactory
class Quiet(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_): pass
server = http.server.HTTPServer(("127.0.0.1", 0), Quiet)
threading.Thread(target=server.serve_forever, daemon=True).start()
place = f"user:hunter2@127.0.0.1:{server.server_port}/hunter2?key=hunter2"
logging.getLogger("urllib3").setLevel(logging.DEBUG)
apprise.Apprise(f"json://{place}").notify("hunter2")
apprise.Apprise("nonesuch://hunter2")
urllib3.request("GET", f"http://{place}")
for call in (
    lambda: httpx.get(f"http://{place}", trust_env=False).raise_for_status(),
    lambda: websockets.sync.client.connect(f"ws://{place}", proxy=None),
):
    try: call()
    except Exception: log.exception("failed")
logging.getLogger("django.request").error("broke", extra={"request": RequestFactory().get("/back?code=hunter2")})
"""
    output = logged("dashboard", script, tmp_path, log_level="debug", log_format=form, allowed_hosts="*")

    assert (output.count("failed"), "HTTPStatusError" in output, "broke" in output) == (2, True, True)
    assert "hunter2" not in output


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("to redis://:p@ss@cache:6379/0 failed", "to redis://***@cache:6379/0 failed"),
        ("'https://atlas.example.org/cpus/back?code=abc'", "'https://atlas.example.org/cpus/back?***'"),
        ("https://atlas.example.org/signin#abc", "https://atlas.example.org/signin#***"),
        ("slack://a/b/c", "slack://***"),
        (f"Bearer {'x' * 30} and cat_{'y' * 30}", "Bearer *** and ***"),
        ("token eyJhbGciOiJFUzI1NiJ9.e30.c2ln refused", "token *** refused"),
        ("a Bearer token for cat_food at /var/lib", "a Bearer token for cat_food at /var/lib"),
    ],
)
def test_what_is_hidden_in_our_own_messages(text, shown):
    assert without_secrets(text, keeps_paths=True) == shown


@pytest.mark.parametrize("name", ["COREATLAS_LOG_FORMAT", "COREATLAS_LOG_LEVEL"])
def test_a_bad_value_is_named(name):
    with pytest.raises(ValueError, match=f"{name} must be .*, not 'loud'"):
        parse_log_settings({name: "loud"}, "dashboard")


@pytest.mark.parametrize("uid", [0, 10001])
def test_a_worker_whose_group_has_no_name_is_called_root_only_if_it_is(uid, tmp_path):
    script = f"""
import os
from celery import platforms, signals
from dashboard.operations import workers
workers.migrate = lambda: None
workers.prepare_celery()
os.getuid = os.geteuid = lambda: {uid}
os.getgid = os.getegid = lambda: 1_234_567
signals.celeryd_init.send(None)
platforms.check_privileges(["json"])
log.info("started")
"""
    said = logged("dashboard", script, tmp_path)

    assert ("started" in said, "superuser" in said) == (True, uid == 0)
