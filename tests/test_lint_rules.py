"""Each rule finds its mistake, at its field, and is quiet on the nearest correct manifest."""

import json
import shlex

import pytest

from lint_support import (NGINX, claim, ingress_class, key_pair, kong_route, kong_service, lint, point, rules, secret,
                          service, stream, thing, tls)
from support import ingress, shared

PATH = "spec.rules[0].http.paths[0]"
GOOD = key_pair()
WEB = ingress("a", "Prefix / web")
SECURE = ingress("a", "Prefix / web", tls=tls("cert"))


def annotated(key, value="x", path="Prefix / web", **spec):
    return ingress("a", path, annotations={key: value}, **spec)


def own(key, value="x"):
    return annotated(key, value, ingressClassName="minke")


def slice_of(ready):
    made = thing("discovery.k8s.io/v1", "EndpointSlice", "web-1", addressType="IPv4", ports=[{"port": 80}],
                 endpoints=[{"addresses": ["10.0.0.1"], "conditions": {"ready": ready}}])
    made["metadata"]["labels"] = {"kubernetes.io/service-name": "web"}
    return made


def passthrough(name, host):
    return stream(name, host=host, tlsMode="Passthrough")


def to_bucket(**spec):
    bucket = {"apiGroup": "storage.example.com", "kind": "Bucket", "name": "icons"}
    return ingress("a", host=None, defaultBackend={"resource": bucket}, **spec)


MISTAKES = [
    ("missing-service warning", f"{PATH}.backend.service.name", [WEB, service("wbe")]),
    ("missing-service warning", "spec.serviceName", [kong_service("k", "gone"), service("web")]),
    ("missing-service warning", "spec.serviceName",
     [kong_service("k", "gone"), kong_route("r", "k", "/r"), kong_route("s", "k", "/s"), service("web")]),
    ("missing-port warning", f"{PATH}.backend.service.port.number", [WEB, service("web", port=81, targetPort=80)]),
    ("missing-port warning", f"{PATH}.backend.service.port.number", [WEB, service("web", protocol="UDP")]),
    ("missing-port warning", f"{PATH}.backend.service.port.name", [ingress("a", "Prefix / web:http"), service("web")]),
    ("no-ready-endpoints warning", f"{PATH}.backend.service.name", [WEB, service("web"), slice_of(False)]),
    ("missing-secret warning", "spec.tls[0].secretName", [SECURE, secret("other")]),
    ("resource-backend warning", "spec.defaultBackend.resource", [to_bucket()]),
    ("missing-class warning", "spec.ingressClassName",
     [ingress("a", "Prefix / web", ingressClassName="ngnix"), ingress_class("nginx", "k8s.io/ingress-nginx")]),
    ("missing-kong-service warning", "spec.kongServiceName", [kong_route("r", "gone", "/r"), service("web")]),
    ("missing-claim warning", "spec.claim", [point("p", claim="gone"), claim("edge", "10.0.0.1")]),
    ("cross-namespace-reference note", "spec.pathMap[example.com][0].service.name",
     [point("p", target={"name": "web", "namespace": "other", "port": 80})]),
    ("duplicate-object warning", "metadata.name", [WEB, WEB]),
    ("duplicate-object warning", "metadata.name", [service("web"), service("web", port=81)]),
    ("invalid-regex error", f"{PATH}.path", [ingress("a", "Regex /(?!admin) web")]),
    ("invalid-regex error", "spec.paths[0]", [kong_route("r", "k", "/a(", hosts=["a.test", "b.test"])]),
    *[("glob-as-regex warning", f"{PATH}.path", [ingress("a", f"Regex {path} web")])
      for path in ("/*", "/api/*", "/*.png", "/a/*/b", "/static*")],
    *[("regex-in-literal-path warning", f"{PATH}.path", [ingress("a", f"{path} web")])
      for path in ("Prefix /api/*", "Exact /v[0-9]", "Prefix /a(/|$)(.*)", "Exact /a$", "Prefix /users/{id}")],
    *[("unmatchable-path warning", f"{PATH}.path", [ingress("a", f"{path} web")])
      for path in ("Regex /a//b", "Regex /a%20b", "Exact /a/%2e%2e/b", "Exact /a?b=1", "Prefix /#/home",
                   "Exact /a%00")],
    ("invalid-priority error", "metadata.annotations[minke.org/priority]", [annotated("minke.org/priority", "high")]),
    ("invalid-priority error", "metadata.annotations[minke.io/priority]",
     [ingress("a", "Prefix / web", annotations={"minke.org/priority": "1", "minke.io/priority": "2"})]),
    ("wrong-type error", "metadata.annotations.minke.org/priority", [annotated("minke.org/priority", 1)]),
    ("competing-default-backends warning", "spec.defaultBackend.service.name",
     [ingress("a", host=None, default="one"), ingress("b", host=None, default="two")]),
    ("host-without-paths warning", "spec.rules[0].host", [ingress("a")]),
    ("stream-conflict error", "spec.port", [stream("a", port=5432), stream("b", port=5432)]),
    ("stream-conflict error", "spec.host", [passthrough("a", "db.test"), passthrough("b", "db.test")]),
    ("stream-conflict error", "spec.host", [SECURE, passthrough("b", "example.com")]),
    ("claim-conflict error", "spec.address", [claim("a", "10.0.0.1"), claim("b", "10.0.0.1:80")]),
    ("claim-conflict error", "spec.address", [claim("a", "[2001:db8::1]:81"), claim("b", "[2001:DB8:0::1]:81")]),
    ("unreachable-route warning", "spec.rules[0].http.paths[1].path",
     [ingress("a", "Regex /api/v2/(.*) web", "Regex /api/v2/(media/.*) media")]),
    ("unreachable-route warning", f"{PATH}.path", [ingress("a", "Regex /a.*//b web")]),
    ("unreachable-route warning", "spec.paths[0]", [WEB, kong_route("r", "k", "/r"), kong_service("k", "web")]),
    ("route-takeover warning", f"{PATH}.path",
     [ingress("x/a", "Regex /.*/admin web"), ingress("z/b", "Prefix /shop web")]),
    ("unproven-route note", f"{PATH}.path", [ingress("a", "Regex /.*a.{30} web")]),
    ("tls-host-without-rule warning", "spec.tls[0].hosts[0]",
     [ingress("a", "Prefix / web", tls=tls("cert", "exmaple.com"))]),
    ("competing-secrets warning", "spec.tls[0].secretName",
     [ingress("a", "Prefix /a web", tls=tls("one")), ingress("b", "Prefix /b web", tls=tls("two"))]),
    ("tls-mode-mismatch error", "spec.secret",
     [point("p", tlsMode="Termination", secret="cert"), secret("cert", GOOD[0])]),
    ("unusable-secret warning", "spec.tls[0].secretName", [SECURE, secret("cert", GOOD[0])]),
    ("unusable-secret warning", "spec.tls[0].secretName", [SECURE, secret("cert", GOOD[1], GOOD[0])]),
    ("key-mismatch error", "spec.tls[0].secretName", [SECURE, secret("cert", GOOD[0], key_pair()[1])]),
    ("certificate-host-mismatch warning", "spec.tls[0].hosts[0]", [SECURE, secret("cert", *key_pair("*.example.com"))]),
    *[("certificate-expiry warning", "spec.tls[0].secretName", [SECURE, secret("cert", *key_pair(days=days))])
      for days in ((-90, -1), (-85, 5), (5, 90))],
    ("backend-tls error", f"{PATH}.backend.service.port.number", [WEB, service("web", appProtocol="https")]),
    ("backend-tls error", f"metadata.annotations[{NGINX}backend-protocol]", [own(NGINX + "backend-protocol", "HTTPS")]),
    ("backend-port-443 warning", f"{PATH}.backend.service.port.number", [ingress("a", "Prefix / web:443")]),
    *[("foreign-access-control error", f"metadata.annotations[{key}]", [own(key, "internal")]) for key in (
        NGINX + "auth-url", NGINX + "denylist-source-range", NGINX + "server-snippet",
        "ingress.kubernetes.io/auth-type",
        "haproxy.org/allow-list", "haproxy-ingress.github.io/waf", "nginx.com/jwt-key", "appprotect.f5.com/policy",
        "traefik.ingress.kubernetes.io/router.middlewares", "plugins.konghq.com", "alb.ingress.kubernetes.io/scheme",
        "appgw.ingress.kubernetes.io/use-private-ip", "zalando.org/skipper-filter")],
    ("foreign-access-control error", "metadata.annotations[konghq.com/plugins]",
     [WEB, service("web", {"konghq.com/plugins": "key-auth"})]),
    *[("foreign-annotation warning", f"metadata.annotations[{key}]", [own(key, value)]) for key, value in (
        (NGINX + "limit-rps", "5"), (NGINX + "rewrite-target", "/"), ("alb.ingress.kubernetes.io/auth-type", "none"),
        ("alb.ingress.kubernetes.io/scheme", "internet-facing"))],
    *[("misspelt-annotation warning", f"metadata.annotations[{key}]", [annotated(key, "1")])
      for key in ("minke.org/priorty", "mikne.org/priority", "minke/priority", "minke.org/weight")],
    ("misspelt-annotation warning", "metadata.labels[minke.org/priority]",
     [ingress("a", "Prefix / web", labels={"minke.org/priority": "1"})]),
    ("invalid-path-match error", "metadata.annotations[minke.org/path-match]",
     [annotated("minke.org/path-match", "Prefix")]),
    ("invalid-suppression warning", "metadata.annotations[minke.org/ignore]", [annotated("minke.org/ignore", "glob")]),
]


@pytest.mark.parametrize("expected, field, documents", MISTAKES, ids=[case[0].split()[0] for case in MISTAKES])
def test_a_mistake_gives_one_finding(minke, expected, field, documents):
    found = lint(minke, *documents, status=int(expected.endswith("error")))
    assert [(f"{f['rule']} {f['severity']}", f["field"]) for f in found] == [(expected, field)]


LEGACY = thing("extensions/v1beta1", "Ingress", "a", spec={"backend": {"serviceName": "web", "servicePort": "http"}})

CORRECT = {
    "partial input": [ingress("a", "Prefix / web:http", tls=tls("cert"), ingressClassName="public")],
    "lone KongRoute": [kong_route("r", "k", "/r")],
    "another controller's resource": [to_bucket(ingressClassName="gce")],
    "lone claimant": [point("p", claim="edge")],
    "whole set": [SECURE, service("web"), slice_of(True), secret("cert", *GOOD)],
    "ALB action": [ingress("a", "Regex /* ssl-redirect:use-annotation", ingressClassName="alb"), service("web")],
    "Knative": [thing("networking.internal.knative.dev/v1alpha1", "Ingress", "a", spec={"x": 1})],
    "cert-manager": [annotated("cert-manager.io/cluster-issuer", tls=tls("cert")), secret("other")],
    "placeholder Secret": [SECURE, secret("cert", b"", b"")],
    "dumped Secret": [point("p", tlsMode="Termination", secret="cert"),
                      secret("cert", GOOD[0], annotations={"minke.org/key-removed": "true"})],
    "wildcard certificate": [ingress("a", "Prefix / web", host="a.example.com", tls=tls("cert", "*.example.com")),
                             secret("cert", *key_pair("*.example.com"))],
    "short-lived certificate": [SECURE, secret("cert", *key_pair(days=(-1, 5)))],
    "TLS in another object": [ingress("a", "Prefix /a web"), ingress("b", "Prefix / web", host="b.test", tls=tls("c"))],
    "classless objects of one controller": [ingress("b", tls=tls("cert", "example.com", "b.test")),
                                            annotated(NGINX + "proxy-body-size", host="example.com"),
                                            ingress("c", "Prefix / web", host="b.test",
                                                    annotations={NGINX + "x": "z"})],
    "host for TLS alone": [ingress("a", tls=tls("cert")), ingress("b", "Prefix / web")],
    "plain characters": [ingress("a", "Exact /v1.0 web", "Exact /c++ web", "Exact /$metadata web", "Exact /a%20b web")],
    "real regexes": [ingress("a", "Regex /a/.* web", "Regex /b/*$ web", "Regex /c[/*] web",
                             r"Regex /d\d*$ web", "Regex /e%2F web", "Regex /f[^?#]+ web")],
    "IngressPoint's glob": [point("p", "/cart/*")],
    "narrow before wide": [ingress("x/a", "Prefix /api web"), ingress("z/b", "Prefix / web")],
    "other methods": [kong_service("k", "web"), kong_route("a", "k", "/"), kong_route("b", "k", "/", methods=["PUT"])],
    "equal defaults": [ingress("a", host=None, default="web"), ingress("b", host=None, default="web")],
    "defaults of two hosts": [ingress("a", host="a.test", default="one"), ingress("b", host="b.test", default="two")],
    "harmless keys": [ingress("a", "Prefix / web", annotations={
        "example.com/auth-url": "x", "ingress.kubernetes.io/backends": "{}", "meta.helm.sh/release-name": "x",
        "minke.example.com/priority": "-1"}, ingressClassName="minke")],
    **{f"F5's regexes as {kind}": [
        annotated("nginx.org/path-regex", "true", f"{kind} /v[0-9]+ web", ingressClassName="nginx")]
       for kind in ("Prefix", "Regex")},
    "a domain that is like minke": [annotated("mine.io/priority")],
    "passthrough to TLS": [passthrough("web", "db.test"), service("web", port=443, appProtocol="https")],
    "two ports of one address": [claim("a", "10.0.0.1:80"), claim("b", "10.0.0.1:81")],
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_manifests_get_no_finding(minke, name):
    assert lint(minke, *CORRECT[name], status=0) == []


def test_a_legacy_port_name_is_no_missing_reference(minke):
    assert rules(lint(minke, LEGACY, service("web") | {"spec": {"ports": [{"name": "http", "port": 80}]}})) == [
        "removed-api-version"]


def test_hints_name_the_near_miss(minke):
    assert lint(minke, WEB, service("wbe"))[0]["notes"] == ['did you mean "wbe"?']
    assert "namespace shop" in lint(minke, WEB, service("shop/web"))[0]["notes"][0]
    assert lint(minke, annotated("minke.org/priorty"))[0]["notes"] == ['did you mean "minke.org/priority"?']


def test_host_owner_blames_rules_and_certificates(minke):
    found = lint(minke, ingress("shop/a", "Prefix /a web"), ingress("evil/b", "Prefix /b web", tls=tls("cert")),
                 flags=["--host-owner", "*.com=shop"], status=1)
    assert [(f["rule"], f["object"], f["field"]) for f in found] == [
        ("host-not-owned", "Ingress/evil/b", field) for field in ("spec.tls[0].hosts[0]", "spec.rules[0].host")]


def follow_try_line(minke, finding):
    words = shlex.split(finding["notes"][-1])
    assert words[:3] == ["try:", "minke", "explain"] and finding["example"] in words
    return minke.json(*words[2:])["route"]["object"]


def test_several_rivals_together_are_named_and_the_fix_works(minke):
    rivals = [ingress("x/a", "Exact /api web"), ingress("x/b", "Regex /api/ web")]
    [found] = lint(minke, *rivals, ingress("z/c", "Prefix /api api"))
    assert [note.split(" (")[0] for note in found["notes"][:2]] == ["Ingress x/a", "Ingress x/b"]
    assert follow_try_line(minke, found) == "Ingress/x/a"
    assert found["fix"] == 'set minke.org/priority: "1" on z/c'
    mended = lint(minke, *rivals, ingress("z/c", "Prefix /api api", annotations={"minke.org/priority": "1"}))
    assert "Ingress/z/c" not in [f["object"] for f in mended]


def test_the_try_line_carries_the_method_class_and_profile(minke):
    [found] = lint(minke, kong_service("k", "web"), *(kong_route(name, "k", "/r", methods=["PUT"]) for name in "ab"))
    assert follow_try_line(minke, found) == "KongRoute/default/a"
    [found] = lint(minke, WEB, *(ingress(name, "Prefix /x web", ingressClassName="other") for name in "bc"))
    assert follow_try_line(minke, found) == "Ingress/default/b"


def test_a_takeover_is_shown_by_its_example(minke):
    [found] = lint(minke, ingress("x/a", "Regex /.*/admin web"), ingress("z/b", "Prefix /shop web"))
    assert found["object"] == "Ingress/z/b" and found["example"].startswith("http://example.com/shop/")
    assert follow_try_line(minke, found) == "Ingress/x/a"


def test_an_exploding_regex_leaves_other_hosts_proven(minke):
    found = lint(minke, ingress("a", "Regex /.*a.{30} web"), ingress("b", "Prefix / web", "Prefix /b web",
                                                                     host="b.test"))
    assert rules(found) == ["unproven-route", "unreachable-route"]


def test_a_second_copy_has_its_own_errors_reported(minke):
    assert rules(lint(minke, WEB, ingress("a", "Regex /( web"))) == ["duplicate-object", "invalid-regex"]


class TestTables:
    WIDE_FIRST = ("Prefix / web", "Prefix /api web")

    def test_each_class_and_each_claim_is_a_table(self, minke):
        assert lint(minke, WEB, ingress("b", "Prefix / web", ingressClassName="other"), claim("edge", "10.0.0.1"),
                    ingress("c", "Prefix / web", annotations={"minke.org/claim": "edge"})) == []

    def test_named_classes_are_one_table_that_minke_serves(self, minke):
        both = [WEB, ingress("b", "Prefix /b web", ingressClassName="other", annotations={NGINX + "auth-url": "x"})]
        assert rules(lint(minke, *both, flags=["--all-classes"])) == ["foreign-access-control", "unreachable-route"]
        assert rules(lint(minke, *both, flags=["--class", "other", "--profile", "minke"])) == ["foreign-access-control"]

    def test_only_the_class_minke_takes_the_profile(self, minke):
        assert rules(lint(minke, ingress("a", *self.WIDE_FIRST))) == ["unreachable-route"]
        assert lint(minke, ingress("a", *self.WIDE_FIRST), flags=["--profile", "kubernetes"]) == []
        assert lint(minke, ingress("a", *self.WIDE_FIRST, ingressClassName="traefik")) == []

    def test_another_controller_reads_its_own_paths_and_annotations(self, minke):
        paths = ("Regex /* web", "Regex /( web", "Regex /a//b web", "Prefix /x web:443")
        assert lint(minke, ingress("a", *paths, ingressClassName="kong", annotations={"minke.org/priority": "x"}),
                    ingress("b", "Prefix /x web", ingressClassName="kong",
                            annotations={"konghq.com/methods": "PUT"})) == []

    def test_annotations_give_an_object_with_no_class_to_their_controller(self, minke):
        guarded = annotated("alb.ingress.kubernetes.io/auth-type", "oidc", "Regex /* web")
        assert lint(minke, guarded) == []
        assert "foreign-access-control" in rules(lint(minke, guarded, ingress_class("minke", "a.b/c", default=True)))

    @pytest.mark.parametrize("name, classes, is_nginx", [
        ("nginx", [], True), ("public", [ingress_class("public", "k8s.io/ingress-nginx")], True),
        ("nginx", [ingress_class("nginx", "nginx.org/ingress-controller")], False), ("public", [], False)])
    def test_the_controller_decides_which_class_is_ingress_nginx(self, minke, name, classes, is_nginx):
        # Only that controller finds a port by its targetPort.
        found = lint(minke, ingress("a", "Prefix / web:8080", ingressClassName=name), service("web", targetPort=8080),
                     *classes)
        assert rules(found) == ([] if is_nginx else ["missing-port"])

    def test_selection_hides_other_objects_findings(self, minke):
        found = lint(minke, ingress("x/a", "Regex /( web"), ingress("z/b", "Prefix no-slash web"), flags=["-n", "x"])
        assert rules(found) == ["invalid-regex"]


class TestOnto:
    def findings(self, minke, *documents):
        minke.write("state.yaml", ingress("m", "Prefix /api web"), ingress("old", "Regex /* web", host="old.test"),
                    service("web"))
        return [(f["rule"], f["file"]) for f in lint(minke, *documents, flags=["--onto", "state.yaml"])]

    def test_the_state_answers_references_and_keeps_its_own_faults(self, minke):
        assert self.findings(minke, ingress("new", "Prefix /n web")) == []
        assert self.findings(minke, ingress("new", "Prefix /n gone")) == [("missing-service", "in.yaml")]

    def test_an_object_replaces_its_stored_self(self, minke):
        assert self.findings(minke, ingress("m", "Prefix /api web", "Prefix /b web")) == []

    def test_harm_to_the_state_is_reported(self, minke):
        assert self.findings(minke, ingress("a", "Prefix / web")) == [("unreachable-route", "state.yaml")]
        assert self.findings(minke, service("web", port=81)) == [("missing-port", "state.yaml")] * 2


def test_the_corpus_gets_no_error_that_the_server_would_not_give(minke):
    corpus = shared("corpus")
    for line in (corpus / "verdicts.jsonl").read_text().splitlines():
        verdict = json.loads(line)
        if verdict["verdict"] == "accepted":
            found = minke.json("lint", corpus / verdict["file"])["findings"]
            # The verdicts are on Ingresses alone.
            assert not [f for f in found if f["severity"] == "error" and not f["object"].startswith("IngressClass/")]
