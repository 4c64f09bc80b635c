"""explain, diff, test, routes and compile on Gateway API."""

import pytest
import yaml

from gateway_api.objects import (backend, gateway, gateway_class, listener, match, parent, resource, route, rule,
                                 with_filter)
from route_samples import valid
from support import ROOT, ingress

BOTH = gateway(listener(), listener("https"))
WEB = rule("/", "web")
EXAMPLE = ROOT / "examples/shop-gateway"


def answer(minke, url, *documents, flags=()):
    outcome = minke.json("explain", url, minke.write("in.yaml", *documents), *flags)
    return "unknown" if outcome.get("unknown") else outcome["status"] or outcome["backend"]["name"]


@pytest.mark.parametrize("controller, answers", [
    ("minke.org/gateway-controller", ["regex", "long", "web"]),
    ("gateway.envoyproxy.io/gatewayclass-controller", ["regex", "long", "web"]),
    ("io.cilium/gateway-controller", ["regex", "long", "web"]),
    ("istio.io/gateway-controller", ["web", "long", "web"]),
    ("traefik.io/gateway-controller", ["regex", "long", "regex"]),
    ("gateway.nginx.org/nginx-gateway-controller", ["regex", "regex", "web"]),
    ("example.com/other", ["unknown"] * 3),
])
def test_a_regex_follows_the_implementation(minke, controller, answers):
    documents = [gateway_class("c", controller), gateway(class_name="c"),
                 route("shop/a", WEB, rule("~/v[12]", "regex"), rule("/v1/longer", "long"))]
    assert [answer(minke, f"shop.test{path}", *documents) for path in ("/v1", "/v1/longer", "/x/v1")] == answers
    assert answer(minke, "shop.test/other", *documents) == "web"


def test_a_regex_with_no_rival_is_known_under_any_implementation(minke):
    documents = [route("shop/a", rule("~/v[12]", "regex"))]
    answers = [answer(minke, f"shop.test{path}", *documents) for path in ("/v1", "/v1/x", "/x")]
    assert answers == ["regex", "unknown", 404]


def test_the_server_name_chooses_the_listener(minke):
    documents = [gateway(listener("https", "shop.test"), listener("https-all")), route("shop/a", WEB)]
    assert answer(minke, "https://shop.test/", *documents, flags=["--sni", "other.test"]) == 421


def test_explain_says_why_each_route_lost(minke):
    minke.write("in.yaml", BOTH, route("shop/a", rule(match(headers={"x": "1"}), "one"), WEB,
                                       rule(match(query={"q": "1"}), "two")),
                route("shop/b", WEB, parents=[parent(sectionName="htps")]))
    text = minke("explain", "https://shop.test/", "in.yaml", "-H", "X: 1").stdout
    for part in ("listener https of Gateway/infra/edge", "it needs query q: 1", "it matches 1 header, and the other 0",
                 'has no listener "htps"'):
        assert part in text


def test_explain_shows_what_each_share_meets(minke):
    marked = backend("next", filters=[with_filter("RequestHeaderModifier", set=[{"name": "A", "value": "1"}])])
    policy = resource("BackendTLSPolicy", "shop/p", targetRefs=[{"group": "", "kind": "Service", "name": "web"}],
                      validation={"hostname": "web.test", "subjectAltNames": [{"type": "Hostname", "hostname": "w"}],
                                  "caCertificateRefs": [{"group": "", "kind": "ConfigMap", "name": "ca"}]})
    minke.write("in.yaml", BOTH, route("shop/a", rule("/", "web", marked)), policy)
    assert minke("explain", "shop.test", "in.yaml").stdout.splitlines()[1:3] == [
        "for shop/web:80: TLS to the backend as web.test, trusting ConfigMap/shop/ca, expecting w",
        "for shop/next:80: sent with a: 1"]


def test_only_lint_stops_at_an_experimental_field(minke):
    file = minke.write("in.yaml", BOTH, route("shop/a", rule("/", "web", retry={"attempts": 2})))
    assert [one["rule"] for one in minke.json("lint", file, status=1)["findings"]] == ["experimental-field"]
    explained = minke.json("explain", "shop.test", file, status=0)
    assert (explained["backend"]["name"], explained["not_understood"]) == ("web", ["retry: {attempts: 2}"])
    assert "not understood: retry" in minke("routes", file).stdout
    assert "Faulty" not in minke("status", file).stdout
    minke("test", minke.write("cases.yaml", {"cases": [{"url": "shop.test/", "expect": {"backend": "web"}}]}), file)
    minke("diff", file, file)


def mirror(percent):
    return with_filter("RequestMirror", backendRef=backend("copy"), percent=percent)


def extension(name):
    return with_filter("ExtensionRef", group="traefik.io", kind="Middleware", name=name)


def on_edge(*backends, **more):
    return [gateway(listener(), listener("https"), class_name="traefik"), route("shop/a", rule("/", *backends, **more))]


def with_tls(hostname):
    return [*on_edge("web"), resource(
        "BackendTLSPolicy", "shop/p", targetRefs=[{"group": "", "kind": "Service", "name": "web"}],
        validation={"hostname": hostname, "wellKnownCACertificates": "System"})]


def with_clients(mode):
    check = {"caCertificateRefs": [{"group": "", "kind": "ConfigMap", "name": "ca"}], "mode": mode}
    return [gateway(listener("https"), tls={"frontend": {"default": {"validation": check}}}), route("shop/a", WEB)]


def with_stream(weight):
    return [gateway(listener("db", protocol="TCP", port=5432)),
            route("shop/a", {"backendRefs": [backend("old"), backend("new", weight=weight)]},
                  kind="TCPRoute", hosts=[])]


@pytest.mark.parametrize("cause, make, one, other", [
    ("shares", lambda weight: on_edge("web", backend("next", weight=weight)), 1, 2),
    ("filters", lambda percent: on_edge("web", filters=[mirror(percent)]), 10, 20),
    ("filters", lambda origin: on_edge("web", filters=[with_filter("CORS", allowOrigins=[origin])]),
     "https://a.test", "*"),
    ("filters", lambda name: on_edge("web", filters=[extension(name)]), "auth", "open"),
    ("filters", lambda attempts: on_edge("web", retry={"attempts": attempts}), 1, 2),
    ("timeouts", lambda time: on_edge("web", timeouts={"request": time}), "1m", "61s"),
    ("timeouts", lambda time: on_edge("web", timeouts={"backendRequest": time}), "1s", "0s"),
    ("headers", lambda name: on_edge("web", filters=[with_filter("ResponseHeaderModifier", remove=[name])]), "a", "b"),
    ("rewrite", lambda host: on_edge("web", filters=[with_filter("URLRewrite", hostname=host)]), "a.test", "b.test"),
    ("redirect", lambda port: on_edge(filters=[with_filter("RequestRedirect", port=port)]), 81, 82),
    ("backend-tls", with_tls, "a.test", "b.test"),
    ("client-certificate", with_clients, "AllowValidOnly", "AllowInsecureFallback"),
    ("stream", with_stream, 1, 3),
    ("class", lambda name: [gateway(class_name=name), route("shop/a", WEB)], "eg", "cilium"),
    ("setting", lambda value: [gateway(addresses=[{"value": value}]), route("shop/a", WEB)], "192.0.2.1", "192.0.2.2"),
])
def test_diff_sees_the_change(minke, cause, make, one, other):
    old, new = minke.write("old.yaml", *make(one)), minke.write("new.yaml", *make(other))
    report = minke.json("diff", old, new, status=1)
    assert {entry["cause"] for entry in report["changes"] + report["settings"]} == {cause}
    minke("diff", old, minke.write("same.yaml", *make(one)), status=0)


def test_other_words_for_the_same_rule_are_no_change(minke):
    old = on_edge(backend("a", weight=10), backend("b", weight=30), timeouts={"request": "1m"}, filters=[mirror(50)])
    half = with_filter("RequestMirror", backendRef=backend("copy"), fraction={"numerator": 1, "denominator": 2})
    new = on_edge(backend("b", weight=3), "a", backend("c", weight=0), timeouts={"request": "60s"}, filters=[half])
    minke("diff", minke.write("old.yaml", *old), minke.write("new.yaml", *new), status=0)


def test_a_right_migration_is_proven(minke):
    old = minke.write("old.yaml", ingress("shop/a", "Prefix /api api", "Prefix / web", host="shop.test"))
    new = minke.write("new.yaml", route("shop/a", WEB, rule("/api", "api")))
    assert minke.json("diff", old, new, "--profile", "kubernetes", status=0)["changes"] == []


def test_a_migration_to_a_gateway_for_each_host_is_proven(minke):
    old = minke.write("old.yaml", *(ingress(f"{name}/a", "Prefix / web", host=f"{name}.test") for name in "ab"))
    new = [route(f"{name}/a", WEB, hosts=[f"{name}.test"], parents=[parent("own")]) for name in "ab"]
    minke("diff", old, minke.write("new.yaml", *new), "--profile", "kubernetes", status=0)
    new[1]["spec"]["rules"] = [rule("/", "other")]
    report = minke.json("diff", old, minke.write("new.yaml", *new), "--profile", "kubernetes", status=1)
    assert [(one["host"], one["cause"]) for one in report["changes"]] == [("b.test", "backend")]


def test_cases_expect_headers_and_shares(minke):
    edits = [with_filter("RequestHeaderModifier", set=[{"name": "A", "value": "1"}], remove=["b"]),
             with_filter("ResponseHeaderModifier", add=[{"name": "C", "value": "2"}])]
    minke.write("in.yaml", BOTH, route("shop/a", rule(match(headers={"b": "1"}), backend("web", weight=9), "next",
                                                      filters=edits)))

    def mismatches(**expect):
        minke.write("cases.yaml", {"cases": [{"url": "shop.test/", "headers": {"B": 1}, "expect": expect}]})
        return [one["key"] for one in minke.json("test", "cases.yaml", "in.yaml")["cases"][0]["mismatches"]]
    assert mismatches(shares={"web": 90, "shop/next": 10}, upstream={"headers": {"a": 1, "B": None}},
                      response_headers={"c": 2}) == []
    assert sorted(mismatches(shares={"web": 100}, upstream={"headers": {"a": None}}, response_headers={"d": 1})) == [
        "response_headers.d", "shares", "upstream.headers.a"]


def test_the_example_passes_its_generated_cases_and_is_drawn(minke):
    assert minke.json("lint", EXAMPLE, status=0)["findings"] == []
    generated = minke("test", "--generate", EXAMPLE).stdout
    assert {"shares", "location"} <= {key for case in yaml.safe_load(generated)["cases"] for key in case["expect"]}
    minke("test", minke.write("cases.yaml", generated), EXAMPLE, "--require-coverage")
    graph = minke("routes", EXAMPLE, "--format", "dot").stdout
    assert "listener https" in graph and "weight 10" in graph


@pytest.mark.parametrize("name, words", [("explain", ["https://shop.example.com/api"]), ("routes", []), ("status", [])])
def test_the_json_follows_its_schema(minke, name, words):
    valid(minke.json(name, *words, EXAMPLE, status=0), name)


def test_what_has_no_table_is_named_as_not_read(minke):
    minke.write("in.yaml", route("shop/a", WEB, parents=[parent("web", group="", kind="Service")]),
                route("shop/b", {"backendRefs": [backend("dns")]}, kind="UDPRoute", hosts=[]))
    assert [one["object"] for one in minke.json("lint", "in.yaml")["unread"]] == ["HTTPRoute/shop/a", "UDPRoute/shop/b"]
