"""Random plain-HTTP tables give the same backend in minke and in a real Traefik."""

import contextlib
import os
import random
from urllib.parse import urlsplit

import yaml

from apiserver import running_api_server
from gateway_api.objects import gateway, gateway_class, listener, parent, route, rule
from gateway_api.oracle import failures, random_match, requests
from real_traefik import backend_called, free_ports, running_traefik, service_at
from support import program, shared

TABLES = int(os.environ.get("MINKE_SEEDS", 30))
BACKENDS = "uvw"


def random_table(rng, number):
    """Its routes have one kind of host, since in Traefik a wildcard's longer path beats a named host."""
    hosts = rng.choice([[f"a.t{number}.test"], [f"*.t{number}.test"]])
    paths = ("/", "/a", "/a/b", "=/a", "=/a/b", "=/a/", "~/ab|/b/?$")
    return [route(f"default/t{number}-{name}", *(rule(random_match(rng, paths), rng.choice(BACKENDS))
                                                 for _ in range(rng.randint(1, 3))),
                  hosts=hosts, parents=[parent("edge")]) for name in "ab"]


def ask(traefik, request):
    url = urlsplit(request.url)
    response = traefik.ask(request.method, url.hostname, url._replace(scheme="", netloc="").geturl(), request.headers)
    return {"backend": response.headers["Backend"]} if response.status == 200 else {"status": response.status}


def untied(routers):
    """The tables whose priorities all differ. Traefik leaves a tie to chance."""
    for number in range(TABLES):
        priorities = [one["priority"] for name, one in routers.items() if f"-t{number}-" in name]
        if len(set(priorities)) == len(priorities):
            yield number


def test_random_tables_agree_with_traefik(minke, tmp_path):
    program("traefik")
    crds = shared("cases/gateway-api/crds")
    routes = [one for number in range(TABLES) for one in random_table(random.Random(number), number)]
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(running_api_server(tmp_path / "server"))
        server.kubectl("apply", "--server-side", "-f", crds)
        server.kubectl("wait", "--for=condition=Established", "crd", "--all", "--timeout=300s")
        web, api = free_ports(2)
        objects = [gateway_class("traefik", "traefik.io/gateway-controller"),
                   gateway(listener(port=web), name="default/edge", class_name="traefik"), *routes]
        for name in BACKENDS:
            objects += service_at(name, stack.enter_context(backend_called(name)))
        server.kubectl("create", "-f", "-", stdin=yaml.safe_dump_all(objects))
        count = sum(len(one["spec"]["rules"]) for one in routes)
        traefik = stack.enter_context(running_traefik(
            server, {"web": web, "traefik": api}, ["--providers.kubernetesGateway=true"],
            lambda routers: sum(name.endswith("@kubernetesgateway") for name in routers) >= count))
        routers = traefik.routers
        answers = [(request, ask(traefik, request))
                   for request in requests(["http"], [f"a.t{number}.test:{web}" for number in untied(routers)])]
    assert len(list(untied(routers))) > TABLES // 2 and {"backend": "u"} in [answer for _, answer in answers]
    assert not failures(minke, minke.write("in.yaml", *objects), answers)
