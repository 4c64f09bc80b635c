#!/usr/bin/python3
"""Long checks of the gateway: reloads under load, huge bodies, and the cost of idle connections.

First: cmake --build build --target minke minke-serve

All traffic is on loopback. The exit status is 1 if a target is missed.
"""

import argparse
import contextlib
import os
import queue
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any, Callable

from termination import exit_when_terminated

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from gateway import grpc_peer, h2peer, harness, wire  # type: ignore[import]  # noqa: E402
from support import ingress  # type: ignore[import]  # noqa: E402

MIB = 1 << 20
BLOCK = os.urandom(MIB)
UPGRADE = ("Connection: Upgrade", "Upgrade: websocket")


def report(met: bool, text: str) -> bool:
    print(f"{'ok    ' if met else 'MISSED'} {text}", flush=True)
    return met


def large_table(stage: Any, version: str, backends: dict[str, Any]) -> Any:
    paths = [f"Prefix /{version}{i} web" for i in range(9)]
    sites = [ingress(f"site{i}", *paths, "Prefix /load web", host=f"site{i}.test") for i in range(1000)]
    streams = ingress("streams", "Prefix /test grpc", "Prefix /socket socket", host=None)
    return stage.compile(*sites, streams, harness.service("grpc", appProtocol="grpc"), **backends)


def open_websocket(gateway: Any, backend: Any) -> tuple[Any, Any]:
    client = gateway.connect().send(wire.request("/socket", *UPGRADE))
    upstream = backend.accept()
    upstream.read_message()
    upstream.send(wire.head("HTTP/1.1 101 Switching Protocols", *UPGRADE))
    assert client.read_head().status == 101
    return client, upstream


def reloads(stage: Any, count: int = 1000) -> bool:
    backends = {"web": stage.nginx("return 200 ok;"), "socket": stage.backend(),
                "grpc": stage.own(grpc_peer.GrpcBackend())}
    tables = [large_table(stage, version, backends) for version in "ab"]
    gateway = stage.serve(shutil.copy(tables[1], stage.folder / "served"), workers=2)
    words: queue.Queue[bytes | None] = queue.Queue()
    replies = stage.own(grpc_peer.grpc_channel(gateway)).stream_stream("/test/Chat")(iter(words.get, None))
    command = ["wrk", "-t1", "-c16", "-d20m", "--timeout", "20s", "-H", "Host: site7.test", gateway.url("/load")]
    load = stage.cleanup.enter_context(subprocess.Popen(command, stdout=PIPE, text=True))
    stage.cleanup.callback(load.kill)
    sockets, memory = [], []
    for i in range(count):
        with gateway.reloading():
            shutil.copy(tables[i % 2], stage.folder / "next").replace(gateway.artifact)
        sockets.append(open_websocket(gateway, backends["socket"]))
        words.put(b"%d" % i)
        assert next(replies) == b"%d" % i
        memory.append(gateway.memory() / MIB)
    words.put(None)
    load.send_signal(signal.SIGINT)
    summary = load.communicate()[0]
    alive = sum(client.send("x") and upstream.read(1) == b"x" for client, upstream in sockets)
    errors = re.findall("Socket errors.*|Non-2xx.*", summary)
    requests = int(re.findall(r"(\d+) requests in", summary)[0])
    return report(requests > 0 and not errors and alive == count and gateway.mapped_tables() == 1,
                  f"{count} reloads of 10,002 routes: {requests} requests, {errors or 'no errors'}; {alive} WebSockets "
                  f"and the gRPC stream alive; {gateway.mapped_tables()} table mapped; resident {memory[9]:.1f} MiB "
                  f"after 10, {memory[-1]:.1f} MiB after all")


def read_slowly(read: Callable[[int], bytes], blocks: int) -> None:
    """Starts at 10 MiB a second, and stops for a second after each GiB."""
    for i in range(blocks):
        assert read(MIB) == BLOCK, f"block {i} differs"
        time.sleep(0.1 if i < 20 else 1 if i % 1024 == 0 else 0)


def write_blocks(write: Callable[[bytes], object], blocks: int) -> None:
    for _ in range(blocks):
        write(BLOCK)


def exchange_bodies(backend: Any, blocks: int) -> None:
    upstream = backend.accept()
    upstream.read_head()
    read_slowly(upstream.read, blocks)
    upstream.send(wire.head("HTTP/1.1 200 OK", f"Content-Length: {blocks * MIB}"))
    write_blocks(upstream.socket.sendall, blocks)


def send_and_receive(request: IO[bytes], response: IO[bytes], blocks: int) -> None:
    with request:
        write_blocks(request.write, blocks)
    read_slowly(response.read, blocks)


def bodies(stage: Any, blocks: int = 5 * 1024) -> bool:
    met = True
    for name, flag in [("HTTP/1.1", "--http1.1"), ("HTTP/2", "--http2-prior-knowledge")]:
        backend = stage.backend()
        gateways = [stage.gateway(backend)]
        if name == "HTTP/2":  # A gateway in front, so that HTTP/2 is also spoken to a backend.
            gateways.append(stage.gateway(f"127.0.0.1:{gateways[0].ports['HTTP']}", h2c=True))
        command = ["curl", "-sSf", "--noproxy", "*", flag, "-T", "-", "-H", "Expect:", "-H", "Transfer-Encoding:",
                   "-H", f"Content-Length: {blocks * MIB}", gateways[-1].url("/body")]
        with ThreadPoolExecutor() as pool, subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as curl:
            assert curl.stdin and curl.stdout
            served = pool.submit(exchange_bodies, backend, blocks)
            send_and_receive(curl.stdin, curl.stdout, blocks)
            served.result()
        peak = max(gateway.memory("VmHWM") for gateway in gateways) / MIB
        met &= report(curl.returncode == 0 and peak < 32,
                      f"{blocks / 1024:g} GiB each way over {name}, to slow readers: peak resident {peak:.1f} MiB")
    return met


def bytes_per_idle_connection(gateway: Any, count: int, connect: Callable[[], Any]) -> float:
    assert connect().ask().status == 200
    before = gateway.memory()
    clients = []
    for _ in range(count):
        clients.append(connect())
        assert clients[-1].ask().status == 200
    cost = (gateway.memory() - before) / count
    assert gateway.descriptors() > count and clients[0].ask().status == 200
    return float(cost)


def idle(stage: Any) -> bool:
    nginx = stage.nginx("return 200 ok;")
    plain, secure, http2 = (stage.tls_gateway(nginx, "--idle-timeout", "20m") for _ in range(3))
    cost = bytes_per_idle_connection(plain, 10000, plain.connect)
    context = harness.tls_client()
    over_tls = bytes_per_idle_connection(secure, 500, lambda: secure.connect_tls(context=context))
    over_http2 = bytes_per_idle_connection(http2, 500, lambda: h2peer.H2Peer(http2.connect()))
    return report(cost < 2048, f"10,000 idle HTTP/1.1 connections: {cost:.0f} resident bytes each "
                               f"(of 500 with TLS, {over_tls:.0f}; of 500 with HTTP/2, {over_http2:.0f})")


def main() -> int:
    checks: dict[str, Callable[[Any], bool]] = {"reloads": reloads, "bodies": bodies, "idle": idle}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=checks)
    parser.add_argument("--io", default="epoll", help="as for minke serve")
    options = parser.parse_args()
    exit_when_terminated()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    met = True
    for name in [options.only] if options.only else checks:
        with tempfile.TemporaryDirectory() as folder:
            with contextlib.closing(harness.Stage(Path(folder), ["--io", options.io])) as stage:
                met &= checks[name](stage)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
