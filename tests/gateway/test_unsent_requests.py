"""A request that provably did not reach its backend is sent again, whatever its method."""

import struct

import pytest

from gateway import h2peer
from gateway.h2peer import H2Peer, frame
from gateway.harness import held_up
from gateway.wire import request

POST = request(method="POST", body="x" * 3000)


@pytest.mark.parametrize("goaway", [True, False])
def test_an_http2_backend_leaves_as_a_request_arrives(stage, backend, goaway):
    gateway = stage.gateway(backend, h2c=True)
    client = gateway.connect().send(request())
    old = H2Peer(backend.accept(), client=False)
    old.respond(old.read_message().stream)
    client.read_message()
    old.ping()
    with held_up(gateway):
        client.send(POST)
        old.wire.send(frame(h2peer.GOAWAY, payload=struct.pack("!II", 1, 0)) if goaway else b"").half_close()
    new = H2Peer(backend.accept(), client=False)
    seen = new.read_message()
    new.respond(seen.stream)
    assert (len(seen.body), client.read_message().status) == (3000, 200)
    assert b"xxx" not in old.wire.read_to_end()


def test_an_http1_backend_closes_as_a_request_arrives(gateway, backend, client):
    client.send(request())
    old = backend.accept()
    old.answer()
    client.read_message()
    gateway.catch_up()
    with held_up(gateway):
        client.send(POST)
        old.close()
    assert len(backend.accept().answer().body) == 3000
    assert client.read_message().status == 200


def test_a_post_that_an_http2_backend_has_read_is_not_sent_again(stage, backend):
    client = stage.gateway(backend, h2c=True).connect().send(POST)
    upstream = H2Peer(backend.accept(), client=False)
    upstream.read_message()
    upstream.wire.half_close()
    assert client.read_message().status == 502
