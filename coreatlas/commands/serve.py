import gc
import ipaddress
import os
import shlex
import signal
import socket
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

import uvicorn
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from coreatlas.certificate import Certificate, unchecked_context
from coreatlas.commands.watch_cluster import add_cluster_arguments, api_from, watching_cluster
from coreatlas.companions import start_demo_fleet, start_local_agent
from coreatlas.open_files import raise_open_file_limit
from coreatlas.options import CommandError, add_data_dir, add_setting, add_switch, whole_number
from coreatlas.store import configure, locked, migrate
from cpumodel.simulation.fleet import MAX_FLEET
from cpumodel.text import counted
from cpumodel.wire import MAX_MESSAGE_BYTES
from dashboard import environment
from nodeagent.stream import Dashboard


def add_arguments(parser: ArgumentParser) -> None:
    add_setting(parser, "--host", "the address to listen on; default 127.0.0.1", default="127.0.0.1")
    add_setting(parser, "--port", "default 8000; 0 takes any free port", type=whole_number(0, 65535), default=8000)
    add_setting(parser, "--tls-cert", "serve https with this PEM certificate and its chain", metavar="FILE")
    add_setting(parser, "--tls-key", "its PEM key; default the certificate's file", metavar="FILE")
    add_data_dir(parser)
    add_switch(parser, "--no-local-agent", "do not show this machine")
    add_setting(parser, "--demo", "also run N simulated nodes", type=whole_number(1, MAX_FLEET), metavar="N")
    add_cluster_arguments(parser)


def run(options: Namespace) -> int:
    # uvicorn raises the signal again once it has stopped; exiting lets a demo's store be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    raise_open_file_limit()
    api = api_from(options)
    certificate = _certificate_from(options)
    with ExitStack() as stack:
        data_dir = options.data_dir
        if options.demo and not data_dir:
            data_dir = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="coreatlas-demo-", ignore_cleanup_errors=True)
            )
            for name in ("DATABASE_URL", "DATABASE_URL_FILE", "REDIS_URL", "REDIS_URL_FILE"):
                os.environ.pop(f"COREATLAS_{name}", None)  # Simulated nodes must not end up in the real store.
        folder = configure(data_dir)
        _check_access()
        stack.enter_context(locked("serve.lock", if_taken=f"another `coreatlas serve` is using {folder}"))
        listener = stack.enter_context(_bind(options.host, options.port))
        migrate()
        if api:
            stack.enter_context(watching_cluster(api, options, folder))
            print(f"Watching the cluster at {api.host}")
        _serve(options, listener, folder, certificate)
    return 0


def _certificate_from(options: Namespace) -> Certificate | None:
    if not options.tls_cert:
        if options.tls_key or "--tls-cert" in options.flags:
            raise CommandError("TLS needs a file as --tls-cert")
        return None
    os.environ["COREATLAS_TLS_CERT"] = options.tls_cert  # The settings then keep cookies off plain HTTP.
    return Certificate(Path(options.tls_cert), Path(options.tls_key or options.tls_cert))


def _is_embedded() -> bool:
    return connection.vendor == "sqlite" or not settings.REDIS_URL


def _check_access() -> None:
    from dashboard.signin.agents import reviewer

    if not (_is_embedded() or environment.secret("SECRET_KEY")):
        raise CommandError(
            "with PostgreSQL and Redis, give every replica the same COREATLAS_SECRET_KEY, or each would sign out "
            "the others' users; `openssl rand -hex 32` makes one"
        )
    try:
        reviewer()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error


def _serve(options: Namespace, listener: socket.socket, folder: Path, certificate: Certificate | None) -> None:
    from dashboard.accounts.credentials import create_link, create_process_token
    from dashboard.asgi import application
    from dashboard.transport import CalmServer, LeanWebSocket

    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    scheme = "https" if certificate else "http"
    name = certificate.name_for(reachable, address.is_loopback) if certificate else reachable
    public_url = settings.PUBLIC_URL or _url(scheme, name, port)
    (folder / settings.ADDRESS_FILE).write_text(public_url)
    listener.listen(2048)  # Whoever is quick with the link waits in the queue, instead of being refused.
    print(f"CoreAtlas is at {public_url}/ and keeps its data in {folder}")
    if options.demo:
        print(f"It shows {counted(options.demo, 'simulated node')}.")
        print(f"For a script, run: coreatlas token create scripts --role viewer --data-dir {shlex.quote(str(folder))}")
    if address.is_loopback:
        print(f"Sign in (once, within 15 minutes): {create_link(public_url)}", flush=True)
    else:
        print(f"For a sign-in link, run: coreatlas login-link --data-dir {shlex.quote(str(folder))}", flush=True)

    token = create_process_token()
    itself = Dashboard(_url(scheme, reachable, port), lambda: token, is_direct=True, trust=unchecked_context)
    if _is_embedded() and not options.no_local_agent:
        start_local_agent(itself)
    if options.demo:
        start_demo_fleet(itself, options.demo)
    config = uvicorn.Config(
        application,
        loop="dashboard.selector:TwoSpeedLoop",
        ws=LeanWebSocket,
        ws_per_message_deflate=False,  # It would nearly triple the memory of each connection.
        ws_max_size=MAX_MESSAGE_BYTES + 1,
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        ssl_context_factory=(lambda *_: certificate.context) if certificate else None,
        timeout_graceful_shutdown=5,
    )
    _tune_interpreter()
    CalmServer(config).run([listener])


def _tune_interpreter() -> None:
    gc.freeze()  # What is loaded by now stays, and need never be searched for cycles.
    # After each read or write of a socket, the event loop waits this long for a thread that is computing.
    sys.setswitchinterval(0.001)


def _url(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _bind(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CommandError(f"cannot listen on {host} port {port}: {reason}; choose another --host or --port") from error
    return listener
