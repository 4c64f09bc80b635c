"""The route tables that every proxy is given, and the requests that are sent to them."""

import dataclasses
import random
from dataclasses import dataclass

BACKENDS = 4
HOST = "shop.example.com"
WORDS = ["api", "cart", "search", "users", "orders", "media", "admin", "billing", "docs", "feed"]

# What each route of a table with filters asks for, and does.
TENANT = ("x-tenant", "blue")
REWRITTEN = "/v1"
RESPONSE_HEADER = ("X-Frame-Options", "DENY")


@dataclass(frozen=True)
class Route:
    host: str
    path: str  # A prefix of whole segments, or a regex that is anchored at the start.
    is_regex: bool
    backend: int
    sample: str  # A path that it takes, with {} for a number.

    def shares(self) -> list[tuple[int, int]]:
        """Its backends and their weights, in a table with filters."""
        return [(self.backend, 90), ((self.backend + 1) % BACKENDS, 10)]


@dataclass(frozen=True)
class Request:
    host: str
    path: str
    backend: int

    def near_miss(self) -> "Request":
        """One segment is a letter longer, so that only a route for / takes it."""
        return Request(self.host, self.path.replace("/items/", "x/items/"), self.backend)


@dataclass
class Table:
    name: str
    routes: list[Route]
    has_filters: bool = False
    has_backend_tls: bool = False
    has_large_bodies: bool = False
    paths_per_ingress: int | None = None  # By default, each host has one Ingress.

    def pools(self) -> dict[int, list[tuple[int, int]]]:
        """For each route's backend, all the backends that share its requests, with their weights."""
        return {route.backend: route.shares() if self.has_filters else [(route.backend, 1)] for route in self.routes}

    def by_host(self) -> dict[str, list[Route]]:
        hosts: dict[str, list[Route]] = {}
        for route in self.routes:
            hosts.setdefault(route.host, []).append(route)
        return hosts

    def requests(self, count: int) -> list[Request]:
        """All different, so that no cache answers for a matcher."""
        rng = random.Random(1)
        picks = rng.sample(self.routes, count) if count <= len(self.routes) else rng.choices(self.routes, k=count)
        return [Request(route.host, route.sample.format(100_000 + n), route.backend) for n, route in enumerate(picks)]


def one_route() -> Table:
    return Table("1 route", [Route(HOST, "/", False, 0, "/items/{}")])


def large_bodies() -> Table:
    return Table("1 route to large bodies", one_route().routes, has_large_bodies=True)


def tls_backend() -> Table:
    return Table("1 route to TLS", one_route().routes, has_backend_tls=True)


def real_site(count: int) -> Table:
    """Each route matches a header, rewrites its prefix, sets a response header, and has two weights."""
    routes = [dataclasses.replace(route, host=HOST) for route in prefixes(1, count).routes]
    return Table(f"{count:,} HTTPRoutes", routes, has_filters=True)


def prefixes(hosts: int, each: int) -> Table:
    """No two hosts have the same paths, so minke cannot share their code."""
    routes = []
    for number in range(hosts * each):
        path = f"/{WORDS[number % 10]}/svc{number}"
        routes.append(Route(f"team{number // each}.example.com", path, False, number % BACKENDS, path + "/items/{}"))
    return Table(f"{len(routes):,} prefixes", routes)


def regexes(count: int) -> Table:
    routes = []
    for number in range(count):
        stem = f"/{WORDS[number % 10]}{number}"
        routes.append(Route(HOST, f"{stem}/v[0-9]+/[a-z]+/[0-9]+$", True, number % BACKENDS,
                            stem + "/v2/items/{}"))
    return Table(f"{count:,} regexes", routes)


def floating_regexes(count: int) -> Table:
    """A dozen of these pass the state budget of one DFA."""
    routes = []
    for number in range(count):
        word = f"{WORDS[number % 10]}{number}"
        routes.append(Route(HOST, f"/.*/{word}/.*\\.json$", True, number % BACKENDS,
                            f"/v2/{word}/items/{{}}.json"))
    return Table(f"{count:,} floating regexes", routes)
