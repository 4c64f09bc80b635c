"""Each of Gateway API's rules finds its mistake, at its field, and is quiet on what is right."""

import shlex

import pytest

from gateway_api.objects import (backend, gateway, gateway_class, grant, listener, match, parent, resource, route, rule,
                                 with_filter)
from lint_support import key_pair, lint, rules, secret, service, thing

EDGE = gateway()
BOTH = gateway(listener(), listener("https"))
WEB = rule("/", "web")
UPGRADE = rule("/", filters=[with_filter("RequestRedirect", scheme="https")])
PARENT = "spec.parentRefs[0]"
BACKEND = "spec.rules[0].backendRefs[0]"
MATCH = "spec.rules[0].matches[0]"
PASSTHROUGH = listener("tls", port=443, protocol="TLS", tls={"mode": "Passthrough"})


def only(section):
    return [parent(sectionName=section)]


def selecting(**labels):
    return gateway(listener(allowedRoutes={"namespaces": {"from": "Selector", "selector": {"matchLabels": labels}}}))


def tls_route(name):
    return route(name, {"backendRefs": [backend("db")]}, kind="TLSRoute")


def policy(name, **validation):
    return resource("BackendTLSPolicy", name, targetRefs=[{"group": "", "kind": "Service", "name": "web"}],
                    validation={"hostname": "web.test", **(validation or {"wellKnownCACertificates": "System"})})


MISTAKES = [
    *(("unserved-filter", "spec.rules[0]", [EDGE, route("shop/a", rule("/", "web", filters=[
        with_filter("RequestHeaderModifier", set=[{"name": name, "value": value}])]))])
      for name, value in [("Content-Length", "1"), ("X", "a\nb"), ("Host", "a b")]),
    ("unserved-filter", "spec.rules[0]",
     [EDGE, route("shop/a", rule("/", backend("web", filters=UPGRADE["filters"])))]),
    ("unenforced-guard", "spec.rules[0]",
     [EDGE, route("shop/a", rule("/", "web", filters=[with_filter("ExtensionRef", group="a", kind="A", name="a")]))]),
    ("unattached-route", f"{PARENT}.name", [EDGE, route("shop/a", WEB, parents=[parent("edge")])]),
    ("unattached-route", f"{PARENT}.name", [EDGE, route("shop/a", WEB, parents=[parent("infra/egde")])]),
    ("unattached-route", f"{PARENT}.sectionName", [EDGE, route("shop/a", WEB, parents=only("https"))]),
    ("unattached-route", f"{PARENT}.port", [EDGE, route("shop/a", WEB, parents=[parent(port=443)])]),
    ("unattached-route", f"{PARENT}.name", [gateway(listener(allowedRoutes=None)), route("shop/a", WEB)]),
    ("unattached-route", f"{PARENT}.name",
     [selecting(open="yes"), thing("v1", "Namespace", "shop"), route("shop/a", WEB)]),
    ("unattached-route", "spec.hostnames[0]", [gateway(listener(hostname="*.shop.test")), route("shop/a", WEB)]),
    ("unattached-route", "spec.parentRefs", [route("shop/a", WEB, parents=[])]),
    ("unattached-route", f"{PARENT}.name",
     [EDGE, route("shop/a", WEB), route("shop/b", {"backendRefs": [backend("web")]}, kind="GRPCRoute")]),
    ("unattached-route", f"{PARENT}.name", [EDGE, route("shop/a", WEB, parents=[parent(group="networking.k8s.io")])]),
    ("unattached-route", f"{PARENT}.name", [EDGE, route("shop/a", WEB, parents=[parent("web", kind="Service")])]),
    ("missing-grant", f"{BACKEND}.name", [EDGE, route("shop/a", rule("/", "data/web")), grant("data", "blog")]),
    ("missing-grant", "spec.listeners[0].tls.certificateRefs[0].name",
     [gateway(listener("https", tls={"certificateRefs": [parent("vault/cert")]}))]),
    ("unresolved-reference", f"{BACKEND}.name", [EDGE, route("shop/a", rule("/", backend("web", kind="Pod")))]),
    ("unresolved-reference", "spec.gatewayClassName", [EDGE, gateway_class("other")]),
    ("unresolved-reference", "spec.validation.caCertificateRefs[0].name",
     [policy("shop/p", caCertificateRefs=[{"group": "", "kind": "ConfigMap", "name": "ca"}]),
      thing("v1", "ConfigMap", "shop/ca", data={"tls.crt": "x"})]),
    ("missing-service", f"{BACKEND}.name", [EDGE, route("shop/a", WEB), service("shop/wbe")]),
    ("missing-port", f"{BACKEND}.port", [EDGE, route("shop/a", WEB), service("shop/web", port=8080)]),
    ("missing-secret", "spec.listeners[1].tls.certificateRefs[0].name", [BOTH, secret("infra/other")]),
    ("certificate-host-mismatch", "spec.listeners[0].hostname",
     [gateway(listener("https", "shop.test")), secret("infra/cert", *key_pair("blog.test"))]),
    ("listener-conflict", "spec.listeners[0].name",
     [gateway(allowedListeners={"namespaces": {"from": "Same"}}),
      resource("ListenerSet", "infra/more", parentRef=parent(), listeners=[listener("again")])]),
    ("not-accepted", "spec.parentRef.name",
     [EDGE, resource("ListenerSet", "infra/more", parentRef=parent(), listeners=[listener("b", "b.test")])]),
    ("not-accepted", "spec.listeners[0].protocol", [gateway(listener(protocol="GRPC"))]),
    ("not-accepted", "spec.targetRefs[0].name", [policy("shop/a"), policy("shop/b")]),
    ("zero-weights", f"{BACKEND}.weight", [EDGE, route("shop/a", rule("/", backend("web", weight=0)))]),
    ("zero-weights", "spec.rules[0]", [EDGE, route("shop/a", rule("/api"), {"backendRefs": [backend("web")]})]),
    ("pattern-in-literal-match", f"{MATCH}.path.value", [EDGE, route("shop/a", rule("/api/*", "web"))]),
    ("invalid-match-regex", MATCH, [EDGE, route("shop/a", rule("~/(?!a)", "web"))]),
    ("conflicting-header-edits", "spec.rules[0]", [EDGE, route("shop/a", rule("/", "web", filters=[
        with_filter("RequestHeaderModifier", set=[{"name": "A", "value": "1"}], remove=["a"])]))]),
    ("redirect-loop", MATCH, [BOTH, route("shop/a", UPGRADE)]),
    ("redirect-loop", MATCH, [EDGE, route("shop/a", rule("/a", filters=[
        with_filter("RequestRedirect", path={"type": "ReplacePrefixMatch", "replacePrefixMatch": "/a/b"})]))]),
    ("unreachable-route", MATCH, [BOTH, route("shop/a", WEB), route("shop/b", rule("/", "other"))]),
    ("unreachable-route", MATCH,
     [gateway(listener(), listener("own", "shop.test")), route("shop/a", WEB, parents=only("http"))]),
    ("unreachable-route", MATCH, [gateway(class_name="istio"), route("shop/a", rule("~/a.*", "api"), WEB)]),
    ("unreachable-stream", "spec.hostnames", [gateway(PASSTHROUGH), tls_route("shop/a"), tls_route("shop/b")]),
    ("route-takeover", MATCH, [EDGE, route("shop/a", rule("/shop", "web")), route("ops/b", rule("~/.*/admin", "x"))]),
    ("assumed-gateway", None,
     [route("shop/a", WEB), route("blog/b", WEB, hosts=["blog.test"], parents=[parent("lb/x")])]),
]


@pytest.mark.parametrize("expected, field, documents", MISTAKES, ids=[mistake[0] for mistake in MISTAKES])
def test_a_mistake_gives_one_finding(minke, expected, field, documents):
    found = lint(minke, *documents)
    assert [(one["rule"], one["field"]) for one in found] == [(expected, field)]
    assert found[0]["fix"] or found[0]["notes"] or expected == "missing-secret"


CORRECT = {
    "a redirect that hides the route on http": [
        BOTH, route("shop/a", UPGRADE, parents=only("http")), route("shop/b", WEB)],
    "a grant": [EDGE, route("shop/a", rule("/", "data/web")), grant("data", "shop")],
    "a namespace whose labels are elsewhere": [selecting(open="yes"), route("shop/a", WEB)],
    "the label that the server adds": [selecting(**{"kubernetes.io/metadata.name": "shop"}),
                                       thing("v1", "Namespace", "shop"), route("shop/a", WEB)],
    "a Namespace that is written twice": [EDGE, thing("v1", "Namespace", "shop"), thing("v1", "Namespace", "shop")],
    "a certificate that cert-manager issues": [
        BOTH | {"metadata": BOTH["metadata"] | {"annotations": {"cert-manager.io/cluster-issuer": "acme"}}},
        secret("infra/other")],
    "a vendor's backend": [gateway(class_name="eg"), route("shop/a", rule("/", backend(
        "web", group="gateway.envoyproxy.io", kind="Backend")))],
    "a regex before the prefix": [gateway(class_name="eg"), route("shop/a", rule("~/a.*", "api"), WEB)],
    "a redirect to another site": [EDGE, route("shop/a", rule("/", filters=[
        with_filter("RequestRedirect", hostname="elsewhere.test")]), hosts=[])],
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_manifests_get_no_finding(minke, name):
    assert lint(minke, *CORRECT[name], status=0) == []


def test_routes_without_their_gateway_get_one_note(minke):
    assert rules(lint(minke, route("shop/a", UPGRADE, parents=only("redirect")),
                      route("shop/b", WEB, rule("~/a.*", "data/api")),
                      route("shop/c", WEB, hosts=[], parents=only("wiki")),
                      route("shop/d", WEB, hosts=[], parents=only("mail")), status=0)) == ["assumed-gateway"]


def test_the_summary_counts_matches(minke):
    moved = rule("/old", filters=[with_filter("RequestRedirect", hostname="elsewhere.test")])
    file = minke.write("in.yaml", EDGE, route("shop/a", moved, rule("/", "one", "two", "three")))
    assert minke("lint", file).stdout == "no findings in 2 routes\n"


def test_both_listeners_of_a_conflict_are_named(minke):
    assert rules(lint(minke, gateway(listener(), listener("tcp", protocol="TCP")))) == ["listener-conflict"] * 2


def test_a_route_of_two_gateways_is_reported_once(minke):
    shared_route = route("shop/a", WEB, parents=[parent(), parent("infra/inner")])
    assert rules(lint(minke, EDGE, gateway(name="infra/inner"), shared_route, service("shop/x"))) == ["missing-service"]


def test_the_example_has_its_headers(minke):
    wide, narrow = match(headers={"x-version": "~[0-9]+"}), match(headers={"X-Version": "2"})
    [found] = lint(minke, EDGE, route("shop/a", rule(wide, "web")), route("shop/b", rule(narrow, "v2")))
    assert (found["object"], found["example_headers"]) == ("HTTPRoute/shop/b", {"x-version": "2"})
    assert minke.json(*shlex.split(found["notes"][-1])[2:])["route"]["object"] == "HTTPRoute/shop/a"
