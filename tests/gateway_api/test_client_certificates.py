"""Listeners that ask clients for certificates."""

import ssl

import pytest
from cryptography.x509 import ExtendedKeyUsageOID

from gateway.h2peer import H2Peer
from gateway.harness import run, tls_client
from gateway_api.edge import IO, connect_tls, https, reload, serve
from gateway_api.objects import gateway, grant, parent, route, rule
from gateway_api.pki import Pair, bundle, refs
from lint_support import thing

WEB = route("web", rule("/", "web"), hosts=())
VERSIONS = [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3]
OURS, THEIRS = Pair(), Pair()


def validation(references=None, **more):
    return {"validation": {"caCertificateRefs": references or refs("ca"), **more}}


def guarded(*authorities, references=None, **more):
    """A Gateway that trusts these authorities, or with none, asks for no certificate."""
    checks = {"tls": {"frontend": {"default": validation(references, **more)}}} if authorities else {}
    return [gateway(https("all"), **checks), WEB, bundle("infra/ca", *authorities)]


def client(stage, pair=None, version=ssl.TLSVersion.TLSv1_3, alpn=None):
    context = tls_client(alpn)
    context.maximum_version = version
    return pair.load_into(stage, context) if pair else context


def is_served(running, context, port=443, **options):
    try:
        return connect_tls(running, "a.test", port, context=context, **options).ask(host="a.test").status == 200
    except (OSError, EOFError):
        return False


@pytest.fixture
def web(stage):
    Pair("a.test").save(stage, "infra/cert")
    return stage.echo()


@pytest.mark.parametrize("io", IO)
def test_only_a_valid_certificate_gets_in(stage, web, io):
    trusted_branch = THEIRS.issue()
    running = serve(stage, guarded(OURS, trusted_branch), "--io", io, web=web)
    good = [OURS.issue("c"), OURS.issue().issue("c"), trusted_branch.issue("c")]
    bad = [None, Pair("c"), THEIRS.issue("c"), THEIRS.issue().issue("c"), OURS.issue("c", days=(-2, -1)),
           OURS.issue("c", usage=ExtendedKeyUsageOID.SERVER_AUTH), OURS.issue("no-authority").issue("c")]
    for version in VERSIONS:
        assert all(is_served(running, client(stage, pair, version)) for pair in good)
        assert not any(is_served(running, client(stage, pair, version)) for pair in bad)
    assert web.requests == len(good) * len(VERSIONS)


def test_a_port_has_its_own_check_or_none(stage, web):
    frontend = {"default": validation(), "perPort": [
        {"port": 444, "tls": validation(refs("other"))}, {"port": 445, "tls": {}},
        {"port": 446, "tls": validation(mode="AllowInsecureFallback")}]}
    ports = (443, 444, 445, 446)
    running = serve(stage, [gateway(*(https(port, port=port) for port in ports), tls={"frontend": frontend}), WEB,
                            bundle("infra/ca", OURS), bundle("infra/other", THEIRS)], ports=ports, web=web)
    for pair, admitted in [(OURS.issue("c"), [443, 445, 446]), (THEIRS.issue("c"), [444, 445, 446]),
                           (None, [445, 446])]:
        assert [port for port in ports if is_served(running, client(stage, pair), port)] == admitted
    said = run("openssl", "s_client", "-connect", f"127.0.0.1:{running.ports['446']}").decode()
    assert "Acceptable client certificate CA names" in said

    for version in VERSIONS:
        anonymous = client(stage, None, version)
        for lenient in (445, 446):
            wire = connect_tls(running, "a.test", lenient, context=anonymous)
            assert wire.ask().status == 200
            assert not is_served(running, anonymous, 443, session=wire.socket.session)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_session_does_not_outlast_a_check(stage, web, version):
    running = serve(stage, guarded(), web=web)
    anonymous, known = client(stage, None, version), client(stage, OURS.issue("c"), version)

    def session_of(context, earlier=None):
        wire = connect_tls(running, "a.test", context=context, session=earlier)
        assert wire.ask().status == 200
        return wire.socket.session, wire.socket.session_reused

    unchecked, _ = session_of(anonymous)
    assert session_of(anonymous, unchecked)[1]
    reload(running, guarded(OURS), web=web)
    assert not is_served(running, anonymous, session=unchecked)

    checked, _ = session_of(known)
    assert not session_of(known, checked)[1]
    reload(running, guarded(THEIRS), web=web)
    assert not is_served(running, known, session=checked)


@pytest.mark.parametrize("alpn", ["http/1.1", "h2"])
def test_an_open_connection_is_held_to_the_newest_check(stage, web, alpn):
    def connect(pair):
        wire = connect_tls(running, "a.test", context=client(stage, pair, alpn=[alpn]))
        peer = H2Peer(wire) if alpn == "h2" else wire
        assert peer.ask().status == 200
        return peer

    def is_turned_away(peer):
        before = web.requests
        # The h2 library takes no body after a GOAWAY.
        status = (peer.read_head(peer.request()) if alpn == "h2" else peer.ask()).status
        getattr(peer, "wire", peer).read_to_end()
        return status == 421 and web.requests == before

    running = serve(stage, guarded(), web=web)
    never_asked = connect(OURS.issue("c"))
    reload(running, guarded(OURS, mode="AllowInsecureFallback"), web=web)
    ours, theirs, late, anonymous = map(connect, [OURS.issue().issue("c"), *[THEIRS.issue("c")] * 2, None])

    reload(running, guarded(OURS), web=web)
    assert ours.ask().status == 200
    assert all(map(is_turned_away, [never_asked, theirs, anonymous]))

    reload(running, guarded(OURS, THEIRS), web=web)
    assert ours.ask().status == late.ask().status == 200

    reload(running, guarded(THEIRS), web=web)
    assert is_turned_away(ours) and late.ask().status == 200


def test_a_connection_serves_no_host_of_another_listener(stage, web):
    listeners = [https("a", "a.test"), https("b", "b.test"), https("open", None, port=444)]
    frontend = {"default": validation(), "perPort": [{"port": 444, "tls": {}}]}
    guarded_route = route("web", rule("/", "web"), hosts=(), parents=[parent(port=443)])
    running = serve(stage, [gateway(*listeners, tls={"frontend": frontend}), guarded_route, bundle("infra/ca", OURS)],
                    ports=(443, 444), web=web)
    assert connect_tls(running, "a.test", context=client(stage, OURS.issue("c"))).ask(host="b.test").status == 421
    assert connect_tls(running, "a.test", 444).ask(host="a.test:443").status == 404
    assert web.requests == 0


def test_an_authority_counts_only_with_its_grant(stage, web):
    references = [*refs("ca"), {**refs("other")[0], "namespace": "pki"}]
    objects = [*guarded(OURS, references=references), bundle("pki/other", THEIRS)]
    running = serve(stage, objects, options=["--skip-invalid"], web=web)
    assert is_served(running, client(stage, OURS.issue("c")))
    assert not is_served(running, client(stage, THEIRS.issue("c")))
    reload(running, [*objects, grant("pki", "infra", "Gateway", "ConfigMap")], web=web)
    assert is_served(running, client(stage, THEIRS.issue("c")))


def test_a_secret_may_be_the_authority_and_no_key_reaches_the_artifact(stage, web):
    pair = Pair("a.test")
    secrets = [thing("v1", "Secret", "infra/ca", stringData={"ca.crt": OURS.key_pem + OURS.pem}),
               thing("v1", "Secret", "infra/cert", stringData={"tls.crt": pair.pem, "tls.key": pair.key_pem})]
    running = serve(stage, [*guarded(THEIRS, references=refs("ca", kind="Secret")), *secrets], web=web)
    assert is_served(running, client(stage, OURS.issue("c")))
    assert not is_served(running, client(stage, THEIRS.issue("c")))
    stored = running.artifact.read_bytes()
    assert OURS.pem.encode() in stored and b"PRIVATE KEY" not in stored


def test_an_authority_that_the_input_lacks_trusts_nobody(stage, web):
    running = serve(stage, guarded(OURS)[:-1], web=web)
    assert "nobody is trusted by ConfigMap/infra/ca" in running.log
    assert not any(is_served(running, client(stage, pair)) for pair in (None, OURS.issue("c")))
