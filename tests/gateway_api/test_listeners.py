"""A Gateway's ports, the certificates of its listeners, and its streams."""

import collections
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from gateway.harness import echoed, is_listening, point, tls_client, wait_until
from gateway.wire import Port
from gateway_api.edge import IO, accept_tls, connect_tls, https, reload, serve, stream, tls_listener
from gateway_api.objects import backend, gateway, gateway_class, listener, parent, route, rule
from gateway_api.pki import Pair, tls_server
from support import ingress

WEB = route("web", rule("/", "web"), hosts=())


def tcp(name, port):
    return listener(name, port=port, protocol="TCP")


def shown(wire):
    return wire.socket.getpeercert(True)


@pytest.mark.parametrize("io", IO)
def test_ports_come_and_go_and_the_others_keep_their_connections(stage, io):
    web = stage.echo()
    few, more = [gateway(listener()), WEB], [gateway(listener(), listener("other", port=81)), WEB]
    running = serve(stage, few, "--io", io, ports=(80, 81), web=web)
    assert "81" not in running.ports
    kept = running.connect("80")
    assert kept.ask().status == 200

    other = reload(running, more, web=web).connect("81")
    assert other.ask().status == 200
    first_address = running.ports["81"]

    reload(running, few, web=web)
    assert not is_listening(first_address)
    assert other.ask().status == 421 and other.is_closed()

    assert reload(running, more, web=web).ports["81"] == first_address
    assert running.get(listener="81").status == kept.ask().status == 200


def test_a_port_changes_its_protocol(stage):
    web, raw, pair = stage.echo(), stage.backend(), Pair("a.test").save(stage, "infra/cert")
    running = serve(stage, [gateway(listener()), WEB], web=web)
    plain = running.connect("80")
    assert plain.ask().status == 200

    reload(running, [gateway(https("a", port=80)), WEB], web=web)
    assert plain.ask().status == 421 and plain.is_closed()
    assert shown(connect_tls(running, "a.test", 80)) == pair.der

    reload(running, [gateway(tcp("raw", 80)), stream("raw", "raw", "raw")], raw=raw)
    running.connect("80").send("hello")
    assert raw.accept().read(5) == b"hello"


def test_a_port_without_a_flag_is_on_the_first_host_and_waits_while_it_is_busy(stage):
    busy = stage.own(Port("127.0.0.2").listen())
    objects = [gateway_class(), gateway(listener(), listener("other", port=busy.port)), WEB]
    running = stage.serve(stage.compile(*objects, web=stage.echo()), "--bind", "9=127.0.0.2:0",
                          "--listen", "127.0.0.1:0", listen=None)
    assert f"cannot listen on {busy.address}: Address already in use" in running.log
    assert running.get().status == 200

    def gauge_is(value):
        line = f'minke_port_open{{port="{busy.port}",protocol="HTTP"}} {value}\n'
        return line in running.get("/metrics", listener="admin", host="localhost").body.decode()
    assert gauge_is(0)
    busy.close()
    wait_until(lambda: gauge_is(1))
    assert running.connect(busy.port, "127.0.0.2").ask().status == 200
    assert running.log.count("cannot listen") == 1


def test_a_reload_goes_from_ingresses_to_a_gateway_and_back(stage):
    old, new = stage.echo("old"), stage.echo("new")
    everything = ingress("all", default="web", host=None)
    running = stage.serve(stage.compile(everything, web=old))
    client = running.connect()
    assert echoed(client.ask())["name"] == "old"
    reload(running, [gateway(), WEB], web=new)
    assert echoed(client.ask())["name"] == "new"
    running.reload(everything, web=old)
    assert echoed(client.ask())["name"] == "old"


def test_bind_moves_the_stream_of_an_ingress_table(stage):
    raw = stage.backend()
    running = stage.serve(stage.compile(point("db", port=5432), db=raw), "--bind", "5432=127.0.0.1:0")
    running.connect("TCP").send("hello")
    assert raw.accept().read(5) == b"hello"


def test_what_is_wrong_with_bind(stage):
    artifact, busy = stage.compile(gateway_class(), gateway(), WEB, web="127.0.0.1:1"), stage.backend()
    for value, message in [("80", "PORT=ADDR"), ("0=127.0.0.1:1", "PORT=ADDR"), ("65536=127.0.0.1:1", "PORT=ADDR"),
                           ("80=", "HOST:PORT"), (f"80={busy.address}", "Address already in use")]:
        assert message in stage.minke("serve", artifact, "--admin", "off", "--bind", value, status=2).stderr


def test_the_server_name_picks_the_listener_and_then_one_of_its_certificates(stage):
    names = {"exact": "a.shop.test", "wild": "*.shop.test", "b": "b.shop.test", "rest": "rest.test"}
    pairs = {secret: Pair(name).save(stage, f"infra/{secret}") for secret, name in names.items()}
    listeners = [https("a", "a.shop.test", "exact"), https("wild", "*.shop.test", "rest", "wild", "b"),
                 https("other", None, "rest", port=8443)]
    running = serve(stage, [gateway(*listeners), WEB], ports=(443, 8443), web=stage.echo())
    for name, port, secret in [("a.shop.test", 443, "exact"), ("B.shop.test", 443, "b"), ("c.shop.test", 443, "wild"),
                               ("x.y.shop.test", 443, "rest"), ("a.shop.test", 8443, "rest"), (None, 8443, "rest")]:
        wire = connect_tls(running, name, port)
        assert shown(wire) == pairs[secret].der, name
        assert wire.ask(host=name or "any.test").status == 200
    with pytest.raises(OSError):
        connect_tls(running, "shop.test")


def test_a_listener_has_a_certificate_for_each_type_of_key(stage):
    pairs = {"ECDSA": Pair("a.test").save(stage, "infra/ec"),
             "RSA": Pair("a.test", key=rsa.generate_private_key(65537, 2048)).save(stage, "infra/rsa")}
    running = serve(stage, [gateway(https("a", None, "ec", "rsa")), WEB], web=stage.echo())
    for kind, pair in pairs.items():
        context = tls_client()
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers(f"ECDHE-{kind}-AES128-GCM-SHA256")
        assert shown(connect_tls(running, "a.test", context=context)) == pair.der


@pytest.mark.parametrize("io", IO)
def test_https_and_both_kinds_of_tls_routes_share_a_port(stage, io):
    ours, theirs = Pair("ended.test").save(stage, "infra/ended"), Pair("x.passed.test")
    Pair("web.test").save(stage, "infra/cert")
    ended, passed = stage.backend(), stage.backend()
    running = serve(stage, [
        gateway(https("web", "web.test"), tls_listener("ended", "ended.test", "ended"),
                tls_listener("passed", "*.passed.test")),
        route("web", rule("/", "web"), hosts=(), parents=[parent(sectionName="https-web")]),
        stream("ended", "ended", "ended", hosts=["ended.test"]),
        stream("passed", "passed", "passed", hosts=["*.x.passed.test"])],
        "--io", io, web=stage.echo(), ended=ended, passed=passed)
    assert connect_tls(running, "web.test").ask(host="web.test").status == 200

    client = connect_tls(running, "ended.test", alpn=["h2"])
    assert shown(client) == ours.der and client.socket.selected_alpn_protocol() is None
    ended.accept().send("the server speaks first")
    assert client.read(10) == b"the server"

    context = tls_server(stage, theirs)
    with ThreadPoolExecutor(1) as pool:
        accepted = pool.submit(accept_tls, stage, passed, context)
        client = connect_tls(running, "a.b.x.passed.test").send("hello")
    assert accepted.result().read(5) == b"hello"
    assert shown(client) == theirs.der and context.names == ["a.b.x.passed.test"]

    for name in ("y.passed.test", "nobody.test", None):
        with pytest.raises(OSError) as refusal:
            connect_tls(running, name)
        assert "ALERT" not in str(refusal.value).upper() and "UNRECOGNIZED" not in str(refusal.value)


def test_connections_are_shared_out_by_weight(stage):
    echoes = {name: stage.echo(name) for name in ("heavy", "light", "unused")}
    shares = [backend("heavy", weight=6), backend("light", weight=2), backend("unused", weight=0),
              backend("elsewhere/lost", weight=2)]
    running = serve(stage, [gateway(tcp("raw", 80)), stream("raw", "raw", *shares)],
                    options=["--skip-invalid"], **echoes)
    seen = collections.Counter()
    for _ in range(300):
        try:
            seen[echoed(running.get(listener="80"))["name"]] += 1
        except (EOFError, ConnectionError):
            seen["closed"] += 1
    # Each bound is more than five standard deviations away.
    assert set(seen) == {"heavy", "light", "closed"}
    assert 135 <= seen["heavy"] <= 225 and 24 <= seen["light"] <= 98 and 24 <= seen["closed"] <= 98


def test_an_open_stream_outlives_its_port(stage):
    raw = stage.backend()
    running = serve(stage, [gateway(listener(), tcp("raw", 81)), stream("raw", "raw", "raw")], ports=(80, 81), raw=raw)
    client, server = running.connect("81"), raw.accept()
    reload(running, [gateway(listener())])
    assert not is_listening(running.ports["81"])
    client.send("hello")
    assert server.read(5) == b"hello"
