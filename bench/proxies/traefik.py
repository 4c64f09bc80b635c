"""Traefik's configuration for a table of plain routes."""

import json

from .processes import Command
from .site import Site
from .tables import Route


def rule(route: Route) -> str:
    path = f"PathRegexp(`^{route.path}`)" if route.is_regex else f"PathPrefix(`{route.path.rstrip('/')}/`)"
    return f"Host(`{route.host}`) && {path}"


def command(site: Site) -> Command:
    routers = {f"r{n}": {"rule": rule(route), "service": f"b{route.backend}"}
               for n, route in enumerate(site.table.routes)}
    services = {f"b{n}": {"loadBalancer": {"servers": [{"url": f"http://127.0.0.1:{port}"}]}}
                for n, port in enumerate(site.backend_ports)}
    routes = site.write("routes.yaml", json.dumps({"http": {"routers": routers, "services": services}}))
    return ["traefik", f"--entrypoints.web.address=127.0.0.1:{site.port}", f"--providers.file.filename={routes}",
            "--providers.file.watch=false", "--experimental.fastproxy",
            "--global.checknewversion=false", "--global.sendanonymoususage=false"]
