"""Guards that the source's table does not show: in objects that the model leaves out, or that minke does not read."""

import json
import socket

import pytest

from conversion.converting import convert, convert_file, fates, nginx
from lint_support import thing
from support import ingress
from traefik.tables import OWN, own_kind

SITE, HOST = "http://example.com", "Host(`example.com`)"
ADMIN = HOST + " && PathPrefix(`/admin`)"
WIDE = nginx("web", "Prefix / web")
SNIPPET = {"configuration-snippet": "deny all;"}
AUTH = own_kind("Middleware", "auth", basicAuth={"secret": "users"})


def route(name, match, *middlewares, **spec):
    rule = {"match": match, "middlewares": list(middlewares), "services": [{"name": name, "port": 80}]}
    return own_kind("IngressRoute", name, routes=[rule], **spec)


def of_class(name, annotations=None):
    return ingress("web", "Prefix / web", annotations=annotations or {}, ingressClassName=name)


def kong_plugin(name):
    plugin = thing("configuration.konghq.com/v1", "KongClusterPlugin", "all", plugin=name)
    plugin["metadata"]["labels"] = {"global": "true"}
    return plugin


@pytest.mark.parametrize("admin", [
    route("admin", ADMIN, {"name": "auth", "namespace": "other"}), route("admin", ADMIN, {"name": "absent"}),
    route("admin", "Host(`example.com`, `example.org`) && PathPrefix(`/admin`)", {"name": "auth"}),
    ingress("admin", "Prefix /admin admin", annotations={OWN + "middlewares": "default-absent@kubernetescrd"},
            ingressClassName="traefik"),
])
def test_a_guarded_router_that_traefik_may_drop_keeps_its_place(minke, admin):
    converted = convert(minke, route("web", HOST), AUTH, admin)
    assert converted.verdicts["admin"] == "blocked access" and " admin:80\n" in converted.text
    assert fates(minke, SITE + "/admin/x", SITE + "/admins", SITE) == ["500", "500", "web /"]


@pytest.mark.parametrize("own, other, url", [
    ({}, {"server-alias": "example.org"}, "http://example.org/admin"),
    ({"server-alias": "example.org"}, {}, "http://example.org/admin"),
    ({}, {"use-regex": "true"}, SITE + "/ADMINS"),
])
def test_a_snippet_closes_its_path_as_its_host_reads_it(minke, own, other, url):
    convert(minke, nginx("web", "Prefix / web", notes=other), nginx("any", "Prefix / web", host=None),
            nginx("admin", "Prefix /admin web", notes={**SNIPPET, **own}))
    assert fates(minke, url, url.rsplit("/", 1)[0]) == ["500", "web /"]


@pytest.mark.parametrize("objects, is_guarded", [
    ([of_class("traefik"), own_kind("TLSOption", "default", clientAuth={"secretNames": ["ca"]})], True),
    ([of_class("traefik"), own_kind("TLSOption", "default", minVersion="VersionTLS13")], False),
    ([of_class("traefik"), own_kind("TLSOption", "unused", clientAuth={"secretNames": ["ca"]})], False),
    ([of_class("traefik", {OWN + "TLS.Options": "default-clients@kubernetescrd"})], True),
    ([of_class("traefik", {"hub.traefik.io/access-control-policy": "oidc"})], True),
    ([of_class("kong"), kong_plugin("key-auth")], True),
    ([of_class("kong"), kong_plugin("prometheus")], False),
    ([WIDE, kong_plugin("key-auth")], False),
    ([of_class("apisix", {"k8s.apisix.apache.org/allowlist-source-range": "10.0.0.0/8"})], True),
    ([of_class("higress", {"higress.io/blacklist-source-range": "10.0.0.0/8"})], True),
    ([of_class("pomerium", {"ingress.pomerium.io/allowed_domains": '["example.com"]'})], True),
    ([of_class("edge", {"vendor.test/ip-allowlist": "10.0.0.0/8"})], True),
    ([of_class("edge", {"vendor.test/basicAuth": "users"})], True),
    ([of_class("ngrok", {"k8s.ngrok.com/modules": "sign-in"})], True),
    ([of_class("citrix", {"ingress.citrix.com/responder": "office"})], True),
    ([of_class("nginx", {"vendor.test/ip-allowlist": "10.0.0.0/8"})], False),
    ([WIDE, thing("v1", "ConfigMap", "ingress-nginx-controller", data={"plugins": "openidc"})], True),
])
def test_a_guard_of_another_kind_blocks(minke, objects, is_guarded):
    assert convert(minke, *objects).verdicts == {"web": "blocked access" if is_guarded else "same"}


@pytest.mark.parametrize("objects", [
    [WIDE, {**nginx("admin", "Prefix /admin web"), "sops": {"mac": "ENC[x]", "version": "3.8.0"}}],
    [of_class("traefik"), {**route("admin", ADMIN), "apiVersion": "traefik.containo.us/v1alpha1"}],
])
def test_an_unread_route_of_the_same_controller_stops_it(minke, objects):
    done = minke("convert", minke.write("old.yaml", *objects), status=2)
    assert done.stdout == "" and "/default/admin is not read" in done.stderr


def test_an_unknown_annotation_that_is_no_guard_only_differs(minke):
    harmless = {"example.com/author": "shop", "ingress.vendor.test/retries": "2"}
    assert convert(minke, of_class("edge", harmless)).verdicts == {"web": "differs annotation timeouts"}
    guarded = of_class("edge", {"ingress.vendor.test/gate": "office"})
    assert convert(minke, guarded).verdicts == {"web": "blocked access"} and fates(minke, SITE) == ["500"]
    convert(minke, guarded, flags=["--ignore-annotation", "ingress.vendor.test/gate"])
    assert fates(minke, SITE) == ["web /"]


@pytest.mark.parametrize("other, verdict", [
    (thing("helm.toolkit.fluxcd.io/v2", "HelmRelease", "far", spec={}), "differs unproven"),
    (thing("helm.cattle.io/v1", "HelmChart", "far", spec={}), "differs unproven"),
    (thing("argoproj.io/v1alpha1", "Application", "far", spec={"source": {"repoURL": "charts.test", "chart": "far"}}),
     "differs unproven"),
    (thing("projectcontour.io/v1", "HTTPProxy", "far", spec={}), "same")])
@pytest.mark.parametrize("source", ["k8s", "k8s/all.yaml"])
def test_nothing_is_the_same_beside_what_was_not_rendered(minke, other, verdict, source):
    minke.write("k8s/all.yaml", WIDE, other)
    converted = convert_file(minke, source)
    assert converted.verdicts == {"web": verdict} and converted.status == (verdict != "same")
    assert all("far is not read" in one["reasons"][0] for one in converted.report["objects"][0]["details"])


@pytest.mark.parametrize("name, has_paths", [("minke", False), ("traefik", False), ("nginx", True)])
def test_only_a_controller_with_paths_of_its_own_is_said_to_lose_them(minke, name, has_paths):
    report = minke("convert", minke.write("old.yaml", of_class(name)), status=1).stderr
    assert "controller-endpoints" in report and "--default-certificate" in report
    assert ("own paths" in report, "probes" in report) == (has_paths, has_paths)


def test_a_header_cannot_send_an_unsafe_method(minke):
    case = {"url": SITE, "headers": {"X-HTTP-Method-Override": "DELETE"}, "expect": {"status": 200}}
    minke.write("cases.json", json.dumps({"cases": [case]}))
    with socket.create_server(("127.0.0.1", 0)) as server:
        against = f"127.0.0.1:{server.getsockname()[1]}"
        assert "no case has a safe method" in minke("test", "cases.json", "--against", against, status=2).stderr
