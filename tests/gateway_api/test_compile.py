"""Which Gateway `compile` writes, and what it refuses."""

import struct

import pytest

from gateway.harness import service
from gateway_api.objects import backend, gateway, listener, match, parent, resource, route, rule, with_filter
from lint_support import thing
from support import ROOT, ingress

WEB = route("shop/web", rule("/", "web"))
GUARD = with_filter("ExtensionRef", group="traefik.io", kind="Middleware", name="auth")


def compiled(minke, *objects, flags=(), status=0):
    return minke("compile", minke.write("in.yaml", *objects), "-o", "out.minke", "--target", "portable", *flags,
                 status=status).stderr


def statuses(minke, *paths):
    return [minke.json("explain", f"http://shop.test{path}", "out.minke")["status"] for path in paths]


def sections(path):
    """Each section's kind, and whether it is required."""
    data = path.read_bytes()
    return dict(struct.unpack_from("<HH", data, 32 + 24 * i) for i in range(struct.unpack_from("<I", data, 20)[0]))


def test_an_artifact_answers_as_its_manifests_do(minke):
    shop = ROOT / "examples/shop-gateway"
    minke("compile", shop, "-o", "out.minke")
    assert minke.json("diff", shop, "out.minke", status=0)["changes"] == []
    assert minke.json("routes", shop)["sets"] == minke.json("routes", "out.minke")["sets"]


def test_only_a_gateway_needs_a_section_that_the_first_release_refuses(minke):
    compiled(minke, ingress("a", "Prefix / web"))
    assert max(sections(minke.folder / "out.minke")) == 15
    compiled(minke, gateway(), WEB)
    assert sections(minke.folder / "out.minke")[18] == 1


def test_the_order_of_objects_does_not_reach_the_artifact(minke):
    files = [minke.write(f"{n}.yaml", one) for n, one in enumerate([gateway(), WEB, route("shop/b", rule("/b", "b"))])]
    minke("compile", *files, "-o", "one.minke")
    minke("compile", *reversed(files), "-o", "two.minke")
    assert (minke.folder / "one.minke").read_bytes() == (minke.folder / "two.minke").read_bytes()


def test_which_gateway(minke):
    other = gateway(listener(port=81), listener("b", port=82), name="infra/other")
    assert "--parent infra/edge or --parent infra/other" in compiled(minke, gateway(), other, WEB, status=2)
    assert "on 2 listeners" in compiled(minke, gateway(), other, WEB, flags=["--parent", "infra/other"])
    assert "on 1 listener" in compiled(minke, gateway(), gateway(name="infra/other", class_name="eg"), WEB)
    assert "choose a Gateway with --parent" in compiled(minke, gateway(), WEB, ingress("a", "Prefix / web"))
    assert "the input lacks the Gateway infra/edge" in compiled(minke, WEB, status=2)


def test_another_class_is_served_as_minke_reads_it(minke):
    said = compiled(minke, gateway(class_name="example"), route("shop/web", rule("~/a.", "web")))
    assert "is not of minke's class" in said
    assert statuses(minke, "/ab", "/abc") == [None, 404]


@pytest.mark.parametrize("guarded", [
    rule("/admin", "web", filters=[GUARD]), rule("/admin", backend("web", filters=[GUARD])),
    rule("/admin", "web", filters=[with_filter("ExternalAuth", protocol="HTTP", backendRef=backend("auth"), http={})])])
@pytest.mark.parametrize("class_name", ["minke", "traefik"])
def test_a_filter_that_may_guard_fails_closed(minke, guarded, class_name):
    objects = [gateway(class_name=class_name), route("shop/web", rule("/", "web"), guarded)]
    assert "unenforced-guard" in compiled(minke, *objects, status=1)
    compiled(minke, *objects, flags=["--skip-invalid"])
    assert statuses(minke, "/admin")[0] in (500, 503)


@pytest.mark.parametrize("version, kind, name, spec, closed", [
    ("gateway.envoyproxy.io/v1alpha1", "SecurityPolicy", "shop/p",
     {"targetRefs": [{"kind": "HTTPRoute", "name": "admin"}]}, [None, 403]),
    ("gateway.envoyproxy.io/v1alpha1", "SecurityPolicy", "shop/p",
     {"targetSelectors": [{"kind": "HTTPRoute", "matchLabels": {"a": "b"}}]}, [403, 403]),
    ("kuadrant.io/v1", "AuthPolicy", "infra/p", {"targetRef": {"kind": "Gateway", "name": "edge"}}, [403, 403]),
    ("networking.gke.io/v1", "GCPBackendPolicy", "shop/p",
     {"targetRef": {"kind": "Service", "name": "admin"}}, [None, 403])])
def test_a_policy_that_may_guard_fails_closed(minke, version, kind, name, spec, closed):
    objects = [gateway(), WEB, route("shop/admin", rule("/admin", "admin")), thing(version, kind, name, spec=spec)]
    assert "unenforced-guard" in compiled(minke, *objects, status=1)
    compiled(minke, *objects, flags=["--skip-invalid"])
    assert statuses(minke, "/", "/admin") == closed
    compiled(minke, *objects, flags=["--ignore-annotation", f"{kind}/{name}"])
    assert statuses(minke, "/", "/admin") == [None, None]


def test_a_bad_backend_closes_only_its_own_rule(minke):
    rules = [rule("/", "web"), rule("/gone", "gone"), rule("/foreign", "other/web"), rule("/tls", "tls"),
             rule(match("/kind"), backend("web", kind="Bucket", group="example.com"))]
    compiled(minke, gateway(name="default/edge"), route("default/web", *rules, parents=[parent("edge")]),
             service("web"), service("tls", appProtocol="https"), flags=["--skip-invalid"])
    assert statuses(minke, "/", "/gone", "/foreign", "/tls", "/kind") == [None, 500, 500, 500, 500]


def test_what_is_left_out_is_said(minke):
    lost = route("shop/lost", rule("/", "web"), parents=[parent(sectionName="https")])
    said = compiled(minke, gateway(), lost, route("shop/web", rule("/", "other/web")))
    assert "unattached-route" in said and "missing-grant" in said
    broken = [gateway(), route("shop/web", rule("~/(", "web"), rule("/", "web"))]
    assert "invalid-match-regex" in compiled(minke, *broken, status=1)
    compiled(minke, *broken, flags=["--skip-invalid"])
    assert statuses(minke, "/") == [None]


def test_an_invalid_tls_policy_never_means_plain_http(minke):
    policy = resource("BackendTLSPolicy", "shop/p", targetRefs=[{"group": "", "kind": "Service", "name": "web"}],
                      validation={"hostname": "not a name", "wellKnownCACertificates": "System"})
    assert "would not be encrypted" in compiled(minke, gateway(), WEB, policy, status=1)
    compiled(minke, gateway(), WEB, policy, flags=["--skip-invalid"])
    assert statuses(minke, "/") == [503]


def test_a_tls_policy_for_a_named_port_is_never_passed_over_in_silence(minke):
    policy = resource("BackendTLSPolicy", "shop/p",
                      targetRefs=[{"group": "", "kind": "Service", "name": "web", "sectionName": "tls"}],
                      validation={"hostname": "web.test", "wellKnownCACertificates": "System"})

    def with_port(name):
        web = thing("v1", "Service", "shop/web", spec={"ports": [{"name": name, "port": 80}]})
        return [gateway(), WEB, policy, web]

    assert "add the Service shop/web" in compiled(minke, gateway(), WEB, policy, status=1)
    compiled(minke, gateway(), WEB, policy, flags=["--skip-invalid"])
    assert statuses(minke, "/") == [503]
    assert 'has no port named "tls"' in compiled(minke, *with_port("other"))
    assert "TargetNotFound" in minke("status", "in.yaml", "--format", "json", status=None).stdout
    assert "warning" not in compiled(minke, *with_port("tls"))
    assert "TLS to the backend as web.test" in minke("explain", "http://shop.test/", "out.minke").stdout


@pytest.mark.parametrize("target, is_told", [("web", True), ("unused", False)])
def test_compile_tells_of_a_fault_in_its_backends_tls_policy(minke, target, is_told):
    policy = resource("BackendTLSPolicy", "shop/p", targetRefs=[{"group": "", "kind": "Service", "name": target}],
                      validation={"hostname": "web.test",
                                  "caCertificateRefs": [{"group": "", "kind": "ConfigMap", "name": "ca"}]})
    empty = thing("v1", "ConfigMap", "shop/ca", data={})
    services = [thing("v1", "Service", f"shop/{name}", spec={"ports": [{"port": 80}]}) for name in ["web", "unused"]]
    assert ("no certificate in ca.crt" in compiled(minke, gateway(), WEB, policy, empty, *services)) == is_told


@pytest.mark.parametrize("fault", [{"port": 0}, {"port": 65616}, {"hostname": "a*b"},
                                   {"tls": {"certificateRefs": [{"name": "../key"}]}}])
def test_a_bad_listener_gives_no_artifact_or_one_that_loads(minke, fault):
    objects = [gateway(listener(), listener("https", **fault)), WEB]
    compiled(minke, *objects, status=0 if "tls" in fault else 1)
    compiled(minke, *objects, flags=["--skip-invalid"])
    assert minke.json("inspect", "out.minke")["listeners"] == (2 if "hostname" in fault else 1)
