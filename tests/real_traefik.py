"""A real Traefik on loopback, which follows a real API server, and backends that say what they got."""

import contextlib
import http.client
import http.server
import json
import socket
import ssl
import subprocess
import threading
import time

from lint_support import thing
from support import program


@contextlib.contextmanager
def backend_called(name):
    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.send_response_only(200)
            self.send_header("Backend", name)
            self.send_header("Target", self.requestline.split()[1])
            self.send_header("Sent-Host", self.headers["Host"])
            self.send_header("Sent-Prefix", ",".join(self.headers.get_all("X-Forwarded-Prefix", [])))
            self.send_header("Content-Length", "0")
            self.end_headers()
        do_POST = do_PUT = do_GET
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server.server_port
        server.shutdown()


def service_at(name, port, namespace="default", ready=True):
    endpoints = thing("discovery.k8s.io/v1", "EndpointSlice", f"{namespace}/{name}", addressType="FQDN",
                      ports=[{"name": "http", "port": port}],
                      endpoints=[{"addresses": ["127.0.0.1"], "conditions": {"ready": ready, "serving": ready}}])
    endpoints["metadata"]["labels"] = {"kubernetes.io/service-name": name}
    return [thing("v1", "Service", f"{namespace}/{name}", spec={"ports": [{"name": "http", "port": 80}]}), endpoints]


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_for_routers(port, are_loaded, process):
    deadline = time.monotonic() + 300
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError, ValueError), contextlib.closing(
                http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/api/rawdata")
            routers = json.load(connection.getresponse()).get("routers", {})
            if are_loaded(routers):
                return routers
        time.sleep(0.1)
    raise AssertionError("Traefik did not load the routes")


class Traefik:
    def __init__(self, ports, routers):
        self.ports, self.routers, self.connections = ports, routers, {}

    def ask(self, method, host, target, headers=(), https=False, entry_point=None):
        """The response, with its body read."""
        key = entry_point or ("websecure" if https else "web"), https
        if key not in self.connections:
            address = "127.0.0.1", self.ports[key[0]]
            self.connections[key] = (http.client.HTTPSConnection(*address, context=ssl._create_unverified_context())
                                     if https else http.client.HTTPConnection(*address))
        connection = self.connections[key]
        connection.putrequest(method, target, skip_host=True, skip_accept_encoding=True)
        for name, value in [("Host", host), *headers]:
            connection.putheader(name, value)
        connection.endheaders()
        response = connection.getresponse()
        response.read()
        return response


@contextlib.contextmanager
def running_traefik(server, ports, flags, are_loaded):
    """`ports` has one for each entry point, "traefik" among them. `are_loaded` judges the routers by name."""
    command = [program("traefik"), "--global.checkNewVersion=false", "--global.sendAnonymousUsage=false",
               "--api.insecure=true", "--providers.providersThrottleDuration=10ms", *flags,
               *(f"--entryPoints.{name}.address=127.0.0.1:{port}" for name, port in ports.items())]
    with subprocess.Popen(command, env={"KUBECONFIG": str(server.kubeconfig)}, stdout=subprocess.DEVNULL) as process:
        traefik = Traefik(ports, {})
        try:
            traefik.routers = wait_for_routers(ports["traefik"], are_loaded, process)
            yield traefik
        finally:
            for connection in traefik.connections.values():
                connection.close()
            process.kill()
