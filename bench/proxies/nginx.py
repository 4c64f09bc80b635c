"""nginx's configuration for a table."""

import os
from pathlib import Path

from .processes import Command
from .site import Site
from .tables import HOST, RESPONSE_HEADER, REWRITTEN, TENANT, Route, Table

# scripts/setup installs the peer apart, since the tests use the system's older one.
PEER = Path(os.environ.get("MINKE_PEERS", ""), "sbin/nginx")
POOL = "keepalive 256; keepalive_requests 1000000000;"


def with_http_block(folder: Path, http: str, program: str | Path = "nginx") -> Command:
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; user nobody nogroup; worker_processes 1; pcre_jit on; pid {folder}/nginx.pid;
        events {{ worker_connections 4096; }}
        http {{ access_log off; keepalive_requests 1000000000; {temporary} {http} }}""")
    return [program, "-e", "stderr", "-c", folder / "nginx.conf"]


def location(table: Table, route: Route) -> str:
    action = f"proxy_pass http{'s' * table.has_backend_tls}://b{route.backend};"
    if table.has_filters:
        action = (f"if ($http_{TENANT[0].replace('-', '_')} != {TENANT[1]}) {{ return 404; }}"
                  f"add_header {' '.join(RESPONSE_HEADER)}; proxy_pass http://b{route.backend}{REWRITTEN}/;")
    if route.is_regex:
        return f'location ~ "^{route.path}" {{ {action} }}\n'
    # nginx redirects /a to /a/ by itself, where the others proxy it. A second location would double its memory.
    return f"location {route.path.rstrip('/')}/ {{ {action} }}\n"


def upstreams(site: Site) -> str:
    def servers(shares: list[tuple[int, int]]) -> str:
        return "".join(f"server 127.0.0.1:{site.backend_ports[n]} weight={weight};" for n, weight in shares)

    return "".join(f"upstream b{n} {{ {servers(shares)} {POOL} }}" for n, shares in site.table.pools().items())


def command(site: Site) -> Command:
    keys = site.backends.keys
    listen = f"listen 127.0.0.1:{site.port};"
    if site.has_tls:
        listen += f"""listen 127.0.0.1:{site.h2c_port}; listen 127.0.0.1:{site.tls_port} ssl; http2 on;
            ssl_certificate {keys}/tls.crt; ssl_certificate_key {keys}/tls.key;"""
    servers = "".join(
        f"server {{ {listen} server_name {host}; {''.join(location(site.table, route) for route in routes)} }}\n"
        for host, routes in site.table.by_host().items())
    verify = f"""proxy_ssl_verify on; proxy_ssl_trusted_certificate {keys}/tls.crt;
        proxy_ssl_server_name on; proxy_ssl_name {HOST};""" * site.table.has_backend_tls
    return with_http_block(site.folder, f"""
        server_names_hash_max_size 65536; ssl_protocols TLSv1.2 TLSv1.3; ssl_conf_command NumTickets 1; {verify}
        proxy_http_version 1.1; proxy_max_temp_file_size 0; proxy_buffers 8 64k;
        proxy_set_header Connection ""; proxy_set_header Host $http_host;
        proxy_set_header X-Forwarded-For $remote_addr; proxy_set_header X-Forwarded-Host $http_host;
        proxy_set_header X-Forwarded-Proto $scheme;
        {upstreams(site)} {servers}""", PEER)
