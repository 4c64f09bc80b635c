"""One client or one backend that takes all it can. The others are still served."""

import contextlib
import os

import pytest
from h2.exceptions import ProtocolError
from h2.settings import SettingCodes

from gateway.h2peer import H2Peer
from gateway.harness import echoed, point, service, wait_until
from gateway.wire import free_port, head, request
from observe.tools import Scrape, admin
from support import ingress, program

MIB = 1 << 20
EVENTS = head("HTTP/1.1 200 OK", "Content-Type: text/event-stream")
ROUTES = ingress("all", "Prefix /good good", "Prefix /quiet quiet", "Prefix / hog", host=None)
measures_memory = pytest.mark.skipif("MINKE_SANITIZED" in os.environ, reason="a sanitizer keeps what is freed")


@pytest.fixture
def start(stage, backend):
    """Starts a gateway before `hog`. It has one silent stream to another backend, which must outlive the test."""
    streams = []

    def start(hog, *flags, h2c=False, **options):
        artifact = stage.compile(ROUTES, service("hog", appProtocol="grpc" if h2c else "http"),
                                 good=stage.echo(), quiet=backend, hog=hog)
        gateway = stage.serve(artifact, *flags, **options)
        streams.append((gateway.connect().send(request("/quiet")), backend.accept().send(EVENTS)))
        return gateway

    yield start
    for client, upstream in streams:
        upstream.send("still here")
        assert client.read_head().status == 200 and client.read_chunk() == b"still here"


def open_requests(gateway):
    return Scrape(gateway)("minke_open_requests")


@pytest.mark.parametrize("http2", [True, False])
def test_silent_streams_leave_descriptors_for_other_backends_probes_and_reloads(stage, start, http2):
    hog = stage.backend()
    gateway = start(hog, "--connect-timeout", "1m", prefix=["prlimit", "--nofile=200"], workers=2)
    for client in [H2Peer(gateway.connect()) for _ in range(3 if http2 else 0)]:
        for _ in range(100):
            client.request()
    for _ in range(0 if http2 else 100):
        gateway.connect().send(request())
    wait_until(lambda: open_requests(gateway) > 60 and gateway.descriptors() > 150)
    clients = [gateway.connect().send(request("/good")) for _ in range(20)]
    assert all(echoed(client.read_message()) for client in clients)
    assert admin(gateway, "/livez").status == 200
    gateway.reload(ROUTES, good=stage.echo("new"), quiet=hog, hog=hog)
    assert echoed(gateway.get("/good"))["name"] == "new"


def test_at_the_limit_on_clients_the_longest_silent_stream_makes_way(stage, start):
    hog = stage.backend()
    gateway = start(hog, "--max-connections", 6)
    streams = []
    for _ in range(5):
        streams.append((gateway.connect().send(request()), hog.accept().send(EVENTS)))
        for wire in streams[-1]:
            wire.read_head()
    assert echoed(gateway.get("/good"))
    assert streams[0][0].is_closed() and streams[0][1].is_closed()
    streams[-1][1].send("alive")
    assert streams[-1][0].read_chunk() == b"alive"
    assert Scrape(gateway)("minke_request_failures_total", cause="overloaded") >= 1


def files(stage, size, h2c=False):
    (stage.folder / "big").write_bytes(content := os.urandom(size))
    if not h2c:
        return stage.nginx(f"root {stage.folder}; sendfile on;"), content
    port = free_port()
    return stage.start([program("nghttpd"), "--no-tls", "-a", "127.0.0.1", "-d", stage.folder, port], port), content


def stall_downloads(gateway, count):
    client = H2Peer(gateway.connect(), settings={SettingCodes.INITIAL_WINDOW_SIZE: 0})
    return client, [client.request("/big") for _ in range(count)]


def settle(gateway):
    for _ in range(30):
        gateway.catch_up()


@measures_memory
@pytest.mark.parametrize("h2c", [False, True])
@pytest.mark.parametrize("size", [60_000, 400_000], ids=["whole responses", "long responses"])
def test_stalled_downloads_pin_at_most_2_mib_and_then_go_on(stage, start, h2c, size):
    address, content = files(stage, size, h2c)
    gateway = start(address, h2c=h2c)
    assert gateway.get("/big").body == content
    stalled, heads, levels = [], [], []
    for count in (1, 3):  # The first stays stalled, and also pays for the worker's own buffers.
        added = [stall_downloads(gateway, 100) for _ in range(count)]
        heads += [[client.read_head(stream) for stream in streams] for client, streams in added]
        stalled += added
        settle(gateway)
        levels.append(gateway.memory("RssAnon"))
    assert levels[1] - levels[0] < 3 * 2 * MIB
    client = stalled[0][0]
    for got in heads[0][::33]:
        client.h2.increment_flow_control_window(MIB, got.stream)
        client.flush()
        assert client.read_body(got).body == content


@measures_memory
def test_stalled_uploads_pin_at_most_2_mib(stage, start):
    gateway = start(stage.dead_backend().ignore_connections(), "--connect-timeout", "1m")
    levels = []
    for _ in range(3):  # The first also pays for the worker's own buffers.
        client = H2Peer(gateway.connect()).ping()
        sent = sum(client.send_until_blocked(client.request(method="POST", end=False)) for _ in range(100))
        assert sent > MIB // 2
        levels.append(gateway.memory("RssAnon"))
    assert levels[2] - levels[0] < 2 * 2 * MIB


def test_a_few_stalled_uploads_hold_up_no_other(stage, start):
    gateway = start(stage.dead_backend().ignore_connections(), "--connect-timeout", "1m")
    client = H2Peer(gateway.connect()).ping()
    for _ in range(4):
        client.send_until_blocked(client.request(method="POST", end=False))
    stream = client.request("/good", method="POST", end=False)
    client.send_data(stream, bytes(2 * MIB), end=True)
    assert echoed(client.read_message(stream))["size"] == 2 * MIB


@pytest.mark.parametrize("size", [60_000, 400_000], ids=["whole responses", "long responses"])
def test_many_stalled_connections_are_shed_when_buffer_memory_is_short(stage, start, size):
    gateway = start(files(stage, size)[0], "--max-buffer-bytes", 2 * MIB)
    clients = [stall_downloads(gateway, 6) for _ in range(20)]
    gateway.wait_for_log("short of buffer memory")
    with pytest.raises((AssertionError, ConnectionError, EOFError, ProtocolError)):  # A reset, a close or a GOAWAY.
        for client, streams in clients:
            client.h2.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: MIB})
            client.flush()
            for stream in streams:
                client.read_message(stream)
    assert echoed(gateway.get("/good"))


@measures_memory
def test_the_regexes_of_a_table_share_one_budget(stage):
    routes = ingress("regexes", *(f"Regex /.*a.{{30}}x{i}$ web" for i in range(40)), "Prefix / web")
    gateway = stage.serve(stage.compile(routes, web=stage.echo()))
    before = gateway.memory()
    for _ in range(3):
        assert echoed(gateway.get("/" + "".join("ab"[byte & 1] for byte in os.urandom(8000))))
    assert gateway.memory("VmHWM") - before < 40 * MIB


def test_a_route_that_leads_back_ends_with_508(stage):
    address = f"127.0.0.1:{free_port()}"
    gateway = stage.gateway(address, listen=address)
    assert gateway.get("/", "Connection: Via").status == 508
    assert Scrape(gateway)("minke_connections_total") <= 10


def test_a_stream_that_leads_back_ends_too(stage):
    port = free_port()
    gateway = stage.serve(stage.compile(point("back", port=port), back=f"127.0.0.1:{port}"))
    with contextlib.suppress(ConnectionResetError):
        assert gateway.connect(port).is_closed()
    assert Scrape(gateway)("minke_connections_total") <= 10


def test_a_chain_of_other_proxies_is_no_loop(stage):
    vias = ", ".join(["1.1 cache"] * 20 + ["2 minke"] * 3)
    assert stage.gateway(stage.echo()).get("/", f"Via: {vias}").status == 200
