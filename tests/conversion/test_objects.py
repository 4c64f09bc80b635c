"""What convert writes, and what it says of it."""

import pytest
import yaml

from conversion.converting import USUAL, convert, fates, nginx, outcomes, summary
from gateway_api.objects import gateway, listener
from route_samples import OTHER_KINDS, valid
from support import ingress

SITE = "http://example.com"


def rules_of(converted):
    """As "PathPrefix /a", with the new path if there is one."""
    return [" ".join([match["path"]["type"], match["path"]["value"],
                      *(value for one in rule.get("filters", [])
                        for value in one.get("urlRewrite", {}).get("path", {}).values())])
            for route in converted.of_kind("HTTPRoute") for rule in route["spec"]["rules"] for match in rule["matches"]]


@pytest.mark.parametrize("path, target, rules, verdict", [
    ("/foo(/|$)(.*)", "/$2", ["PathPrefix /foo ReplacePrefixMatch /"], "differs letter-case"),
    ("/foo(/|$)(.*)", "/bar$1$2", ["PathPrefix /foo ReplacePrefixMatch /bar"], "differs letter-case"),
    ("/foo(/|$)(.*)", "/bar/$2", ["PathPrefix /foo ReplacePrefixMatch /bar", "Exact /foo ReplaceFullPath /bar/"],
     "differs letter-case"),
    ("/foo(/.*)?$", "/bar$1", ["PathPrefix /foo ReplacePrefixMatch /bar"], "differs letter-case"),
    ("/foo/(.*)", "/$1", ["PathPrefix /foo ReplacePrefixMatch /"], "differs letter-case new-route"),
    ("/(.*)", "/$1", ["PathPrefix /"], "same"),
    ("/(.*)", "/bar/$1", ["PathPrefix / ReplacePrefixMatch /bar"], "same"),
    ("/1(/|$)(.*)", "/$2", ["PathPrefix /1 ReplacePrefixMatch /"], "same"),
    ("/foo$", "/x", ["RegularExpression (?i)^/foo$ ReplaceFullPath /x"], "same"),
    ("/foo", "/x$1", ["RegularExpression (?i)^/foo.* ReplaceFullPath /x"], "same"),
    ("/(a|b)(/|$)(.*)", "/$3", ["PathPrefix /a ReplacePrefixMatch /", "PathPrefix /b ReplacePrefixMatch /"],
     "differs letter-case unproven"),
    ("/u/([0-9]+)/(.*)", "/$2/$1", ["RegularExpression (?i)^/u/([0-9]+)/(.*)"], "differs rewrite"),
])
def test_a_rewrite_becomes_prefixes_where_it_can(minke, path, target, rules, verdict):
    converted = convert(minke, nginx("a", f"Regex {path} web", notes={"rewrite-target": target}))
    assert (rules_of(converted), converted.verdicts["a"]) == (rules, verdict)


def test_no_regex_is_written_for_an_unknown_implementation(minke):
    converted = convert(minke, nginx("a", "Regex /v[0-9]+ web", "Prefix /login login", notes={"use-regex": "true"}),
                        flags=["--gateway-class", "acme"])
    assert rules_of(converted) == ["PathPrefix /login"]
    assert {"regex", "lost-route"} <= set(converted.verdicts["a"].split())


@pytest.mark.parametrize("name", ["minke", "eg", "traefik"])
def test_regexes_keep_their_order(minke, name):
    first = ingress("a", "Regex /a.* first", ingressClassName="minke")
    later = ingress("b", "Regex /a/[0-9]+/long later", "Regex /[a-z]/[0-9]+ later", ingressClassName="minke")
    converted = convert(minke, first, later, flags=["--accept", "no-route-status", "--gateway-class", name])
    assert converted.verdicts == {"a": "same", "b": "same"}
    assert fates(minke, SITE + "/a/1/long", SITE + "/b/1") == ["first /a/1/long", "later /b/1"]


def test_nothing_is_accepted_unasked(minke):
    minke.write("old.yaml", nginx("a", "Prefix / web", tls="cert", notes={"proxy-body-size": "8m"}))
    report = valid(minke.json("convert", "old.yaml", "-o", "new", status=1), "convert")
    assert report["objects"][0]["causes"] == ["controller-endpoints", "odd-paths", "redirect-slash", "tuning"]
    assert "1 ready, once you accept" in minke("convert", "old.yaml", status=1).stderr
    assert minke("convert", "old.yaml", *USUAL).stderr.startswith("1 object: 1 same, 0 differ, 0 blocked\n")


def service(name, **port):
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name},
            "spec": {"selector": {"app": name}, "ports": [{"name": "http", "port": 8080, **port}]}}


def test_diff_proves_it_again_and_finds_an_edit(minke):
    minke.write("old/a.yaml", nginx("a", "Prefix / web:http", "Prefix /docs/ elsewhere", tls="cert"), service("web"))
    minke("convert", "old", "-o", "new", *USUAL)
    minke("diff", "old", "new", *USUAL)
    route = minke.folder / "new/ingress.default.a.yaml"
    route.write_text(route.read_text().replace("name: elsewhere", "name: web").replace("port: 80\n", "port: 8080\n"))
    changes = minke.json("diff", "old", "new", *USUAL, status=1)["changes"]
    assert {one["cause"] for one in changes if "accepted" not in one} == {"backend"}


def test_a_second_run_gives_the_same_and_costs_no_edit(minke):
    objects = [nginx("a", "Prefix /a a", tls="cert"), nginx("b", "Prefix /b b"), nginx("team/c", "Prefix /c c")]
    assert convert(minke, *objects).text == convert(minke, *reversed(objects)).text
    minke.write("k8s/all.yaml", *objects)
    minke("convert", "k8s", "-o", "k8s/new", *USUAL)
    written = {path: path.read_text() for path in (minke.folder / "k8s/new").iterdir()}
    assert len(written) == 4
    minke("convert", "k8s", "-o", "k8s/new", *USUAL)
    edited = minke.folder / "k8s/new/ingress.default.b.yaml"
    written[edited] += "# Mine.\n"
    edited.write_text(written[edited])
    assert "has been edited" in minke("convert", "k8s", "-o", "k8s/new", "--gateway-class", "eg", status=2).stderr
    assert {path: path.read_text() for path in (minke.folder / "k8s/new").iterdir()} == written


def test_a_route_of_the_users_own_keeps_its_name(minke):
    own = {"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": {"name": "a"},
           "spec": {"parentRefs": [{"name": "other", "namespace": "infra"}]}}
    converted = convert(minke, nginx("a", "Prefix / web"), own)
    assert [one["metadata"]["name"] for one in converted.of_kind("HTTPRoute")] == ["a-2"]


def crowd():
    hosts = [nginx(f"team{i % 2}/h{i}", "Prefix / web", host=f"h{i}.test", tls=f"cert{i}") for i in range(70)]
    return [*hosts, nginx("long", *(f"Prefix /p{i} s{i}" for i in range(40)))]


def test_it_stays_within_the_limits_of_the_crds(minke):
    converted = convert(minke, *crowd())
    assert set(converted.verdicts.values()) == {"same"}
    assert len(converted.of_kind("ListenerSet")) == 2
    assert max(len(one["spec"]["rules"]) for one in converted.of_kind("HTTPRoute")) == 16


def with_issuers():
    issuer = "cert-manager.io/cluster-issuer"
    return [nginx("a", "Prefix / web", host="a.test", tls="a", notes={issuer: "production"}),
            nginx("b", "Prefix / web", host="b.test", tls="b", notes={issuer: "staging"}),
            nginx("c", "Prefix / web", host="c.test", tls="bought")]


def test_each_certificate_keeps_its_own_issuer(minke):
    converted = convert(minke, *with_issuers())
    assert set(converted.verdicts.values()) == {"same"}
    issuers = {one["tls"]["certificateRefs"][0]["name"]: list(owner["metadata"].get("annotations", {}).values())
               for owner in converted.of_kind("Gateway") + converted.of_kind("ListenerSet")
               for one in owner["spec"]["listeners"] if "tls" in one}
    assert issuers == {"a": ["production"], "b": ["staging"], "bought": []}
    minke.write("new.yaml", converted.text.replace("cluster-issuer: staging", "cluster-issuer: production"))
    settings = minke.json("diff", "old.yaml", "new.yaml", *USUAL, status=1)["settings"]
    assert [(one["old"], one["new"]) for one in settings] == [("staging", "production")]


def test_a_host_that_needs_https_needs_a_certificate(minke):
    forced = nginx("a", "Prefix / web", notes={"force-ssl-redirect": "true"})
    assert convert(minke, forced).verdicts == {"a": "differs listener"}
    assert convert(minke, forced, flags=["--default-certificate", "infra/any"]).verdicts == {"a": "same"}
    assert fates(minke, SITE + "/x", "https://example.com/x") == ["308 https://example.com/x", "web /x"]


def test_a_named_port_needs_its_service(minke):
    assert convert(minke, nginx("a", "Prefix / web:http")).verdicts == {"a": "differs port-name"}
    assert convert(minke, nginx("a", "Prefix / web:http"), service("web")).verdicts == {"a": "same"}


GRPC = nginx("a", "Prefix / web:8080", tls="cert", notes={"backend-protocol": "GRPC"})
VERIFIED = nginx("a", "Prefix / web", notes={
    "backend-protocol": "HTTPS", "proxy-ssl-verify": "on", "proxy-ssl-server-name": "on",
    "proxy-ssl-name": "web.internal", "proxy-ssl-secret": "default/ca"})
CORS = nginx("a", "Prefix / web", notes={"enable-cors": "true"})


def test_the_protocol_to_a_backend_stays(minke):
    converted = convert(minke, GRPC)
    assert (converted.verdicts, len(converted.of_kind("GRPCRoute"))) == ({"a": "same"}, 1)
    converted = convert(minke, GRPC, service("web", appProtocol="kubernetes.io/h2c"))
    assert (converted.verdicts, converted.of_kind("GRPCRoute")) == ({"a": "same"}, [])
    assert convert(minke, GRPC, nginx("b", "Prefix /b b")).verdicts == {"a": "differs protocol", "b": "same"}
    converted = convert(minke, VERIFIED)
    assert converted.verdicts == {"a": "same"}
    assert converted.of_kind("BackendTLSPolicy")[0]["spec"]["validation"]["hostname"] == "web.internal"


def test_cors_gives_no_site_credentials_that_it_lacked(minke):
    converted = convert(minke, CORS)
    policy = converted.of_kind("HTTPRoute")[0]["spec"]["rules"][0]["filters"][0]["cors"]
    assert (policy["allowOrigins"], policy.get("allowCredentials")) == (["*"], None)
    assert converted.verdicts == {"a": "differs annotation"}


def test_a_variable_is_not_sent_as_text(minke):
    notes = {"rewrite-target": "/$1", "x-forwarded-prefix": "/$1"}
    converted = convert(minke, nginx("a", "Regex /(.*) web", notes=notes))
    assert "headers" in converted.verdicts["a"] and "X-Forwarded-Prefix" not in str(converted.of_kind("HTTPRoute"))


def test_the_first_cookie_of_its_name_decides_a_canary(minke):
    canary = nginx("b", "Prefix / next", notes={"canary": "true", "canary-by-cookie": "ab"})
    assert convert(minke, nginx("a", "Prefix / web"), canary).verdicts == {"a": "same", "b": "same"}
    cookies = {"ab=always": "next", "x=1; ab = always ;y": "next", "ab=x; ab=always": "web", "ab; ab=always": "web",
               "a=1;abc=2;;b;ab=always": "next", "cab=always": "web", "x=ab=always": "web", "ab=always2": "web"}
    assert fates(minke, *({"url": SITE, "headers": {"cookie": one}} for one in cookies)) == [
        f"{name} /" for name in cookies.values()]


def test_routes_join_a_gateway_that_exists(minke):
    name = "default/edge"
    edge = gateway(listener("web"), listener("https", "*.test"), name=name)
    site = nginx("a", "Prefix / web", host="a.test", tls="cert")
    converted = convert(minke, site, edge, flags=["--parent", name])
    assert (converted.verdicts, converted.of_kind("Gateway")) == ({"a": "same"}, [])
    assert [one["spec"]["parentRefs"][0]["sectionName"] for one in converted.of_kind("HTTPRoute")] == ["web", "https"]
    converted = convert(minke, site, nginx("b", "Prefix /b b", host="a.test"), flags=["--parent", "infra/edge"])
    assert converted.verdicts == {"a": "differs certificate", "b": "differs certificate"}
    assert {one["metadata"]["namespace"] for one in converted.of_kind("HTTPRoute")} == {"default"}


STREAMS = "---\n".join(f"""apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata: {{name: {name}, annotations: {{{notes}}}}}
spec: {{{spec}, service: {{name: web, port: 80}}}}
""" for name, notes, spec in [
    ("ended", "", "type: network, host: ended.test, tlsMode: Termination, secret: cert"),
    ("passed", "", "type: network, host: passed.test, tlsMode: Passthrough"),
    ("guarded", "haproxy.org/allow-list: 10.0.0.1", "type: network, port: 6000")])


def test_other_kinds_and_streams(minke):
    converted = convert(minke, OTHER_KINDS, flags=["--accept", "no-route-status"])
    assert converted.verdicts == {"db": "same", "web": "differs https-redirect listener timeouts"}
    flags = ["--default-certificate", "default/any"]
    convert(minke, STREAMS, OTHER_KINDS, flags=flags)
    post = {"url": "https://kong.example.org/k/x", "method": "POST"}
    assert fates(minke, post, post["url"]) == [summary(outcomes(minke, "old.yaml", [post])[0]), "404"]
    verdicts = convert(minke, STREAMS, flags=["--accept", "no-route-status"]).verdicts
    assert verdicts == {"ended": "same", "passed": "same", "guarded": "blocked access"}
    assert "TCPRoute" not in (minke.folder / "new.yaml").read_text()


def test_users_text_stays_in_its_comment(minke):
    odd = nginx("a", "Prefix / web", notes={"backend-protocol": "HTTPS\n", "auth-realm": "x\u0085kind: Secret\n---"})
    assert [one["kind"] for one in yaml.safe_load_all(convert(minke, odd).text)] == ["Gateway", "HTTPRoute"]


@pytest.mark.parametrize("flags, advice", [
    ("--parent edge", "NAMESPACE/NAME"), ("--parent a/b --gateway-class eg", "for a new Gateway"),
    ("--gateway-class A_", "--gateway-class"), ("--to istio", "gateway-api"), ("-o old.yaml", "cannot make the folder"),
])
def test_a_slip_gets_advice(minke, flags, advice):
    minke.write("old.yaml", nginx("a", "Prefix / web"))
    assert advice in minke("convert", "old.yaml", *flags.split(), status=2).stderr
