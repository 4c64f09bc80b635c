"""Measures the gateway beside its peers, with the proxy on one core, and the load and backend on another.

All proxies are up at once and take turns, round after round. Each figure is the median of its rounds, and each
ratio the median of the rounds' ratios, since a shared machine's speed drifts.
"""

import argparse
import contextlib
import shutil
import statistics
import sys
import tempfile
import time
from http.client import HTTPMessage
from pathlib import Path

from termination import exit_when_terminated

from . import backend, load, nginx, report, tables
from .measures import MAIN_PEERS, Measure, large_tables, measures, per_request
from .peers import PEERS
from .processes import LOAD_CORE, PROXY_CORE, Server, allows_io_uring, fetch, running
from .report import Row
from .site import Site
from .tables import Table


class Bench:
    def __init__(self, folder: Path, stack: contextlib.ExitStack) -> None:
        self.folder, self.stack = folder, stack
        self.proxies: dict[tuple[str, str], tuple[Site, Server]] = {}
        folder.chmod(0o755)  # Started by root, nginx's workers are another user.
        self.backends = backend.prepare(folder)
        server = stack.enter_context(running(LOAD_CORE, backend.command(self.backends), folder / "log"))
        server.await_answer(self.backends.ports[0], tables.one_route().requests(1)[0])

    def site(self, table: Table, peer: str) -> Site:
        folder = self.folder / "".join(filter(str.isalnum, table.name)) / "".join(filter(str.isalnum, peer))
        folder.mkdir(parents=True)
        return Site(folder, table, self.backends)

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
            requests = table.requests(max(50_000, len(table.routes)))
            urls.write_text("".join(f"http://{r.host}{r.path}\n" for r in requests))
        return urls

    def under_load(self, chosen: list[Measure], skipped: list[str], rounds: int, seconds: float) -> list[Row]:
        results: dict[str, dict[str, list[load.Load]]] = {measure.name: {} for measure in chosen}
        for number in range(rounds):
            print(f"round {number + 1} of {rounds}", file=sys.stderr)
            for measure in chosen:
                peers = [peer for peer in measure.peers if peer not in skipped]
                for peer in peers[::-1] if number % 2 else peers:
                    turn = load.Turn(*self.proxy(measure.table, peer), self.urls(measure.table), seconds)
                    results[measure.name].setdefault(peer, []).append(measure.drive(turn))
        return [summary(measure, results[measure.name]) for measure in chosen]

    def start_up(self, table: Table, peers: list[str], rounds: int) -> list[Row]:
        """minke starts from its artifact, so compiling is not counted. It sets a route up when that is first used."""
        request = table.requests(1)[0]
        took = Row(f"ms from start to first response, {table.name}", {})
        memory = Row(f"MiB of memory, {table.name}", {})
        loaded = Row(f"MiB of memory after a request to each route, {table.name}", {})
        for peer in peers:
            site = self.site(table, peer)
            command = PEERS[peer](site)
            for number in range(rounds):
                start = time.monotonic()
                with running(PROXY_CORE, command, site.folder / "log") as server:
                    server.await_answer(site.port, request)
                    took.rounds.setdefault(peer, []).append(1e3 * (time.monotonic() - start))
                    memory.rounds.setdefault(peer, []).append(server.mebibytes())
                    if number == 0:
                        check_routing(peer, site)
                        load.every_url(load.Turn(site, server, self.urls(table), len(table.routes) / 40_000))
                        loaded.rounds[peer] = [server.mebibytes()]
        return [took, memory, loaded]


def check_routing(peer: str, site: Site) -> None:
    table = site.table
    pools = table.pools()
    for request in table.requests(100):
        body, headers = fetch(site.port, request) or (b"", HTTPMessage())
        if body.decode() not in [f"b{n}{backend.PAGE * table.has_filters}" for n, _ in pools[request.backend]]:
            raise RuntimeError(f"{peer} sent {request} to the wrong backend or path")
        if len(table.routes) > 1 and fetch(site.port, request.near_miss()):
            raise RuntimeError(f"{peer} found a route for {request.near_miss()}")
        name, value = tables.RESPONSE_HEADER
        if table.has_filters and (headers.get(name) != value or fetch(site.port, request, tenant="another")):
            raise RuntimeError(f"{peer} did not match or set a header for {request}")


def summary(measure: Measure, results: dict[str, list[load.Load]]) -> Row:
    row = Row(measure.title, {})
    for peer, runs in results.items():
        row.rounds[peer] = [measure.figure(done) for done in runs]
        if measure.figure is per_request:
            rate = statistics.median(done.requests / done.seconds for done in runs)
            p99 = statistics.median(done.p99_us for done in runs)
            row.beside[peer] = f"{rate:,.0f}; {p99 / 1e3:.1f}"
    return row


def main() -> None:
    names = [*(measure.name for measure in measures()), *large_tables()]
    parser = argparse.ArgumentParser(prog="proxies", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--without", nargs="+", choices=list(PEERS)[1:], default=[], metavar="PEER")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.7, help="the length of one proxy's turn")
    parser.add_argument("--quick", action="store_true", help="three short rounds, without Traefik and the relays")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()
    if args.quick:
        args.rounds, args.seconds = 3, 0.3
        args.only = [name for name in args.only if name != "start-small"]
        args.without += [peer for peer in PEERS if peer not in MAIN_PEERS]
    if args.rounds < 1 or args.seconds < 0.2:
        parser.error("--rounds must be 1 or more, and --seconds 0.2 or more")
    if "nginx" not in args.without and not nginx.PEER.exists():
        print("conda-forge's nginx is not installed, and is left out", file=sys.stderr)
        args.without.append("nginx")
    if {"nginx", "HAProxy"} <= set(args.without):
        parser.error("--without must leave nginx or HAProxy to compare with")
    if "Traefik" not in args.without and not shutil.which("traefik"):
        print("Traefik is not installed, and is left out", file=sys.stderr)
        args.without.append("Traefik")
    if not allows_io_uring():
        print("io_uring is not allowed here, and is left out", file=sys.stderr)
        args.without += [peer for peer in PEERS if "io_uring" in peer]
    exit_when_terminated()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        bench = Bench(Path(folder), stack)
        peers = [peer for peer in MAIN_PEERS if peer not in args.without]
        rows = [row for name, table in large_tables().items() if name in args.only
                for row in bench.start_up(table, peers, args.rounds)]
        chosen = [measure for measure in measures() if measure.name in args.only]
        rows = bench.under_load(chosen, args.without, args.rounds, args.seconds) + rows
    print(report.tables(rows))
    if args.chart and any(row.beside for row in rows):
        args.chart.write_text(report.chart(rows))


if __name__ == "__main__":
    main()
