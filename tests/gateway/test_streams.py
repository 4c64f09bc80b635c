"""L4 streams: chosen by SNI on the TLS port, or plain TCP on a port of their own."""

import contextlib
import os
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway.h2peer import H2Peer
from gateway.harness import TLS_FLAGS, echoed, is_listening, point, tls_client
from gateway.wire import PATIENCE, Wire, free_port, narrow
from observe.tools import scrape_when
from support import ingress


def site(name):
    paths = [{"url": "/*", "service": {"name": name, "port": 80}}]
    return point(name, "l7", host=f"{name}.test", tlsMode="Termination", secret=name, pathMap={f"{name}.test": paths})


PASSED = point("passed", host="passed.test", tlsMode="Passthrough")


def test_one_port_serves_two_sites_a_terminated_stream_and_a_passed_one(stage):
    certificates = {name: stage.certificate(name, f"{name}.test") for name in ("a", "b", "ended", "passed")}
    ended, passed = stage.backend(), stage.backend()
    objects = [site("a"), site("b"), point("ended", host="ended.test", tlsMode="Termination", secret="ended"), PASSED]
    artifact = stage.compile(*objects, a=stage.echo("a"), b=stage.echo("b"), ended=ended, passed=passed)
    gateway = stage.serve(artifact, *TLS_FLAGS)
    own = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    own.load_cert_chain(*(stage.folder / "tls/default/passed" / name for name in ("tls.crt", "tls.key")))
    with ThreadPoolExecutor() as pool:
        handshake = pool.submit(lambda: Wire(own.wrap_socket(passed.accept().socket, server_side=True)))
        clients = {name: gateway.connect_tls(f"{name}.test", alpn=["http/1.1"]) for name in certificates}
    assert {name: wire.socket.getpeercert(binary_form=True) for name, wire in clients.items()} == certificates
    assert [echoed(clients[name].ask(host=f"{name}.test"))["name"] for name in "ab"] == ["a", "b"]
    assert clients["ended"].socket.selected_alpn_protocol() is None
    for name, upstream in [("ended", ended.accept()), ("passed", stage.own(handshake.result()))]:
        upstream.send("server first")
        assert clients[name].read(12) == b"server first"
        clients[name].send("then client")
        assert upstream.read(11) == b"then client"
    assert H2Peer(gateway.connect_tls("a.test", alpn=["h2"])).ask(host="passed.test").status == 421


@pytest.mark.parametrize("kept, clean", [(3, False), (5, False), (40, False), (0, True)],
                         ids=["in a header", "after a header", "in a body", "between records"])
def test_a_terminated_stream_that_is_cut_inside_a_record_is_reset(stage, backend, kept, clean):
    stage.certificate("db", "db.test")
    artifact = stage.compile(point("db", host="db.test", tlsMode="Termination", secret="db"), db=backend)
    client = stage.serve(artifact, *TLS_FLAGS).connect("TLS")
    received, written = ssl.MemoryBIO(), ssl.MemoryBIO()
    session = tls_client().wrap_bio(received, written, server_hostname="db.test")
    while True:
        with contextlib.suppress(ssl.SSLWantReadError):
            session.do_handshake()
            break
        received.write(client.send(written.read()).socket.recv(1 << 16))
    session.write(b"whole")
    client.send(written.read())
    upstream = backend.accept()
    assert upstream.read(5) == b"whole"
    session.write(bytes(100))
    client.send(written.read()[:kept]).half_close()
    if clean:
        assert upstream.read_to_end() == b""
    else:
        pytest.raises(ConnectionResetError, upstream.read_to_end)


def test_a_hello_split_over_many_records_and_packets_arrives_untouched(stage, backend):
    written = ssl.MemoryBIO()
    with contextlib.suppress(ssl.SSLWantReadError):
        tls_client().wrap_bio(ssl.MemoryBIO(), written, server_hostname="Passed.test").do_handshake()
    message = written.read()[5:]
    pieces = [message[i:i + 3] for i in range(0, len(message), 3)]
    hello = b"".join(b"\x16\x03\x01\0" + bytes([len(piece)]) + piece for piece in pieces)
    gateway = stage.serve(stage.compile(PASSED, passed=backend), *TLS_FLAGS)
    client = gateway.connect("TLS")
    for start in range(0, len(hello), 7):
        client.send(hello[start:start + 7])
        gateway.catch_up()
    client.half_close()
    assert backend.accept().read_to_end() == hello


def test_a_terminated_stream_passes_a_half_close_on(stage, backend):
    stage.certificate("ended", "ended.test")
    artifact = stage.compile(point("ended", host="ended.test", tlsMode="Termination", secret="ended"), ended=backend)
    client = stage.serve(artifact, *TLS_FLAGS).connect_tls("ended.test")
    upstream = backend.accept()
    upstream.send("last").half_close()
    assert client.read_to_end() == b"last"
    client.send("reply").socket.unwrap()
    assert upstream.read_to_end() == b"reply"


@pytest.mark.parametrize("upload", [True, False])
def test_plain_tcp_has_back_pressure_and_half_close(stage, backend, upload):
    port = free_port()
    gateway = stage.serve(stage.compile(point("db", port=port), db=[stage.dead_backend(), backend]))
    ends = gateway.connect(port), backend.accept()
    sender, reader = ends if upload else reversed(ends)
    sent = sender.send_until_blocked()
    sender.half_close()
    assert reader.read_to_end() == bytes(sent)
    reader.send("got it").close()
    assert sender.read_to_end() == b"got it"


def test_plain_tcp_carries_large_pieces_both_ways_at_once(stage, backend):
    port, up, down = free_port(), os.urandom(12 << 20), os.urandom(13 << 20)
    gateway = stage.serve(stage.compile(point("db", port=port), db=backend))
    client, upstream = gateway.connect(port), backend.accept()
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: client.send(up).half_close())
        pool.submit(lambda: upstream.send(down).half_close())
        assert upstream.read_to_end() == up and client.read_to_end() == down
    assert scrape_when(gateway, "minke_stream_sent_bytes_total", len(down))(
        "minke_stream_received_bytes_total") == len(up)


def test_a_reload_opens_and_closes_ports_and_spares_open_connections(stage, backend):
    old, new, busy = free_port(), free_port(), stage.backend()
    gateway = stage.serve(stage.compile(point("db", port=old), db=backend), workers=2)
    client, upstream = gateway.connect(old), backend.accept()
    gateway.reload(point("db", port=new), point("late", port=busy.port), db=backend, late=backend)
    assert not is_listening(old) and "Address already in use" in gateway.log
    gateway.connect(new).send("new")
    assert backend.accept().read(3) == b"new"
    assert client.send("old") and upstream.read(3) == b"old"
    upstream.reset()
    pytest.raises(ConnectionResetError, client.read_to_end)
    with gateway.reloading(f"listening for TCP on 127.0.0.1:{busy.port}"):
        busy.close()


def test_a_drain_waits_for_a_slow_backend_after_its_client_has_gone(stage):
    backend, port, upload = stage.dead_backend(), free_port(), bytes(80 << 10)
    narrow(backend.socket)
    gateway = stage.serve(stage.compile(point("db", port=port), db=backend.listen()))
    client, upstream = gateway.connect(port), backend.accept()
    upstream.half_close()
    assert client.is_closed()
    client.send(upload).close()
    gateway.process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        gateway.process.wait(0.5)
    assert len(upstream.read_to_end()) == len(upload)
    assert gateway.process.wait(PATIENCE) == 0


def test_a_stream_with_no_backend_closes(stage):
    port = free_port()
    gateway = stage.serve(stage.compile(point("db", port=port), db=stage.dead_backend()))
    with contextlib.suppress(ConnectionResetError):
        assert gateway.connect(port).is_closed()


def test_a_claims_address_is_the_default_listener(stage):
    port = free_port()
    claim = {"apiVersion": "minke.org/v1alpha1", "kind": "Claim", "metadata": {"name": "edge"},
             "spec": {"class": "minke", "address": f"127.0.0.1:{port}"}}
    member = ingress("web", "Prefix / web", annotations={"minke.org/claim": "edge"})
    gateway = stage.serve(stage.compile(claim, member, web=stage.echo(), options=["--claim", "edge"]), listen=None)
    assert gateway.ports["HTTP"] == port and gateway.get().status == 200
