"""gRPC between a real client and a real server."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from gateway.grpc_peer import GrpcBackend, grpc_channel
from gateway.h2peer import H2Peer
from gateway.wire import PATIENCE, request, response
from support import ingress


@pytest.fixture
def server(stage):
    return stage.own(GrpcBackend())


@pytest.fixture
def channel(stage, server):
    limits = ["--response-timeout", "100ms", "--body-timeout", "100ms"]
    return stage.own(grpc_channel(stage.gateway(server, *limits, h2c=True)))


def test_all_four_shapes(channel):
    big = bytes(3 << 20)
    assert channel.unary_unary("/test/Echo")(big) == big
    assert list(channel.unary_stream("/test/Spell")(b"abc")) == [b"a", b"b", b"c"]
    assert channel.stream_unary("/test/Join")(iter([b"a", b"b"])) == b"ab"
    outgoing = queue.Queue()
    replies = channel.stream_stream("/test/Chat")(iter(outgoing.get, None))
    for word in [b"one", b"two"]:
        threading.Timer(0.25, outgoing.put, [word]).start()  # A silence longer than every timeout.
        assert next(replies) == word
    outgoing.put(None)
    assert list(replies) == []


def test_status_and_trailers(channel):
    with pytest.raises(grpc.RpcError) as error:
        channel.unary_unary("/test/Fail")(b"")
    assert (error.value.code(), error.value.details()) == (grpc.StatusCode.NOT_FOUND, "no such thing")
    assert ("reason-bin", b"\0\xff") in error.value.trailing_metadata()


def test_cancellation_reaches_the_server(server, channel):
    call = channel.unary_stream("/test/Hang")(b"")
    next(call)
    call.cancel()
    assert server.cancelled.wait(PATIENCE)


def test_many_calls_at_once(channel):
    words = [str(i).encode() for i in range(300)]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(channel.unary_unary("/test/Echo"), words)) == words


def test_over_tls(stage, server):
    gateway = stage.tls_gateway(server, h2c=True)
    trust = grpc.ssl_channel_credentials((stage.folder / "tls/default/any/tls.crt").read_bytes())
    assert stage.own(grpc_channel(gateway, trust)).unary_unary("/test/Echo")(b"hi") == b"hi"


def test_the_gateways_own_errors_are_trailers_only(stage):
    artifact = stage.compile(ingress("web", "Prefix /dead web", host=None), web=stage.dead_backend(),
                             options=["--profile", "kubernetes"])
    gateway = stage.serve(artifact)
    for method, code in [("/dead/Call", grpc.StatusCode.UNAVAILABLE), ("/no/Route", grpc.StatusCode.UNIMPLEMENTED)]:
        with pytest.raises(grpc.RpcError) as error:
            stage.own(grpc_channel(gateway)).unary_unary(method)(b"")
        assert error.value.code() == code
    got = H2Peer(gateway.connect()).ask("/%", ("content-type", "application/grpc+proto"), method="POST")
    assert (got.status, got["grpc-status"], got["content-type"]) == (200, "13", "application/grpc+proto")
    assert got.ended_with_head


def test_a_backends_trailers_only_response_stays_so(stage, server):
    client = H2Peer(stage.gateway(server, h2c=True).connect())
    got = client.ask("/test/Missing", ("content-type", "application/grpc"), ("te", "trailers"), method="POST")
    assert (got["grpc-status"], got.ended_with_head) == ("12", True)


def test_a_client_cannot_turn_timeouts_off_by_claiming_grpc(stage, backend):
    claim = "Content-Type: application/grpc"
    stalled = stage.gateway(stage.backend(), "--body-timeout", "200ms").connect()
    got = stalled.ask("/", claim, "Content-Length: 2", method="POST")
    assert got["grpc-message"] == "Request Timeout"

    client = stage.gateway(backend, "--body-timeout", "200ms", h2c=True).connect().send(request("/", claim))
    upstream = H2Peer(backend.accept(), client=False)
    upstream.send_fields(upstream.read_message().stream, [(":status", "200"), ("content-type", "text/html")])
    pytest.raises(EOFError, client.read_message)


@pytest.mark.parametrize("text", ["no such user: ", " padded "])
def test_a_status_keeps_the_blanks_around_its_message(channel, text):
    with pytest.raises(grpc.RpcError) as failure:
        channel.unary_unary("/test/Refuse")(text.encode(), timeout=PATIENCE)
    assert (failure.value.code(), failure.value.details()) == (grpc.StatusCode.NOT_FOUND, text)


def test_a_grpc_web_call_may_wait_for_an_http1_backend(stage, backend):
    kind = "Content-Type: application/grpc-web"
    gateway = stage.gateway(backend, "--response-timeout", "100ms", "--body-timeout", "100ms")
    client = gateway.connect().send(request("/", kind, method="POST", body="call"))
    (upstream := backend.accept()).read_message()
    assert gateway.get().status == 504, "an ordinary request that began later has timed out"
    upstream.send(response("reply", kind)[:-5])
    got = client.read_head()
    assert gateway.get().status == 504
    upstream.send("reply")
    assert client.read_body(got).body == b"reply"
