"""Peers that stall, flood or send too much. Others are still served, and memory stays bounded."""

import contextlib
import itertools
import os
import ssl
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from h2.settings import SettingCodes

from gateway import h2peer
from gateway.h2peer import END_HEADERS, END_STREAM, HEADERS, H2Peer, frame
from gateway.harness import TLS_FLAGS, echoed, run, service, tls_client
from gateway.wire import head, request, response
from support import ingress

MIB = 1 << 20
GREETING = h2peer.PREFACE + frame(h2peer.SETTINGS)
OK, CHUNKED = "HTTP/1.1 200 OK", "Transfer-Encoding: chunked"


@pytest.fixture
def gateway(stage, backend):
    """/good is well served. The test plays the backend of / and, in HTTP/2, of /h2."""
    stage.certificate("any", "example.com")
    routes = ingress("all", "Prefix /good good", "Prefix /h2 h2", "Prefix / bad", host=None)
    artifact = stage.compile(routes, service("h2", appProtocol="grpc"), good=stage.echo(), bad=backend, h2=backend)
    return stage.serve(artifact, *TLS_FLAGS, "--default-cert", "tls/default/any", "--head-timeout", "1m")


@pytest.fixture
def harmless(gateway):
    """Runs a misdeed while the same worker serves bystanders, and checks what memory it took."""
    bystanders = [gateway.connect(), H2Peer(gateway.connect_tls())]

    def serve_bystanders():
        for bystander in bystanders:
            assert echoed(bystander.ask("/good"))

    def check(misdeed, memory=4 * MIB):
        serve_bystanders()
        before = gateway.memory()
        with ThreadPoolExecutor() as pool:
            outcome = pool.submit(misdeed)
            while not outcome.done():
                serve_bystanders()
                with contextlib.suppress(TimeoutError):
                    outcome.exception(0.02)
        serve_bystanders()
        assert echoed(gateway.get("/good"))
        # A sanitizer keeps what is freed, and its shadow.
        assert "MINKE_SANITIZED" in os.environ or gateway.memory("VmHWM") - before < memory
        return outcome.result()

    return check


def pour(wire, pieces, most=64 * MIB):
    """Sends, and never reads, until the gateway hangs up or stops taking it. False if it took `most`."""
    wire.socket.settimeout(0.5)
    try:
        for piece in pieces:
            wire.send(piece)
            if (most := most - len(piece)) <= 0:
                break
    except (ConnectionError, TimeoutError):
        return True
    return False


def literal(fields):
    return b"".join(bytes([0, len(name)]) + name.encode() + bytes([len(value)]) + value.encode()
                    for name, value in fields)


def test_a_crowd_of_slow_heads_handshakes_and_bodies(gateway, harmless):
    beginnings = [("HTTP", "GET / HTTP/1.1\r\nA: "), ("HTTP", GREETING + frame(HEADERS, 0, 1, bytes(200))[:9]),
                  ("TLS", b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc"),
                  ("HTTP", request("/", "Content-Length: 999", method="POST"))]

    def dawdle():
        crowd = [gateway.connect(listener).send(text) for listener, text in beginnings * 50]
        for wire in crowd * 5:
            wire.send(b"\x03" if wire.socket.getpeername()[1] == gateway.ports["TLS"] else b"\x41")

    harmless(dawdle, memory=8 * MIB)


@pytest.mark.parametrize("tls", [False, True])
def test_clients_that_never_read(gateway, backend, harmless, tls):
    def hoard():
        for _ in range(2):
            (gateway.connect_tls() if tls else gateway.connect()).send(request())
            assert pour(backend.accept().send(head(OK)), itertools.repeat(bytes(MIB)))

    harmless(hoard)


@pytest.mark.parametrize("window", [0, 1 << 30], ids=["shut windows", "a full socket"])
def test_an_http2_client_that_never_reads_on_any_stream(stage, gateway, harmless, window):
    (stage.folder / "big").write_bytes(bytes(8 * MIB))
    gateway.reload(ingress("all", "Prefix /good good", "Prefix / files", host=None),
                   good=stage.echo(), files=stage.nginx(f"root {stage.folder}; sendfile on;"))

    def hoard():
        client = H2Peer(gateway.connect(), settings={SettingCodes.INITIAL_WINDOW_SIZE: window})
        streams = [client.request("/big") for _ in range(50)]
        assert [client.read_head(stream).status for stream in streams] == [200] * 50
        for _ in range(20):  # Turns in which buffers could fill.
            gateway.catch_up()

    harmless(hoard)  # 2 MiB for the connection, and the first use of the buffers that the worker shares.


REFUSED = literal(h2peer.request_fields("/%"))  # The gateway answers it by itself.
ENDING_FLOODS = {
    "resets": lambda i: frame(HEADERS, END_HEADERS, i, REFUSED) + frame(h2peer.RST_STREAM, 0, i, bytes(4)),
    "resets of forwarded requests": lambda i: (
        frame(HEADERS, END_HEADERS, i, literal(h2peer.request_fields())) + frame(h2peer.RST_STREAM, 0, i, bytes(4))),
    "provoked resets": lambda i: frame(HEADERS, END_HEADERS | END_STREAM, i, REFUSED + literal([("Upper", "x")])),
    "continuations": lambda i: frame(HEADERS, 0, 1, REFUSED) if i == 1 else frame(h2peer.CONTINUATION, 0, 1),
    # One field of 4,000 bytes goes into the table, and each further byte repeats it.
    "compressed heads": lambda i: b"" if i > 1 else frame(
        HEADERS, END_HEADERS | END_STREAM, 1, REFUSED + b"\x40\x01a\x7f\xa1\x1e" + b"b" * 4000 + b"\xbe" * 10000)}


@pytest.mark.parametrize("kind", ENDING_FLOODS)
def test_a_flood_that_ends_its_connection(gateway, harmless, kind):
    def flood():
        wire = gateway.connect().send(GREETING, *map(ENDING_FLOODS[kind], range(1, 6000, 2)))
        return int.from_bytes(h2peer.skip_to_frame(wire, h2peer.GOAWAY)[4:8], "big"), wire.read_to_end()

    # A burst of 1,000 resets is allowed, and a request with its backend connection takes some KiB.
    code, _ = harmless(flood, memory=(12 if "forwarded" in kind else 4) * MIB)
    assert code != h2peer.NO_ERROR


ENDLESS_FLOODS = {
    "pings": lambda i: frame(h2peer.PING, payload=bytes(8)),
    "settings": lambda i: frame(h2peer.SETTINGS),
    "requests": lambda i: frame(HEADERS, END_HEADERS | END_STREAM, i, REFUSED),
    "priorities": lambda i: frame(h2peer.PRIORITY, 0, i + 2, struct.pack("!IB", i, 0)),
    "window updates": lambda i: frame(h2peer.WINDOW_UPDATE, payload=struct.pack("!I", 1)),
    "empty data": lambda i: frame(h2peer.DATA, 0, 1)}


@pytest.mark.parametrize("kind", ENDLESS_FLOODS)
def test_a_flood_from_a_client_that_never_reads(gateway, harmless, kind):
    upload = frame(HEADERS, END_HEADERS, 1, literal(h2peer.request_fields(method="POST")))
    frames = b"".join(map(ENDLESS_FLOODS[kind], range(3, 100_000, 2)))
    harmless(lambda: pour(gateway.connect().send(GREETING, upload), itertools.repeat(frames), most=8 * MIB))


@pytest.mark.parametrize("kind", ["pings", "settings"])
def test_a_flood_from_a_backend_that_never_reads(gateway, backend, harmless, kind):
    def flood():
        client = gateway.connect().send(request("/h2"))
        upstream = H2Peer(backend.accept(), client=False)
        upstream.read_message()
        pour(upstream.wire, itertools.repeat(ENDLESS_FLOODS[kind](0) * 10_000))
        upstream.wire.close()
        return client.read_message().status

    assert harmless(flood) == 502


def test_a_backend_that_is_owed_many_answers_is_seen_to_die(gateway, backend):
    client = gateway.connect().send(request("/h2", "Content-Length: 1000000000", method="POST"))
    upstream = H2Peer(backend.accept(), client=False, settings={SettingCodes.INITIAL_WINDOW_SIZE: 1 << 30})
    client.send_until_blocked()
    upstream.wire.send(ENDLESS_FLOODS["pings"](0) * 600)
    gateway.catch_up()
    upstream.wire.reset()
    assert client.read_message().status == 502


@pytest.mark.parametrize("start, forever", [
    (OK + "\r\nA: ", "b"), (OK + "\r\n", "A: b\r\n"), ("", "\0"), (head(OK, CHUNKED) + "1;", "a"),
    (head(OK, CHUNKED) + "0\r\n", "A: b\r\n")], ids=["field", "head", "nonsense", "chunk extension", "trailers"])
def test_a_backend_that_never_finishes_a_line_or_a_head(gateway, backend, harmless, start, forever):
    client = gateway.connect().send(request())
    upstream = backend.accept()
    upstream.read_message()
    assert harmless(lambda: pour(upstream.send(start), itertools.repeat(forever * 10_000)))
    if CHUNKED in start:
        pytest.raises(EOFError, client.read_message)
    else:
        assert client.read_message().status == 502


def test_a_backend_that_sends_interim_responses_without_end(gateway, backend, harmless):
    client = gateway.connect().send(request())
    upstream = backend.accept()
    upstream.read_message()
    harmless(lambda: upstream.send(head("HTTP/1.1 103 Hints", "Link: " + "a" * 1000) * 8000, response("at last")))
    assert [client.read_head().status for _ in range(65)] == [103] * 64 + [200]


def test_backends_that_hang(gateway, backend, harmless):
    def hang():
        for _ in range(100):
            gateway.connect().send(request())
            backend.accept().read_message()

    harmless(hang)


def test_backends_that_reset_halfway(gateway, backend, harmless):
    def break_off():
        for _ in range(100):
            client, upstream = gateway.connect().send(request()), backend.accept()
            upstream.read_message()
            upstream.send(response(bytes(100_000))[:50_000])
            got = client.read_head()
            upstream.reset()
            pytest.raises(EOFError, client.read_body, got)

    harmless(break_off)


def test_an_http2_backend_that_ignores_flow_control(gateway, backend, harmless):
    client = H2Peer(gateway.connect(), settings={SettingCodes.INITIAL_WINDOW_SIZE: 0})
    stream = client.request("/h2")
    upstream = H2Peer(backend.accept(), client=False)
    theirs = upstream.send_fields(upstream.read_message().stream, [(":status", "200")])
    client.read_head(stream)
    harmless(lambda: pour(upstream.wire, itertools.repeat(frame(h2peer.DATA, 0, theirs, bytes(16384))), 16 * MIB))
    assert client.reset_code(stream) != h2peer.NO_ERROR


def shake_hands_for_keys(stage, wire):
    """Makes a TLS 1.2 session by hand, and returns the key and the salt of the client's records."""
    context, received, written = tls_client(), ssl.MemoryBIO(), ssl.MemoryBIO()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers("ECDHE-ECDSA-AES128-GCM-SHA256")
    context.keylog_filename = stage.new_path("keys")
    session, heard = context.wrap_bio(received, written), b""
    while session.version() is None:
        try:
            session.do_handshake()
        except ssl.SSLWantReadError:
            heard += (more := wire.send(written.read()).socket.recv(1 << 16))
            assert received.write(more)
    client_random, master = context.keylog_filename.read_text().split()[-2:]
    seed = b"key expansion".hex() + heard[11:43].hex() + client_random
    block = run("openssl", "kdf", "-binary", "-keylen", 36, "-kdfopt", "digest:SHA256",
                "-kdfopt", f"hexsecret:{master}", "-kdfopt", f"hexseed:{seed}", "TLS1-PRF")
    return AESGCM(block[:16]), block[32:]


def test_a_client_that_keeps_asking_to_renegotiate(stage, gateway):
    wire = gateway.connect("TLS")
    key, salt = shake_hands_for_keys(stage, wire)

    def hello(number):
        count, kind, text = struct.pack("!Q", number), b"\x16\x03\x03", b"\x01\0\0\x02\x03\x03"
        sealed = count + key.encrypt(salt + count, text, count + kind + struct.pack("!H", len(text)))
        return kind + struct.pack("!H", len(sealed)) + sealed

    assert wire.send(hello(1)).read(1) == b"\x15", "an alert refuses the first"
    with contextlib.suppress(ConnectionError):
        assert len(wire.send(*map(hello, range(2, 5000))).read_to_end()) < 64 << 10
