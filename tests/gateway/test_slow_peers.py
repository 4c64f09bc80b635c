"""Peers that read slowly, while the kernel's buffers hide their progress from the gateway."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway import h2peer
from gateway.h2peer import H2Peer
from gateway.wire import Wire, narrow, request, response

TIMEOUTS = ("--body-timeout", "2s", "--response-timeout", "2s", "--idle-timeout", "2s")
INITIAL_WINDOW_SIZE = 4


@pytest.fixture
def meanwhile():
    with ThreadPoolExecutor() as pool:
        yield pool.submit


def read_slowly(wire):
    """Takes longer than the timeouts, in even steps, and leaves what it read for the caller."""
    # Left to grow, its own buffer could take in everything, and TCP would show no more progress.
    wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 << 10)
    for _ in range(60):
        wire.unread += wire.socket.recv(16 << 10)
        time.sleep(0.05)


def data_bytes(wire):
    """Reads one HTTP/2 response to its end, far faster than H2Peer."""
    size = 0
    while True:
        kind, flags, _, payload = h2peer.read_frame(wire)
        if kind == h2peer.DATA:
            size += len(payload)
            if flags & h2peer.END_STREAM:
                return size


@pytest.mark.parametrize("tls, http2", [(False, False), (True, True)])
def test_a_slow_client_is_not_silent(stage, backend, meanwhile, tls, http2):
    gateway = stage.tls_gateway(backend, *TIMEOUTS)
    wire = gateway.connect_tls() if tls else gateway.connect()
    H2Peer(wire, settings={INITIAL_WINDOW_SIZE: 1 << 30}).request() if http2 else wire.send(request())
    meanwhile(backend.accept().answer, bytes(6 << 20))
    read_slowly(wire)
    assert (data_bytes(wire) if http2 else len(wire.read_message().body)) == 6 << 20


def test_nor_is_an_http2_client_that_takes_only_part_of_what_is_queued(stage, backend, meanwhile):
    wire = stage.own(Wire(narrow(socket.socket())))
    wire.socket.connect(("127.0.0.1", stage.gateway(backend, *TIMEOUTS).ports["HTTP"]))
    H2Peer(wire, settings={INITIAL_WINDOW_SIZE: 1 << 30}).request()
    meanwhile(backend.accept().answer, bytes(1 << 20))
    for _ in range(30):
        wire.unread += wire.socket.recv(768)
        time.sleep(0.1)
    assert data_bytes(wire) == 1 << 20


@pytest.mark.parametrize("size", [1 << 20, 6 << 20], ids=["all written", "still writing"])
def test_a_slow_backend_is_not_silent(stage, backend, meanwhile, size):
    answer = meanwhile(stage.gateway(backend, *TIMEOUTS).connect().ask, method="POST", body=bytes(size))
    upstream = backend.accept()
    read_slowly(upstream)
    assert len(upstream.answer().body) == size
    assert answer.result().status == 200


def test_a_window_that_opens_slowly_is_not_silence(stage, backend, meanwhile):
    client = H2Peer(stage.gateway(backend, *TIMEOUTS).connect())
    stream = client.request()
    client.stalled.add(stream)
    meanwhile(backend.accept().answer, bytes(1 << 20))
    for step in [1024] * 30 + [1 << 20]:
        time.sleep(0.1)
        client.h2.increment_flow_control_window(step, stream)
        client.flush()
    assert data_bytes(client.wire) == 1 << 20


def test_a_drain_waits_for_responses_that_the_kernel_still_holds(gateway, backend):
    body = bytes(512 << 10)
    old, new = gateway.connect().send(request()), H2Peer(gateway.connect(), settings={INITIAL_WINDOW_SIZE: 1 << 30})
    upstream = backend.accept()
    new.request()
    for wire in upstream, backend.accept():
        wire.read_message()
        wire.send(response(body))
    gateway.process.send_signal(signal.SIGTERM)
    time.sleep(3.5)  # Past both GOAWAYs, and the time that a silent client is given.

    # Sent to a closed socket, these would bring a reset, and the rest would be lost.
    old.send(request())
    new.wire.send(h2peer.frame(h2peer.WINDOW_UPDATE, payload=(1).to_bytes(4, "big")))
    assert old.read_message().body == body
    assert data_bytes(new.wire) == len(body)
