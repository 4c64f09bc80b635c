"""Backends by name, the guard on local addresses, IPv6, and the PROXY protocol."""

import contextlib
import socket
import struct
import threading
import time

import pytest

from gateway.harness import echoed, wait_until
from gateway.wire import request
from support import ingress

NAME = "web.default.svc.cluster.local"
A, AAAA = 1, 28


class Dns:
    """Answers for NAME with `addresses`, or not at all while `mute`. `faults` has "mute" or "fail" by type of query."""

    def __init__(self, *addresses, ttl=1):
        self.addresses, self.ttl, self.mute, self.queries = addresses, ttl, False, 0
        self.faults = {}
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.flags = ["--resolver", f"127.0.0.1:{self.socket.getsockname()[1]}"]
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with contextlib.suppress(OSError):
            while True:
                query, peer = self.socket.recvfrom(512)
                self.queries += 1
                if not self.mute and (answer := self._answer(query)):
                    self.socket.sendto(answer, peer)

    def _answer(self, query):
        question = query[12:query.index(0, 12) + 5]
        kind = struct.unpack("!H", question[-4:-2])[0]
        if kind in self.faults:
            return self.faults[kind] == "fail" and query[:2] + struct.pack("!5H", 0x8182, 1, 0, 0, 0) + question
        known = self.addresses and question[:-5] == b"".join(bytes([len(w)]) + w for w in NAME.encode().split(b"."))
        family = socket.AF_INET6 if kind == AAAA else socket.AF_INET
        found = [socket.inet_pton(family, ip) for ip in self.addresses if known and (":" in ip) == (kind == AAAA)]
        records = [struct.pack("!HHHIH", 0xC00C, kind, 1, self.ttl, len(ip)) + ip for ip in found]
        counts = struct.pack("!5H", 0x8180 if known else 0x8183, 1, len(found), 0, 0)
        return query[:2] + counts + question + b"".join(records)

    def close(self):
        self.socket.close()


def by_name(stage, dns, port, *flags, **backends):
    paths = [f"Prefix /{name} {name}" for name in backends]
    artifact = stage.compile(ingress("web", *paths, f"Prefix / web:{port}"), **backends)
    return stage.serve(artifact, *stage.own(dns).flags, *flags)


def test_a_name_is_cached_and_follows_its_ttl(stage):
    old = stage.echo("old")
    stage.echo("new", host="::1", port=old.port)
    dns = Dns("127.0.0.1")
    gateway = by_name(stage, dns, old.port, "--allow-local-backends")
    assert {echoed(gateway.get())["name"] for _ in range(30)} == {"old"}
    assert dns.queries < 30
    dns.addresses = ["::1"]
    wait_until(lambda: echoed(gateway.get())["name"] == "new")
    dns.mute = True
    time.sleep(1.1)
    assert echoed(gateway.get())["name"] == "new"


@pytest.mark.parametrize("address, kind", [("127.0.0.1", A), ("::1", AAAA)])
def test_a_failed_query_beside_an_empty_answer_drops_no_address(stage, address, kind):
    dns = Dns(address)
    gateway = by_name(stage, dns, stage.echo(host=address).port, "--allow-local-backends")
    assert gateway.get().status == 200
    dns.faults = {kind: "fail"}
    wait_until(lambda: echoed(gateway.get()) and f"cannot resolve {NAME}" in gateway.log)
    assert gateway.get().status == 200


@pytest.mark.parametrize("address, other", [("127.0.0.1", AAAA), ("::1", A)])
def test_an_unanswered_query_does_not_hold_up_the_other_family(stage, address, other):
    dns = Dns(address)
    dns.faults = {other: "mute"}  # It is given up after 7 s, and the request after 5 s.
    assert by_name(stage, dns, stage.echo(host=address).port, "--allow-local-backends").get().status == 200


def test_a_name_that_does_not_exist_yet(stage):
    dns = Dns()
    gateway = by_name(stage, dns, stage.echo().port, "--allow-local-backends")
    assert gateway.get().status == 503 and f"cannot resolve {NAME}" in gateway.log
    dns.addresses = ["127.0.0.1"]
    wait_until(lambda: gateway.get().status == 200)


def test_a_silent_resolver_blocks_nobody_else(stage):
    dns = Dns()
    dns.mute = True
    gateway = by_name(stage, dns, 80, "--connect-timeout", "1s", other=stage.echo())
    waiting = gateway.connect().send(request())
    assert gateway.get("/other").status == 200
    assert waiting.read_message().status == 503


def test_local_addresses_from_dns_and_from_objects_need_a_flag(stage, backend):
    assert by_name(stage, Dns("127.0.0.1", "::ffff:127.0.0.1"), backend.port).get().status == 503
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
               "spec": {"clusterIP": "127.0.0.1", "ports": [{"port": backend.port}]}}
    artifact = stage.compile(ingress("web", f"Prefix / web:{backend.port}"), service)
    guarded = stage.serve(artifact)
    assert guarded.get().status == 503 and "--allow-local-backends" in guarded.log
    stage.serve(artifact, "--allow-local-backends").connect().send(request("/allowed"))
    assert backend.accept().read_head().target == "/allowed"


def test_ipv6_on_both_sides(stage):
    client = stage.gateway(stage.echo(host="::1"), listen="[::1]:0").connect(host="::1")
    assert echoed(client.ask(host="[::1]:80"))["fields"]["x-forwarded-for"] == "::1"


V2 = b"\r\n\r\n\0\r\nQUIT\n"
V2_TCP4 = V2 + b"\x21\x11\0\x10" + bytes([192, 0, 2, 7, 192, 0, 2, 8, 0, 1, 0, 2]) + b"\x04\0\1x"


def test_the_proxy_header_names_the_client(stage):
    gateway = stage.tls_gateway(stage.echo(), "--proxy-protocol")
    for header, address in [("PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n", "192.0.2.1"), (V2_TCP4, "192.0.2.7"),
                            ("PROXY TCP6 2001:db8::1 ::1 1 2\r\n", "2001:db8::1"),
                            ("PROXY UNKNOWN\r\n", "127.0.0.1"), (V2 + b"\x20\0\0\0", "127.0.0.1")]:
        plain = gateway.connect().send(header, request()).read_message()
        secure = gateway.connect_tls(wire=gateway.connect("TLS").send(header)).ask()
        assert [echoed(got)["fields"]["x-forwarded-for"] for got in (plain, secure)] == [address] * 2


@pytest.mark.parametrize("text, timeout", [
    (request(), "1h"), ("PROXY TCP4 x y 1 2\r\n", "1h"), ("PROXY TCP4 ", "200ms")], ids=["missing", "bad", "late"])
def test_a_missing_bad_or_late_proxy_header_closes(stage, backend, text, timeout):
    assert stage.gateway(backend, "--proxy-protocol", "--head-timeout", timeout).connect().send(text).is_closed()


def test_a_proxy_header_is_not_believed_unless_asked_for(client):
    assert client.send("PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n").ask().status == 400
