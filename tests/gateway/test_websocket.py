"""Upgraded connections."""

import asyncio
import os

import pytest
import websockets

from gateway.harness import tls_client
from gateway.wire import head, request

UPGRADE = ("Connection: keep-alive, Upgrade", "Upgrade: websocket")
SWITCH = head("HTTP/1.1 101 Switching Protocols", "Connection: Upgrade", "Upgrade: WebSocket")


def open_tunnel(client, backend):
    client.send(request("/", *UPGRADE), "\r\nearly ")
    upstream = backend.accept()
    seen = upstream.read_message()
    assert (seen["connection"], seen["upgrade"], upstream.unread) == ("Upgrade", "websocket", b"")
    upstream.send(SWITCH, "hello ")
    assert client.read_head()["upgrade"] == "WebSocket"
    assert (client.read(6), upstream.read(8)) == (b"hello ", b"\r\nearly ")
    return upstream


@pytest.mark.parametrize("client_first", [True, False])
def test_each_direction_ends_by_itself(stage, backend, client_first):
    gateway = stage.gateway(backend, "--body-timeout", "200ms")
    client = gateway.connect()
    upstream = open_tunnel(client, backend)
    first, second = (client, upstream) if client_first else (upstream, client)
    first.send("last").half_close()
    assert second.read_to_end() == b"last"
    ordinary = gateway.connect().send(request())
    ordinary.half_close()
    assert ordinary.is_closed(), "a request that was half-closed later has been given up"
    second.send("reply").close()
    assert first.read_to_end() == b"reply"


def test_a_half_close_before_the_switch_is_passed_on(backend, client):
    client.send(request("/", *UPGRADE)).half_close()
    upstream = backend.accept()
    upstream.read_message()
    upstream.send(SWITCH)
    assert upstream.read_to_end() == b""
    upstream.send("reply").close()
    assert (client.read_head().status, client.read_to_end()) == (101, b"reply")


def test_a_reset_is_passed_on(backend, client):
    open_tunnel(client, backend).reset()
    pytest.raises(ConnectionResetError, client.read_to_end)


def test_an_http2_backend_is_asked_over_http1(stage, backend):
    open_tunnel(stage.gateway(backend, h2c=True).connect(), backend)


def test_a_declined_upgrade_leaves_an_ordinary_connection(backend, client):
    client.send(request("/", *UPGRADE), request("/next"))
    upstream = backend.accept()
    upstream.answer("no")
    assert upstream.answer("yes")["x-forwarded-for"] == "127.0.0.1"
    assert [client.read_message().body for _ in range(2)] == [b"no", b"yes"]


@pytest.mark.parametrize("fields, forwarded", [
    (["Upgrade: websocket"], None), (["Connection: upgrade", "Upgrade: other"], "other"),
    *((["Connection: upgrade", f"Upgrade: {http}"], None) for http in ["H2C-14", "HTTP/2", "other, TLS/1.2"]),
    (["Connection: Upgrade, HTTP2-Settings", "Upgrade: websocket, h2c", "HTTP2-Settings: AA"], None)])
def test_a_switch_that_was_not_asked_for_is_502(backend, client, fields, forwarded):
    client.send(request("/", *fields))
    upstream = backend.accept()
    assert upstream.read_message()["upgrade"] == forwarded
    upstream.send(SWITCH)
    assert client.read_message().status == 502


def test_a_real_client_and_server(stage):
    async def echo(socket):
        async for message in socket:
            await socket.send(message)

    async def scenario():
        async with websockets.serve(echo, "127.0.0.1", 0) as server:
            gateway = stage.tls_gateway(f"127.0.0.1:{server.sockets[0].getsockname()[1]}")
            for listener, context in [("HTTP", None), ("TLS", tls_client())]:
                async with websockets.connect(gateway.url("/", listener).replace("http", "ws"), ssl=context) as socket:
                    for message in ["text", os.urandom(900000)]:
                        await socket.send(message)
                        assert await socket.recv() == message
                assert socket.close_code == 1000

    asyncio.run(scenario())
