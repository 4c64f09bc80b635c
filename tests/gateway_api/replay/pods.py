"""The suite's backends. Each answers with its name and all that it saw, as JSON."""

import base64
import contextlib
import hashlib
import json
import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc

from gateway.h2peer import H2Peer
from gateway.wire import Port, Wire, head, response
from gateway_api.replay.certificates import APP, INFRA

MARK = "x-replay-mark"  # A request's header, by which a pod counts the copies that it gets.


def joined(fields):
    headers = {}
    for name, value in fields:
        headers[name] = f"{headers[name]},{value}" if name in headers else value
    return headers


def tls_facts(sock):
    if not isinstance(sock, ssl.SSLSocket):
        return {"tls": False}
    client = sock.getpeercert()
    return {"tls": True, "sni": sock.sni, "client_certificate": client and f"{INFRA}/{client['subject'][0][0][1]}"}


def echo_frames(wire, key):
    """WebSocket, for frames of under 126 bytes."""
    digest = hashlib.sha1((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").encode()).digest()
    wire.send(head("HTTP/1.1 101 Switching Protocols", "Connection: Upgrade", "Upgrade: websocket",
                   f"Sec-WebSocket-Accept: {base64.b64encode(digest).decode()}"))
    while True:
        kind, size = wire.read(2)
        mask = wire.read(4)
        wire.send(bytes([kind, size & 127]), bytes(byte ^ mask[i % 4] for i, byte in enumerate(wire.read(size & 127))))


class Pod(grpc.GenericRpcHandler):
    """`name` is "NAMESPACE/APP". `ports` says where each of its target ports is on loopback."""

    def __init__(self, stage, name, certificates):
        self.stage, self.name, self.marks = stage, name, []
        namespace, app = name.split("/")
        passthrough = f"{namespace}/tls-passthrough-checks-certificate"
        if app.startswith("grpc-"):
            self.ports = {3000: self._listen_for_grpc()}
        elif app.startswith("tls-"):
            context = certificates.server(passthrough if namespace == APP else f"{INFRA}/tls-checks-certificate",
                                          verifies_clients="client-cert" in app)
            self.ports = {8443: self._listen(self._http1, context)}
        elif app.startswith("tcp-"):
            self.ports = {3000: self._listen(self._greet),
                          8443: self._listen(self._greet, certificates.server(passthrough))}
        else:
            self.ports = {3000: self._listen(self._http1), 3001: self._listen(self._http2)}

    def _listen(self, speak, context=None):
        port = self.stage.own(Port().listen())
        port.socket.settimeout(None)
        self.stage.cleanup.callback(port.socket.shutdown, socket.SHUT_RDWR)

        def serve(sock):
            with contextlib.suppress(OSError, EOFError):
                with context.wrap_socket(sock, server_side=True) if context else sock as ready:
                    wire = Wire(ready)
                    ready.settimeout(None)
                    speak(wire)

        def accept_all():
            with contextlib.suppress(OSError):
                while True:
                    threading.Thread(target=serve, args=[port.socket.accept()[0]], daemon=True).start()

        threading.Thread(target=accept_all, daemon=True).start()
        return port.port

    def _echo(self, wire, method, host, path, fields):
        """The response's fields. What was seen is one of them, since the answer to HEAD has no body."""
        headers = joined(fields)
        self.marks.append(headers.get(MARK))
        if path.endswith("?delay=1s"):
            time.sleep(1)
        seen = {"pod": self.name, "method": method, "host": host, "path": path, "headers": headers}
        asked = [tuple(one.split(":")) for one in headers.get("x-echo-set-header", "").split(",") if one]
        return [("x-echo", json.dumps(seen | tls_facts(wire.socket))), *asked]

    def _http1(self, wire):
        while True:
            got = wire.read_message()
            if got.target == "/ws":
                return echo_frames(wire, got["sec-websocket-key"])
            fields = self._echo(wire, got.line.split()[0], got["host"], got.target, got.fields)
            wire.send(response("", *(f"{name}: {value}" for name, value in fields)))

    def _http2(self, wire):
        peer = H2Peer(wire, client=False)
        while True:
            got = peer.read_message()
            fields = self._echo(wire, got[":method"], got[":authority"], got[":path"], got.fields)
            peer.respond(got.stream, b"", *fields)

    def _greet(self, wire):
        wire.send(json.dumps({"pod": self.name} | tls_facts(wire.socket)), "\r\n")
        while True:
            wire.send(wire.read_line(), "\r\n")

    def _listen_for_grpc(self):
        server = grpc.server(ThreadPoolExecutor(2), [self])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        self.stage.cleanup.callback(server.stop, 0)
        return port

    def service(self, call):
        seen = {"pod": self.name, "path": call.method, "headers": joined(call.invocation_metadata)}
        return grpc.unary_unary_rpc_method_handler(lambda *_: json.dumps(seen).encode())
