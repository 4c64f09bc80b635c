"""What a route's policy does to a request: the kinds that set one are KongService and KongRoute."""

import json
import time

import pytest

from gateway.harness import TLS_FLAGS, echoed
from gateway.wire import request, response
from support import shared


def kong(name="web", route=None, **spec):
    def make(kind, fields):
        return {"apiVersion": "k8s.cdiscount.com/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": fields}

    defaults = {"kongServiceName": name, "hosts": ["example.com"], "paths": ["/"], "methods": ["GET", "POST"]}
    return [make("KongService", {"serviceName": "web", **spec}), make("KongRoute", {**defaults, **(route or {})})]


def test_kongs_path_joins(stage):
    rows = [json.loads(line) for line in shared("cases/kong-paths.jsonl").read_text().splitlines()]
    objects = [made for i, row in enumerate(rows) for made in kong(
        f"row{i}", {"hosts": [f"row{i}.test"], "paths": [row["route_path"]], "stripPath": row["strip_path"]},
        path=row["service_path"])]
    client = stage.serve(stage.compile(*objects, web=stage.echo())).connect()
    sent = [echoed(client.ask(row["request"] + "?q", host=f"row{i}.test"))["line"] for i, row in enumerate(rows)]
    assert len(sent) == 30 and sent == [f"GET {row['upstream']}?q HTTP/1.1" for row in rows]


def test_host_and_methods(stage):
    objects = [*kong("kept", {"paths": ["/kept"], "preserveHost": True}), *kong()]
    client = stage.serve(stage.compile(*objects, web=stage.echo())).connect()
    assert echoed(client.ask("/kept", host="example.com:81"))["fields"]["host"] == "example.com:81"
    fields = echoed(client.ask())["fields"]
    assert fields["host"].startswith("web") and fields["x-forwarded-host"] == "example.com"
    assert client.ask(method="DELETE").status == 502


def test_https_only(stage):
    stage.certificate("any", "example.com")
    artifact = stage.compile(*kong(route={"protocols": ["https"]}), web=stage.echo())
    gateway = stage.serve(artifact, *TLS_FLAGS, "--default-cert", "tls/default/any")
    got = gateway.get("/", "X-Forwarded-Proto: https")
    assert (got.status, got["upgrade"], got["connection"]) == (426, "TLS/1.2, HTTP/1.1", "Upgrade")
    assert gateway.connect_tls().ask().status == 200
    assert stage.serve(artifact, "--trusted-proxies", "127.0.0.1").get("/", "X-Forwarded-Proto: https").status == 200


@pytest.mark.parametrize("spec, method, tries", [
    ({}, "GET", 6), ({"retries": 2}, "GET", 3), ({"retries": 0}, "GET", 1), ({}, "POST", 1)])
def test_the_backend_counts_the_retries(stage, backend, spec, method, tries):
    gateway = stage.serve(stage.compile(*kong(**spec), web=backend))
    client = gateway.connect().send(request(method=method, body="abc"))
    for _ in range(tries):
        upstream = backend.accept()
        assert upstream.read_message().body == b"abc"
        upstream.close()
    assert client.read_message().status == 502
    assert gateway.has_not_dialled(backend)


def test_an_error_status_is_an_answer_and_is_not_retried(stage, backend):
    client = stage.serve(stage.compile(*kong(), web=backend)).connect().send(request())
    backend.accept().answer(status="503 Busy")
    assert client.read_message().line == "HTTP/1.1 503 Busy"


def test_connect_timeout(stage):
    artifact = stage.compile(*kong(connectTimeout=50), web=stage.dead_backend().ignore_connections())
    assert stage.serve(artifact, "--connect-timeout", "1h").get().status == 504


def test_write_timeout(stage, backend):
    client = stage.serve(stage.compile(*kong(writeTimeout=100), web=backend)).connect()
    assert client.ask(method="POST", body=bytes(32 << 20)).status == 504


def test_read_timeout_is_a_gap_and_not_a_total(stage, backend):
    client = stage.serve(stage.compile(*kong(readTimeout=1000, retries=1), web=backend)).connect().send(request())
    backend.accept()
    upstream = backend.accept().send(response("1234567890ABC")[:-13])
    client.read_head()
    for digit in "1234567890AB":
        time.sleep(0.1)
        assert upstream.send(digit) and client.read(1) == digit.encode()
    assert client.is_closed()
