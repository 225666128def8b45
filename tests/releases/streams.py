"""Records what agents send, and sends it again. A stream is a list of frames, each with its second."""

import threading
import time
from base64 import b64decode, b64encode
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve


def _connect(server):
    headers = {"Authorization": f"Bearer {server.token('agent')}"}
    return connect(f"ws://127.0.0.1:{server.port}/ws/v1/agent/", additional_headers=headers, proxy=None)


@contextmanager
def recording(server):
    """Yields an address that passes agents on to `server`, and their streams."""
    streams = []

    def answer(agent, dashboard):
        with suppress(ConnectionClosed):
            for frame in dashboard:
                agent.send(frame)

    def relay(agent):
        frames, began = [], time.monotonic()
        streams.append(frames)
        with _connect(server) as dashboard, suppress(ConnectionClosed):
            threading.Thread(target=answer, args=(agent, dashboard), daemon=True).start()
            for frame in agent:
                frames.append((round(time.monotonic() - began, 2), b64encode(frame).decode()))
                dashboard.send(frame)

    with serve(relay, "127.0.0.1", 0) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listener.socket.getsockname()[1]}", streams


def replay(server, frames):
    """At the recorded pace, since a dashboard refuses messages from the future. It raises if the socket is closed."""
    with _connect(server) as dashboard:
        began = time.monotonic()
        for second, frame in frames:
            time.sleep(max(0, began + second - time.monotonic()))
            dashboard.send(b64decode(frame))
        with suppress(TimeoutError):
            while True:
                dashboard.recv(timeout=1)
