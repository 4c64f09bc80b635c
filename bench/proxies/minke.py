"""minke's manifests for a table: Ingresses where they can say it, and else Gateway API."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from .processes import Command
from .site import Site
from .tables import HOST, RESPONSE_HEADER, REWRITTEN, TENANT, Route, Table

BUILD = Path(os.environ.get("MINKE_BUILD", Path(__file__).resolve().parents[2] / "build"))
Object = dict[str, Any]


def ingress(name: str, routes: list[Route]) -> Object:
    paths = [{"path": route.path, "pathType": "ImplementationSpecific" if route.is_regex else "Prefix",
              "backend": {"service": {"name": f"b{route.backend}", "port": {"number": 80}}}} for route in routes]
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name},
            "spec": {"rules": [{"host": routes[0].host, "http": {"paths": paths}}]}}


def ingresses(table: Table) -> list[Object]:
    size = table.paths_per_ingress or len(table.routes)
    return [ingress(f"{host}-{first}", routes[first:first + size])
            for host, routes in table.by_host().items() for first in range(0, len(routes), size)]


def gateway_object(kind: str, name: str, **spec: Any) -> Object:
    return {"apiVersion": "gateway.networking.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def http_route(name: str, route: Route, has_filters: bool) -> Object:
    match: Object = {"path": {"type": "PathPrefix", "value": route.path}}
    rule: Object = {"matches": [match], "backendRefs": [{"name": f"b{route.backend}", "port": 80}]}
    if has_filters:
        match["headers"] = [dict(zip(("name", "value"), TENANT))]
        rule["backendRefs"] = [{"name": f"b{backend}", "port": 80, "weight": weight}
                               for backend, weight in route.shares()]
        rule["filters"] = [
            {"type": "URLRewrite",
             "urlRewrite": {"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": REWRITTEN}}},
            {"type": "ResponseHeaderModifier",
             "responseHeaderModifier": {"set": [dict(zip(("name", "value"), RESPONSE_HEADER))]}}]
    return gateway_object("HTTPRoute", name, parentRefs=[{"name": "site"}], hostnames=[route.host], rules=[rule])


def gateway_objects(site: Site) -> list[Object]:
    table = site.table
    objects = [gateway_object("Gateway", "site", gatewayClassName="minke", listeners=[
        {"name": "http", "port": 80, "protocol": "HTTP"},
        {"name": "https", "port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": "site"}]}}])]
    objects += [http_route(f"r{n}", route, table.has_filters) for n, route in enumerate(table.routes)]
    if table.has_backend_tls:
        objects.append({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ca"},
                        "data": {"ca.crt": (site.backends.keys / "tls.crt").read_text()}})
        objects.append(gateway_object(
            "BackendTLSPolicy", "b0", targetRefs=[{"group": "", "kind": "Service", "name": "b0"}],
            validation={"hostname": HOST, "caCertificateRefs": [{"group": "", "kind": "ConfigMap", "name": "ca"}]}))
    return objects


def command(site: Site, loop: str) -> Command:
    is_gateway = site.table.has_filters or site.table.has_backend_tls
    artifact = site.folder.parent / "routes.minke"
    if not artifact.exists():
        items = gateway_objects(site) if is_gateway else ingresses(site.table)
        manifests = site.write("routes.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        overrides = [f"--backend=b{n}=127.0.0.1:{port}" for n, port in enumerate(site.backend_ports)]
        subprocess.run([BUILD / "minke", "compile", manifests, "-o", artifact, *overrides],
                       check=True, capture_output=True)
    site.h2c_port = site.port
    plain, secure = f"127.0.0.1:{site.port}", f"127.0.0.1:{site.tls_port}"
    if is_gateway:
        (site.folder / "default").mkdir()
        (site.folder / "default/site").symlink_to(site.backends.keys)
        listeners = [f"--bind=80={plain}", f"--bind=443={secure}", f"--tls-dir={site.folder}"]
    else:
        listeners = [f"--listen={plain}", f"--listen-tls={secure}", f"--default-cert={site.backends.keys}"]
        listeners = listeners if site.has_tls else listeners[:1]
    return [BUILD / "minke-serve", artifact, "--workers=1", f"--io={loop}", "--admin=127.0.0.1:0", *listeners]
