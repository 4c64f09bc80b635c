#!/usr/bin/python3
"""Mixed traffic through one gateway on loopback, while its table is reloaded and its backends are killed.

Every body comes back from its backend, with that backend's name, and is compared. The traffic is paced: this
looks for faults that take time, and not for speed. The exit status is 1 if one is found.

Then one endpoint of three is black-holed, frozen or resetting in turn, under as many GETs as the gateway takes. After
the first seconds none may fail, and the rate must stay above 80% of that of a healthy gateway beside it.
"""

import argparse
import collections
import contextlib
import http.client
import multiprocessing
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from termination import exit_when_terminated

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import bad_endpoints  # noqa: E402
from gateway import grpc_peer, harness, wire  # type: ignore[import]  # noqa: E402
from support import ingress  # type: ignore[import]  # noqa: E402

# Who may answer each path. Only "shaky" is ever killed, so only its requests may fail, and then visibly.
ANSWERED_BY = {"/steady": {"steady"}, "/shaky": {"shaky"}, "/moving": {"steady", "other"}}


def mirror(name: str, port: int) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_PUT(self) -> None:
            body = name.encode() + b":" + self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))

        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
            while data := self.connection.recv(65536):
                self.wfile.write(data)
            self.close_connection = True

    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()


class Mirror:
    def __init__(self, name: str) -> None:
        self.name, self.port = name, wire.free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.start()

    def start(self) -> None:
        self.process = multiprocessing.get_context("spawn").Process(target=mirror, args=(self.name, self.port))
        self.process.start()
        harness.wait_until(lambda: harness.is_listening(self.port))

    def close(self) -> None:
        self.process.kill()
        self.process.join()


class Soak:
    def __init__(self, stage: Any, seconds: float) -> None:
        self.stage = stage
        self.shaky = [stage.own(Mirror("shaky")) for _ in range(2)]
        self.tcp_port = wire.free_port()
        backends = {"shaky": self.shaky, "grpc": stage.own(grpc_peer.GrpcBackend()),
                    **{name: stage.own(Mirror(name)) for name in ("steady", "other")}}
        paths = ["Prefix /steady steady", "Regex /sha?ky shaky", "Prefix /test grpc"]
        self.tables = [stage.compile(ingress("all", *paths, f"Prefix /moving {name}", host=None),
                                     harness.service("grpc", appProtocol="grpc"),
                                     harness.point("steady", port=self.tcp_port), **backends)
                       for name in ("steady", "other")]
        stage.certificate("any", "example.com")
        self.gateway = stage.serve(shutil.copy(self.tables[0], stage.folder / "served"), *harness.TLS_FLAGS,
                                   "--default-cert", "tls/default/any", workers=2)
        self.end = time.monotonic() + seconds
        self.counts: collections.Counter[str] = collections.Counter()
        self.levels: list[tuple[int, int]] = []

    def judge(self, kind: str, path: str, sent: bytes, answer: bytes | None) -> None:
        """`answer` is None if the client saw a failure."""
        name, _, body = (answer or b"").partition(b":")
        if answer is None:
            self.counts["failed visibly at a killed backend" if path == "/shaky" else "FAULT: a failed request"] += 1
        elif name.decode(errors="replace") not in ANSWERED_BY[path]:
            self.counts["FAULT: a wrong backend"] += 1
        else:
            self.counts[kind if body == sent else "FAULT: a changed body"] += 1
            self.counts["bytes each way"] += len(sent)

    def http1(self, rng: random.Random, tls: bool = False) -> None:
        ports = self.gateway.ports
        connection = (http.client.HTTPSConnection("127.0.0.1", ports["TLS"], context=harness.tls_client(), timeout=60)
                      if tls else http.client.HTTPConnection("127.0.0.1", ports["HTTP"], timeout=60))
        with contextlib.closing(connection):
            for _ in range(rng.randrange(1, 30)):
                path, sent, answer = rng.choice(list(ANSWERED_BY)), some_bytes(rng), None
                try:
                    connection.request("PUT", path, sent)
                    response = connection.getresponse()
                    body = response.read()
                    answer = body if response.status == 200 else None
                except (OSError, http.client.HTTPException):
                    connection.close()
                self.judge("HTTP/1.1 over TLS" if tls else "HTTP/1.1", path, sent, answer)

    def http2(self, rng: random.Random) -> None:
        path, sent = rng.choice(list(ANSWERED_BY)), some_bytes(rng)
        done = subprocess.run(["curl", "-fs", "--noproxy", "*", "--http2-prior-knowledge", "-X", "PUT",
                               "--data-binary", "@-", self.gateway.url(path)], input=sent, capture_output=True)
        self.judge("HTTP/2", path, sent, done.stdout if done.returncode == 0 else None)

    def tunnel(self, rng: random.Random, kind: str = "WebSocket", listener: str | int = "HTTP") -> None:
        with contextlib.closing(self.gateway.connect(listener)) as client:
            client.send(wire.request("/steady", "Connection: Upgrade", "Upgrade: websocket")).read_head()
            for _ in range(10):
                sent = rng.randbytes(rng.randrange(1, 30_000))
                self.judge(f"{kind} messages", "/steady", sent, b"steady:" + client.send(sent).read(len(sent)))
                time.sleep(0.3)

    def grpc(self, rng: random.Random) -> None:
        words = [some_bytes(rng) for _ in range(5)]
        with grpc_peer.grpc_channel(self.gateway) as channel:
            for sent, reply in zip(words, channel.stream_stream("/test/Chat")(iter(words)), strict=True):
                self.judge("gRPC messages", "/steady", sent, b"steady:" + reply)

    def abandon(self, rng: random.Random) -> None:
        with contextlib.closing(self.gateway.connect()) as client:
            request = b"PUT /steady HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\nnot all of it"
            client.send(request[:rng.randrange(len(request))])
        self.counts["abandoned requests"] += 1

    def reload(self, rng: random.Random) -> None:
        self.tables.reverse()
        with self.gateway.reloading():
            shutil.copy(self.tables[0], self.stage.folder / "next").replace(self.gateway.artifact)
        self.counts["reloads"] += 1
        self.levels.append((self.gateway.memory(), self.gateway.descriptors()))

    def kill_backend(self, rng: random.Random) -> None:
        victim = rng.choice(self.shaky)
        victim.close()
        victim.start()
        self.counts["backends killed"] += 1

    def repeat(self, action: Callable[[random.Random], None], pause: float) -> None:
        rng = random.Random(str(pause))
        while time.monotonic() < self.end:
            action(rng)
            time.sleep(pause)

    def run(self) -> bool:
        actions: list[tuple[Callable[[random.Random], None], float]] = [
            (self.http1, 0.4), (lambda rng: self.http1(rng, tls=True), 0.7), (self.http2, 0.6), (self.tunnel, 0.1),
            (lambda rng: self.tunnel(rng, "TCP", self.tcp_port), 0.2),
            (self.grpc, 0.9), (self.abandon, 0.3), (self.reload, 1), (self.kill_backend, 10)]
        with ThreadPoolExecutor(len(actions)) as pool:
            list(pool.map(lambda action: self.repeat(*action), actions))
        for what, count in sorted(self.counts.items()):
            print(f"{count:>14,} {what}")
        quarter = len(self.levels) // 4
        early, late = ([statistics.median(column) for column in zip(*part)]
                       for part in (self.levels[quarter:2 * quarter], self.levels[-quarter:]))
        print(f"second quarter: {early[0] / 2**20:.1f} MiB, {early[1]:.0f} descriptors; "
              f"last quarter: {late[0] / 2**20:.1f} MiB, {late[1]:.0f} descriptors")
        level = late[0] < 1.1 * early[0] and late[1] < early[1] + 10
        return level and not any(what.startswith("FAULT") for what in self.counts)


def some_bytes(rng: random.Random) -> bytes:
    return rng.randbytes(rng.randrange(rng.choice([10, 1000, 20_000, 300_000])))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=20, help="of mixed traffic; 0 skips it")
    parser.add_argument("--io", default="epoll", help="as for minke serve")
    options = parser.parse_args()
    exit_when_terminated()
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(harness.Stage(Path(folder), ["--io", options.io])) as stage:
            sound = options.minutes == 0 or Soak(stage, 60 * options.minutes).run()
            return 0 if bad_endpoints.run(stage) and sound else 1


if __name__ == "__main__":
    sys.exit(main())
