"""Each example that `minke diff` prints has the two outcomes that it says, on two running gateways."""

import random
from urllib.parse import urlsplit

import pytest

from gateway.harness import echoed
from support import ingress

PATHS = ["Prefix /", "Prefix /api", "Exact /api", "Prefix /api/v1", "Exact /caf%C3%A9", "Regex /api/[^/]+/x$",
         r"Regex /.*\.png$", "Regex /(?i)API", "Regex /[^a-z/]"]
HOSTS = ["a.example.com", "*.example.com", None]
SERVICES = ["one", "two", "three"]


def kong_objects(pick):
    head = {"apiVersion": "k8s.cdiscount.com/v1alpha1", "metadata": {"name": "kong"}}
    route = {"kongServiceName": "kong", "hosts": [pick(["a.example.com", "*.com", "a.*"])], "paths": ["/k", r"/u/\d+"],
             "methods": pick([["GET"], ["GET", "POST"]]), "stripPath": pick([True, False]),
             "protocols": pick([["http", "https"], ["http", "https"], ["https"]])}
    return [{**head, "kind": "KongService", "spec": {"serviceName": "one", "path": pick(["/", "/v2"])}},
            {**head, "kind": "KongRoute", "spec": route}]


def random_objects(generator):
    pick = generator.choice
    return [*kong_objects(pick),
            *(ingress(f"i{number}", f"{pick(PATHS)} {pick(SERVICES)}", host=pick(HOSTS)) for number in range(7))]


def check(gateway, example, outcome):
    url = urlsplit(example["url"])
    answer = gateway.get(url.path, method=example["method"], host=url.netloc)
    if outcome["status"]:
        assert answer.status == outcome["status"], example
        return
    seen = echoed(answer)
    assert seen["name"] == outcome["backend"]["name"], example
    assert seen["line"] == f"{example['method']} {outcome['upstream']['path']} HTTP/1.1"


@pytest.mark.parametrize("seed", range(4))
def test_examples_replay(stage, seed):
    generator = random.Random(seed)
    backends = {name: stage.echo(name) for name in SERVICES}
    artifacts = [stage.compile(*random_objects(generator), **backends) for _ in range(2)]
    old, new = map(stage.serve, artifacts)
    changes = stage.minke.json("diff", *artifacts, status=1)["changes"]
    plain = [change for change in changes if change["example"]["url"].startswith("http:")]
    assert len(plain) > 5
    for change in plain:
        check(old, change["example"], change["old"])
        check(new, change["example"], change["new"])
