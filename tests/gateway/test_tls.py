"""TLS from clients: the choice of certificate, versions, ALPN, resumption and rotation."""

import ssl

import pytest

from gateway.h2peer import H2Peer
from gateway.harness import TLS_FLAGS, echoed, run, tls_client, wait_until
from support import ingress


def certificate_of(wire):
    return wire.socket.getpeercert(binary_form=True)


def secured(name, host):
    return ingress(name, "Prefix / web", host=host, tls=[{"hosts": [host], "secretName": name}])


def test_sni_picks_the_certificate_and_host_picks_the_route(stage):
    exact, wild = stage.certificate("exact", "a.example.com"), stage.certificate("wild", "*.example.com")
    default = stage.certificate("any", "default")
    artifact = stage.compile(secured("exact", "a.example.com"), secured("wild", "*.example.com"),
                             secured("missing", "other.test"), web=stage.echo())
    gateway = stage.serve(artifact, *TLS_FLAGS, "--default-cert", "tls/default/any", listen=None)
    assert "HTTP" not in gateway.ports and "certificate default/missing is not served" in gateway.log
    for name, expected in [("A.example.com", exact), ("b.example.com", wild), ("c.b.example.com", default),
                           ("example.com", default), ("other.test", default), (None, default)]:
        client = gateway.connect_tls(name)
        assert certificate_of(client) == expected, name
        assert echoed(client.ask(host="a.example.com"))["fields"]["x-forwarded-proto"] == "https"
    with pytest.raises(ssl.SSLError, match="UNRECOGNIZED_NAME"):
        stage.serve(artifact, *TLS_FLAGS).connect_tls("example.com")


def test_alpn(stage):
    gateway = stage.tls_gateway(stage.echo())
    wire = gateway.connect_tls(alpn=["http/1.1", "h2"])
    assert wire.socket.selected_alpn_protocol() == "h2" and H2Peer(wire).ask().status == 200
    wire = gateway.connect_tls(alpn=["http/1.1"])
    assert wire.socket.selected_alpn_protocol() == "http/1.1" and wire.ask().status == 200
    pytest.raises(ssl.SSLError, gateway.connect_tls, alpn=["imap"])


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_session_resumes_on_any_worker_and_after_a_reload_but_under_no_other_name(stage, version):
    gateway, context = stage.tls_gateway(stage.echo(), workers=3), tls_client()
    context.minimum_version = context.maximum_version = version
    first = gateway.connect_tls(context=context)
    first.ask()
    gateway.reload(ingress("new", default="web"), web=stage.echo())
    for _ in range(6):
        assert gateway.connect_tls(context=context, session=first.socket.session).socket.session_reused
    for name in ["other.test", None]:
        stranger = gateway.connect_tls(name, context=context, session=first.socket.session)
        assert not stranger.socket.session_reused and stranger.ask(host="example.com").status == 200


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_old_versions_and_plain_http_are_refused(stage):
    gateway, context = stage.tls_gateway(stage.echo()), tls_client()
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="ALERT_PROTOCOL_VERSION"):
        gateway.connect_tls(context=context)
    assert gateway.get(listener="TLS").body == b"This port speaks HTTPS.\n"


def test_a_handshake_that_stalls_is_closed(stage):
    assert stage.tls_gateway(stage.echo(), "--head-timeout", "200ms").connect("TLS").send("\x16\x03\x01").is_closed()


def test_changed_certificates_are_picked_up_and_bad_ones_are_not(stage):
    stage.certificate("web", "example.com")
    gateway = stage.serve(stage.compile(secured("web", "example.com"), web=stage.echo()), *TLS_FLAGS)
    (old := gateway.connect_tls()).ask()
    with gateway.reloading("default/web has changed"):
        renewed = stage.certificate("web", "example.com")
    stage.certificate("other", "example.com")
    with gateway.reloading("default/web stays as it was"):
        (stage.folder / "tls/default/other/tls.key").replace(stage.folder / "tls/default/web/tls.key")
    assert certificate_of(gateway.connect_tls()) == renewed
    assert old.ask().status == 200


def test_a_certificate_that_came_while_descriptors_were_out_is_read_later(stage):
    stage.certificate("web", "example.com")
    gateway = stage.serve(stage.compile(secured("web", "example.com"), web=stage.echo()), *TLS_FLAGS)
    renewed, folder = stage.certificate("next", "example.com"), stage.folder / "tls/default"
    with gateway.reloading("has changed"), gateway.without_descriptors(), gateway.reloading("Too many open files"):
        (folder / "web").rename(folder / "old")
        (folder / "next").rename(folder / "web")
    # The log tells of it a moment before the workers have it.
    wait_until(lambda: certificate_of(gateway.connect_tls()) == renewed)


def test_openssl_gets_the_whole_chain_and_a_clean_end(stage):
    stage.certificate("issuer", "issuer")
    stage.certificate("any", "example.com")
    files = ["any/tls.key", "any/tls.crt", "issuer/tls.crt"]
    (stage.folder / "all.pem").write_text(
        "\ufeff" + "".join((stage.folder / "tls/default" / name).read_text() for name in files), newline="\r\n")
    gateway = stage.gateway(stage.echo(), *TLS_FLAGS, "--default-cert", "all.pem")
    output = run("openssl", "s_client", "-connect", f"127.0.0.1:{gateway.ports['TLS']}", "-showcerts", "-ign_eof",
                 stdin=b"GET / HTTP/1.0\r\n\r\n")
    assert output.count(b"BEGIN CERTIFICATE") == 2 and b"HTTP/1.1 200 OK" in output and output.endswith(b"closed\n")


def test_a_large_upload(stage):
    client = stage.tls_gateway(stage.echo()).connect_tls()
    assert echoed(client.ask(method="PUT", body=bytes(20 << 20)))["size"] == 20 << 20
