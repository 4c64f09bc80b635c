"""Verified TLS, and mutual TLS, to backends."""

import contextlib
import json
import os
import signal
import ssl
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from cryptography.x509 import ExtendedKeyUsageOID

from gateway.grpc_peer import grpc_channel
from gateway.h2peer import H2Peer
from gateway.wire import PATIENCE, Wire, drop_packets, request, response
from gateway_api.edge import IO, accept_tls, connect_tls, reload, serve, stream, tls_listener
from gateway_api.objects import backend, gateway, gateway_class, resource, route, rule
from gateway_api.pki import Pair, bundle, refs, tls_server
from lint_support import service

OURS, THEIRS = Pair(), Pair()
API = OURS.issue("api.internal")
WEB = route("web", rule("/", "web"), hosts=())
WITH_CERTIFICATE = gateway(tls={"backend": {"clientCertificateRef": {"name": "own"}}})


def policy(target="web", **validation):
    trust = {} if "wellKnownCACertificates" in validation else {"caCertificateRefs": refs("ca")}
    return resource("BackendTLSPolicy", target, targetRefs=refs(target, kind="Service"),
                    validation={"hostname": "api.internal", **trust, **validation})


def secured(*authorities, edge=None, routed=WEB, protocol="http", **validation):
    return [edge or gateway(), routed, service("web", appProtocol=protocol), policy(**validation),
            bundle("ca", *authorities or [OURS])]


def status_with(stage, running, port, context):
    """Of one request, to a backend that keeps no connection."""
    client = running.connect().send(request())
    with contextlib.suppress(ssl.SSLError, ConnectionError):
        accept_tls(stage, port, context).answer("", "Connection: close")
    return client.read_message().status


@pytest.fixture
def web(stage):
    return stage.backend()


@pytest.mark.parametrize("io", IO)
def test_only_a_backend_with_the_name_and_the_authority_is_sent_the_request(stage, web, io):
    running = serve(stage, secured(), "--io", io, web=web)
    bad = [THEIRS.issue("api.internal"), Pair("api.internal"), OURS.issue("other.internal"), OURS.issue("a*.internal"),
           OURS.issue("api.internal", days=(-2, -1)), OURS.issue("other.internal", common_name="api.internal"),
           OURS.issue("api.internal", usage=ExtendedKeyUsageOID.CLIENT_AUTH)]
    for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
        for pair, status in [(API, 200), (OURS.issue().issue("api.internal"), 200), *((one, 502) for one in bad)]:
            context = tls_server(stage, pair)
            context.maximum_version = version
            assert status_with(stage, running, web, context) == status
            assert context.names == ["api.internal"]
    assert running.log.count("TLS to the backend api.internal failed: unable to get local issuer") == 1


def test_alternative_names_take_the_place_of_the_hostname(stage, web):
    names = [{"type": "Hostname", "hostname": "b.shop.internal"}, {"type": "URI", "uri": "spiffe://shop/api"}]
    running = serve(stage, secured(subjectAltNames=names), web=web)
    for name, status in [("api.internal", 502), ("b.shop.internal", 200), ("*.shop.internal", 200),
                         ("spiffe://shop/api", 200), ("spiffe://shop/api/more", 502), ("spiffe://shop/ap", 502)]:
        assert status_with(stage, running, web, tls_server(stage, OURS.issue(name))) == status, name
    assert status_with(stage, running, web, tls_server(stage, THEIRS.issue("spiffe://shop/api"))) == 502


def test_the_system_is_trusted_only_when_the_policy_says_so(stage, web):
    roots = stage.new_path("pem")
    roots.write_text(THEIRS.pem)
    running = serve(stage, secured(wellKnownCACertificates="System"), prefix=["env", f"SSL_CERT_FILE={roots}"], web=web)
    public = tls_server(stage, THEIRS.issue("api.internal"))
    assert status_with(stage, running, web, public) == 200
    assert status_with(stage, running, web, tls_server(stage, API)) == 502
    for objects in (secured(), secured()[:-1], secured(wellKnownCACertificates="vendor.test/roots")):
        assert status_with(stage, reload(running, objects, web=web), web, public) == 502


def test_a_vendors_set_of_authorities_is_not_accepted(minke):
    for name, reason in [("System", "Accepted"), ("vendor.test/roots", "Invalid")]:
        source = minke.write("in.yaml", gateway_class(), *secured(wellKnownCACertificates=name))
        shown = json.dumps(minke.json("status", source, status=None))
        assert ("minke knows only System" in shown) == ('"reason": "Invalid"' in shown) == (reason == "Invalid")


@pytest.mark.parametrize("protocol", ["http", "kubernetes.io/h2c"])
def test_a_backend_that_speaks_no_tls_gets_nothing_in_the_clear(stage, web, protocol):
    running = serve(stage, secured(protocol=protocol), "--connect-timeout", "200ms", web=web)
    client = running.connect().send(request("/secret"))
    heard = web.accept().send(response()).socket.recv(1 << 16)
    assert heard[0] == 0x16 and b"secret" not in heard and b"PRI *" not in heard
    assert client.read_message().status == 502
    assert client.ask("/secret").status == 504  # It stays silent this time.
    assert b"secret" not in web.accept().read_to_end()


def test_a_connection_is_reused_only_while_all_that_made_it_stands(stage, web):
    first, second = OURS.issue("gateway"), OURS.issue("gateway")
    context = tls_server(stage, OURS.issue("api.internal", "new.internal"), clients=OURS)
    running = serve(stage, secured(edge=WITH_CERTIFICATE), web=web)
    client = running.connect()
    assert client.ask().status == 503

    def answered_by(server):
        seen = server.answer()
        return client.read_message().status == 200 and seen["host"] == "example.com"

    def new_connection():
        client.send(request())
        server = accept_tls(stage, web, context)
        assert answered_by(server) and server.socket.selected_alpn_protocol() == "http/1.1"
        return server

    def renew(pair):
        with running.reloading("certificate infra/own has changed"):
            pair.save(stage, "infra/own")
        with running.reloading():  # The workers have the certificate by the end of this.
            running.process.send_signal(signal.SIGHUP)

    renew(first)
    server = new_connection()
    assert server.socket.getpeercert(True) == first.der

    reload(running, [*secured(edge=WITH_CERTIFICATE), route("more", rule("/more", "web"))], web=web)
    client.send(request())
    assert answered_by(server)

    renew(second)
    assert server.is_closed()
    server = new_connection()
    assert server.socket.getpeercert(True) == second.der

    for objects in (secured(OURS, THEIRS, edge=WITH_CERTIFICATE),
                    secured(OURS, THEIRS, edge=WITH_CERTIFICATE, hostname="new.internal")):
        reload(running, objects, web=web)
        assert server.is_closed()
        server = new_connection()
    assert context.names[-1] == "new.internal"

    assert status_with(stage, reload(running, secured(), web=web), web, context) == 502
    reload(running, [gateway(), WEB], web=web)
    client.send(request())
    assert answered_by(web.accept())


def test_two_services_at_one_address_share_no_connection(stage, web):
    both = route("web", rule("/", "web"), rule("/other", "other"), hosts=())
    running = serve(stage, [*secured(routed=both), service("other"), policy("other", hostname="other.internal")],
                    web=web, other=web)
    client = running.connect().send(request())
    accept_tls(stage, web, tls_server(stage, API)).answer()
    assert client.read_message().status == 200
    client.send(request("/other"))
    with pytest.raises(ssl.SSLError):
        accept_tls(stage, web, tls_server(stage, API))
    assert client.read_message().status == 502


@pytest.mark.parametrize("io", IO)
def test_large_bodies_and_a_stale_connection(stage, web, io):
    running, context, body = serve(stage, secured(), "--io", io, web=web), tls_server(stage, API), os.urandom(6 << 20)
    client = running.connect()
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(client.ask, method="POST", body=body)
        server = accept_tls(stage, web, context)
        assert server.answer(body[::-1]).body == body
        assert answer.result().body == body[::-1]

    client.send(request("/again"))
    server.read_message()
    server.close()
    assert accept_tls(stage, web, context).answer().target == "/again"
    assert client.read_message().status == 200


def say_goodbye(server):
    """Sends the closing alert, and closes without waiting for the other side's."""
    server.socket.setblocking(False)
    with contextlib.suppress(ssl.SSLWantReadError):
        server.socket.unwrap()
    server.close()


@pytest.mark.parametrize("io", IO)
@pytest.mark.parametrize("leave", [say_goodbye, Wire.close])
def test_a_post_is_sent_again_only_if_it_never_reached_the_backend(stage, web, io, leave):
    running, context = serve(stage, secured(), "--io", io, web=web), tls_server(stage, API)
    post = request(method="POST", body="x" * 3000)
    client = running.connect().send(request())
    old = accept_tls(stage, web, context)
    old.answer()
    client.read_message()
    drop_packets(old.socket)
    client.send(post)
    for _ in range(2):
        running.catch_up()
    leave(old)
    new = accept_tls(stage, web, context)
    assert len(new.answer().body) == 3000 and client.read_message().status == 200

    client.send(post)
    new.read_message()
    leave(new)
    assert client.read_message().status == 502


@pytest.mark.parametrize("io", IO)
def test_http2_is_offered_by_alpn(stage, web, io):
    running = serve(stage, secured(protocol="kubernetes.io/h2c"), "--io", io, web=web)
    client = running.connect().send(request())
    wire = accept_tls(stage, web, tls_server(stage, API))
    assert wire.socket.selected_alpn_protocol() == "h2"
    server = H2Peer(wire, client=False)
    seen = server.read_message()
    server.respond(seen.stream, b"hello")
    assert seen[":scheme"] == "https" and client.read_message().body == b"hello"

    client.send(request("/", "Connection: Upgrade", "Upgrade: websocket"))
    tunnel = accept_tls(stage, web, tls_server(stage, API))
    assert tunnel.socket.selected_alpn_protocol() == "http/1.1" and tunnel.read_head()["upgrade"] == "websocket"


def test_a_grpc_server_that_asks_for_a_certificate(stage):
    OURS.issue("gateway").save(stage, "infra/own")
    server = grpc.server(ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler("test", {
        "Who": grpc.unary_unary_rpc_method_handler(lambda _, context: b"".join(context.peer_identities()))})])
    port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials(
        [(API.key_pem.encode(), API.pem.encode())], OURS.pem.encode(), require_client_auth=True))
    server.start()
    stage.cleanup.callback(server.stop, 0)
    calls = route("calls", {"backendRefs": [backend("web")]}, hosts=(), kind="GRPCRoute")
    running = serve(stage, secured(edge=WITH_CERTIFICATE, routed=calls), web=f"127.0.0.1:{port}")
    with grpc_channel(running) as channel:
        assert channel.unary_unary("/test/Who")(b"", timeout=PATIENCE) == b"gateway"


def test_a_terminated_stream_is_encrypted_again(stage, web):
    Pair("db.test").save(stage, "infra/cert")
    running = serve(stage, secured(edge=gateway(tls_listener("db", secret="cert")),
                                   routed=stream("db", "db", "web", hosts=["db.test"])), web=web)
    client = connect_tls(running, "db.test").send("hello")
    server = accept_tls(stage, web, tls_server(stage, API))
    assert server.read(5) == b"hello" and server.socket.selected_alpn_protocol() is None
    server.send("goodbye").close()
    assert client.read_to_end() == b"goodbye"
