"""Each proxy's configuration for a table. All keep connections alive, set X-Forwarded-*, and log nothing."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .processes import Command, free_port
from .tables import Route, Table

BUILD = Path(os.environ.get("MINKE_BUILD", Path(__file__).resolve().parents[2] / "build"))


@dataclass
class Site:
    """Where one proxy runs."""
    folder: Path
    table: Table
    backends: list[int]
    certificate: Path | None  # A folder with tls.crt and tls.key. With it come listeners for TLS and h2c.
    port: int = field(default_factory=free_port)
    tls_port: int = field(default_factory=free_port)
    h2c_port: int = field(default_factory=free_port)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name


def ingress(host: str, routes: list[Route]) -> dict[str, Any]:
    paths = [{"path": route.path, "pathType": "ImplementationSpecific" if route.is_regex else "Prefix",
              "backend": {"service": {"name": f"b{route.backend}", "port": {"number": 80}}}} for route in routes]
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": host},
            "spec": {"rules": [{"host": host, "http": {"paths": paths}}]}}


def minke(site: Site, *flags: str) -> Command:
    artifact = site.folder.parent / "routes.minke"
    if not artifact.exists():
        items = [ingress(host, routes) for host, routes in site.table.by_host().items()]
        manifests = site.write("routes.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        overrides = [f"--backend=b{n}=127.0.0.1:{port}" for n, port in enumerate(site.backends)]
        subprocess.run([BUILD / "minke", "compile", manifests, "-o", artifact, *overrides],
                       check=True, capture_output=True)
    site.h2c_port = site.port
    tls = [f"--listen-tls=127.0.0.1:{site.tls_port}", f"--default-cert={site.certificate}"] if site.certificate else []
    return [BUILD / "minke-serve", artifact, "--workers", "1", "--listen", f"127.0.0.1:{site.port}",
            "--admin", "127.0.0.1:0", *tls, *flags]


def nginx_command(folder: Path, http: str) -> Command:
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; worker_processes 1; pcre_jit on; pid {folder}/nginx.pid;
        events {{ worker_connections 4096; }}
        http {{ access_log off; keepalive_requests 1000000000; {temporary} {http} }}""")
    return ["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]


def nginx_locations(route: Route) -> str:
    action = f"{{ proxy_pass http://b{route.backend}; }}\n"
    if route.is_regex:
        return f'location ~ "^{route.path}" {action}'
    # nginx redirects /a to /a/ by itself, where the others proxy it. A second location would double its memory.
    return f"location {route.path.rstrip('/')}/ {action}"


def nginx(site: Site) -> Command:
    listen = f"listen 127.0.0.1:{site.port};"
    if site.certificate:
        listen += f"""listen 127.0.0.1:{site.h2c_port} http2; listen 127.0.0.1:{site.tls_port} ssl;
            ssl_certificate {site.certificate}/tls.crt; ssl_certificate_key {site.certificate}/tls.key;"""
    upstreams = "".join(f"upstream b{n} {{ server 127.0.0.1:{port}; keepalive 256; keepalive_requests 1000000000; }}"
                        for n, port in enumerate(site.backends))
    servers = "".join(f"server {{ {listen} server_name {host}; {''.join(map(nginx_locations, routes))} }}\n"
                      for host, routes in site.table.by_host().items())
    return nginx_command(site.folder, f"""
        server_names_hash_max_size 65536; ssl_protocols TLSv1.2 TLSv1.3;
        proxy_http_version 1.1; proxy_max_temp_file_size 0; proxy_buffers 8 64k;
        proxy_set_header Connection ""; proxy_set_header Host $http_host;
        proxy_set_header X-Forwarded-For $remote_addr; proxy_set_header X-Forwarded-Host $http_host;
        proxy_set_header X-Forwarded-Proto $scheme;
        {upstreams} {servers}""")


def haproxy_lookup(site: Site) -> str:
    """Prefixes go into one tree. Regexes are tried in turn, so their one host is compared first, and once."""
    routes = site.table.routes
    if routes[0].is_regex:
        regexes = site.write("routes.map", "".join(f"^{route.path} b{route.backend}\n" for route in routes))
        return f"%[path,map_reg({regexes})] if {{ req.hdr(host) -m str {routes[0].host} }}"
    lines = [f"{route.host}{route.path.rstrip('/')}/ b{route.backend}\n" for route in routes]
    return f"%[base,concat(/),map_beg({site.write('routes.map', ''.join(lines))})]"


def haproxy(site: Site) -> Command:
    secure = ""
    if site.certificate:
        pem = site.write("tls.pem", "".join((site.certificate / name).read_text() for name in ("tls.crt", "tls.key")))
        secure = f"bind 127.0.0.1:{site.tls_port} ssl crt {pem}\n bind 127.0.0.1:{site.h2c_port} proto h2"
    backends = "".join(f"backend b{n}\n server s 127.0.0.1:{port}\n" for n, port in enumerate(site.backends))
    return ["haproxy", "-db", "-f", site.write("haproxy.cfg", f"""
        global
            nbthread 1
            maxconn 2000
            tune.pipesize 1048576
            tune.pattern.cache-size 0  # It only costs time when URLs do not repeat.
        defaults
            mode http
            http-reuse always
            option splice-request
            option splice-response
            option forwardfor
            timeout connect 5s
            timeout client 60s
            timeout server 60s
        frontend gateway
            bind 127.0.0.1:{site.port}
            {secure}
            http-request set-header X-Forwarded-Host %[req.hdr(host)]
            http-request set-header X-Forwarded-Proto %[ssl_fc,iif(https,http)]
            use_backend {haproxy_lookup(site)}
        {backends}""")]


def traefik(site: Site) -> Command:
    def rule(route: Route) -> str:
        path = f"PathRegexp(`^{route.path}`)" if route.is_regex else f"PathPrefix(`{route.path.rstrip('/')}/`)"
        return f"Host(`{route.host}`) && {path}"

    routers = {f"r{n}": {"rule": rule(route), "service": f"b{route.backend}"}
               for n, route in enumerate(site.table.routes)}
    services = {f"b{n}": {"loadBalancer": {"servers": [{"url": f"http://127.0.0.1:{port}"}]}}
                for n, port in enumerate(site.backends)}
    routes = site.write("routes.yaml", json.dumps({"http": {"routers": routers, "services": services}}))
    return ["traefik", f"--entrypoints.web.address=127.0.0.1:{site.port}", f"--providers.file.filename={routes}",
            "--providers.file.watch=false", "--experimental.fastproxy",
            "--global.checknewversion=false", "--global.sendanonymoususage=false"]


def relay(site: Site, loop: str) -> Command:
    return [BUILD / "bench/bench_relay", loop, str(site.port), str(site.backends[0])]


PEERS: dict[str, Callable[[Site], Command]] = {
    "minke": minke,
    "minke, epoll": lambda site: minke(site, "--io", "epoll"),
    "nginx": nginx,
    "HAProxy": haproxy,
    "Traefik": traefik,
    "relay, epoll": lambda site: relay(site, "epoll"),
    "relay, io_uring": lambda site: relay(site, "io_uring"),
}
