"""On random Gateways, a running gateway does what `explain` says, and `diff`'s examples replay on two."""

import copy
import os
import random
from urllib.parse import urlsplit

import pytest

from gateway.harness import TLS_FLAGS, echoed, service
from gateway.test_filters import edits, prefix
from gateway_api import objects as api
from gateway_api.objects import with_filter
from gateway_api.oracle import random_route, requests
from gateway_api.test_brute_force import mutated, random_gateway

SEEDS = range(int(os.environ.get("MINKE_SEEDS", 4)))
SERVICES = "uvwz"
OWN_REQUEST_FIELDS = {"host", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "content-length"}
OWN_RESPONSE_FIELDS = {"server", "date", "content-length", "content-type", "location"}


def some(rng, **choices):
    return {name: value for name, value in choices.items() if rng.random() < 0.5}


def random_edits(rng, side):
    one, two, three = rng.sample(["X", "z", "X-New", "Vary"], 3)
    return edits(side, **some(rng, set={one: "set"}, add={two: "added"}, remove=[three]))


def add_filters(rng, rule):
    paths = [{"type": "ReplaceFullPath", "replaceFullPath": "/whole"}]
    if rule["matches"][0]["path"]["type"] == "PathPrefix":
        paths += map(prefix, ["/", "/new", "/new/"])
    moves = some(rng, hostname="moved.test", path=rng.choice(paths))
    filters = [random_edits(rng, "Request"), random_edits(rng, "Response"),
               with_filter("CORS", allowOrigins=["http://*.test"], allowMethods=["*"], exposeHeaders=["X"])]
    rule["filters"] = rng.sample(filters, rng.randint(0, 3))
    if rng.random() < 0.25:
        del rule["backendRefs"]
        rule["filters"].append(with_filter("RequestRedirect", **moves,
                                           **some(rng, scheme="https", port=8443, statusCode=307)))
        return
    if moves:
        rule["filters"].append(with_filter("URLRewrite", **moves))
    if rng.random() < 0.3:
        other = "z" if rule["backendRefs"][0]["name"] != "z" else "u"
        rule["backendRefs"].append(api.backend(rng.choice([other, "gone"]), filters=[random_edits(rng, "Request")]))


def with_filters(rng, listeners, routes):
    routes = copy.deepcopy(routes)
    for route in routes:
        for rule in route["spec"]["rules"]:
            add_filters(rng, rule)
    services = [service(name) for name in SERVICES]
    for one in services:
        one["metadata"]["namespace"] = "shop"
    return [api.gateway(*listeners), *routes, *services]


def serve(stage, objects, backends, *flags):
    stage.certificate("cert", "a.s.test")
    if not (link := stage.folder / "tls/infra").exists():
        link.symlink_to("default")
    return stage.serve(stage.compile(*objects, **backends), *TLS_FLAGS, *flags)


def joined(fields, without):
    values = {}
    for name, value in fields:
        if name not in without:
            values[name] = f"{values[name]},{value}" if name in values else value
    return values


def check(gateway, request, outcome):
    url = urlsplit(request["url"])
    fields = [f"{name}: {value}" for name, value in request.get("headers", {}).items()]
    target = url.path + (f"?{url.query}" if url.query else "")
    try:
        wire = gateway.connect_tls(request.get("sni", url.hostname)) if url.scheme == "https" else gateway.connect()
        answer = wire.ask(target, *fields, method=request["method"], host=url.netloc)
        wire.close()
    except (OSError, EOFError):
        assert outcome.get("closed"), request
        return
    seen = echoed(answer) if answer.status == 200 else None
    fits = [share for share in outcome.get("shares", [outcome])
            if (share["status"] == answer.status if share["status"]
                else seen and share["backend"] and share["backend"]["name"] == seen["name"])]
    assert fits, (request, answer, outcome)
    assert answer["location"] == outcome.get("location"), request
    assert joined(answer.fields, OWN_RESPONSE_FIELDS) == fits[0].get("response_headers", {}), request
    if seen:
        upstream = fits[0]["upstream"]
        query = f"?{upstream['query']}" if "query" in upstream else ""
        assert seen["line"] == f"{request['method']} {upstream['path']}{query} HTTP/1.1", request
        assert seen["fields"]["host"] == upstream["host"], request
        assert joined(seen["fields"].items(), OWN_REQUEST_FIELDS) == upstream.get("headers", {}), request


@pytest.mark.parametrize("seed", SEEDS)
def test_explain_agrees(stage, seed):
    rng = random.Random(seed)
    listeners, routes = random_gateway(rng)
    objects = with_filters(rng, listeners, routes + [random_route(rng, f"shop/s{n}", ["http"]) for n in range(4)])
    gateway = serve(stage, objects, {name: stage.echo(name) for name in SERVICES},
                    "--matcher", ["native", "table"][seed % 2])
    file = stage.minke.write("in.yaml", *objects)
    statuses = set()
    for method, url, headers in rng.sample(requests(["http", "http", "https"], ["a.s.test", "b.s.test", "x.test"]), 60):
        headers = dict(headers) | some(rng, origin=rng.choice(["http://o.test", "http://o.example"]))
        if rng.random() < 0.1:
            method, headers = "OPTIONS", headers | {"access-control-request-method": "PUT"}
        sni = {"sni": "a.s.test"} if url.startswith("https") and rng.random() < 0.3 else {}
        flags = [f"-H{name}: {value}" for name, value in headers.items()] + [f"--sni={name}" for name in sni.values()]
        outcome = stage.minke.json("explain", url, "-X", method, *flags, file)
        check(gateway, {"method": method, "url": url, "headers": headers, **sni}, outcome)
        statuses.add(outcome["status"])
    assert None in statuses and len(statuses) > 1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_examples_of_a_diff_replay(stage, seed):
    rng = random.Random(seed)
    old = random_gateway(rng)
    new = mutated(rng, *old)
    backends = {name: stage.echo(name) for name in SERVICES}
    sides = [serve(stage, with_filters(rng, *side), backends) for side in (old, new)]
    changes = stage.minke.json("diff", *(side.artifact for side in sides), status=1)["changes"]
    assert changes
    for change in changes:
        check(sides[0], change["example"], change["old"])
        check(sides[1], change["example"], change["new"])
