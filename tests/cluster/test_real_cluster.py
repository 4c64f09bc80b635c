"""sync and two gateways against a real API server, with the ServiceAccount of deploy/."""

import contextlib
import json
import re
import ssl
import threading
import time
from pathlib import Path

import pytest
import yaml

from cluster.controller import Sync, eventually
from cluster.objects import (DEFAULT_CLASS, claim, endpoint_slice, kong_route, kong_service, make, point, secret,
                             service)
from cluster.real_cluster import path_of, running_cluster
from gateway.harness import run
from lint_support import NGINX, ingress_class, key_pair, tls, weak_chain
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


def test_removing_minke_leaves_the_definitions(cluster):
    removed = cluster.kubectl("delete", "-k", ROOT / "deploy", "--dry-run=server", "--wait=false").stdout
    assert "deployment.apps" in removed and "customresourcedefinition" not in removed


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

    for sync, gateway in replicas:
        sync.until(lambda: certificate_for(gateway, "tls.example.com") == expected)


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


def reasons(cluster, item):
    return {event["reason"] for event in cluster.events(item)}


def certificate_for(gateway, host):
    with contextlib.suppress(ssl.SSLError, ConnectionError):
        return gateway.connect_tls(host).socket.getpeercert(binary_form=True)


def issue(cluster, name, pair):
    """Stores the pair as a Secret, and returns its certificate as a client sees it."""
    cluster.apply(secret(name, *(text.decode() for text in pair)))
    return ssl.PEM_cert_to_DER_cert(pair[0].decode().partition("-----END")[0] + "-----END CERTIFICATE-----")


def test_a_certificate_is_issued_as_cert_manager_does_it(cluster, stage):
    host, token = "acme.example.com", "/.well-known/acme-challenge/Tok-en_1"
    cluster.namespace("acme")
    app = ingress("acme/app", "Prefix / web", host=host, tls=tls("new", host),
                  annotations={"cert-manager.io/issuer": "ca", NGINX + "force-ssl-redirect": "true"})
    old = issue(cluster, "acme/old", key_pair(host))
    cluster.apply(*backends(stage, "acme", "web", "solver"), app,
                  ingress("acme/web", "Prefix /old web", host=host, tls=tls("old", host)))
    sync, gateway = replica = start_replica(stage, cluster, "-n", "acme")
    sync.until(lambda: "MissingSecret" in reasons(cluster, app))
    assert certificate_for(gateway, host) == old

    for kind in ("Exact", "Regex"):
        solver = ingress("acme/cm-acme-http-solver", f"{kind} {token} solver", host=host,
                         annotations={NGINX + "whitelist-source-range": "0.0.0.0/0,::/0"})
        cluster.apply(solver)
        until_served([replica], host, "solver", token)
        assert curl(gateway, host) == 426 and not cluster.events(solver)
        cluster.delete(solver)
        until_served([replica], host, "web", token)

    issue(cluster, "acme/new", weak_chain(host))
    sync.until(lambda: "UnusableSecret" in reasons(cluster, app))
    assert certificate_for(gateway, host) == old
    for _ in range(2):
        new = issue(cluster, "acme/new", key_pair(host))
        sync.until(lambda: certificate_for(gateway, host) == new)
    assert "stays as it was" not in gateway.log


def test_a_tenant_can_neither_steal_nor_stall(cluster, stage):
    host = "shared.example.com"
    for name in ("owner", "tenant"):
        cluster.namespace(name)
    own = issue(cluster, "owner/tls", key_pair(host))
    issue(cluster, "tenant/tls", key_pair(host))
    cluster.apply(*backends(stage, "owner", "web"), *backends(stage, "tenant", "app"),
                  ingress("owner/web", "Exact /login web", "Prefix / web", host=host, tls=tls("tls", host)))
    created = int(time.time())
    flags = ["-n", "owner", "-n", "tenant"]
    sync, gateway = replica = start_replica(stage, cluster, *flags)
    eventually(lambda: int(time.time()) > created)  # The server counts age in seconds.

    thief = ingress("tenant/app", "Prefix /preview app", "Prefix / app", host=host, tls=tls("tls", host))
    costly = ingress("tenant/costly", *(f"Regex /c{i}{'.{1000}' * 100} app" for i in range(40)), host="costly.test")
    cluster.apply(costly, thief)
    until_served([replica], host, "app", "/preview")
    assert (curl(gateway, host, "/login"), certificate_for(gateway, host)) == ("web", own)
    assert curl(gateway, "costly.test", "/c1") == 503
    sync.until(lambda: [event["reason"] for event in cluster.events(thief)] == ["NamespaceTakeover"] * 2)
    sync.until(lambda: reasons(cluster, costly) == {"ObjectLimit"})

    def table(*source):
        routes = stage.minke.json("routes", *source, env=cluster.env)["sets"]
        return [(entry["host"], route["object"], route["path"], route["status"])
                for entry in routes for route in entry["routes"]]

    stage.minke("dump", *flags, "-o", "dump.yaml", env=cluster.env)
    assert table(sync.artifact) == table("--cluster", *flags) == table("dump.yaml")


def test_sync_serves_what_the_cluster_gives_it_and_has_accepted(cluster, stage):
    cluster.namespace("live")
    theirs = {"loadBalancer": {"ingress": [{"ip": "192.0.2.50"}]}}
    not_default = make("networking.k8s.io/v1", "IngressClass", "minke", spec=DEFAULT_CLASS["spec"])
    classless = ingress("live/classless", "Prefix / 2fa", host="classless.test")
    public = ingress("live/public", "Prefix / 2fa", host="public.test", ingressClassName="public")
    far_port = stage.echo("far").port
    moved = ingress("live/moved", f"Prefix / far:{far_port}", host="moved.test", ingressClassName="nginx")
    far = service("live/far", far_port)
    stage.cleanup.callback(cluster.apply, DEFAULT_CLASS)
    cluster.apply(not_default, ingress_class("public", DEFAULT_CLASS["spec"]["controller"]),
                  *backends(stage, "live", "2fa"), far, endpoint_slice("live/far", stage.echo("old pod").port),
                  classless, public, moved)
    cluster.set_status(classless, theirs)
    for item, change in ((moved, {"metadata": {"annotations": {"kubernetes.io/ingress.class": "minke"}}}),
                         (far, {"spec": {"type": "ExternalName", "externalName": "127.0.0.1"}})):
        cluster.request("PATCH", path_of(item), change, "application/merge-patch+json")

    sync, gateway = start_replica(stage, cluster, "-n", "live", "--publish-address", "192.0.2.1")
    assert [curl(gateway, f"{name}.test") for name in ("public", "moved", "classless")] == ["2fa", "far", 502]
    sync.until(lambda: cluster.status(public)["loadBalancer"] and cluster.status(moved)["loadBalancer"])
    assert cluster.status(classless) == theirs
    cluster.apply(DEFAULT_CLASS)
    until_served([(sync, gateway)], "classless.test", "2fa")


def resident_kib(sync):
    return sum(int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
               for pid in sync.processes())


def test_fifty_namespaces_cost_one_kubectl_and_little_memory(cluster, stage):
    cluster.namespace("n49")
    sizes = []
    for flags in ([], [f"--namespace=n{i}" for i in range(50)]):
        sync = Sync(stage, cluster.env, "--tls-dir", stage.new_path("tls"), "--target", "portable",
                    "--no-write-back", *flags)
        sync.until(sync.artifact.exists)
        cluster.apply(ingress("n49/web", "Prefix / web", host=f"h{len(flags)}.test"))
        sync.until_routed(f"h{len(flags)}.test", 503)
        assert len(sync.processes()) == 2
        sizes.append(resident_kib(sync))
        sync.stop()
    assert sizes[1] <= 1.5 * sizes[0]


def test_rights_in_some_namespaces_are_enough(cluster, stage):
    rules = [{"apiGroups": ["networking.k8s.io", "minke.org"], "resources": ["ingressclasses", "claims"],
              "verbs": ["list", "watch"]}]
    cluster.apply(make("v1", "ServiceAccount", "minke/narrow"),
                  make("rbac.authorization.k8s.io/v1", "ClusterRole", "settings", rules=rules))
    cluster.bind("narrow", "settings")
    names = [f"narrow{i}" for i in range(10)]
    for name in names:
        cluster.namespace(name)
        cluster.bind("narrow", "minke", name)
    sync = Sync(stage, cluster.env_for("narrow"), "--target", "portable", "--publish-address", "192.0.2.1",
                *(f"--namespace={name}" for name in names))
    sync.until(sync.artifact.exists)
    web = ingress("narrow9/web", "Prefix / web", host="narrow.test")
    cluster.apply(web)
    sync.until(lambda: cluster.status(web)["loadBalancer"])
    assert sync.fate("narrow.test") == 503 and len(sync.processes()) == 2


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
