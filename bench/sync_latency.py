#!/usr/bin/python3
"""How long after a write to a real API server the gateway serves it.

Loads 10 routes on each of --hosts hosts, each host with a Service and an EndpointSlice, and starts
`minke sync` and `minke-serve`. Each round then changes one route, and one endpoint. The clock runs
from just before the write is sent until a request through the gateway reaches the new backend.

Needs etcd, kube-apiserver and kubectl on PATH. Exits with 1 if any change takes more than a second.
"""

import argparse
import contextlib
import http.client
import http.server
import json
import os
import re
import ssl
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MINKE_BUILD", ROOT / "build"))
ROUTES_PER_HOST = 10
TARGET_SECONDS = 1.0
PATHS = {"Ingress": "/apis/networking.k8s.io/v1/namespaces/default/ingresses",
         "Service": "/api/v1/namespaces/default/services",
         "EndpointSlice": "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"}

Manifest = dict[str, Any]


def service(name: str) -> Manifest:
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": {"ports": [{"port": 80}]}}


def endpoint_slice(name: str, port: int) -> Manifest:
    return {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "FQDN",
            "metadata": {"name": name, "labels": {"kubernetes.io/service-name": name}},
            "ports": [{"name": "", "port": port}], "endpoints": [{"addresses": ["127.0.0.1"]}]}


def ingress(name: str, host: str, paths: list[str], target: str) -> Manifest:
    backend = {"service": {"name": target, "port": {"number": 80}}}
    rule = {"host": host, "http": {"paths": [{"path": p, "pathType": "Prefix", "backend": backend} for p in paths]}}
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name},
            "spec": {"ingressClassName": "minke", "rules": [rule]}}


def host_objects(host: str, ingress_count: int, port: int) -> list[Manifest]:
    paths = [f"/{host}/route-{i}" for i in range(ROUTES_PER_HOST)]
    return [service(host), endpoint_slice(host, port),
            *(ingress(f"{host}-{i}", host, paths[i::ingress_count], host) for i in range(ingress_count))]


class Api:
    def __init__(self, folder: Path) -> None:
        config = yaml.safe_load((folder / "kubeconfig").read_text())
        self.address = config["clusters"][0]["cluster"]["server"].removeprefix("https://")
        self.tls = ssl.create_default_context(cafile=folder / "certs/apiserver.crt")
        self.headers = {"Authorization": "Bearer " + config["users"][0]["user"]["token"],
                        "Content-Type": "application/apply-patch+yaml"}

    def apply(self, items: list[Manifest]) -> None:
        with contextlib.closing(http.client.HTTPSConnection(self.address, context=self.tls)) as link:
            for item in items:
                path = f"{PATHS[item['kind']]}/{item['metadata']['name']}?fieldManager=bench"
                link.request("PATCH", path, json.dumps(item), self.headers)
                response = link.getresponse()
                answer = response.read()
                assert response.status < 300, answer


@contextlib.contextmanager
def api_server(folder: Path) -> Iterator[Api]:
    script = ROOT / "tests/tools/kube-apiserver.sh"
    subprocess.run([script, "start", folder], check=True, stdout=subprocess.DEVNULL)
    try:
        yield Api(folder)
    finally:
        subprocess.run([script, "stop", folder], check=True)


@contextlib.contextmanager
def running(command: list[str | Path], log: Path) -> Iterator[int]:
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
        try:
            yield process.pid
        finally:
            process.terminate()


def start_backend(status: int) -> int:
    """Its status tells it from the other. Returns its port."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(status)
            self.send_header("Content-Length", "0")
            self.end_headers()

    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def seconds_until(condition: Callable[[], object], start: float) -> float:
    while not condition():
        assert time.monotonic() - start < 600, "timed out"
        time.sleep(0.005)
    return time.monotonic() - start


def time_change(api: Api, item: Manifest, port: int, host: str, path: str) -> float:
    def is_served() -> bool:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as link:
            link.request("GET", path, headers={"Host": host})
            return link.getresponse().status == 202

    assert not is_served()
    time.sleep(0.5)
    start = time.monotonic()
    api.apply([item])
    return seconds_until(is_served, start)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def memory_mib(pid: int, measure: str) -> float:
    return int(re.findall(rf"{measure}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def report_memory(title: str, sync: int) -> None:
    children = [int(pid) for path in Path(f"/proc/{sync}/task").glob("*/children") for pid in path.read_text().split()]
    print(f"{title}: private memory: sync {memory_mib(sync, 'RssAnon'):.0f} MiB, "
          f"its {len(children)} kubectl {sum(memory_mib(child, 'RssAnon') for child in children):.0f} MiB; "
          f"resident in all: {sum(memory_mib(pid, 'VmRSS') for pid in [sync, *children]):.0f} MiB")


def compare_namespaces(folder: Path, count: int) -> None:
    """Memory with no -n and with `count` of them, as the administrator and with rights in those namespaces only."""
    kubectl = ["kubectl", "--kubeconfig", str(folder / "kubeconfig"), "--cache-dir", str(folder / "cache")]
    names = [f"n{i}" for i in range(count)]
    rbac = {"apiVersion": "rbac.authorization.k8s.io/v1"}
    items: list[Manifest] = [{**rbac, "kind": "ClusterRole", "metadata": {"name": name},
                              "rules": [{"apiGroups": ["*"], "resources": kinds, "verbs": ["list", "watch"]}]}
                             for name, kinds in (("all", ["*"]), ("settings", ["ingressclasses", "claims"]))]
    for name in ["", *names]:
        items += [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}] if name else []
        items.append({**rbac, "kind": "RoleBinding" if name else "ClusterRoleBinding",
                      "metadata": {"name": "narrow", "namespace": name},
                      "subjects": [{"kind": "User", "name": "narrow"}],
                      "roleRef": {"kind": "ClusterRole", "name": "all" if name else "settings"}})
    subprocess.run([*kubectl, "create", "-k", ROOT / "schemas/crds"], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([*kubectl, "create", "--validate=false", "-f", "-"], input="\n".join(map(json.dumps, items)),
                   text=True, check=True, stdout=subprocess.DEVNULL)
    config = yaml.safe_load((folder / "kubeconfig").read_text())
    config["users"][0]["user"]["as"] = "narrow"
    (folder / "narrow").write_text(yaml.safe_dump(config))
    flags = [f"--namespace={name}" for name in names]
    runs: list[tuple[str, str, list[str]]] = [("no -n", "kubeconfig", []), (f"{count} -n", "kubeconfig", flags),
                                              (f"{count} -n, with rights only there", "narrow", flags)]
    for index, (title, user, scope) in enumerate(runs):
        artifact = folder / f"{index}.minke"
        with running([BUILD / "minke", "sync", "-o", artifact, "--tls-dir", folder / "tls", "--kubeconfig",
                      folder / user, *scope], folder / "sync.log") as sync:
            seconds_until(artifact.exists, time.monotonic())
            time.sleep(5)
            report_memory(title, sync)


def measure(api: Api, port: int, sync: int, rounds: int, new_backend: int) -> bool:
    changes: dict[str, Callable[[str], tuple[Manifest, str]]] = {
        "route": lambda host: (ingress(f"{host}-0", host, [f"/{host}/route-0", "/new"], "new"), "/new"),
        "endpoint": lambda host: (endpoint_slice(host, new_backend), f"/{host}/route-0"),
    }
    slowest = 0.0
    for index, (name, change) in enumerate(changes.items()):
        cpu_before, times = cpu_seconds(sync), []
        for host in (f"h{index * rounds + i}" for i in range(rounds)):
            item, path = change(host)
            times.append(time_change(api, item, port, host, path))
        print(f"changed {name}: median {statistics.median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms "
              f"of {rounds}; sync's CPU {(cpu_seconds(sync) - cpu_before) / rounds * 1000:.0f} ms each")
        slowest = max(slowest, *times)
    return slowest <= TARGET_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hosts", type=int, default=1000)
    parser.add_argument("--ingresses-per-host", type=int, default=1, choices=range(1, ROUTES_PER_HOST + 1))
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--namespaces", type=int, help="only compare memory with none and with so many -n flags")
    args = parser.parse_args()
    old_backend, new_backend = start_backend(200), start_backend(202)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        artifact, sync_log, serve_log = folder / "routes.minke", folder / "sync.log", folder / "serve.log"
        api = stack.enter_context(api_server(folder))
        if args.namespaces:
            compare_namespaces(folder, args.namespaces)
            return 0
        api.apply([service("new"), endpoint_slice("new", new_backend)])
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(api.apply, (host_objects(f"h{i}", args.ingresses_per_host, old_backend)
                                      for i in range(args.hosts))))

        start = time.monotonic()
        sync = stack.enter_context(running([BUILD / "minke", "sync", "-o", artifact, "--cache-dir", folder / "code",
                                            "--kubeconfig", folder / "kubeconfig"], sync_log))
        print(f"{args.hosts * ROUTES_PER_HOST} routes on {args.hosts} hosts, from a cold start: "
              f"tables after {seconds_until(artifact.exists, start):.1f} s, "
              f"native code after {seconds_until(lambda: sync_log.read_text().count('published') > 1, start):.1f} s")
        stack.enter_context(running([BUILD / "minke-serve", artifact, "--listen", "127.0.0.1:0", "--admin", "off",
                                     "--workers", "1", "--allow-local-backends"], serve_log))
        seconds_until(lambda: "ready: " in serve_log.read_text(), start)
        port = int(re.findall(r"listening for HTTP on \S+:(\d+)", serve_log.read_text())[0])
        met = measure(api, port, sync, args.rounds, new_backend)
        report_memory("at the end", sync)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores; target {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
