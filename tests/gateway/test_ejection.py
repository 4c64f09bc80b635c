"""Endpoints that keep failing are ejected, probed and restored."""

import collections

import pytest

from gateway import h2peer
from gateway.h2peer import H2Peer
from gateway.harness import echoed, service, wait_until
from gateway.wire import drop_packets, request
from observe.tools import Scrape, admin_json
from support import ingress


def ejected(gateway):
    backends = admin_json(gateway, "/debug/backends")["backends"]
    return [(each["name"], row["address"]) for each in backends for row in each["endpoints"] if row["ejected"]]


def get_until(gateway, text, path="/"):
    wait_until(lambda: echoed(gateway.get(path)) and text in gateway.log, text)


@pytest.mark.parametrize("fault", ["refusing", "deaf", "resetting"])
def test_a_bad_endpoint_is_ejected_and_no_get_fails(stage, fault):
    bad = stage.echo() if fault == "resetting" else stage.dead_backend()
    bad.resetting = True
    if fault == "deaf":
        bad.ignore_connections()
    gateway = stage.gateway([bad, stage.echo("a"), stage.echo("b")], "--connect-timeout", "300ms", workers=2)
    get_until(gateway, f"endpoint {bad.address} of default/web:80 is ejected")
    assert ejected(gateway) == [("web", bad.address)]
    names = collections.Counter(echoed(gateway.get())["name"] for _ in range(100))
    scrape = Scrape(gateway)
    assert min(names["a"], names["b"]) > 20
    assert scrape("minke_backend_errors_total") < 10, "three failures, and a few probes"
    assert scrape("minke_backend_ejections_total") == scrape("minke_backend_ejected_endpoints") == 1


def test_an_ejection_outlasts_a_reload_and_ends_with_a_good_probe(stage):
    bad, good = stage.echo("bad"), stage.echo()
    bad.resetting = True
    gateway = stage.gateway([bad, good])
    get_until(gateway, "is ejected")
    gateway.reload(*stage.catch_all(), web=[stage.echo(), good, bad])
    assert ejected(gateway) == [("web", bad.address)]
    bad.resetting = False
    get_until(gateway, "is back")
    assert ejected(gateway) == [] and Scrape(gateway)("minke_backend_ejected_endpoints") == 0
    wait_until(lambda: echoed(gateway.get())["name"] == "bad")


def test_the_last_endpoint_is_never_ejected(stage):
    endpoints = [stage.echo("a"), stage.echo("b")]
    gateway = stage.gateway(endpoints)
    for each in endpoints:
        each.resetting = True
    assert {gateway.get().status for _ in range(6)} == {502}
    [(_, address)] = ejected(gateway)
    healed = next(each for each in endpoints if each.address == address)
    healed.resetting = False
    assert echoed(gateway.get())["name"] == healed.name, "an ejected one is the last resort"


def test_a_post_that_was_reset_is_not_sent_again(stage):
    endpoints = [stage.echo(), stage.echo()]
    for each in endpoints:
        each.resetting = True
    assert stage.gateway(endpoints).get(method="POST", body="x").status == 502
    assert sum(each.requests for each in endpoints) == 1


def test_one_backend_cannot_have_the_endpoint_of_another_ejected(stage):
    both = stage.echo("both")
    both.resetting = True
    artifact = stage.compile(ingress("all", "Prefix /a a", "Prefix /b b"), service("a"), service("b"),
                             a=[both, stage.echo()], b=[both, stage.echo()])
    gateway = stage.serve(artifact)
    get_until(gateway, "is ejected", "/a")
    assert ejected(gateway) == [("a", both.address)]


def test_a_silent_endpoint_is_ejected_and_its_probes_fail_no_get(stage, backend):
    gateway = stage.gateway([backend, stage.echo()], "--response-timeout", "300ms")
    wait_until(lambda: gateway.get() and "is ejected" in gateway.log)
    wait_until(lambda: echoed(gateway.get()) and (Scrape(gateway)("minke_backend_errors_total") or 0) > 3)


def test_a_machine_that_vanishes_under_a_pooled_connection_fails_no_get(stage):
    lost = stage.echo("lost")
    gateway = stage.gateway([lost, stage.echo()], "--connect-timeout", "500ms")
    wait_until(lambda: echoed(gateway.get())["name"] == "lost")
    for each in [lost, *lost.wires]:
        drop_packets(each.socket)
    wait_until(lambda: echoed(gateway.get()) and Scrape(gateway)("minke_backend_errors_total", cause="unresponsive"))


def test_a_frozen_http2_backend_is_found_by_ping(stage, backend):
    gateway = stage.gateway(backend, "--connect-timeout", "1s", h2c=True)
    client = gateway.connect().send(request("/", "Content-Type: application/grpc", method="POST"))
    upstream = H2Peer(backend.accept(), client=False)
    upstream.read_message()
    h2peer.skip_to_frame(upstream.wire, h2peer.PING)
    assert client.read_message()["grpc-status"] == "14"
    wait_until(lambda: Scrape(gateway)("minke_backend_errors_total", cause="unresponsive") == 1)


def test_a_slow_http2_backend_that_answers_pings_is_left_alone(stage, backend):
    gateway = stage.gateway(backend, "--connect-timeout", "1s", "--head-timeout", "2s", h2c=True)
    client = gateway.connect().send(request())
    upstream = H2Peer(backend.accept(), client=False)
    stream = upstream.read_message().stream
    upstream.expect("PingReceived")
    assert gateway.connect().is_closed(), "a longer timer that began later has fired"
    upstream.respond(stream, b"late")
    assert client.read_message().body == b"late"
