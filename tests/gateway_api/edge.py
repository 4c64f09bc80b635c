"""A running gateway for a Gateway, each of whose ports is a loopback port that the kernel chose."""

import re

from gateway.wire import Wire
from gateway_api.objects import backend, gateway_class, listener, parent, route

IO = ["epoll", "auto"]


def ports_of(running):
    return {int(port): int(real) for real, port in re.findall(r"on \S+:(\d+) \(port (\d+)\)", running.log)}


def serve(stage, objects, *flags, ports=(80, 443), prefix=(), **backends):
    """Its `ports` also has each open port of the Gateway, as "80"."""
    binds = [word for port in ports for word in ("--bind", f"{port}=127.0.0.1:0")]
    running = stage.serve(stage.compile(gateway_class(), *objects, **backends), *binds, "--tls-dir", "tls", *flags,
                          listen=None, prefix=prefix)
    return with_ports(running)


def with_ports(running):
    running.ports |= {str(port): real for port, real in ports_of(running).items()}
    return running


def reload(running, objects, **backends):
    running.reload(gateway_class(), *objects, **backends)
    return with_ports(running)


def connect_tls(running, name, port=443, **options):
    return running.connect_tls(name, wire=running.connect(str(port)), **options)


def accept_tls(stage, port, context):
    return stage.own(Wire(context.wrap_socket(port.accept().socket, server_side=True)))


def https(name, hostname=None, *secrets, port=443):
    return listener(f"https-{name}", hostname, port=port,
                    tls={"certificateRefs": [{"name": one} for one in secrets or ["cert"]]})


def tls_listener(name, hostname=None, secret=None, port=443):
    tls = {"mode": "Terminate", "certificateRefs": [{"name": secret}]} if secret else {"mode": "Passthrough"}
    return listener(name, hostname, port=port, protocol="TLS", tls=tls)


def stream(name, section, *backends, hosts=()):
    """A TLSRoute if it has hosts, or else a TCPRoute."""
    refs = [backend(one) if isinstance(one, str) else one for one in backends]
    return route(name, {"backendRefs": refs}, hosts=hosts, parents=[parent(sectionName=section)],
                 kind="TLSRoute" if hosts else "TCPRoute")
