"""sync and two gateways against a real API server, with the ServiceAccount of deploy/."""

import contextlib
import json
import ssl
import threading

import pytest
import yaml

from cluster.controller import Sync, eventually
from cluster.objects import claim, endpoint_slice, kong_route, kong_service, make, point, secret, service
from cluster.real_cluster import running_cluster
from gateway.harness import run
from support import ROOT, Minke, ingress


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("apiserver")) as made:
        admin = {"KUBECONFIG": str(made.folder / "kubeconfig"), "PATH": made.path}
        made.dump_without_crds = Minke(made.folder)("dump", env=admin).stdout
        made.install_minke()
        made.env = made.env_for("minke")
        yield made


def backends(stage, namespace, *names):
    return [item for name in names
            for item in (service(f"{namespace}/{name}"), endpoint_slice(f"{namespace}/{name}", stage.echo(name).port))]


def start_replica(stage, cluster, *flags):
    folder = stage.new_path("tls")
    sync = Sync(stage, cluster.env, "--tls-dir", folder, *flags)
    sync.until(sync.artifact.exists)
    gateway = stage.serve(sync.artifact, "--allow-local-backends", "--listen-tls", "127.0.0.1:0", "--tls-dir", folder)
    return sync, gateway


def curl(gateway, host, path="/"):
    """The backend's name, or the gateway's own status."""
    output = run("curl", "-s", "-w", " %{http_code}", "-H", f"Host: {host}", gateway.url(path))
    body, _, status = output.rpartition(b" ")
    return json.loads(body)["name"] if status == b"200" else int(status)


def until_served(replicas, host, answer, path="/"):
    for sync, gateway in replicas:
        sync.until(lambda: curl(gateway, host, path) == answer)


def test_the_server_accepts_all_of_deploy(cluster):
    # The namespace asks for a warning about any pod that is not "restricted".
    assert cluster.installation.stderr == ""
    for folder in ("deploy", "deploy/static"):
        done = cluster.kubectl("apply", "-k", ROOT / folder, "--dry-run=server", "--validate=strict")
        assert "deployment.apps/minke" in done.stdout and done.stderr == ""


def test_dump(cluster, minke):
    assert [item["kind"] for item in yaml.safe_load(cluster.dump_without_crds)["items"]] == ["Service"]
    cluster.namespace("dump")
    minke.write("in.yaml", ingress("dump/web", "Prefix / web", host="dump.example.com"), service("dump/web"),
                secret("dump/tls", key="hush", type="Opaque"))
    cluster.kubectl("apply", "-f", minke.folder / "in.yaml")
    text = minke("dump", "-n", "dump", env=cluster.env).stdout
    assert [item["kind"] for item in yaml.safe_load(text)["items"]] == ["IngressClass", "Ingress", "Service", "Secret"]
    assert "aHVzaA" not in text and "managedFields" not in text
    assert minke.json("explain", "dump.example.com", stdin=text)["backend"]["name"] == "web"


def test_a_missing_permission_or_context_is_named(cluster, minke):
    cluster.apply(make("v1", "ServiceAccount", "minke/nobody"))
    errors = minke("dump", env=cluster.env_for("nobody"), status=2).stderr
    assert 'without the permission "list" on ingressclasses' in errors and "kongroutes.k8s.cdiscount.com" in errors
    assert "nowhere" in minke("sync", "-o", "out", "--context", "nowhere", env=cluster.env, status=2).stderr
    assert "nowhere" in minke("sync", "-o", "out", "--kubeconfig", "nowhere", env=cluster.env, status=2).stderr


def test_two_replicas_follow_the_cluster(cluster, stage):
    cluster.namespace("shop")
    cluster.apply(*backends(stage, "shop", "blue", "green"))
    own_service = service("minke/minke")
    cluster.set_status(own_service, {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}})
    replicas = [start_replica(stage, cluster, "-n", "shop", "--publish-service", "minke/minke") for _ in range(2)]
    apply_edit_and_delete(cluster, replicas)
    register_a_kong_route(cluster, replicas)
    serve_a_certificate(cluster, stage, replicas)
    publish_addresses(cluster, own_service)
    for sync, _ in replicas:
        assert "cannot" not in sync.log, sync.log


def apply_edit_and_delete(cluster, replicas):
    for verb, target, answer in (("apply", "blue", "blue"), ("apply", "green", "green"), ("delete", "green", 502)):
        cluster.kubectl(verb, "-f", "-", stdin=json.dumps(ingress("shop/web", f"Prefix / {target}")))
        until_served(replicas, "example.com", answer)


def register_a_kong_route(cluster, replicas):
    route, backend = kong_route("shop/api", "backend"), kong_service("shop/backend", "blue")
    cluster.apply(route)
    eventually(lambda: cluster.status(route).get("kongStatus") == "Unregistered")
    eventually(lambda: cluster.events(route))
    cluster.apply(backend)
    eventually(lambda: cluster.status(route)["kongStatus"] == cluster.status(backend).get("kongStatus") == "Registered")
    until_served(replicas, "api.example.com", "blue", "/api")
    # A replica that lags may still write the status as it was.
    eventually(lambda: cluster.status(route).get("serviceIdRef") == cluster.status(backend)["kongId"])
    [event] = cluster.events(route)
    assert (event["type"], event["reason"]) == ("Warning", "MissingKongService")

    before = cluster.status(route)
    cluster.apply(kong_service("shop/backend", "green"))
    until_served(replicas, "api.example.com", "green", "/api")
    eventually(lambda: cluster.status(route)["updatedAt"] > before["updatedAt"])
    cluster.delete(backend)
    until_served(replicas, "api.example.com", 502, "/api")
    eventually(lambda: set(cluster.status(route)) == {"kongStatus", "kongId", "createdAt", "updatedAt"})


def serve_a_certificate(cluster, stage, replicas):
    expected = stage.certificate("source", "tls.example.com")
    pair = [(stage.folder / "tls/default/source" / name).read_text() for name in ("tls.crt", "tls.key")]
    cluster.apply(secret("shop/tls", *pair),
                  ingress("shop/tls", "Prefix / blue", host="tls.example.com", tls=[{"secretName": "tls"}]))

    def certificate_of(gateway):
        with contextlib.suppress(ssl.SSLError, ConnectionError):
            return gateway.connect_tls("tls.example.com").socket.getpeercert(binary_form=True)

    for sync, gateway in replicas:
        sync.until(lambda: certificate_of(gateway) == expected)


def publish_addresses(cluster, own_service):
    ours = [ingress(f"shop/{name}", "Prefix / blue", host=f"{name}.example.com") for name in "ab"]
    foreign = ingress("shop/foreign", "Prefix / missing", ingressClassName="other")
    l7 = point("shop/l7", backend={"name": "blue", "port": 80})
    cluster.apply(foreign, *ours, l7)
    for entry in ({"ip": "192.0.2.1"}, {"hostname": "lb.example.com"}):
        status = {"loadBalancer": {"ingress": [entry]}}
        cluster.set_status(own_service, status)
        eventually(lambda: all(cluster.status(item) == status for item in ours))
        eventually(lambda: [cluster.status(l7).get("address")] == list(entry.values()))
    assert cluster.status(foreign) == {"loadBalancer": {}} and not cluster.events(foreign)


@contextlib.contextmanager
def steady_requests(gateway, host):
    """Fails unless every request in its block is answered by a backend."""
    outcomes, done = [], threading.Event()

    def send():
        while not done.wait(0.01):
            try:
                outcomes.append(gateway.get("/", host=host).status)
            except (OSError, EOFError) as error:
                outcomes.append(error)

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    assert set(outcomes) == {200}


def test_no_request_fails_when_the_server_or_sync_dies(cluster, stage):
    cluster.namespace("storm")
    edge = claim("edge", "192.0.2.7")

    def route_to(name):
        cluster.apply(point("storm/web", backend={"name": name, "port": 80}, claim="edge"))

    cluster.apply(edge, *backends(stage, "storm", "blue", "green"))
    route_to("blue")
    sync, gateway = start_replica(stage, cluster, "--claim", "edge")
    eventually(lambda: cluster.status(edge) == {"address": "192.0.2.7"})
    with steady_requests(gateway, "point.example.com"):
        cluster.crash()
        sync.until_logged("will try again")
        cluster.restart()
        route_to("green")
        until_served([(sync, gateway)], "point.example.com", "green")

        sync.kill()
        route_to("blue")
        sync = Sync(stage, cluster.env, "--claim", "edge", artifact=sync.artifact)
        until_served([(sync, gateway)], "point.example.com", "blue")
