"""Measures the gateway beside its peers, with the proxy on one core, and the load and backend on another.

All proxies are up at once and take turns, round after round. Each figure is the median of its rounds, and each
ratio the median of the rounds' ratios, since a shared machine's speed drifts.
"""

import argparse
import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import load, report, tables
from .peers import PEERS, Site
from .processes import LOAD_CORE, PROXY_CORE, Server, fetch, free_port, running
from .report import Row
from .tables import Table

MAIN_PEERS = ["minke", "minke, epoll", "nginx", "HAProxy"]


@dataclass
class Measure:
    name: str
    title: str
    table: Table
    peers: list[str]
    drive: Callable[[load.Turn], load.Load]
    target: float

    def figure(self, done: load.Load) -> float:
        if self.drive is load.large_bodies:
            return 1e3 * done.cpu_seconds / done.gibibytes
        return done.p99_us if self.drive is load.fixed_rate else 1e6 * done.cpu_seconds / done.requests


def measures() -> list[Measure]:
    one, cpu = tables.one_route(), "µs of CPU per request"
    return [
        Measure("one", f"{cpu}, 1 route", one, list(PEERS), load.http1, 0.7),
        Measure("prefixes", f"{cpu}, 10,000 prefixes", tables.prefixes(1000, 10), list(PEERS), load.http1, 0.7),
        Measure("regexes", f"{cpu}, 1,000 regexes", tables.regexes(1000), [*MAIN_PEERS, "Traefik"], load.http1, 0.5),
        Measure("floating", f"{cpu}, 1,000 floating regexes", tables.floating_regexes(1000), MAIN_PEERS,
                load.http1, 0.5),
        Measure("http2", f"{cpu}, HTTP/2", one, MAIN_PEERS, load.http2, 0.9),
        Measure("tls", f"{cpu}, TLS", one, MAIN_PEERS, load.tls, 0.9),
        Measure("body", "ms of CPU per GiB of body", one, MAIN_PEERS, load.large_bodies, 0.9),
        Measure("p99", f"p99 in µs at {load.FIXED_RATE:,} requests a second", one, MAIN_PEERS, load.fixed_rate, 1),
    ]


class Bench:
    def __init__(self, folder: Path, stack: contextlib.ExitStack) -> None:
        self.folder, self.stack = folder, stack
        self.backends = [free_port() for _ in range(tables.BACKENDS)]
        self.proxies: dict[tuple[str, str], tuple[Site, Server]] = {}
        folder.chmod(0o755)  # Started by root, nginx's workers are another user.
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-subj", "/CN=shop.example.com", "-keyout", folder / "tls.key", "-out", folder / "tls.crt"],
                       check=True, capture_output=True)
        backend = stack.enter_context(running(LOAD_CORE, load.backend_command(folder, self.backends), folder / "log"))
        backend.await_answer(self.backends[0], tables.one_route().requests(1)[0])

    def site(self, table: Table, peer: str) -> Site:
        folder = self.folder / "".join(filter(str.isalnum, table.name)) / "".join(filter(str.isalnum, peer))
        folder.mkdir(parents=True)
        return Site(folder, table, self.backends, self.folder if len(table.routes) == 1 else None)

    def proxy(self, table: Table, peer: str) -> tuple[Site, Server]:
        """Starts it the first time, and checks that it routes a sample correctly."""
        if (table.name, peer) not in self.proxies:
            site = self.site(table, peer)
            server = self.stack.enter_context(running(PROXY_CORE, PEERS[peer](site), site.folder / "log"))
            server.await_answer(site.port, table.requests(1)[0])
            if not peer.startswith("relay"):
                check_routing(peer, site)
            self.proxies[table.name, peer] = site, server
        return self.proxies[table.name, peer]

    def urls(self, table: Table) -> Path:
        urls = self.folder / f"{table.name}.txt"
        if not urls.exists():
            urls.write_text("".join(f"http://{r.host}{r.path}\n" for r in table.requests(50_000)))
        return urls

    def under_load(self, chosen: list[Measure], skipped: list[str], rounds: int, seconds: int) -> list[Row]:
        results: dict[str, dict[str, list[load.Load]]] = {measure.name: {} for measure in chosen}
        for number in range(rounds):
            print(f"round {number + 1} of {rounds}", file=sys.stderr)
            for measure in chosen:
                peers = [peer for peer in measure.peers if peer not in skipped]
                for peer in peers[::-1] if number % 2 else peers:
                    turn = load.Turn(*self.proxy(measure.table, peer), self.urls(measure.table), seconds)
                    results[measure.name].setdefault(peer, []).append(measure.drive(turn))
        return [summary(measure, results[measure.name]) for measure in chosen]

    def start_up(self, skipped: list[str], rounds: int, seconds: int) -> list[Row]:
        """minke starts from its artifact, so compiling is not counted. It sets a route up when that is first used."""
        table = tables.prefixes(1000, 100)
        request = table.requests(1)[0]
        took = Row(f"ms from start to first response, {table.name}", 0.5, {})
        memory = Row(f"MiB of memory, {table.name}", 0.5, {})
        loaded = Row(f"MiB of memory after {seconds} s of load, {table.name}", 0.5, {})
        for peer in (peer for peer in ("minke", "nginx", "HAProxy") if peer not in skipped):
            site = self.site(table, peer)
            command = PEERS[peer](site)
            for _ in range(rounds):
                start = time.monotonic()
                with running(PROXY_CORE, command, site.folder / "log") as server:
                    server.await_answer(site.port, request)
                    took.rounds.setdefault(peer, []).append(1e3 * (time.monotonic() - start))
                    memory.rounds.setdefault(peer, []).append(server.mebibytes())
                    check_routing(peer, site)
                    load.http1(load.Turn(site, server, self.urls(table), seconds))
                    loaded.rounds.setdefault(peer, []).append(server.mebibytes())
        return [took, memory, loaded]


def check_routing(peer: str, site: Site) -> None:
    for request in site.table.requests(100):
        if fetch(site.port, request) != f"b{request.backend}".encode():
            raise RuntimeError(f"{peer} sent {request} to the wrong backend")
        if len(site.table.routes) > 1 and fetch(site.port, request.near_miss()) is not None:
            raise RuntimeError(f"{peer} found a route for {request.near_miss()}")


def summary(measure: Measure, results: dict[str, list[load.Load]]) -> Row:
    row = Row(measure.title, measure.target, {})
    for peer, runs in results.items():
        row.rounds[peer] = [measure.figure(done) for done in runs]
        if measure.drive not in (load.large_bodies, load.fixed_rate):
            rate = statistics.median(done.requests / done.seconds for done in runs)
            p99 = statistics.median(done.p99_us for done in runs)
            row.beside[peer] = f"{rate:,.0f}; {p99 / 1e3:.1f}"
    return row


def main() -> None:
    names = [*(measure.name for measure in measures()), "start"]
    parser = argparse.ArgumentParser(prog="proxies", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--without", nargs="+", choices=list(PEERS)[1:], default=[], metavar="PEER")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=int, default=2, help="the length of one proxy's turn")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()
    if min(args.rounds, args.seconds) < 1:
        parser.error("--rounds and --seconds must be 1 or more")
    if {"nginx", "HAProxy"} <= set(args.without):
        parser.error("--without must leave nginx or HAProxy to compare with")
    if "Traefik" not in args.without and not shutil.which("traefik"):
        print("Traefik is not installed, and is left out", file=sys.stderr)
        args.without.append("Traefik")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        bench = Bench(Path(folder), stack)
        rows = bench.start_up(args.without, args.rounds, args.seconds) if "start" in args.only else []
        chosen = [measure for measure in measures() if measure.name in args.only]
        rows = bench.under_load(chosen, args.without, args.rounds, args.seconds) + rows
    print(report.tables(rows))
    if args.chart and any(row.beside for row in rows):
        args.chart.write_text(report.chart(rows))


if __name__ == "__main__":
    main()
