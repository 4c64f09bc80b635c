#!/usr/bin/python3
"""Times lint on HTTPRoutes beside lint on Ingresses, and the proofs on headers beside lint, and prints a table.

First: cmake --build build --target minke

Runs alternate, and each figure is the least of its runs. Targets are judged on CPU time. The exit status is 1 if one
is missed.
"""

import functools
import sys
from pathlib import Path

import yaml

import generate
from generate import APP, TEAM, Manifest
from lint import BUILD, Row, lint, main

VERSION = "gateway.networking.k8s.io/v1"
GATEWAY = {"apiVersion": VERSION, "kind": "Gateway", "metadata": {"name": "edge", "namespace": "infra"},
           "spec": {"gatewayClassName": "minke", "listeners": [
               {"name": "https", "port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": "cert"}]},
                "allowedRoutes": {"namespaces": {"from": "All"}}}]}}


def route_document(matches: list[Manifest]) -> str:
    rules = [{"matches": [match], "backendRefs": [{"name": APP, "port": 80}]} for match in matches]
    route = {"apiVersion": VERSION, "kind": "HTTPRoute", "metadata": generate.metadata(),
             "spec": {"parentRefs": [{"name": "edge", "namespace": "infra"}], "hostnames": [f"{TEAM}.example.com"],
                      "rules": rules}}
    return "---\n" + str(yaml.dump(route, Dumper=generate.KubectlDumper, sort_keys=False))


@functools.cache
def paths_document(words: tuple[str, ...]) -> str:
    return route_document([{"path": {"type": "PathPrefix", "value": f"/{APP}/{word}"}} for word in words])


def write_routes(path: Path, count: int) -> None:
    """The hosts and paths of generate.write_ingresses, with a rule for each path."""
    documents = (generate.fill(paths_document(words), n) for n, words in zip(range(count), generate.word_lists(1)))
    path.write_text(yaml.safe_dump(GATEWAY) + "".join(documents))


def write_header_matches(path: Path, count: int) -> None:
    """All on one path. Half name a header of their own, and half a value of one header."""
    matches = [{"headers": [{"name": f"x-{n}" if n % 2 else "x-tenant", "value": f"v{n}"}]} for n in range(count)]
    documents = (route_document(matches[first:first + 10])
                 .replace(APP, f"app-{first:03}").replace(TEAM, "shop") for first in range(0, count, 10))
    path.write_text(yaml.safe_dump(GATEWAY) + "".join(documents))


def prepare(folder: Path) -> list[Row]:
    routes, ingresses, old, new = (folder / f"{name}.yaml" for name in ("routes", "ingresses", "old", "new"))
    write_routes(routes, 10_000)
    generate.write_ingresses(ingresses, 10_000)
    write_header_matches(old, 200)
    new.write_text(old.read_text().replace("- name: app-100", "- name: other", 1))
    no_proofs = [f"--severity={rule}=off"
                 for rule in ("unreachable-route", "route-takeover", "unproven-route", "redirect-loop")]
    return [Row("10,000 HTTPRoutes", routes, "lint of 10,000 Ingresses", lint(ingresses), 1.5, None),
            Row("200 header matches", old, "lint without its proofs", [*lint(old), *no_proofs], 3, None),
            Row("`diff` of those, with one backend changed", old, "lint", lint(old), 3, None,
                command=[BUILD / "minke", "diff", old, new, "--accept", "backend"])]


if __name__ == "__main__":
    sys.exit(main(__doc__, prepare))
