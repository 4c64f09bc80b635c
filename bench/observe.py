#!/usr/bin/python3
"""What metrics, tracing and the access log add to the gateway's cost for one HTTP/1.1 request.

    scripts/bench observe [--instructions]

Each variant has one worker, and all its threads count. In a round the variants run side by side on one core, so
that whatever else the machine does falls on them alike. nginx is the backend and the collector, and cat reads the pipe.
"""

import argparse
import contextlib
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from proxies import nginx
from proxies.minke import BUILD
from proxies.processes import LOAD_CORE, PROXY_CORE, Command, free_port, pinned, running
from termination import exit_when_terminated

OBJECTS = 100


def compile_routes(folder: Path, backend: str) -> Path:
    def ingress(number: int) -> object:
        path = {"path": f"/app{number}", "pathType": "Prefix",
                "backend": {"service": {"name": "web", "port": {"number": 80}}}}
        return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": f"app{number}"},
                "spec": {"rules": [{"http": {"paths": [path]}}]}}

    manifests = json.dumps({"apiVersion": "v1", "kind": "List", "items": [ingress(i) for i in range(OBJECTS)]})
    subprocess.run([BUILD / "minke", "compile", "-", "-o", folder / "routes.minke", "--backend", f"web={backend}"],
                   input=manifests, text=True, check=True, capture_output=True)
    return folder / "routes.minke"


def variants(artifact: Path, collector: str, pipe: Path) -> dict[str, Command]:
    serve: Command = [BUILD / "minke-serve", artifact, "--listen", "127.0.0.1:0", "--admin", "0", "--workers", "1"]
    return {"unobserved": [BUILD / "bench_unobserved", artifact],
            "metrics": serve,
            "metrics, 1% traced": [*serve, "--trace-otlp", collector, "--trace-sample", "0.01"],
            "metrics, all traced": [*serve, "--trace-otlp", collector],
            "metrics, log to a file": [*serve, "--access-log", artifact.with_name("access.log")],
            "metrics, log to a pipe": [*serve, "--access-log", pipe]}


def port_in(log: Path) -> int:
    deadline = time.monotonic() + 120
    while "ready: " not in log.read_text():
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)
    return int(re.findall(r"listening for HTTP on \S+:(\d+)", log.read_text())[0])


def send(ports: list[int], requests: int) -> None:
    """Sends this many requests to each port, to all at once."""
    def command(port: int) -> Command:
        urls = [f"http://127.0.0.1:{port}/app{i}/item" for i in range(OBJECTS)]
        return pinned(LOAD_CORE, ["h2load", "--h1", "-c", "16", "-n", str(requests), *urls])

    loads = [subprocess.Popen(command(port), stdout=subprocess.PIPE, text=True) for port in ports]
    for load in loads:
        report = load.communicate()[0]
        assert f" {requests} 2xx" in report, report


def measure_cpu(commands: dict[str, Command], folder: Path, requests: int, rounds: int) -> None:
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(running(PROXY_CORE, commands[name], folder / name)) for name in commands]
        ports = [port_in(folder / name) for name in commands]
        send(ports, requests // 10)
        costs = []
        for _ in range(rounds):
            before = [server.cpu_seconds() for server in servers]
            send(ports, requests)
            costs.append([1e6 * (server.cpu_seconds() - start) / requests for server, start in zip(servers, before)])
    print(f"{'':24}{'µs of CPU':>10}{'ratio':>8}  range over {rounds} rounds")
    for column, name in enumerate(commands):
        ratios = [row[column] / row[0] for row in costs]
        print(f"{name:24}{statistics.median(row[column] for row in costs):10.2f}{statistics.median(ratios):8.3f}"
              f"  {min(ratios):.3f} to {max(ratios):.3f}")


def instructions(command: Command, folder: Path, requests: int) -> int:
    valgrind: Command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={folder}/counts"]
    with running(PROXY_CORE, [*valgrind, *command], folder / "log"):
        send([port_in(folder / "log")], requests)
    return int(re.findall(r"Collected : (\d+)", (folder / "log").read_text())[0])


def measure_instructions(commands: dict[str, Command], folder: Path, requests: int) -> None:
    """The difference of a short run and a long one leaves out the start and the warming."""
    print(f"{'':24}instructions in user space")
    for name, command in commands.items():
        short, long = (instructions(command, folder, count) for count in (1000, 1000 + requests))
        print(f"{name:24}{(long - short) / requests:10.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=60_000, help="for each variant, in each round")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--instructions", action="store_true", help="count them under callgrind, in place of CPU time")
    parser.add_argument("--brief", action="store_true", help="leave out full tracing and the access log")
    arguments = parser.parse_args()
    exit_when_terminated()
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # Started by root, nginx's worker is another user.
        pipe = folder / "pipe"
        os.mkfifo(pipe)
        commands = variants(compile_routes(folder, f"127.0.0.1:{port}"), f"127.0.0.1:{port}", pipe)
        commands = dict(list(commands.items())[:3]) if arguments.brief else commands
        backend = f'client_max_body_size 0; server {{ listen 127.0.0.1:{port}; return 200 "{{}}"; }}'
        with running(LOAD_CORE, nginx.with_http_block(folder, backend), folder / "nginx.log"), \
                running(LOAD_CORE, ["sh", "-c", 'exec cat <> "$0" > /dev/null', pipe], folder / "cat.log"):
            if arguments.instructions:
                measure_instructions(commands, folder, arguments.requests)
            else:
                measure_cpu(commands, folder, arguments.requests, arguments.rounds)


if __name__ == "__main__":
    main()
