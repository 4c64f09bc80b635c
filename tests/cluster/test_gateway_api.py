"""`minke dump`, --cluster and --onto cluster with objects of Gateway API."""

import base64
import json

import pytest
import yaml

from apiserver import install_crds
from cluster.controller import Sync, eventually
from cluster.fake_cluster import REFUSED
from cluster.objects import make, secret, service
from cluster.real_cluster import running_cluster
from cluster.test_reading import CERTIFICATE, KEY
from gateway_api_samples import gateway_object
from support import ingress, shared

GROUP = "gateway.networking.k8s.io"


def authority(name):
    return f'caCertificateRefs: [{{group: "", kind: ConfigMap, name: {name}}}]'


def policy(name, ca):
    return gateway_object("BackendTLSPolicy", f"""
        targetRefs: [{{group: "", kind: Service, name: web}}]
        validation: {{hostname: web, {authority(ca)}}}""", name)


def route(name, port=80):
    return gateway_object("HTTPRoute", f"""
        parentRefs: [{{kind: ListenerSet, name: more, namespace: infra}}]
        rules: [{{backendRefs: [{{name: web, namespace: lib, port: {port}}}]}}]""", name)


OBJECTS = [
    make("v1", "Namespace", "shop", labels={"team": "shop"}, annotations={"owner": "hush"}),
    make("v1", "Namespace", "infra"), make("v1", "Namespace", "lib"),
    gateway_object("GatewayClass", "controllerName: example.com/gateway", "edge"),
    gateway_object("Gateway", f"""
        gatewayClassName: edge
        allowedListeners: {{namespaces: {{from: Same}}}}
        listeners: [{{name: https, port: 443, protocol: HTTPS, tls: {{certificateRefs: [{{name: cert}}]}}}}]
        tls: {{frontend: {{default: {{validation: {{{authority("clients")}}}}}}}}}""", "infra/edge"),
    gateway_object("Gateway", "{gatewayClassName: edge, listeners: [{name: a, port: 81, protocol: HTTP}]}",
                   "infra/unrelated"),
    gateway_object("ListenerSet", """
        parentRef: {name: edge}
        listeners:
        - {name: http, port: 80, protocol: HTTP,
           allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {team: shop}}}}}""", "infra/more"),
    gateway_object("ReferenceGrant", f"""
        from: [{{group: {GROUP}, kind: HTTPRoute, namespace: shop}}]
        to: [{{group: "", kind: Service}}]""", "lib/shop"),
    route("shop/web", 8080), route("shop/web"), policy("lib/web", "servers"), service("lib/web"), secret("infra/cert"),
    *(make("v1", "ConfigMap", name, annotations={"copy": "hush"}, data={"ca.crt": CERTIFICATE + KEY, "a": "hush"})
      for name in ("infra/clients", "lib/servers", "lib/unused")),
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    crds = shared("cases/gateway-api/crds")
    with running_cluster(tmp_path_factory.mktemp("apiserver")) as made:
        made.install_minke()
        install_crds(made, "-f", crds)
        made.apply(*OBJECTS)
        made.admin = {"KUBECONFIG": str(made.folder / "kubeconfig"), "PATH": made.path}
        yield made


def dumped(minke, env, *flags):
    items = json.loads(minke("dump", "--format", "json", *flags, env=env).stdout)["items"]
    return {f"{item['kind']}/{item['metadata']['name']}": item for item in items}


def test_a_dump_holds_what_the_objects_need_and_no_more(cluster, minke):
    items = dumped(minke, cluster.admin)
    assert {f"{item['kind']}/{item['metadata']['name']}" for item in OBJECTS} - set(items) == {"ConfigMap/unused"}
    assert items["ConfigMap/clients"]["data"] == items["ConfigMap/servers"]["data"] == {"ca.crt": CERTIFICATE}
    assert items["Namespace/shop"]["metadata"]["labels"]["team"] == "shop"
    assert items["HTTPRoute/web"]["metadata"]["generation"] == 2
    assert "hush" not in json.dumps(items)


def test_one_namespace_brings_what_its_routes_lead_to(cluster, minke):
    assert set(dumped(minke, cluster.admin)) - set(dumped(minke, cluster.admin, "-n", "shop")) == {
        "Gateway/unrelated", "Service/kubernetes", "Service/minke"}
    assert "Secret/cert" not in dumped(minke, cluster.admin, "-n", "shop", "--no-secrets")


def test_a_udp_route_is_named_as_not_read(cluster, minke):
    dns = gateway_object("UDPRoute", "rules: [{backendRefs: [{name: web, port: 53}]}]", "lib/dns")
    cluster.apply(dns)
    for source in ("--cluster", minke.write("dump.yaml", minke("dump", env=cluster.admin).stdout)):
        unread = minke.json("lint", source, env=cluster.admin)["unread"]
        assert [one["object"] for one in unread] == ["UDPRoute/lib/dns"]


def test_files_laid_onto_the_cluster_bring_their_authority(minke, fake):
    minke("lint", minke.write("in.yaml", policy("lib/web", "new")), "--onto", "cluster", env=fake.env, status=None)
    assert [(call.namespace, call.query["fieldSelector"]) for call in fake.called("list", "configmaps")] == [
        ("lib", "metadata.name=new")]


def test_a_failed_discovery_is_not_taken_for_absent_crds(minke, fake):
    fake.fault = lambda call: REFUSED if call.group == GROUP else None
    assert "cannot tell whether the cluster has Gateway API" in minke("dump", env=fake.env, status=2).stderr


def test_a_dump_says_nothing_of_an_authority_that_none_of_its_objects_names(cluster, minke):
    def is_missed(name, *source):
        findings = minke.json("lint", *source, env=cluster.admin)["findings"]
        return any(f'no ConfigMap "{name}"' in finding["message"] for finding in findings)

    cluster.apply(policy("lib/broken", "lost"))
    minke("dump", "-o", "dump.yaml", env=cluster.admin)
    cluster.delete(policy("lib/broken", "lost"))
    assert is_missed("lost", "dump.yaml")
    for onto in ("dump.yaml", "cluster"):
        assert not is_missed("unused", minke.write("in.yaml", policy("lib/web", "unused")), "--onto", onto)
    assert is_missed("typo", minke.write("in.yaml", policy("lib/web", "typo")), "--onto", "cluster")


def test_the_settings_of_ingress_nginx_are_read_and_no_others(cluster, minke):
    chart = {"app.kubernetes.io/name": "ingress-nginx"}
    settings = make("v1", "ConfigMap", "infra/front-controller", labels=chart, data={
        "force-ssl-redirect": "true", "add-headers": "infra/headers", "ssl-session-ticket-key": "hush"})
    items = [settings, make("v1", "ConfigMap", "infra/headers", data={"X-Frame-Options": "DENY", "a.lua": "hush"}),
             make("v1", "ConfigMap", "infra/front-tcp", labels=chart, data={"5432": "hush"}),
             ingress("shop/old", "Prefix / web", host="old.test", ingressClassName="nginx",
                     annotations={"nginx.ingress.kubernetes.io/custom-headers": "lib/unused"})]
    cluster.apply(*items)
    try:
        dump = dumped(minke, cluster.admin, "-n", "shop", "--no-gateway-api")
        assert {name for name in dump if "ConfigMap" in name} == {"ConfigMap/front-controller", "ConfigMap/headers"}
        assert "hush" not in json.dumps(dump)
        minke.write("dump.yaml", {"apiVersion": "v1", "kind": "List", "items": [*dump.values()]})
        for source in ("dump.yaml", "--cluster"):
            assert minke.json("explain", "http://old.test/", source, env=cluster.admin)["status"] == 308
        minke("diff", "--onto", "dump.yaml", minke.write("same.yaml", settings))
        settings["data"]["ssl-session-ticket-key"] = "another"
        minke("diff", "--onto", "dump.yaml", minke.write("new.yaml", settings), status=1)
    finally:
        for item in items:
            cluster.delete(item)


def test_gateway_api_needs_its_permissions_but_a_sync_of_ingresses_does_not(cluster, minke, stage):
    env = cluster.env_for("minke")
    errors = minke("dump", env=env, status=2).stderr
    assert f"httproutes.{GROUP}" in errors and "--no-gateway-api" in errors
    assert {name.partition("/")[0] for name in dumped(minke, env, "--no-gateway-api")} == {
        "IngressClass", "Service", "Secret"}
    cluster.apply(ingress("lib/web", "Prefix / web"))
    sync = Sync(stage, env, "--target", "portable")
    sync.until(sync.artifact.exists)
    assert minke.json("explain", "example.com/", sync.artifact)["route"]["object"] == "Ingress/lib/web"
    cluster.delete(ingress("lib/web"))


def test_an_older_release_is_read_in_the_versions_that_it_serves(cluster, minke):
    """It changes the CRDs, so it comes last."""
    def served(version):
        answer = cluster.request("GET", f"/apis/{GROUP}/{version}", check=False)
        return [resource["name"] for resource in answer.get("resources", [])]

    def serve_only(plural, version):
        path = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{plural}.{GROUP}"
        crd = cluster.request("GET", path)
        for entry in crd["spec"]["versions"]:
            entry["served"] = entry["name"] == version
        cluster.request("PUT", path, crd)
        eventually(lambda: plural not in served("v1") and (not version or plural in served(version)))

    for plural, version in [("referencegrants", "v1beta1"), ("tlsroutes", "v1alpha2"), ("listenersets", None)]:
        serve_only(plural, version)
    cluster.apply(gateway_object("TLSRoute", "rules: [{backendRefs: [{name: web, port: 80}]}]", "lib/any",
                                 f"{GROUP}/v1alpha2"))
    items = dumped(minke, cluster.admin)
    assert [items[name]["apiVersion"] for name in ("ReferenceGrant/shop", "TLSRoute/any", "Gateway/edge")] == [
        f"{GROUP}/v1beta1", f"{GROUP}/v1alpha2", f"{GROUP}/v1"]
    assert "ListenerSet/more" not in items
    dump = minke.write("dump.yaml", yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": [*items.values()]}))
    for source in (dump, "--cluster"):
        assert [f for f in minke.json("lint", source, env=cluster.admin)["findings"] if f["group"] == "schema"] == []


def test_a_secret_as_the_authority(cluster, minke):
    def is_missed():
        done = minke("lint", "--cluster", env=cluster.admin, status=None)
        return "no Secret lib/roots with a certificate" in done.stdout

    by_secret = policy("lib/web", "roots")
    by_secret["spec"]["validation"]["caCertificateRefs"][0]["kind"] = "Secret"
    cluster.apply(by_secret)
    try:
        assert is_missed()
        cluster.apply(make("v1", "Secret", "lib/roots", stringData={"ca.crt": CERTIFICATE + KEY}))
        assert not is_missed()
        assert base64.b64decode(dumped(minke, cluster.admin)["Secret/roots"]["data"]["ca.crt"]).decode() == CERTIFICATE
    finally:
        cluster.apply(policy("lib/web", "servers"))
