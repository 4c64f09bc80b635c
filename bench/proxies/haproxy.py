"""HAProxy's configuration for a table."""

from .processes import Command
from .site import Site
from .tables import HOST, RESPONSE_HEADER, REWRITTEN, TENANT


def lookup(site: Site) -> str:
    """Prefixes go into one tree. Regexes are tried in turn, so their one host is compared first, and once."""
    routes = site.table.routes
    if routes[0].is_regex:
        regexes = site.write("routes.map", "".join(f"^{route.path} b{route.backend}\n" for route in routes))
        return f"%[path,map_reg({regexes})] if {{ req.hdr(host) -m str {routes[0].host} }}"
    lines = [f"{route.host}{route.path.rstrip('/')}/ b{route.backend}\n" for route in routes]
    tenant = f" if {{ req.hdr({TENANT[0]}) -m str {TENANT[1]} }}" * site.table.has_filters
    return f"%[base,concat(/),map_beg({site.write('routes.map', ''.join(lines))})]{tenant}"


def backend(site: Site, number: int, shares: list[tuple[int, int]]) -> str:
    tls = f"ssl verify required ca-file {site.backends.keys}/tls.crt sni str({HOST})" * site.table.has_backend_tls
    lines = [f"server s{n} 127.0.0.1:{site.backend_ports[n]} weight {weight} {tls}" for n, weight in shares]
    if site.table.has_filters:  # Every prefix has two segments, so the rewrite needs no regex.
        lines += [f"http-request set-path {REWRITTEN}/%[path,field(4,/,0)]",
                  f"http-response set-header {' '.join(RESPONSE_HEADER)}"]
    return "\n ".join([f"backend b{number}", *lines]) + "\n"


def command(site: Site) -> Command:
    secure = ""
    if site.has_tls:
        pem = site.write("tls.pem", "".join((site.backends.keys / name).read_text() for name in ("tls.crt", "tls.key")))
        secure = (f"bind 127.0.0.1:{site.tls_port} ssl crt {pem} alpn h2,http/1.1\n"
                  f" bind 127.0.0.1:{site.h2c_port} proto h2")
    backends = "".join(backend(site, *pool) for pool in site.table.pools().items())
    return ["haproxy", "-db", "-f", site.write("haproxy.cfg", f"""
        global
            nbthread 1
            maxconn 2000
            tune.bufsize {65536 if site.table.has_large_bodies else 16384}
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
            use_backend {lookup(site)}
        {backends}""")]
