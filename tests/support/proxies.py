"""A real nginx on loopback, with the configuration that the manual shows."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.support.certificates import Authority
from tests.support.needs import REPOSITORY, require
from tests.support.servers import wait_for

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def manual_block(language):
    return re.search(rf"```{language}\n(.*?)\n```", (REPOSITORY / "docs/proxy.md").read_text(), re.S)[1]


@contextmanager
def running_nginx(folder, port, upstream):
    """Serves https://127.0.0.1:PORT/atlas/, and yields its authority's file. Only addresses differ from the manual."""
    program = require(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")
    server = manual_block("nginx")
    for shown, actual in [
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("/etc/nginx/tls", str(folder)),
        ("http://127.0.0.1:8000", upstream),
    ]:
        assert shown in server
        server = server.replace(shown, actual)
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in _TEMPORARY)
    one_process = f"daemon off; master_process off; pid {folder}/nginx.pid;"
    (folder / "nginx.conf").write_text(f"{one_process} events {{}} http {{ access_log off; {paths} {server} }}")
    authority = Authority(folder)
    authority.issue("127.0.0.1", stem="tls")

    with subprocess.Popen([program, "-c", folder / "nginx.conf", "-e", folder / "nginx.log"]) as process:

        def listens():
            assert process.poll() is None, (folder / "nginx.log").read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(listens, "nginx")
            yield authority.file
        finally:
            process.terminate()
