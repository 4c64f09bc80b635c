"""Measures the gateway beside its peers, with the proxy on one core, and the load and backend on another.

All proxies are up at once and take turns, round after round. Each figure is the median of its rounds, and each
ratio the median of the rounds' ratios, since a shared machine's speed drifts.
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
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
    drive: Callable[[Site, Path, int], load.Load]
    target: float

    def figure(self, cpu_seconds: float, done: load.Load) -> float:
        if self.drive is load.large_bodies:
            return 1e3 * cpu_seconds / done.gibibytes
        return done.p99_us if self.drive is load.fixed_rate else 1e6 * cpu_seconds / done.requests


def measures() -> list[Measure]:
    one, cpu = tables.one_route(), "µs of CPU per request"
    return [
        Measure("one", f"{cpu}, 1 route", one, list(PEERS), load.http1, 0.7),
        Measure("prefixes", f"{cpu}, 10,000 prefixes", tables.prefixes(1000, 10), list(PEERS), load.http1, 0.7),
        Measure("regexes", f"{cpu}, 1,000 regexes", tables.regexes(1000), [*MAIN_PEERS, "Traefik"], load.http1, 0.5),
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
            sample = table.requests(100)
            server.await_answer(site.port, sample[0])
            for request in sample:
                if fetch(site.port, request) != f"b{0 if peer.startswith('relay') else request.backend}".encode():
                    raise RuntimeError(f"{peer} sent {request} to the wrong backend")
            self.proxies[table.name, peer] = site, server
        return self.proxies[table.name, peer]

    def one_round(self, measure: Measure, peers: list[str], seconds: int) -> Iterator[tuple[str, float, load.Load]]:
        urls = self.folder / f"{measure.name}.txt"
        if not urls.exists():
            urls.write_text("".join(f"http://{r.host}{r.path}\n" for r in measure.table.requests(50_000)))
        for peer in peers:
            site, server = self.proxy(measure.table, peer)
            before = server.cpu_seconds()
            done = measure.drive(site, urls, seconds)
            yield peer, measure.figure(server.cpu_seconds() - before, done), done

    def under_load(self, chosen: list[Measure], skipped: list[str], rounds: int, seconds: int) -> list[Row]:
        results: dict[str, dict[str, list[tuple[float, load.Load]]]] = {measure.name: {} for measure in chosen}
        for number in range(rounds):
            print(f"round {number + 1} of {rounds}", file=sys.stderr)
            for measure in chosen:
                peers = [peer for peer in measure.peers if peer not in skipped]
                for peer, figure, done in self.one_round(measure, peers[::-1] if number % 2 else peers, seconds):
                    results[measure.name].setdefault(peer, []).append((figure, done))
        return [summary(measure, results[measure.name], seconds) for measure in chosen]

    def start_up(self, rounds: int) -> list[Row]:
        table = tables.prefixes(1000, 100)
        request = table.requests(1)[0]
        took = Row(f"ms from start to first response, {table.name}", 0.5, {})
        memory = Row(f"MiB of memory, {table.name}", 0.5, {})
        for peer in ("minke", "nginx", "HAProxy"):
            site = self.site(table, peer)
            command = PEERS[peer](site)
            for _ in range(rounds):
                start = time.monotonic()
                with running(PROXY_CORE, command, site.folder / "log") as server:
                    server.await_answer(site.port, request)
                    took.rounds.setdefault(peer, []).append(1e3 * (time.monotonic() - start))
                    memory.rounds.setdefault(peer, []).append(server.mebibytes())
        return [took, memory]


def summary(measure: Measure, results: dict[str, list[tuple[float, load.Load]]], seconds: int) -> Row:
    row = Row(measure.title, measure.target, {})
    for peer, runs in results.items():
        row.rounds[peer] = [figure for figure, _ in runs]
        if measure.drive not in (load.large_bodies, load.fixed_rate):
            rate = statistics.median(done.requests for _, done in runs) / seconds
            p99 = statistics.median(done.p99_us for _, done in runs)
            row.beside[peer] = f"{rate:,.0f}" + (f"; {p99 / 1e3:.1f}" if p99 else "")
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
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        bench = Bench(Path(folder), stack)
        rows = bench.start_up(args.rounds) if "start" in args.only else []
        chosen = [measure for measure in measures() if measure.name in args.only]
        rows = bench.under_load(chosen, args.without, args.rounds, args.seconds) + rows
    print(report.tables(rows))
    if args.chart:
        args.chart.write_text(report.chart(rows))


if __name__ == "__main__":
    main()
