"""A kubelet's PodResources socket."""

import os
import socket
import threading
from contextlib import contextmanager, suppress

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection


@contextmanager
def serving_pod_resources(root, reply_to, refusals=0):
    """`reply_to` gives the protobuf for a method's name. The first `refusals` calls meet the rate limit."""
    statuses = iter(["8"] * refusals)

    def answer(channel):
        connection = H2Connection(H2Configuration(client_side=False, header_encoding="ascii"))
        connection.initiate_connection()
        while data := channel.recv(65536):
            for event in connection.receive_data(data):
                if isinstance(event, events.RequestReceived):
                    body, stream = reply_to(dict(event.headers)[":path"].rpartition("/")[2]), event.stream_id
                    connection.send_headers(stream, [(":status", "200")])
                    connection.send_data(stream, b"\0" + len(body).to_bytes(4) + body)
                    connection.send_headers(stream, [("grpc-status", next(statuses, "0"))], end_stream=True)
            channel.sendall(connection.data_to_send())

    def accept_forever():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as channel, suppress(OSError):
                    answer(channel)

    (root / "var/lib/kubelet/pod-resources").mkdir()
    folder = os.open(root / "var/lib/kubelet/pod-resources", os.O_RDONLY)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"/proc/self/fd/{folder}/kubelet.sock")  # The whole path is too long for an address.
        os.close(folder)
        listener.listen()
        threading.Thread(target=accept_forever, daemon=True).start()
        yield
        listener.shutdown(socket.SHUT_RDWR)
