#!/usr/bin/python3
"""How soon, and at what cost, `minke sync` follows a real API server.

An application is an Ingress, a Service and an EndpointSlice. The first --hosts applications have 10 routes each.

Delay: each round changes a route, or an endpoint. The clock runs from just before the write is sent, on an open
connection, until a request through the gateway reaches the new backend. It is compared with the write's round trip.

Cost: applications of one route are added, up to --applications, and `sync` starts again. Its CPU for one pod's change
is compared with its CPU up to the first artifact, which leaves out LLVM.

The artifact lies in memory, as in deploy/. Needs etcd, kube-apiserver and kubectl on PATH.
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
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from termination import exit_when_terminated

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MINKE_BUILD", ROOT / "build"))
ROUTES_PER_HOST = 10
WRITERS = 16
PATHS = {"Ingress": "/apis/networking.k8s.io/v1/namespaces/default/ingresses",
         "Service": "/api/v1/namespaces/default/services",
         "EndpointSlice": "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices"}

Manifest = dict[str, Any]


def service(name: str) -> Manifest:
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name},
            "spec": {"clusterIP": "None", "ports": [{"port": 80}]}}


def endpoint_slice(name: str, port: int) -> Manifest:
    return {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "FQDN",
            "metadata": {"name": name, "labels": {"kubernetes.io/service-name": name}},
            "ports": [{"name": "", "port": port}], "endpoints": [{"addresses": ["127.0.0.1"]}]}


def ingress(name: str, host: str, paths: list[str], target: str) -> Manifest:
    backend = {"service": {"name": target, "port": {"number": 80}}}
    rule = {"host": host, "http": {"paths": [{"path": p, "pathType": "Prefix", "backend": backend} for p in paths]}}
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name},
            "spec": {"ingressClassName": "minke", "rules": [rule]}}


def own_paths(host: str) -> list[str]:
    return [f"/{host}/route-{i}" for i in range(ROUTES_PER_HOST)]


def application(host: str, paths: list[str], port: int) -> list[Manifest]:
    return [service(host), endpoint_slice(host, port), ingress(host, host, paths, host)]


class Api:
    def __init__(self, folder: Path) -> None:
        config = yaml.safe_load((folder / "kubeconfig").read_text())
        self.address = config["clusters"][0]["cluster"]["server"].removeprefix("https://")
        self.tls = ssl.create_default_context(cafile=folder / "certs/apiserver.crt")
        self.headers = {"Authorization": "Bearer " + config["users"][0]["user"]["token"],
                        "Content-Type": "application/json"}

    def connect(self) -> contextlib.closing[http.client.HTTPSConnection]:
        return contextlib.closing(http.client.HTTPSConnection(self.address, context=self.tls))

    def send(self, link: http.client.HTTPSConnection, method: str, path: str, item: Manifest) -> None:
        link.request(method, path, json.dumps(item).encode(), self.headers)
        response = link.getresponse()
        answer = response.read()
        assert response.status < 300, answer

    def replace(self, link: http.client.HTTPSConnection, item: Manifest) -> None:
        self.send(link, "PUT", f"{PATHS[item['kind']]}/{item['metadata']['name']}", item)

    def create(self, items: list[Manifest]) -> None:
        def create_share(first: int) -> None:
            with self.connect() as link:
                for item in items[first::WRITERS]:
                    self.send(link, "POST", PATHS[item["kind"]], item)

        with ThreadPoolExecutor(WRITERS) as pool:
            list(pool.map(create_share, range(WRITERS)))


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
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            self.send_response_only(status)
            self.send_header("Content-Length", "0")
            self.end_headers()

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def seconds_until(condition: Callable[[], object], start: float, pause: float = 0.005) -> float:
    while not condition():
        assert time.monotonic() - start < 60, "timed out"
        time.sleep(pause)
    return time.monotonic() - start


def time_change(api: Api, item: Manifest, port: int, host: str, path: str) -> tuple[float, float]:
    """The seconds until the write is answered, and until it is served."""
    with api.connect() as link, contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as gateway:
        def is_served() -> bool:
            gateway.request("GET", path, headers={"Host": host})
            response = gateway.getresponse()
            response.read()
            return response.status == 202

        assert not is_served()
        link.connect()
        time.sleep(0.3)
        start = time.monotonic()
        api.replace(link, item)
        return time.monotonic() - start, seconds_until(is_served, start, pause=0.0005)


def cpu_seconds(pid: int) -> float:
    """Of all its threads, ended ones too. The number is that of clock_getcpuclockid."""
    return time.clock_gettime(~pid << 3 | 2)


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


@contextlib.contextmanager
def synced(folder: Path, artifact: Path) -> Iterator[tuple[int, float]]:
    """A `minke sync` that has published its machine code: its process, and its CPU up to its first artifact."""
    log, start = folder / "sync.log", time.monotonic()
    artifact.unlink(missing_ok=True)
    with running([BUILD / "minke", "sync", "-o", artifact, "--cache-dir", folder / "code",
                  "--kubeconfig", folder / "kubeconfig"], log) as sync:
        tables = seconds_until(artifact.exists, start, pause=0.001)
        first_cpu = cpu_seconds(sync)
        code = seconds_until(lambda: re.search(r"published .* sets?\n", log.read_text()), start)
        print(f"  tables after {tables:.1f} s, native code after {code:.1f} s")
        yield sync, first_cpu


def measure_delay(api: Api, folder: Path, artifact: Path, rounds: int, new_backend: int) -> None:
    changes: dict[str, Callable[[str], tuple[Manifest, str]]] = {
        "a route": lambda host: (ingress(host, host, [*own_paths(host)[1:], "/new"], "new"), "/new"),
        "an endpoint": lambda host: (endpoint_slice(host, new_backend), own_paths(host)[0]),
    }
    log = folder / "serve.log"
    with synced(folder, artifact), running([BUILD / "minke-serve", artifact, "--listen", "127.0.0.1:0", "--admin",
                                            "off", "--workers", "1", "--allow-local-backends"], log):
        seconds_until(lambda: "ready: " in log.read_text(), time.monotonic())
        port = int(re.findall(r"listening for HTTP on \S+:(\d+)", log.read_text())[0])
        for index, (name, change) in enumerate(changes.items()):
            times = []
            for host in (f"h{index * rounds + i}" for i in range(rounds)):
                item, path = change(host)
                times.append(time_change(api, item, port, host, path))
            trip, served = (statistics.median(column) * 1000 for column in zip(*times))
            print(f"  {name}: served after {served:.1f} ms, {served / trip:.1f} times the write's {trip:.1f} ms "
                  f"(medians of {rounds}; slowest {max(each for _, each in times) * 1000:.0f} ms)")


def measure_cost(api: Api, folder: Path, artifact: Path, rounds: int) -> None:
    with synced(folder, artifact) as (sync, first_cpu), api.connect() as link:
        time.sleep(1)
        before = cpu_seconds(sync)
        for i in range(rounds):
            written = artifact.stat().st_mtime_ns
            api.replace(link, endpoint_slice(f"h{2 * rounds + i}", 1))
            seconds_until(lambda: artifact.stat().st_mtime_ns != written, time.monotonic())
            time.sleep(0.2)
        each = (cpu_seconds(sync) - before) / rounds
        print(f"  a pod: {each * 1000:.1f} ms of CPU, {each / first_cpu:.1%} of the first build's "
              f"{first_cpu * 1000:.0f} ms (mean of {rounds})")
        report_memory("  at the end", sync)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hosts", type=int, default=1000)
    parser.add_argument("--applications", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--namespaces", type=int, help="only compare memory with none and with so many -n flags")
    args = parser.parse_args()
    exit_when_terminated()
    old_backend, new_backend = start_backend(200), start_backend(202)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        artifact = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm"))) / "routes.minke"
        api = stack.enter_context(api_server(folder))
        if args.namespaces:
            return compare_namespaces(folder, args.namespaces)
        hosts = [f"h{i}" for i in range(max(args.hosts, args.applications))]
        print(f"{args.hosts * ROUTES_PER_HOST} routes on {args.hosts} hosts")
        api.create([service("new"), endpoint_slice("new", new_backend),
                    *(item for host in hosts[:args.hosts] for item in application(host, own_paths(host), old_backend))])
        measure_delay(api, folder, artifact, args.rounds, new_backend)
        print(f"{len(hosts)} applications")
        api.create([item for host in hosts[args.hosts:] for item in application(host, ["/"], old_backend)])
        measure_cost(api, folder, artifact, args.rounds)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
