"""Random plain-HTTP tables give the same backend in minke and in a real Traefik."""

import contextlib
import http.client
import http.server
import json
import os
import random
import socket
import subprocess
import threading
import time
from urllib.parse import urlsplit

import yaml

from apiserver import running_api_server
from gateway_api.objects import gateway, gateway_class, listener, parent, route, rule
from gateway_api.oracle import failures, random_match, requests
from lint_support import thing
from support import program, shared

TABLES = int(os.environ.get("MINKE_SEEDS", 30))
BACKENDS = "uvw"


@contextlib.contextmanager
def backend_called(name):
    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.send_response_only(200)
            self.send_header("Backend", name)
            self.send_header("Content-Length", "0")
            self.end_headers()
        do_POST = do_GET
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server.server_port
        server.shutdown()


def service_at(name, port):
    endpoints = thing("discovery.k8s.io/v1", "EndpointSlice", f"default/{name}", addressType="FQDN",
                      ports=[{"name": "http", "port": port}],
                      endpoints=[{"addresses": ["127.0.0.1"], "conditions": {"ready": True}}])
    endpoints["metadata"]["labels"] = {"kubernetes.io/service-name": name}
    return [thing("v1", "Service", f"default/{name}", spec={"ports": [{"name": "http", "port": 80}]}), endpoints]


def random_table(rng, number):
    """Its routes have one kind of host, since in Traefik a wildcard's longer path beats a named host."""
    hosts = rng.choice([[f"a.t{number}.test"], [f"*.t{number}.test"]])
    paths = ("/", "/a", "/a/b", "=/a", "=/a/b", "=/a/", "~/ab|/b/?$")
    return [route(f"default/t{number}-{name}", *(rule(random_match(rng, paths), rng.choice(BACKENDS))
                                                 for _ in range(rng.randint(1, 3))),
                  hosts=hosts, parents=[parent("edge")]) for name in "ab"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def ask(connection, request):
    url = urlsplit(request.url)
    connection.request(request.method, url._replace(scheme="", netloc="").geturl(),
                       headers={"Host": url.hostname, **dict(request.headers)})
    response = connection.getresponse()
    response.read()
    return {"backend": response.headers["Backend"]} if response.status == 200 else {"status": response.status}


def wait_for_routers(port, count, process):
    deadline = time.monotonic() + 300
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError, ValueError), contextlib.closing(
                http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/api/rawdata")
            routers = json.load(connection.getresponse()).get("routers", {})
            if sum(name.endswith("@kubernetesgateway") for name in routers) >= count:
                return routers
        time.sleep(0.1)
    raise AssertionError("Traefik did not load the routes")


def untied(routers):
    """The tables whose priorities all differ. Traefik leaves a tie to chance."""
    for number in range(TABLES):
        priorities = [one["priority"] for name, one in routers.items() if f"-t{number}-" in name]
        if len(set(priorities)) == len(priorities):
            yield number


def test_random_tables_agree_with_traefik(minke, tmp_path):
    traefik, crds = program("traefik"), shared("cases/gateway-api/crds")
    routes = [one for number in range(TABLES) for one in random_table(random.Random(number), number)]
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(running_api_server(tmp_path / "server"))
        server.kubectl("apply", "--server-side", "-f", crds)
        server.kubectl("wait", "--for=condition=Established", "crd", "--all", "--timeout=300s")
        web, api = free_port(), free_port()
        objects = [gateway_class("traefik", "traefik.io/gateway-controller"),
                   gateway(listener(port=web), name="default/edge", class_name="traefik"), *routes]
        for name in BACKENDS:
            objects += service_at(name, stack.enter_context(backend_called(name)))
        server.kubectl("create", "-f", "-", stdin=yaml.safe_dump_all(objects))
        process = stack.enter_context(subprocess.Popen(
            [traefik, "--global.checkNewVersion=false", "--global.sendAnonymousUsage=false",
             f"--entryPoints.web.address=127.0.0.1:{web}", f"--entryPoints.traefik.address=127.0.0.1:{api}",
             "--api.insecure=true", "--providers.providersThrottleDuration=10ms", "--providers.kubernetesGateway=true"],
            env={"KUBECONFIG": str(server.kubeconfig)}, stdout=subprocess.DEVNULL))
        stack.callback(process.kill)
        routers = wait_for_routers(api, sum(len(one["spec"]["rules"]) for one in routes), process)
        connection = stack.enter_context(contextlib.closing(http.client.HTTPConnection("127.0.0.1", web)))
        answers = [(request, ask(connection, request))
                   for request in requests(["http"], [f"a.t{number}.test:{web}" for number in untied(routers)])]
    assert len(list(untied(routers))) > TABLES // 2 and {"backend": "u"} in [answer for _, answer in answers]
    assert not failures(minke, minke.write("in.yaml", *objects), answers)
