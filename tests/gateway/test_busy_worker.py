"""A worker that finds several things waiting at once, or has no descriptor to spare."""

import json
import socket
import time

from gateway.harness import held_up, wait_until
from gateway.wire import request, response


def test_pipelined_requests_are_read_no_faster_than_they_are_answered(gateway, backend, client):
    more = request() * 1000
    client.send(more)
    upstream = backend.accept()
    client.socket.setblocking(False)
    sent = 0
    for _ in range(600):
        upstream.read_message()
        with held_up(gateway):
            upstream.send(response("ok"))
            try:
                sent += client.socket.send(more[sent % len(more):])
            except BlockingIOError:
                return
    raise AssertionError(f"there is no back-pressure after {sent} bytes")


def test_bytes_that_wait_behind_urgent_data_are_read(gateway, backend, client):
    client.send(request("/", "Content-Length: 6", method="POST"))
    upstream = backend.accept()
    with held_up(gateway):
        client.send("abc").socket.send(b"!", socket.MSG_OOB)
        client.send("def")
    assert upstream.read_message().body == b"abcdef"


def accepted_client(gateway):
    before = gateway.descriptors()
    client = gateway.connect().send(request()[:5])
    wait_until(lambda: gateway.descriptors() > before)
    return client


def test_a_request_waits_for_a_descriptor(gateway, backend):
    gateway.catch_up()
    client = accepted_client(gateway)
    with gateway.without_descriptors():
        client.send(request()[5:])
        gateway.catch_up()
    backend.accept().answer("ok")
    assert client.read_message().body == b"ok"


def test_the_wait_for_a_descriptor_ends_at_the_connect_timeout(stage):
    gateway = stage.gateway([stage.backend() for _ in range(5)], "--connect-timeout", "200ms", "--access-log", "log")
    client = accepted_client(gateway)
    with gateway.without_descriptors():
        start = time.monotonic()
        assert client.send(request()[5:]).read_message().status == 503
    assert time.monotonic() - start >= 0.2
    log = stage.folder / "log"
    assert json.loads(wait_until(log.read_text))["cause"] == "overloaded"
