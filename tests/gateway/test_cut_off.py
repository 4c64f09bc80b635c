"""A response that is cut off never looks complete: by whatever cause, in every mix of protocols."""

import contextlib
import ssl

import pytest
from h2.settings import SettingCodes

from gateway import h2peer
from gateway.h2peer import H2Peer
from gateway.harness import point
from gateway.wire import PATIENCE, free_port, head

CLIENTS = ["HTTP/1.1", "HTTP/1.0", "HTTP/1.0 over TLS", "HTTP/2"]


def ask(gateway, kind):
    if kind == "HTTP/2":
        client = H2Peer(gateway.connect())
        client.request()
        return client
    wire = gateway.connect_tls() if kind.endswith("TLS") else gateway.connect()
    if kind.endswith("TLS"):
        wire.socket.suppress_ragged_eofs = False
        wire.socket.context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
    return wire.send(head(f"GET / {kind.split()[0]}", "Host: a"))


def assert_cut_off(client, got):
    if isinstance(client, H2Peer):
        assert client.reset_code(got.stream) not in (h2peer.NO_ERROR, h2peer.REFUSED_STREAM)
        assert "StreamEnded" not in [type(event).__name__ for event in client.events]
    elif got["content-length"] or got["transfer-encoding"]:
        pytest.raises(EOFError, client.read_body, got)
    else:
        pytest.raises((ConnectionResetError, ssl.SSLError), client.read_to_end)


@pytest.mark.parametrize("kind", CLIENTS)
def test_by_an_http1_backend(stage, backend, kind):
    gateway, chunked = stage.tls_gateway(backend), ["Transfer-Encoding: chunked"]
    for framing, end in [(["Content-Length: 99"], lambda wire: wire.close()), ([], lambda wire: wire.reset()),
                         (chunked, lambda wire: wire.close()), (chunked, lambda wire: wire.reset()),
                         (chunked, lambda wire: wire.send("nonsense\r\n"))]:
        client, upstream = ask(gateway, kind), backend.accept()
        upstream.read_message()
        upstream.send(head("HTTP/1.1 200 OK", *framing), "4\r\npart\r\n")
        got = client.read_head()
        end(upstream)
        assert_cut_off(client, got)


HTTP2_ENDS = {
    "a close": lambda peer, stream: peer.wire.close(),
    "a reset that claims no error": lambda peer, stream: peer.reset(stream, h2peer.NO_ERROR),
    "a refusal, too late": lambda peer, stream: peer.reset(stream, h2peer.REFUSED_STREAM),
    "GOAWAY": lambda peer, stream: peer.wire.send(h2peer.frame(h2peer.GOAWAY, payload=bytes(8))),
    "nonsense": lambda peer, stream: peer.wire.send(b"\xff" * 100),
    "less than its length": lambda peer, stream: peer.send_data(stream, b"", end=True),
    "more than its length": lambda peer, stream: peer.send_data(stream, bytes(100), end=True)}


@pytest.mark.parametrize("kind", CLIENTS)
def test_by_an_http2_backend(stage, backend, kind):
    gateway = stage.tls_gateway(backend, h2c=True)
    for name, end in HTTP2_ENDS.items():
        client, upstream = ask(gateway, kind), H2Peer(backend.accept(), client=False)
        length = [("content-length", "9")] if "length" in name else []
        stream = upstream.send_fields(upstream.read_message().stream, [(":status", "200"), *length])
        upstream.send_data(stream, b"part")
        got = client.read_head()
        end(upstream, stream)
        assert_cut_off(client, got)
        with contextlib.suppress(OSError):  # The next round must find this connection gone.
            upstream.wire.half_close()
            upstream.wire.read_to_end()


def test_a_reset_needs_no_window(backend, gateway):
    client = H2Peer(gateway.connect(), settings={SettingCodes.INITIAL_WINDOW_SIZE: 4})
    client.stalled.add(client.request())
    upstream = backend.accept()
    upstream.read_message()
    upstream.send(head("HTTP/1.1 200 OK", "Content-Length: 9"), "part").close()
    assert_cut_off(client, client.read_head())


@pytest.mark.parametrize("kind", CLIENTS[:3])
def test_by_the_end_of_the_drain(stage, backend, kind):
    gateway = stage.tls_gateway(backend, "--drain-timeout", "10ms")
    client, upstream = ask(gateway, kind), backend.accept()
    upstream.read_message()
    upstream.send(head("HTTP/1.1 200 OK"), "part")
    got = client.read_head()
    gateway.process.terminate()
    assert_cut_off(client, got)


def test_a_stream_by_the_end_of_the_drain(stage, backend):
    port = free_port()
    gateway = stage.serve(stage.compile(point("db", port=port), db=backend), "--drain-timeout", "10ms")
    ends = gateway.connect(port), backend.accept()
    gateway.process.terminate()
    assert gateway.process.wait(PATIENCE) == 0
    for end in ends:
        pytest.raises(ConnectionResetError, end.read_to_end)
