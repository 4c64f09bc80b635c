#!/usr/bin/python3
"""Writes large, valid inputs for benchmarks. The same seed gives the same bytes.

    generate.py ingresses 10000 FILE       YAML documents, ten Ingresses to a host
    generate.py httproutes 10000 FILE      the same hosts and paths as HTTPRoutes, with their Gateway
    generate.py dump 100 FILE.yaml|.json   a List of this many MiB, as `kubectl get -A` prints one
"""

import argparse
import functools
import json
import random
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

Manifest = dict[str, Any]

WORDS = ["api", "cart", "search", "users", "orders", "media", "admin", "billing", "docs", "feed"]
INGRESSES_PER_HOST = 10
# Each object is rendered once with these marks in it, because PyYAML is slower than what we measure.
APP, TEAM, SUBNET = "APP", "TEAM", "SUBNET"


def metadata(name: str = APP) -> Manifest:
    return {"name": name, "namespace": TEAM,
            "labels": {"app.kubernetes.io/name": APP, "app.kubernetes.io/part-of": TEAM}}


def ingress(words: tuple[str, ...]) -> Manifest:
    host = f"{TEAM}.example.com"
    backend = {"service": {"name": APP, "port": {"number": 80}}}
    paths = [{"path": f"/{APP}/{word}", "pathType": "Prefix", "backend": backend} for word in words]
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": metadata(),
            "spec": {"ingressClassName": "minke", "tls": [{"hosts": [host], "secretName": TEAM}],
                     "rules": [{"host": host, "http": {"paths": paths}}]}}


def gateway() -> Manifest:
    listener = {"name": "https", "port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": "edge"}]},
                "allowedRoutes": {"namespaces": {"from": "All"}}}
    return {"apiVersion": "gateway.networking.k8s.io/v1", "kind": "Gateway",
            "metadata": {"name": "edge", "namespace": "infra"},
            "spec": {"gatewayClassName": "minke", "listeners": [listener]}}


def http_route(words: tuple[str, ...]) -> Manifest:
    rules = [{"matches": [{"path": {"type": "PathPrefix", "value": f"/{APP}/{word}"}}],
              "backendRefs": [{"name": APP, "port": 80}]} for word in words]
    return {"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": metadata(),
            "spec": {"parentRefs": [{"name": "edge", "namespace": "infra"}], "hostnames": [f"{TEAM}.example.com"],
                     "rules": rules}}


def service() -> Manifest:
    return {"apiVersion": "v1", "kind": "Service", "metadata": metadata(),
            "spec": {"type": "ClusterIP", "clusterIP": f"10.{SUBNET}.200", "selector": {"app": APP},
                     "ports": [{"name": "http", "port": 80, "protocol": "TCP", "targetPort": 8080}]}}


def endpoint_slice(pods: int) -> Manifest:
    meta = metadata(f"{APP}-x7k2p")
    meta["labels"]["kubernetes.io/service-name"] = APP
    endpoints = [{"addresses": [f"10.{SUBNET}.{pod + 1}"], "nodeName": f"node-{pod}",
                  "conditions": {"ready": True, "serving": True, "terminating": False},
                  "targetRef": {"kind": "Pod", "name": f"{APP}-{pod}", "namespace": TEAM}} for pod in range(pods)]
    return {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "metadata": meta, "addressType": "IPv4",
            "endpoints": endpoints, "ports": [{"name": "http", "port": 8080, "protocol": "TCP"}]}


def as_stored(manifest: Manifest) -> Manifest:
    """With what `kubectl apply` and the API server add."""
    applied = json.dumps(manifest, separators=(",", ":")) + "\n"
    added = {"creationTimestamp": "2024-05-01T12:00:00Z", "generation": 1, "resourceVersion": "4711",
             "uid": f"uid-{manifest['kind']}-{APP}"}
    if manifest["kind"] != "EndpointSlice":
        added["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": applied}
    return {**manifest, "metadata": {**manifest["metadata"], **added}}


class KubectlDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


KubectlDumper.add_representer(str, KubectlDumper.represent_text)


def document(manifest: Manifest) -> str:
    return "---\n" + str(yaml.dump(manifest, Dumper=KubectlDumper, sort_keys=False))


@functools.cache
def ingress_document(words: tuple[str, ...]) -> str:
    return document(ingress(words))


@functools.cache
def http_route_document(words: tuple[str, ...]) -> str:
    return document(http_route(words))


@functools.cache
def app_items(words: tuple[str, ...], as_json: bool) -> str:
    items = [as_stored(manifest) for manifest in (ingress(words), service(), endpoint_slice(len(words)))]
    if not as_json:
        return str(yaml.dump(items, Dumper=KubectlDumper))
    return ",\n".join(textwrap.indent(json.dumps(item, indent=4, sort_keys=True), " " * 8) for item in items)


def word_lists(seed: int) -> Iterator[tuple[str, ...]]:
    rng = random.Random(seed)
    while True:
        first = rng.randrange(len(WORDS))
        yield tuple((WORDS * 2)[first:first + rng.randint(3, 9)])


def fill(template: str, number: int) -> str:
    return (template.replace(APP, f"app-{number}").replace(TEAM, f"team-{number // INGRESSES_PER_HOST}")
            .replace(SUBNET, f"{number // 256 % 256}.{number % 256}"))


def write_ingresses(path: Path, count: int, seed: int = 1) -> None:
    with path.open("w") as file:
        for number, words in zip(range(count), word_lists(seed)):
            file.write(fill(ingress_document(words), number))


def write_http_routes(path: Path, count: int, seed: int = 1) -> None:
    routes = (fill(http_route_document(words), number) for number, words in zip(range(count), word_lists(seed)))
    path.write_text(document(gateway()) + "".join(routes))


def write_dump(path: Path, mebibytes: int, seed: int = 1) -> None:
    """Ingresses with their Services and EndpointSlices, as JSON if the name ends in .json."""
    as_json = path.suffix == ".json"
    with path.open("w") as file:
        size = file.write('{\n    "apiVersion": "v1",\n    "items": [\n' if as_json else "apiVersion: v1\nitems:\n")
        for number, words in enumerate(word_lists(seed)):
            size += file.write((",\n" if as_json and number else "") + fill(app_items(words, as_json), number))
            if size >= mebibytes << 20:
                break
        file.write('\n    ],\n    "kind": "List"\n}\n' if as_json else "kind: List\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    writers = {"ingresses": write_ingresses, "httproutes": write_http_routes, "dump": write_dump}
    parser.add_argument("what", choices=writers)
    parser.add_argument("size", type=int)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    writers[args.what](args.file, args.size, args.seed)


if __name__ == "__main__":
    main()
