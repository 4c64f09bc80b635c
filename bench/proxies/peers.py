"""The programs that are compared. All proxies keep connections alive, set X-Forwarded-*, and log nothing."""

from collections.abc import Callable

from . import haproxy, minke, nginx, traefik
from .processes import Command
from .site import Site


def relay(site: Site, loop: str) -> Command:
    return [minke.BUILD / "bench/bench_relay", loop, str(site.port), str(site.backend_ports[0])]


PEERS: dict[str, Callable[[Site], Command]] = {
    "minke": lambda site: minke.command(site, "epoll"),
    "minke, io_uring": lambda site: minke.command(site, "io_uring"),
    "nginx": nginx.command,
    "HAProxy": haproxy.command,
    "Traefik": traefik.command,
    "relay": lambda site: relay(site, "epoll"),
    "relay, io_uring": lambda site: relay(site, "io_uring"),
}
