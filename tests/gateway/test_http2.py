"""HTTP/2 from clients and to backends, in every mix with HTTP/1.1."""

import os

import pytest
from h2.settings import SettingCodes

from gateway import h2peer
from gateway.h2peer import CANCEL, INTERNAL_ERROR, NO_ERROR, PROTOCOL_ERROR, REFUSED_STREAM, H2Peer, frame
from gateway.harness import run
from gateway.wire import free_port, head, request, response
from support import program


@pytest.fixture
def h2_client(gateway):
    return H2Peer(gateway.connect())


@pytest.fixture
def h2c_gateway(stage, backend):
    return stage.gateway(backend, h2c=True)


def accept_h2(backend, **options):
    return H2Peer(backend.accept(), client=False, **options)


def test_http2_to_http1(backend, h2_client):
    cookies = [("cookie", "a=1"), ("cookie", "b=2"), ("cookie", "")]
    stream = h2_client.request("/p?q", *cookies, method="POST", end=False)
    h2_client.send_data(stream, b"abc")
    h2_client.send_fields(stream, [("x-sum", "1")], end=True)
    upstream = backend.accept()
    seen = upstream.read_message()
    assert (seen.line, seen["host"], seen["cookie"]) == ("POST /p?q HTTP/1.1", "example.com", "a=1; b=2")
    assert (seen.body, seen.trailers, seen["via"]) == (b"abc", [("x-sum", "1")], "2 minke")
    upstream.send(head("HTTP/1.1 103 Hints", "Link: </a>"),
                  head("HTTP/1.1 200 OK", "X-Case: Kept", "Connection: keep-alive", "Transfer-Encoding: chunked"),
                  "2\r\nok\r\n0\r\nX-Sum: 2\r\n\r\n")
    assert ("link", "</a>") in h2_client.expect("InformationalResponseReceived").headers
    got = h2_client.read_message(stream)
    assert (got.body, got["x-case"], got["server"], got.trailers) == (b"ok", "Kept", "minke", [("x-sum", "2")])


def test_http1_to_http2_shares_one_connection(backend, h2c_gateway):
    first = h2c_gateway.connect().send(request("/1", "TE: trailers", "Keep-Alive: 1", method="PUT", body="abc"))
    upstream = accept_h2(backend)
    one = upstream.read_message()
    assert (one[":authority"], one[":path"], one["te"], one.body) == ("example.com", "/1", "trailers", b"abc")
    second = h2c_gateway.connect().send(request("/2"))
    upstream.respond(upstream.read_message().stream, b"two", ("content-length", "3"))
    assert second.read_message()["content-length"] == "3"
    upstream.send_fields(one.stream, [(":status", "200"), ("content-length", "3")])
    upstream.send_data(one.stream, b"one")
    upstream.send_fields(one.stream, [("x-sum", "1")], end=True)
    got = first.read_message()
    assert (got.line, got.body, got.trailers) == ("HTTP/1.1 200 OK", b"one", [("x-sum", "1")])


def test_malformed_requests_end_only_their_stream(gateway, backend, h2_client):
    for bad in [("Upper", "x"), ("connection", "close"), ("transfer-encoding", "chunked"), ("te", "gzip"),
                ("a", "b\r\nc: d"), ("a b", "c"), ("content-length", "5")]:
        assert h2_client.reset_code(h2_client.request("/", bad)) == PROTOCOL_ERROR, bad
    assert h2_client.reset_code(h2_client.request("/a HTTP/1.1")) == PROTOCOL_ERROR
    assert h2_client.ask("/", ("host", "other")).status == 400
    assert h2_client.ask("/", *[("a", "b")] * 101).status == 431
    assert h2_client.ask("/", *[("a", "b" * 3000)] * 30).status == 431
    assert gateway.has_not_dialled(backend)


@pytest.mark.parametrize("sent", [b"abc", b"abcdeGET /smuggled HTTP/1.1\r\n\r\n"])
def test_data_that_does_not_add_up_is_never_a_whole_request(backend, h2_client, sent):
    stream = h2_client.request("/", ("content-length", "5"), method="POST", end=False)
    upstream = backend.accept()
    seen = upstream.read_head()
    h2_client.send_data(stream, sent, end=True)
    assert h2_client.expect("StreamReset ConnectionTerminated").error_code == PROTOCOL_ERROR
    pytest.raises(EOFError, upstream.read_body, seen)


def test_resets_and_early_responses_toward_an_http1_backend(backend, h2_client):
    stream = h2_client.request()
    upstream = backend.accept()
    upstream.read_message()
    h2_client.reset(stream, CANCEL)
    assert upstream.is_closed()

    stream = h2_client.request()
    upstream = backend.accept()
    upstream.read_message()
    upstream.send(response("whole")[:-1]).close()
    assert h2_client.expect("DataReceived", stream).data == b"whol"
    assert h2_client.reset_code(stream) == INTERNAL_ERROR

    stream = h2_client.request(method="POST", end=False)
    backend.accept().send(response("no", status="403 Forbidden"))
    assert h2_client.read_message(stream).body == b"no"
    assert h2_client.reset_code(stream) == NO_ERROR


def test_resets_between_http2_peers(backend, h2c_gateway):
    client = H2Peer(h2c_gateway.connect())
    stream = client.request()
    upstream = accept_h2(backend)
    upstream.reset(upstream.read_message().stream, INTERNAL_ERROR)
    assert client.read_message(stream).status == 502

    stream = client.request()
    theirs = upstream.send_fields(upstream.read_message().stream, [(":status", "200")])
    client.read_head(stream)
    upstream.reset(theirs, h2peer.ENHANCE_YOUR_CALM)
    assert client.reset_code(stream) == h2peer.ENHANCE_YOUR_CALM

    stream = client.request()
    theirs = upstream.read_message().stream
    client.reset(stream, INTERNAL_ERROR)
    assert upstream.reset_code(theirs) == CANCEL

    stream = client.request(method="POST", end=False)
    theirs = upstream.read_head().stream
    upstream.respond(theirs, b"early")
    upstream.reset(theirs, NO_ERROR)
    assert client.read_message(stream).body == b"early"


def test_a_request_that_was_not_processed_is_retried_whatever_its_method(backend, h2c_gateway):
    client = h2c_gateway.connect().send(request(method="POST", body="abc"))
    upstream = accept_h2(backend)
    upstream.reset(upstream.read_message().stream, REFUSED_STREAM)
    upstream.read_message()
    upstream.h2.close_connection(last_stream_id=1)
    upstream.flush()
    second = accept_h2(backend)
    seen = second.read_message()
    second.respond(seen.stream, seen.body)
    assert client.read_message().body == b"abc"


def test_a_full_backend_connection_gets_another_beside_it(backend, h2c_gateway):
    clients = [h2c_gateway.connect().send(request()) for _ in range(3)]
    upstreams = [accept_h2(backend, settings={SettingCodes.MAX_CONCURRENT_STREAMS: 1}) for _ in clients]
    for upstream in upstreams:
        upstream.respond(upstream.read_message().stream)
    assert [client.read_message().status for client in clients] == [200] * 3


def test_a_backend_that_does_not_speak_http2_is_502(backend, h2c_gateway):
    client = h2c_gateway.connect().send(request())
    backend.accept().send(response(status="400 Bad Request"))
    assert client.read_message().status == 502


def test_an_oversized_response_head_is_502_and_its_body_goes_nowhere(backend, h2c_gateway):
    client = h2c_gateway.connect().send(request())
    upstream = accept_h2(backend)
    stream = upstream.read_message().stream
    upstream.h2.send_headers(stream, [(":status", "200"), *[("a", "b" * 3000)] * 30])
    upstream.h2.send_data(stream, b"body", end_stream=True)
    upstream.flush()
    assert client.read_message().line == "HTTP/1.1 502 Bad Gateway"


def test_a_stalled_stream_holds_back_its_sender_and_no_other_stream(backend, h2c_gateway):
    client = H2Peer(h2c_gateway.connect())
    stalled = client.request()
    client.stalled.add(stalled)
    upstream = accept_h2(backend)
    theirs = upstream.send_fields(upstream.read_message().stream, [(":status", "200")])
    sent = upstream.send_until_blocked(theirs)
    assert sent < 1 << 20
    other = client.request()
    upstream.respond(upstream.read_message().stream, b"free")
    assert client.read_message(other).body == b"free"
    client.h2.increment_flow_control_window(1 << 24, stalled)
    client.flush()
    upstream.send_data(theirs, b"end", end=True)
    assert client.read_message(stalled).body == bytes(sent) + b"end"


@pytest.mark.parametrize("body", [b"", b"full"])
def test_trailers_need_no_window(backend, h2c_gateway, body):
    settings, trailers = {SettingCodes.INITIAL_WINDOW_SIZE: len(body)}, [("x-sum", "1")]
    client = H2Peer(h2c_gateway.connect(), settings=settings)
    stream = client.request(method="POST", end=False)
    client.send_data(stream, body)
    client.send_fields(stream, trailers, end=True)
    upstream = accept_h2(backend, settings=settings)
    client.stalled = upstream.stalled = {stream}
    seen = upstream.read_message()
    upstream.send_fields(seen.stream, [(":status", "200")])
    upstream.send_data(seen.stream, body)
    got = client.read_head()
    assert not body or client.expect("DataReceived").data == body
    upstream.send_fields(seen.stream, trailers, end=True)
    assert (seen.body, seen.trailers, client.read_body(got).trailers) == (body, trailers, trailers)


def test_an_upload_waits_for_a_slow_backend(backend, h2_client):
    stream = h2_client.request(method="POST", end=False)
    sent = h2_client.send_until_blocked(stream)
    upstream = backend.accept()
    seen = upstream.read_head()
    h2_client.send_data(stream, b"", end=True)
    assert len(upstream.read_body(seen).body) == sent


def test_idle_connections_and_unfinished_heads_time_out(stage):
    gateway = stage.gateway(stage.echo(), "--idle-timeout", "1s")
    idle = H2Peer(gateway.connect())
    idle.ask()
    wire = stage.gateway(stage.echo(), "--head-timeout", "1s").connect()
    wire.send(h2peer.PREFACE, frame(h2peer.SETTINGS), frame(h2peer.HEADERS, 0, 1, b"\x82"))
    h2peer.skip_to_frame(wire, h2peer.GOAWAY)
    assert idle.expect("ConnectionTerminated").error_code == NO_ERROR


def test_trailers_whose_stream_ends_halfway_leave_no_head_timer_running(stage, backend):
    gateway = stage.gateway(backend, "--head-timeout", "2s")
    client = H2Peer(gateway.connect())
    client.expect("RemoteSettingsChanged")  # Acknowledged now, since nothing may interrupt the trailers.
    lasting, upstream = client.request(), backend.accept()
    early = client.request(method="POST", end=False)
    client.h2.ping(bytes(8))
    # The answer to the ping shows that the gateway has begun on the trailers.
    client.wire.send(client.h2.data_to_send(), frame(h2peer.HEADERS, h2peer.END_STREAM, early))
    client.expect("PingAckReceived")
    backend.accept().send(response("no", status="403 Forbidden"))
    assert client.reset_code(early) == NO_ERROR
    client.wire.send(frame(h2peer.CONTINUATION, h2peer.END_HEADERS, early, b"\0\1a\1b"))
    assert gateway.connect().is_closed(), "a head timer that began later has fired"
    upstream.answer("late")
    assert client.read_message(lasting).body == b"late"


@pytest.mark.parametrize("h2c", [False, True])
def test_real_clients_and_servers_in_every_mix(stage, h2c):
    data, port = os.urandom(3 << 20), free_port()
    (stage.folder / "big").write_bytes(data)
    (stage.folder / "small").write_text("hello")
    address = (stage.start([program("nghttpd"), "--no-tls", "-a", "127.0.0.1", "-d", stage.folder, port], port)
               if h2c else stage.nginx(f"root {stage.folder};"))
    gateway = stage.tls_gateway(address, h2c=h2c, workers=2)
    for listener in ["HTTP", "TLS"]:
        assert run("curl", "-sSfk", "--http1.1", gateway.url("/big", listener)) == data
        assert run("nghttp", gateway.url("/big", listener)) == data
        for mode in [["-m", "20"], ["--h1"]]:
            report = run("h2load", "-n", 500, "-c", 4, *mode, gateway.url("/small", listener))
            assert b"500 succeeded" in report and b"500 2xx" in report


def test_an_http2_client_that_accepts_trailers_still_gets_the_length(stage, backend):
    client = H2Peer(stage.gateway(backend, h2c=True).connect())
    client.request("/", ("te", "trailers"))
    upstream = H2Peer(backend.accept(), client=False)
    upstream.respond(upstream.read_message().stream, b"ok", ("content-length", "2"))
    assert client.read_message()["content-length"] == "2"
