"""NTLM and Negotiate authenticate a backend's connection, which must then serve one client alone."""

import pytest

from gateway.h2peer import H2Peer
from gateway.harness import echoed
from gateway.wire import request


@pytest.mark.parametrize("credentials", ["NTLM abc", "Negotiate abc", "negotiate abc", "Kerberos abc"])
def test_an_authenticated_connection_serves_its_client_and_ends_with_it(gateway, backend, credentials):
    alice = gateway.connect().send(request("/", "Authorization: Basic abc", f"Authorization: {credentials}"))
    hers = backend.accept()
    hers.answer()
    alice.read_message()
    stranger = gateway.connect().send(request("/stranger"))
    assert backend.accept().answer().target == "/stranger"
    stranger.read_message()
    alice.send(request("/again"))
    assert hers.answer().target == "/again"
    alice.read_message()
    alice.close()
    assert hers.is_closed()


def test_other_credentials_share_connections(gateway, backend):
    first = gateway.connect().send(request("/", "Authorization: Bearer abc"))
    upstream = backend.accept()
    upstream.answer()
    first.read_message()
    gateway.connect().send(request("/second"))
    assert upstream.answer().target == "/second"


def test_the_client_stays_with_its_endpoint_across_a_reload(stage):
    endpoints = [stage.echo(name) for name in "abcd"]
    gateway = stage.gateway(endpoints)
    client = gateway.connect()
    first = echoed(client.ask("/", "Authorization: NTLM abc"))["name"]
    gateway.reload(*stage.catch_all(), web=[*endpoints, stage.echo("e")])
    assert {echoed(client.ask())["name"] for _ in range(20)} == {first}
    assert sum(len(each.wires) for each in endpoints) == 1


def test_http2_on_both_sides(stage, backend):
    gateway = stage.gateway(backend, h2c=True)
    alice = H2Peer(gateway.connect())
    stream = alice.request("/", ("authorization", "Negotiate abc"))
    hers = H2Peer(backend.accept(), client=False)
    hers.respond(hers.read_message().stream)
    alice.read_message(stream)
    gateway.connect().send(request("/stranger"))
    assert H2Peer(backend.accept(), client=False).read_message()[":path"] == "/stranger"
    alice.wire.close()
    hers.expect("ConnectionTerminated")
