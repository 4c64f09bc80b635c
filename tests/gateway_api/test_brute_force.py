"""On random small Gateways, the matcher and the proofs agree with trying every request."""

import copy
import os
import random
from urllib.parse import urlsplit

import pytest

from gateway_api.objects import gateway, listener
from gateway_api.oracle import Request, failures, random_match, random_route, requests, winner

SEEDS = range(int(os.environ.get("MINKE_SEEDS", 12)))
EVERY = requests(["http", "https"], ["a.s.test", "b.s.test", "c.s.test", "other.test"])


def random_gateway(rng):
    listeners = [listener(), listener("https", rng.choice([None, "*.s.test"]))]
    listeners += rng.sample([listener("one", "a.s.test"), listener("wide", "*.s.test")], rng.randint(0, 2))
    sections = [one["name"] for one in listeners]
    return listeners, [random_route(rng, f"shop/r{number}", sections) for number in range(rng.randint(2, 5))]


def request_of(example):
    return Request(example["method"], example["url"], tuple(example.get("headers", {}).items()))


def written_rule(route):
    return route and (route["object"].split("/")[-1], int(route["field"].split("[")[1].split("]")[0]))


@pytest.mark.parametrize("seed", SEEDS)
def test_winners_and_dead_routes(minke, seed):
    listeners, routes = random_gateway(random.Random(seed))
    file = minke.write("in.yaml", gateway(*listeners), *routes)
    winners = {request: winner(listeners, routes, request) for request in EVERY}
    expected = [(request, {"object": won[0], "backend": won[2]} if won else {"status": 404})
                for request, won in winners.items() if won or request.url.startswith("http:")]
    assert not failures(minke, file, expected)

    for found in minke.json("routes", file)["sets"]:
        for route in found["routes"]:
            assert route["reach"] != "unproven"
            if route["example"]:
                assert winner(listeners, routes, request_of(route["example"]))[:2] == written_rule(route)
    for finding in minke.json("lint", file)["findings"]:
        if finding["rule"] == "unreachable-route":
            host = finding["message"].partition(" for ")[2].partition(" ")[0].replace("*", "c")
            assert not [request for request, won in winners.items() if won and won[:2] == written_rule(finding)
                        and host in ("", urlsplit(request.url).hostname)]


def mutated(rng, listeners, routes):
    listeners, routes = copy.deepcopy((listeners, routes))
    chosen = rng.choice(routes)
    step = rng.randrange(5)
    if step == 0:
        rng.choice(chosen["spec"]["rules"])["matches"] = [random_match(rng)]
    elif step == 1:
        rng.choice(chosen["spec"]["rules"])["backendRefs"][0]["name"] = "z"
    elif step == 2:
        routes.append(random_route(rng, "shop/new", ["http"]))
    elif step == 3:
        listeners.append(listener("new", "b.s.test"))
    else:
        routes.remove(chosen)
    return listeners, routes


@pytest.mark.parametrize("seed", SEEDS)
def test_differences(minke, seed):
    rng = random.Random(seed)
    old = random_gateway(rng)
    new = mutated(rng, *old)
    report = minke.json("diff", *(minke.write(name, gateway(*listeners), *routes)
                                  for name, (listeners, routes) in (("old.yaml", old), ("new.yaml", new))))

    def change(request):
        before, after = winner(*old, request), winner(*new, request)
        return (before and before[:2], after and after[:2]) if (before and before[2]) != (after and after[2]) else None
    assert report["unproven"] == []
    listed = set()
    for one in report["changes"]:
        listed.add(pair := (written_rule(one["old"]["route"]), written_rule(one["new"]["route"])))
        assert change(request_of(one["example"])) == pair
    assert set(map(change, EVERY)) - {None} <= listed
