"""Changes that no table of the input shows. Each passes unchanged, and fails with its second value."""

import pytest

from gateway_api.objects import (GROUP, backend, gateway, gateway_class, grant, listener, parent, resource, route, rule,
                                 with_filter)
from lint_support import service, thing

WEB = rule("/", "web")
EDGE = gateway(class_name="eg")
SHOP = route("shop/a", WEB)
OTHER_SERVICE = service("shop/other")
REWRITE = with_filter("URLRewrite", hostname="in.test")
LOGIN = with_filter("ExtensionRef", group="vendor.test", kind="Login", name="x")


def with_metadata(made, **fields):
    return made | {"metadata": made["metadata"] | fields}


def custom(kind, **spec):
    return thing("vendor.test/v1", kind, "shop/x", spec=spec)


def guard(name="a", kind="HTTPRoute", **target):
    return custom("AuthPolicy", targetRefs=[{"group": GROUP, "kind": kind, "name": name, **target}])


def admitting(**namespaces):
    return gateway(listener(allowedRoutes={"namespaces": namespaces}))


def namespace(**labels):
    return with_metadata(thing("v1", "Namespace", "shop"), labels=labels)


def tls_policy(service_name, section=None, **validation):
    target = {"group": "", "kind": "Service", "name": service_name, **({"sectionName": section} if section else {})}
    trust = {} if "caCertificateRefs" in validation else {"wellKnownCACertificates": "System"}
    return resource("BackendTLSPolicy", "shop/p", targetRefs=[target],
                    validation={"hostname": "a.test", **trust, **validation})


CASES = {
    "assumed gateway": lambda x: [route("shop/a", WEB, parents=[parent(f"infra/{x}")])],
    "assumed listener": lambda x: [route("shop/a", WEB, parents=[parent(sectionName=f"https-{x}")])],
    "assumed listener of a renamed route": lambda x: [route(f"shop/{x}", WEB, parents=[parent(sectionName=x)])],
    "label for an assumed gateway": lambda x: [SHOP, namespace(gateway=x)],
    "route whose gateway is elsewhere": lambda x: [EDGE, route("shop/a", rule("/", x), parents=[parent("infra/far")])],
    "second stream of an assumed gateway": lambda x: [
        route(f"shop/{name}", {"backendRefs": [backend(to)]}, kind="TCPRoute", hosts=[],
              parents=[parent(sectionName=name)]) for name, to in (("one", "db"), ("two", x))],
    "route beside a stream of an assumed gateway": lambda x: [
        route("shop/a", rule("/", x), parents=[parent(sectionName="https")]),
        route("shop/b", {"backendRefs": [backend("db")]}, kind="TLSRoute", parents=[parent(sectionName="db")])],
    "class of others' gateways": lambda x: [SHOP, gateway_class("edge", f"vendor.test/{x}")],
    "certificate for others' backends": lambda x: [gateway(tls={"backend": {"clientCertificateRef": {"name": x}}})],
    "absent service": lambda x: [EDGE, OTHER_SERVICE, route("shop/a", rule("/", x))],
    "listener's hostname": lambda x: [gateway(listener(hostname=f"{x}.test"))],
    "listener's name": lambda x: [gateway(listener(x)), SHOP],
    "listener's namespaces": lambda x: [admitting(**{"from": "Selector"}, selector={"matchLabels": {"team": x}}), SHOP],
    "label that a listener selects": lambda x: [
        admitting(**{"from": "Selector"}, selector={"matchLabels": {"team": "a"}}), namespace(team=x)],
    "udp listener": lambda x: [gateway(listener(protocol="UDP", port=ord(x)), class_name="eg")],
    "admitted sets": lambda x: [gateway(allowedListeners={"namespaces": {"from": "All" if x == "a" else "Same"}})],
    "grant for others' routes": lambda x: [EDGE, SHOP, grant("data", x)],
    "tls for others' routes": lambda x: [EDGE, SHOP, tls_policy("far", hostname=f"{x}.test")],
    "tls to a port of an absent service": lambda x: [EDGE, SHOP, tls_policy("web", "https", hostname=f"{x}.test")],
    "invalid policy": lambda x: [EDGE, SHOP, tls_policy("web", hostname=f"{x}_")],
    "authority in a secret": lambda x: [
        EDGE, SHOP, thing("v1", "Secret", "shop/ca", stringData={"ca.crt": x}),
        tls_policy("web", caCertificateRefs=[{"group": "", "kind": "Secret", "name": "ca"}])],
    "rewrite to an absent service": lambda x: [
        EDGE, OTHER_SERVICE, route("shop/a", rule("/", "web", filters=[with_filter("URLRewrite", hostname=x)]))],
    "stream to an absent service": lambda x: [
        gateway(listener(protocol="TCP")), OTHER_SERVICE,
        route("shop/a", {"backendRefs": [backend(x)]}, kind="TCPRoute", hosts=[])],
    "backend of an unknown kind": lambda x: [
        EDGE, route("shop/a", rule("/", backend(x, group="vendor.test", kind="Pool")))],
    "content of a backend": lambda x: [
        EDGE, route("shop/a", rule("/", backend("x", group="vendor.test", kind="Pool"))), custom("Pool", size=x)],
    "content of a filter": lambda x: [
        EDGE, route("shop/a", rule("/", "web", filters=[LOGIN])), custom("Login", realm=x)],
    "place of a filter": lambda x: [
        EDGE, route("shop/a", rule("/", "web", filters=[LOGIN, REWRITE] if x == "a" else [REWRITE, LOGIN]))],
    "content of a policy": lambda x: [EDGE, SHOP, custom("Limit", targetRef={"kind": "Gateway", "name": "e"}, rate=x)],
    "route that leaves its policy": lambda x: [EDGE, route(f"shop/{x}", WEB), guard()],
    "rule that leaves its policy": lambda x: [EDGE, route("shop/a", rule("/", "web", name=x)), guard(sectionName="a")],
    "label that a policy selects": lambda x: [
        EDGE, with_metadata(SHOP, labels={"login": x}),
        custom("AuthPolicy", targetSelectors=[{"kind": "HTTPRoute", "matchLabels": {"login": "a"}}])],
    "listener that leaves its policy": lambda x: [
        gateway(listener(x, allowedRoutes=None), name="shop/edge", class_name="eg"),
        route("shop/a", WEB, parents=[parent("edge")]), guard("edge", "Gateway", sectionName="a")],
    "another project's route": lambda x: [EDGE, custom("ModelRoute", parentRefs=[parent()], model=x)],
    "route of another kind of parent": lambda x: [
        route("shop/a", rule("/", x), parents=[parent(group="gateway.networking.x-k8s.io", kind="XListenerSet")])],
    "gateway's annotation": lambda x: [with_metadata(EDGE, annotations={"vendor.test/certificates": x}), SHOP],
    "gateway's parameters": lambda x: [
        gateway(class_name="istio", infrastructure={"parametersRef": {"group": "", "kind": "ConfigMap", "name": "c"}}),
        thing("v1", "ConfigMap", "infra/c", data={"service": x})],
}


@pytest.mark.parametrize("name", CASES)
def test_diff_does_not_pass(minke, name):
    old = minke.write("old.yaml", *CASES[name]("a"))
    minke("diff", old, minke.write("same.yaml", *CASES[name]("a")))
    minke("diff", old, minke.write("new.yaml", *CASES[name]("b")), status=1)


HARMLESS = {
    "name of a route": lambda x: [route(f"shop/{x}", WEB, parents=[parent(sectionName="https")])],
    "name of a listener that has all its routes": lambda x: [
        gateway(listener(x, allowedRoutes=None), name="shop/edge"), route("shop/a", WEB, parents=[parent("edge")])],
    "name of a grant": lambda x: [EDGE, with_metadata(grant("data", "blog"), name=x)],
    "label that a tool writes": lambda x: [SHOP, namespace(**{"pod-security.kubernetes.io/warn": x})],
    "annotation that a tool writes": lambda x: [EDGE, with_metadata(SHOP, annotations={"argocd.argoproj.io/hook": x})],
    "object that nothing names": lambda x: [
        EDGE, SHOP, custom("Autoscaler", targetRef={"kind": "Deployment", "name": "web"}, most=x)],
}


@pytest.mark.parametrize("name", HARMLESS)
def test_diff_passes(minke, name):
    minke("diff", minke.write("old.yaml", *HARMLESS[name]("a")), minke.write("new.yaml", *HARMLESS[name]("b")))


def test_a_lost_guard_comes_first(minke):
    old, new = (minke.write(f"{x}.yaml", *CASES["route that leaves its policy"](x)) for x in "ab")
    assert minke("diff", old, new, status=1).stdout.startswith("access control: 1 change")


def test_explain_names_the_routes_policy(minke):
    answer = minke.json("explain", "shop.test", minke.write("in.yaml", EDGE, SHOP, guard()))
    assert answer["not_understood"] == ["AuthPolicy shop/x"]
