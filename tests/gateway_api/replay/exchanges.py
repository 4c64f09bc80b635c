"""Sends a line of requests.jsonl through a gateway, and judges what comes of it."""

import collections
import contextlib
import json
import math
import socket
import ssl
import time
import uuid
from urllib.parse import urljoin, urlsplit

import grpc

from gateway.h2peer import H2Peer
from gateway.wire import PATIENCE as SOCKET_PATIENCE, Wire
from gateway_api.replay.pods import MARK, joined
from gateway_api.replay.suite import PATIENCE

CERTIFICATE_REQUEST = 13  # The type of a handshake's message.
Answer = collections.namedtuple("Answer", "status headers seen")


def lowered(headers):
    return {name.lower(): value for name, value in headers.items()}


def as_list(value):
    return value if isinstance(value, list) else [value]


def retry(check, tries=math.inf, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return check()
        except (AssertionError, OSError, EOFError):
            if (tries := tries - 1) == 0 or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


class Exchange:
    def __init__(self, suite, line):
        self.suite, self.request, self.expect = suite, line["request"], line["expect"]
        deployment, port = suite.deployments[line["gateway"]], self.request["port"]
        self.peer = deployment.address, deployment.ports[port]
        is_usual = port == {"http": 80}.get(self.request["scheme"], 443)
        self.host = self.request.get("host", deployment.address + ("" if is_usual else f":{port}"))
        self.headers = lowered(self.request.get("headers", {}))
        if "backend_sets" in self.request:
            self.headers["x-echo-set-header"] = ",".join(map(":".join, self.request["backend_sets"].items()))
        self.channel = None

    def run(self):
        with contextlib.ExitStack() as stack:
            if self.request.get("grpc"):
                options = [("grpc.enable_http_proxy", 0), ("grpc.default_authority", self.host)]
                self.channel = stack.enter_context(grpc.insecure_channel("ipv4:%s:%d" % self.peer, options))
            retry(lambda: [self.check_once() for _ in range(3)])
            if "weights" in self.expect:
                retry(self.check_weights, tries=10)
            if "mirrors" in self.expect:
                retry(self.check_mirrors, tries=5)
            if "header_names_backend" in self.expect:
                for seen in (self.send().seen for _ in range(100)):
                    assert seen["headers"][self.expect["header_names_backend"].lower()] == seen["pod"].split("/")[1]

    @contextlib.contextmanager
    def connect(self):
        sock, messages = socket.create_connection(self.peer, SOCKET_PATIENCE), []
        if self.request["scheme"] != "http":
            context = self.suite.certificates.client(self.request.get("client_certificate"))
            context.set_alpn_protocols(["h2" if self.request.get("protocol") == "h2" else "http/1.1"])
            context._msg_callback = lambda _, direction, version, content, kind, data: messages.append(kind)
            sock = context.wrap_socket(sock, server_hostname=self.request["sni"])
        with sock:
            assert "client_certificate" not in self.request or CERTIFICATE_REQUEST in messages
            yield Wire(sock)

    def send(self, **more_headers):
        request, headers = self.request, self.headers | more_headers
        if self.channel:
            try:
                body = self.channel.unary_unary(request["path"])(b"", SOCKET_PATIENCE, list(headers.items()))
                return Answer(0, {}, json.loads(body))
            except grpc.RpcError as error:
                return Answer(error.code().value[0], {}, None)
        with self.connect() as wire:
            if request["scheme"] == "tls":
                seen = json.loads(wire.read_line())
                assert wire.send("ping\r\n").read_line() == "ping"
                return Answer(200, {}, seen)
            if request.get("protocol") == "websocket":
                return self.exchange_frames(wire)
            if request.get("protocol") in ("h2", "h2c"):
                peer = H2Peer(wire)
                first = {":method": request["method"], ":scheme": request["scheme"], ":authority": self.host,
                         ":path": request["path"]}
                got = peer.read_message(peer.send_fields(1, [*(first | headers).items()], end=True))
            else:
                wire.send(f"{request['method']} {request['path']} HTTP/1.1\r\nHost: {self.host}\r\n",
                          *(f"{name}: {value}\r\n" for name, value in headers.items()), "\r\n")
                got = wire.read_head() if request["method"] == "HEAD" else wire.read_message()
        return Answer(got.status, joined(got.fields), json.loads(got["x-echo"] or "null"))

    def exchange_frames(self, wire):
        got = wire.ask(self.request["path"], "Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13",
                       "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", host=self.host)
        for kind, data in [(0x81, b"text"), (0x82, b"\0\xff")] if got.status == 101 else []:
            wire.send(bytes([kind, 128 | len(data)]), bytes(4), data)
            assert wire.read(2 + len(data)) == bytes([kind, len(data)]) + data
        return Answer(got.status, joined(got.fields), None)

    def check_once(self):
        expect = self.expect
        if "failure" in expect:
            return self.check_failure()
        answer = self.send()
        allowed = as_list(expect.get("grpc_status", expect.get("status", answer.status)))
        assert answer.status in allowed + [408] * (504 in allowed), answer
        assert answer.status not in expect.get("status_not", []), answer
        if "redirect" in expect:
            self.check_redirect(answer.headers["location"])
        if answer.status in (0, 200, 204):
            self.check_response(answer.headers)
            if expect.get("backend", "any") is None:
                assert answer.seen is None, answer
            else:
                self.check_backend(answer.seen)

    def check_failure(self):
        """A refused connection does not count: the listener must be there."""
        in_handshake = self.expect["failure"] == "closed"
        try:
            if in_handshake:
                with self.connect():
                    raise AssertionError("the handshake succeeds")
            raise AssertionError(self.send())
        except (ssl.SSLEOFError, ssl.SSLZeroReturnError, ConnectionResetError, BrokenPipeError, EOFError):
            pass
        except ssl.SSLError as error:
            assert ("EOF" if in_handshake else "ALERT") in error.reason, error

    def check_redirect(self, location):
        wanted = self.expect["redirect"]
        url = urlsplit(urljoin(f"{self.request['scheme']}://{self.host}{self.request['path']}", location))
        actual = {"scheme": url.scheme, "host": url.hostname, "port": url.port, "path": url.path}
        assert wanted.items() <= actual.items(), location
        assert "port" in wanted or url.port in (None, {"http": 80, "https": 443}[url.scheme]), location

    def check_response(self, headers):
        def plain(text):
            return text.replace(" ", "") if self.expect.get("ignore_spaces") else text
        for name, values in lowered(self.expect.get("response_headers", {})).items():
            assert name in headers and plain(headers[name]) in map(plain, as_list(values)), (name, headers)
        assert not {name.lower() for name in self.expect.get("response_absent", [])} & set(headers), headers

    def check_backend(self, seen):
        request, expect = self.request, self.expect
        assert seen, "no backend answers"
        assert "backend" not in expect or seen["pod"] == self.suite.selectors[expect["backend"]], seen
        assert seen["pod"].startswith(expect.get("backend_namespace", "")), seen
        wanted = dict(expect.get("upstream") or {key: request[key] for key in ("host", "path", "headers")
                                                 if key in request})
        if self.channel:  # gRPC's library shows a server neither of the two.
            wanted.pop("host", None)
        elif "method" in request:
            wanted["method"] = request["method"]
        headers = seen.get("headers", {})
        assert lowered(wanted.pop("headers", {})).items() <= headers.items(), seen
        assert not {name.lower() for name in wanted.pop("absent", [])} & set(headers), seen
        assert wanted.items() <= seen.items(), seen

    def check_weights(self):
        counts = collections.Counter(self.send().seen["pod"] for _ in range(500))
        percents = {self.suite.selectors[name]: percent for name, percent in self.expect["weights"].items() if percent}
        assert set(counts) == set(percents), counts
        assert all(abs(counts[pod] / 5 - percent) <= 5 for pod, percent in percents.items()), counts

    def check_mirrors(self):
        mirrors, mark = self.expect["mirrors"], str(uuid.uuid4())
        total = 1 if set(mirrors.values()) == {100} else 500
        assert all(self.send(**{MARK: mark}).status == 200 for _ in range(total))
        for name, percent in mirrors.items():
            marks, share = self.suite.pods[self.suite.selectors[name]].marks, percent / 100

            def is_near():
                assert abs(marks.count(mark) - total * share) <= 3 * math.sqrt(total * share * (1 - share)), name
            retry(is_near, seconds=2)
