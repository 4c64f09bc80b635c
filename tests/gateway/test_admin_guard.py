"""No route leads to the admin listener."""

import contextlib
import functools
import os
import subprocess
import sys

import pytest

from gateway.harness import echoed, point, run, service
from gateway.wire import free_port, request
from observe.tools import admin
from support import absent, ingress, program


def in_a_network_namespace(test):
    """Runs the test in a second pytest, which has a network of its own."""

    @functools.wraps(test)
    def outside(stage):
        if "MINKE_IN_NAMESPACE" in os.environ:
            assert not run("ip", "address", "show", "up"), "this network is not new"
            run("ip", "link", "set", "lo", "up")
            return test(stage)
        unshare = [program("unshare"), "--map-root-user", "--net"]
        if subprocess.run([*unshare, program("ip"), "link"], capture_output=True).returncode != 0:
            absent("the right to make a network namespace")
        command = [*unshare, sys.executable, "-m", "pytest", "-q", "--basetemp", stage.folder / "inner",
                   f"{__file__}::{test.__name__}"]
        done = subprocess.run(command, env={**os.environ, "MINKE_IN_NAMESPACE": "1"}, capture_output=True, text=True)
        assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout + done.stderr

    return outside


def backend_at(name, address, port):
    return [service(name), {
        "apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice",
        "addressType": "IPv6" if ":" in address else "IPv4",
        "metadata": {"name": name, "labels": {"kubernetes.io/service-name": name}},
        "endpoints": [{"addresses": [address]}], "ports": [{"port": port}]}]


@in_a_network_namespace
def test_no_object_leads_to_the_admin_listener(stage):
    own = {"first": "192.0.2.1", "second": "192.0.2.2", "routed": "198.51.100.7", "six": "2001:db8::1"}
    objects = [each for name, address in own.items() for each in backend_at(name, address, 9901)]
    objects += backend_at("stream", "192.0.2.1", 9901) + [point("stream", port=(stream_port := free_port()))]
    run("ip", "address", "add", "192.0.2.1/24", "dev", "lo")
    objects += backend_at("neighbour", "192.0.2.1", stage.echo(host="192.0.2.1").port)
    routes = ingress("all", *(f"Prefix /{name} {name}" for name in [*own, "neighbour"]))
    artifact = stage.compile(routes, *objects, options=["--endpoints", "pods"])
    gateway = stage.serve(artifact, admin="[::]:9901")
    # The machine gets the others only after the gateway has started.
    run("ip", "address", "add", "192.0.2.2/24", "dev", "lo")
    run("ip", "address", "add", "2001:db8::1/128", "dev", "lo", "nodad")
    run("ip", "route", "add", "local", "198.51.100.0/24", "dev", "lo")
    for name, address in own.items():
        assert gateway.connect("admin", address).ask("/livez").status == 200
        assert gateway.get(f"/{name}").status == 503, name
    with contextlib.suppress(ConnectionError):  # The reset may come at once.
        assert gateway.connect(stream_port).send(request("/livez")).is_closed()
    assert echoed(gateway.get("/neighbour")), "the machine's other ports are no concern"


@pytest.mark.parametrize("path", ["/metrics", "/livez"])
def test_the_admin_listener_refuses_what_came_through_any_gateway(stage, path):
    first = stage.gateway(stage.echo())
    second = stage.gateway(f"127.0.0.1:{first.ports['admin']}")
    assert (admin(first, path).status, second.get(path, host="localhost").status) == (200, 403)
