"""Holds the profiles traefik and traefik-nginx to a real Traefik, and diff's examples to it and a real nginx."""

import collections
import contextlib
import json
import os
import random
import re
from urllib.parse import urlsplit

import pytest

import test_nginx_oracle as nginx
from apiserver import install_crds, running_api_server
from lint_support import thing
from real_traefik import backend_called, free_ports, running_traefik, service_at
from support import ingress, program, shared
from traefik import tables

TABLES = int(os.environ.get("MINKE_SEEDS", 25))
INNER_PORT = 8000  # As minke is told it. The real one is any free port.


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program("traefik")
    crds = shared("corpus/migration/traefik+traefik/crds.yaml")
    with running_api_server(tmp_path_factory.mktemp("server")) as running:
        install_crds(running, "-f", crds)
        yield running


def provider_flags(profile, namespace, settings):
    if profile == "traefik-nginx":
        return [f"--providers.kubernetesIngressNGINX.{flag}"
                for flag in (f"watchNamespace={namespace}", "watchIngressWithoutClass=true")]
    flags = [f"--providers.{name}.namespaces={namespace}" for name in ("kubernetesIngress", "kubernetesCRD")]
    flags += [f"--providers.kubernetesIngress.{key}=true" for key in ("strictPrefixMatching", "allowEmptyServices")
              if key in settings]
    if "allowEmptyServices" in settings:
        flags.append("--providers.kubernetesCRD.allowEmptyServices=true")
    if "web" in settings.get("entryPoints", {}):
        flags.append("--entryPoints.web.http.redirections.entryPoint.to=:443")
    return flags


@contextlib.contextmanager
def serving(server, namespace, objects, services, profile, settings):
    """Gives a Traefik that serves the objects, and puts their Services into the list."""
    with contextlib.ExitStack() as stack:
        for name in services:
            objects += service_at(name, stack.enter_context(backend_called(name)), ready=name != "unready")
        # Each provider hands over all its routers at once, and these are sure to give it one.
        objects.append(ingress("last", f"Prefix / {services[0]}", host="last.test"))
        if profile == "traefik":
            objects.append(tables.own_kind("IngressRoute", "last", routes=[
                {"match": "Host(`last-route.test`)", "services": [{"name": services[0], "port": 80}]}]))
        for one in objects:
            one["metadata"]["namespace"] = namespace
        items = [thing("v1", "Namespace", namespace), *objects]
        server.kubectl("create", "--validate=false", "-f", "-",
                       stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        names = ["web", "websecure", "traefik"] + ["inner"] * ("entryPoints" in settings)
        yield stack.enter_context(running_traefik(
            server, dict(zip(names, free_ports(4))),
            ["--entryPoints.websecure.http.tls=true", *provider_flags(profile, namespace, settings)],
            lambda routers: len({name.split("@")[1] for name in routers
                                 if "-last-" in name}) == 1 + (profile == "traefik")))


def said_by_traefik(response):
    if response.status != 200:
        return response.status, response.headers["Location"]
    return tuple(response.headers[name] for name in ("Backend", "Target", "Sent-Host", "Sent-Prefix"))


def said_by_minke(outcome):
    """All that may happen, since a request may go to any of its shares."""
    def said(share):
        if share["status"]:
            return share["status"], outcome.get("location")
        upstream = outcome["upstream"] or {}
        return (share["backend"]["name"],
                upstream.get("path", "") + ("?" + upstream["query"] if "query" in upstream else ""),
                upstream.get("host"), upstream.get("headers", {}).get("x-forwarded-prefix", ""))
    return {said(share) for share in outcome.get("shares", [outcome])}


def agree(outcome, real):
    said = said_by_minke(outcome)
    # An outcome spells out only what its heaviest share is sent.
    return real in said or (outcome["upstream"] is None and real[0] in {one[0] for one in said if one[1] == ""})


def outcomes_of(minke, objects, requests, profile):
    cases = [{"url": f"{'https' if one['https'] else 'http'}://{one['host']}{one['target']}", "method": one["method"],
              "expect": {"status": 599}, **({"headers": one["headers"]} if one["headers"] else {})} for one in requests]
    report = minke.json("test", minke.write("cases.json", json.dumps({"cases": cases})),
                        minke.write("all.yaml", *objects),
                        "--profile", profile)
    return [case["outcome"] for case in report["cases"]]


ENTRY_POINTS = {"inner": {"port": INNER_PORT}}
RUNS = {
    "ingress": ("traefik", [tables.ingresses], {"entryPoints": ENTRY_POINTS}),
    "route": ("traefik", [tables.ingress_routes], {"entryPoints": ENTRY_POINTS}),
    "nginx": ("traefik-nginx", [tables.nginx_ingresses], {}),
    "both": ("traefik", [tables.ingresses, tables.ingress_routes], {
        "strictPrefixMatching": True, "allowEmptyServices": True,
        "entryPoints": {**ENTRY_POINTS, "web": {"redirectToHttps": "permanent"}}}),
}


@pytest.mark.parametrize("namespace", RUNS)
def test_each_request_has_the_fate_that_traefik_gives_it(minke, server, namespace):
    profile, makers, settings = RUNS[namespace]
    rng = random.Random(namespace)
    objects = [one for number in range(TABLES) for make in makers for one in make(rng, number, namespace)]
    objects += tables.shared_objects() * (profile == "traefik")
    objects += [ingress("hostless", "Prefix /b/b x", "Prefix /abababab/a/a/a/a/a/a/a/a w", host=None),
                ingress("default", host=None, default="z")][:1 + len(makers)]
    requests = [tables.random_request(rng, number) for number in range(TABLES) for _ in range(40)]
    for one in requests:
        if "entryPoints" in settings and ":" not in one["host"] and rng.random() < 0.1:
            one.update(host=f"{one['host']}:{INNER_PORT}", entry_point="inner")
    services = ["u", "v", "w", "x", "z", "unready", *sorted(set(re.findall(r"own\d+", json.dumps(objects))))]
    with serving(server, namespace, objects, services, profile, settings) as traefik:
        answers = [said_by_traefik(traefik.ask(**{**one, "headers": one["headers"].items()})) for one in requests]
    if profile == "traefik-nginx":
        # As the server has them, they are dated, and a Service that they lack does not exist.
        objects = [json.loads(server.kubectl("get", "ingress,service,endpointslice", "-n", namespace, "-ojson").stdout)]
    minke.write(".minke.yaml", json.dumps({"traefik": settings}))
    outcomes = outcomes_of(minke, objects, requests, profile)

    known = [one for one in zip(requests, outcomes, answers, strict=True) if not one[1].get("unknown")]
    wrong = [f"{request}\n  minke: {said_by_minke(outcome)} by {(outcome['route'] or {}).get('object')} "
             f"{(outcome['route'] or {}).get('path')}\n  Traefik: {real}"
             for request, outcome, real in known if not agree(outcome, real)]
    assert not wrong, f"{len(wrong)} of {len(known)}:\n" + "\n".join(wrong[:25])
    doubts = collections.Counter(one["reason"][:24] for one in outcomes if one.get("unknown"))
    print(f"{namespace}: {len(known)} of {len(requests)} known, and the rest: {doubts}")
    assert len(known) > len(requests) * 0.85, doubts
    assert {real[0] for _, _, real in known} >= {"u", "v", "w", 400}


@pytest.mark.parametrize("profile", ["traefik", "traefik-nginx"])
def test_the_examples_of_a_move_from_ingress_nginx_replay_on_both(minke, server, tmp_path_factory, profile):
    rng = random.Random(5)
    hosts = {f"h{i}.test": nginx.random_host(rng, f"h{i}.test") for i in range(TABLES)}
    hosts = {host: objects for host, objects in hosts.items() if not nginx.has_twins(nginx.locations_of(objects))}
    servers = "".join(nginx.server_block(host, nginx.locations_of(objects)) for host, objects in hosts.items())
    objects = sum(hosts.values(), [])
    services = [f"s{i}{j}" for i in range(3) for j in range(4)] + [f"default{i}" for i in range(3)]
    with (serving(server, f"to-{profile}", objects, services, profile, {}) as traefik,
          nginx.running_nginx(tmp_path_factory.mktemp("n"), servers) as real_nginx):
        file = minke.write("all.yaml", *(one for one in objects if one["kind"] != "IngressRoute"))
        report = minke.json("diff", file, file, "--old-profile", "ingress-nginx", "--new-profile", profile)
        changes = [one for one in report["changes"]
                   if urlsplit(one["example"]["url"])[:2] in {("http", host) for host in hosts}]
        for change in changes:
            example, url = change["example"], urlsplit(change["example"]["url"])
            target = example["url"].removeprefix(f"http://{url.netloc}")
            real = said_by_traefik(traefik.ask(example["method"], url.netloc, target))
            assert agree(change["new"], real), (change, real)
            # nginx decodes parts of a rewritten Location again, and the model does not.
            if change["old"]["status"] != 302 or "%" not in target:
                assert nginx.as_nginx_would_say(change["old"]) == nginx.ask_nginx(real_nginx, url.netloc,
                                                                                  target), change
    print(f"{profile}: {len(changes)} examples")
    assert len(changes) > TABLES and {"backend", "odd-paths"} <= {one["cause"] for one in changes}
