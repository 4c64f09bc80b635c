"""The rows of the benchmark: a table, a load, and the figure that is taken."""

from collections.abc import Callable
from dataclasses import dataclass

from . import load, tables
from .peers import PEERS

MAIN_PEERS = ["minke", "minke, io_uring", "nginx", "HAProxy"]


def per_request(done: load.Load) -> float:
    return 1e6 * done.cpu_seconds / done.requests


def per_connection(done: load.Load) -> float:
    return per_request(done)  # It has one request.


def per_gibibyte(done: load.Load) -> float:
    return 1e3 * done.cpu_seconds / done.gibibytes


@dataclass
class Measure:
    name: str
    title: str
    table: tables.Table
    drive: Callable[[load.Turn], load.Load]
    figure: Callable[[load.Load], float] = per_request
    peers: tuple[str, ...] = tuple(MAIN_PEERS)


def measures() -> list[Measure]:
    one, large = tables.one_route(), tables.large_bodies()
    request, connection, body = "µs of CPU per request", "µs of CPU per connection", "ms of CPU per GiB of body"
    return [
        Measure("one", f"{request}, 1 route", one, load.http1, peers=tuple(PEERS)),
        Measure("prefixes", f"{request}, 10,000 prefixes", tables.prefixes(1000, 10), load.http1,
                peers=(*MAIN_PEERS, "Traefik")),
        Measure("regexes", f"{request}, 1,000 regexes", tables.regexes(1000), load.http1,
                peers=(*MAIN_PEERS, "Traefik")),
        Measure("floating", f"{request}, 1,000 floating regexes", tables.floating_regexes(1000), load.http1),
        Measure("site", f"{request}, a real site", tables.real_site(2000), load.browsers),
        Measure("http2", f"{request}, HTTP/2 without TLS", one, load.http2),
        Measure("tls", f"{request}, TLS", one, load.tls),
        Measure("backend-tls", f"{request}, TLS on both sides", tables.tls_backend(), load.tls),
        Measure("handshake", f"{connection}, full handshake", one, load.full_handshakes, per_connection),
        Measure("resumed", f"{connection}, resumed handshake", one, load.resumed_handshakes, per_connection),
        Measure("body", f"{body}, plain", large, load.large_bodies, per_gibibyte),
        Measure("tls-body", f"{body}, TLS", large, load.large_bodies_over_tls, per_gibibyte),
        Measure("p99", f"p99 in µs at {load.FIXED_RATE:,} requests a second", one, load.fixed_rate,
                lambda done: done.p99_us),
    ]


def large_tables() -> dict[str, tables.Table]:
    """For the start, and for memory. minke has metrics for each Ingress and backend, so their number counts."""
    routes = tables.prefixes(1000, 100).routes
    return {"start": tables.Table("100,000 prefixes", routes),
            "start-small": tables.Table("100,000 prefixes in 25,000 Ingresses", routes, paths_per_ingress=4)}
