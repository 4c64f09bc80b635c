"""Backends and clients that fail or stall: retries, timeouts, and running out of descriptors."""

import select

import pytest

from gateway.harness import echoed, wait_until
from gateway.wire import head, request, response
from observe.tools import scrape_when
from support import ingress


def test_statuses_that_the_gateway_makes(stage):
    bucket = ingress("bucket", "Prefix /bucket x")
    bucket["spec"]["rules"][0]["http"]["paths"][0]["backend"] = {"resource": {"kind": "Bucket", "name": "b"}}
    artifact = stage.compile(bucket, ingress("web", "Prefix /dead dead", "Prefix /deaf deaf"),
                             dead=stage.dead_backend(), deaf=stage.dead_backend().ignore_connections())
    client = stage.serve(artifact, "--connect-timeout", "200ms").connect()
    assert [client.ask(path).status for path in ["/unrouted", "/bucket", "/dead", "/deaf"]] == [502, 503, 502, 504]


def test_any_request_goes_elsewhere_after_a_refused_connection(stage):
    gateway = stage.gateway([*(stage.dead_backend() for _ in range(5)), stage.echo()])
    for _ in range(10):
        assert echoed(gateway.get(method="POST", body="x" * 300000))["size"] == 300000


def test_an_endpoint_that_does_not_answer_is_passed_over(stage):
    gateway = stage.gateway([stage.dead_backend().ignore_connections(), stage.echo()], "--connect-timeout", "100ms")
    assert {gateway.get().status for _ in range(8)} == {200}


@pytest.mark.parametrize("method, size, reply, retried", [
    ("GET", 0, "", True), ("PUT", 1000, "", True),
    ("POST", 0, "", False), ("PATCH", 1, "", False), ("PUT", 100000, "", False), ("GET", 0, "HTTP/1.1 2", False)])
def test_a_stale_pooled_connection(gateway, backend, client, method, size, reply, retried):
    client.send(request())
    pooled = backend.accept()
    pooled.answer()
    client.read_message()
    client.send(request(method=method, body="x" * size))
    pooled.read_message()
    pooled.send(reply).close()
    if retried:
        assert backend.accept().answer().body == b"x" * size
    assert client.read_message().status == (200 if retried else 502)
    assert retried or gateway.has_not_dialled(backend)


def test_a_new_connection_that_dies_is_not_retried_at_the_same_endpoint(backend, client):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    upstream.close()
    assert client.read_message().status == 502


def test_a_pooled_connection_that_closes_or_idles_is_dropped(stage, backend):
    gateway = stage.gateway(backend, "--backend-idle-timeout", "200ms")
    client = gateway.connect()
    for backend_ends_it in [True, False]:
        client.send(request(method="POST"))
        upstream = backend.accept()
        upstream.answer()
        assert client.read_message().status == 200
        if backend_ends_it:
            upstream.half_close()
        assert upstream.is_closed()


def test_slow_and_idle_clients(stage):
    gateway = stage.gateway(stage.echo(), *(f"--{what}-timeout=1s" for what in ("head", "idle", "body")))
    (idle := gateway.connect()).ask()
    stalled = gateway.connect().send(request("/", "Content-Length: 2", method="POST"), "x")
    slow, mute = gateway.connect().send("GET / HTTP/1.1\r\nA: "), gateway.connect()
    wait_until(lambda: select.select([slow.send("x").socket], [], [], 0)[0], "an answer, though bytes keep coming")
    assert slow.read_message().status == stalled.read_message().status == 408
    assert mute.is_closed() and idle.is_closed()


def test_silent_backends(stage, backend):
    gateway = stage.gateway(backend, "--response-timeout", "1s", "--body-timeout", "1s")
    clients = []
    for reply in ["", response("whole")[:-1], head("HTTP/1.1 200 OK", "Content-Type: text/event-stream")]:
        clients.append(gateway.connect().send(request()))
        upstream = backend.accept().send(reply)
    no_head, half_body, events = clients
    assert no_head.read_message().status == 504
    pytest.raises(EOFError, half_body.read_message)
    events.read_head()
    assert gateway.get().status == 504, "a request that began later has timed out"
    upstream.send("data: late\n\n")
    assert events.read_chunk() == b"data: late\n\n"


@pytest.mark.parametrize("kind", ["text/plain", "text/event-stream", "application/grpc-web"])
def test_a_client_that_never_reads_is_dropped(stage, backend, kind):
    gateway = stage.gateway(backend, "--body-timeout", "200ms")
    before = gateway.descriptors()
    gateway.connect().send(request("/", f"Content-Type: {kind}"))
    with pytest.raises(ConnectionError):
        backend.accept().send(head("HTTP/1.1 200 OK", f"Content-Type: {kind}"), bytes(64 << 20))
    wait_until(lambda: gateway.descriptors() == before)


def test_a_client_that_pipelines_and_never_reads_is_held_back(client):
    client.socket.settimeout(0.5)
    with pytest.raises(TimeoutError):
        for _ in range(1000):
            client.send(request("/%") * 5000)


@pytest.mark.parametrize("flags, prefix", [
    (["--max-connections", 20], []), ([], ["prlimit", "--nofile=128"]),
    (["--max-connections", 1000], ["prlimit", "--nofile=100"])])
def test_idle_connections_make_way_when_descriptors_run_out(stage, flags, prefix):
    gateway = stage.gateway(stage.echo(), *flags, prefix=prefix)
    busy = gateway.connect().send(request("/", "Content-Length: 2", method="POST"), "x")
    scrape_when(gateway, "minke_open_requests", 1)
    for _ in range(50 if 20 in flags else 120):
        gateway.connect().send("GET / HT")
    assert gateway.get().status == 200
    assert echoed(busy.send("y").read_message())["size"] == 2
    assert gateway.log.count("no room for more connections") == 1
