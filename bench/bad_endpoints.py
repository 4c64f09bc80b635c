"""The part of soak.py in which one endpoint of three goes bad under load."""

import collections
import contextlib
import multiprocessing
import os
import re
import selectors
import signal
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import h2.config  # type: ignore[import]
import h2.connection  # type: ignore[import]
import h2.events  # type: ignore[import]

from gateway import harness, wire  # type: ignore[import]

SETTLING_SECONDS, MEASURED_SECONDS, CLIENTS = 8, 6, 32

# The fault, whether the backend speaks HTTP/2, and flags. HTTP/1 has no PING, so only the response timeout tells
# a frozen process from a slow one.
SCENARIOS: list[tuple[str, bool, list[str]]] = [
    ("black-holed", False, []), ("resetting", False, []), ("frozen", True, []), ("black-holed", True, []),
    ("resetting", True, []), ("frozen", False, ["--response-timeout", "3s"])]


def serve(listener: socket.socket, http2: bool) -> None:
    """Answers every request. After SIGUSR1 it resets instead, and after SIGUSR2 it drops every packet."""
    sessions: dict[socket.socket, Any] = {}
    resetting = []
    signal.signal(signal.SIGUSR1, lambda *_: resetting.append(True))
    signal.signal(signal.SIGUSR2, lambda *_: [wire.drop_packets(each) for each in [listener, *sessions]])
    selector = selectors.DefaultSelector()
    selector.register(listener, selectors.EVENT_READ, listener)

    def accept() -> None:
        peer = listener.accept()[0]
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sessions[peer] = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))
        sessions[peer].initiate_connection()
        selector.register(peer, selectors.EVENT_READ, peer)

    def answer(peer: socket.socket) -> bool:
        data = peer.recv(1 << 16)
        requests = [event for event in (sessions[peer].receive_data(data) if http2 else [])
                    if isinstance(event, h2.events.RequestReceived)]
        if not data or (resetting and (requests or not http2)):
            return False
        for event in requests:
            sessions[peer].send_headers(event.stream_id, [(":status", "200")], end_stream=True)
        peer.sendall(sessions[peer].data_to_send() if http2 else wire.response())
        return True

    while True:
        for key, _ in selector.select():
            if key.data is listener:
                accept()
                continue
            with contextlib.suppress(ConnectionError):
                if answer(key.data):
                    continue
            selector.unregister(key.data)
            del sessions[key.data]
            key.data.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            key.data.close()


class Endpoint:
    def __init__(self, http2: bool) -> None:
        with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
            self.address = f"127.0.0.1:{listener.getsockname()[1]}"
            self.process = multiprocessing.get_context("spawn").Process(target=serve, args=(listener, http2))
            self.process.start()

    def spoil(self, fault: str) -> None:
        signals = {"resetting": signal.SIGUSR1, "black-holed": signal.SIGUSR2, "frozen": signal.SIGSTOP}
        assert self.process.pid
        os.kill(self.process.pid, signals[fault])

    def close(self) -> None:
        self.process.kill()
        self.process.join()


def load(gateway: Any, seconds: float, settling: float = 0) -> collections.Counter[str]:
    """Keeps each client busy, and counts the good and the failed GETs before and after `settling`."""
    counts: collections.Counter[str] = collections.Counter()
    start = time.monotonic()
    with selectors.DefaultSelector() as selector, contextlib.ExitStack() as stack:
        for _ in range(CLIENTS):
            client = stack.enter_context(gateway.connect().send(wire.request()).socket)
            selector.register(client, selectors.EVENT_READ, client)
        while time.monotonic() < start + seconds:
            for key, _ in selector.select(0.1):
                status = re.match(rb"HTTP/1.1 (\d+)", key.data.recv(1 << 16))
                assert status, "the gateway closed a client's connection"
                when = "late" if time.monotonic() > start + settling else "early"
                counts[f"{when} {'good' if status[1] in (b'200', b'204') else 'failed'}"] += 1
                key.data.sendall(wire.request())
    return counts


def run_one(stage: Any, fault: str, http2: bool, flags: list[str]) -> bool:
    """The two gateways run at once, so that whatever else the machine does falls on both alike."""
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        bad = stack.enter_context(contextlib.closing(Endpoint(http2)))
        # nginx plays the good ones, so that the rate does not depend on how many are left.
        ports = [wire.free_port() for _ in range(3)]
        stage.nginx("".join(f"listen 127.0.0.1:{port} {'http2' * http2};" for port in ports) + "return 204;")
        spare, *good = (f"127.0.0.1:{port}" for port in ports)
        gateways = [stage.gateway([third, *good], *flags, h2c=http2, workers=2) for third in (spare, bad)]
        # It must be running before it is sent a signal.
        harness.run("curl", "-fs", *["--http2-prior-knowledge"] * http2, f"http://{bad.address}/")
        list(pool.map(lambda gateway: load(gateway, 1), gateways))
        bad.spoil(fault)
        healthy, faulty = pool.map(
            lambda gateway: load(gateway, SETTLING_SECONDS + MEASURED_SECONDS, SETTLING_SECONDS), gateways)
        for gateway in gateways:
            gateway.stop()
    share = faulty["late good"] / healthy["late good"]
    print(f"{fault:>11} {'HTTP/2' if http2 else 'HTTP/1'} endpoint {' '.join(flags)}: {share:.0%} of the healthy "
          f"{healthy['late good'] / MEASURED_SECONDS:,.0f} GETs a second; {faulty['early failed']} failed in the first "
          f"{SETTLING_SECONDS} s, and {faulty['late failed']} later", flush=True)
    return share > 0.8 and faulty["late failed"] == 0


def run(stage: Any) -> bool:
    return all([run_one(stage, *scenario) for scenario in SCENARIOS])
