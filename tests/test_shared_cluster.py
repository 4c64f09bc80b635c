"""What minke makes of a cluster that several tenants and controllers share, shown on dumps."""

import itertools
import json
import random
import re

import pytest

from lint_support import (NGINX, ingress_class, key_pair, kong_route, kong_service, point, rules, secret, service,
                          stream, tls)
from support import ingress

OURS = "minke.org/ingress-controller"
TOKEN = "/.well-known/acme-challenge/Tok-en_1"


def dump(minke, *objects, own=True):
    """Each object is a day younger than the one before."""
    items = json.loads(json.dumps([service("default/kubernetes"), *objects]))
    for day, item in enumerate(items, 1):
        item["metadata"].update(uid=f"uid-{day}", creationTimestamp=f"{2000 + day}-01-01T00:00:00Z")
        if own and item["kind"] == "Ingress":
            item["spec"].setdefault("ingressClassName", "minke")
    (minke.folder / "dump.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=1))
    return "dump.json"


def winner(minke, url, *inputs):
    route = minke.json("explain", url, *inputs)["route"]
    return route and route["object"].split("/", 1)[1]


def found(minke, source, rule, *flags):
    return [(f["object"], f["field"]) for f in minke.json("lint", source, *flags)["findings"] if f["rule"] == rule]


def compiled(minke, source, regex, *flags):
    """The texts in the artifact that match, and what compile said."""
    said = minke("compile", source, "-o", "out.minke", "--target", "portable", *flags).stderr
    return re.findall(regex, (minke.folder / "out.minke").read_text("latin-1")), said


def served_certificates(minke, source, *flags):
    return compiled(minke, source, "old-pair|new-pair", *flags)[0]


@pytest.mark.parametrize("profile", ["minke", "kubernetes"])
@pytest.mark.parametrize("kind", ["Exact", "Regex", "Prefix"])
def test_a_solver_gets_its_challenge(minke, profile, kind):
    app = ingress("shop/app", "Prefix / web", "Prefix /.well-known web", annotations={"minke.org/priority": "1"})
    solver = ingress("certs/cm-acme", f"{kind} {TOKEN} solver",
                     annotations={NGINX + "whitelist-source-range": "0.0.0.0/0,::/0"})
    source = dump(minke, app, solver, service("certs/solver"))
    answer = minke.json("explain", f"example.com{TOKEN}", source, "--profile", profile)
    assert (answer["status"], answer["backend"]["name"]) == (None, "solver")
    assert winner(minke, "example.com/.well-known/acme-challenge/other", source, "--profile", profile) == "shop/app"


@pytest.mark.parametrize("kind", ["Exact", "Regex", "Prefix"])
@pytest.mark.parametrize("older, wins", [
    (r"Regex /.*\.php$", "certs/cm-acme"), ("Regex /.*/admin", "certs/cm-acme"), (f"Exact {TOKEN}", "shop/app")])
def test_a_solver_yields_only_to_an_older_challenge(minke, kind, older, wins):
    source = dump(minke, ingress("shop/app", f"{older} web"), ingress("certs/cm-acme", f"{kind} {TOKEN} solver"))
    assert winner(minke, f"example.com{TOKEN}", source) == wins


@pytest.mark.parametrize("key, value, status", [
    (NGINX + "allowlist-source-range", "10.0.0.0/8, 0.0.0.0/0", 0), (NGINX + "whitelist-source-range", "::/0", 1),
    (NGINX + "whitelist-source-range", "10.0.0.0/0x", 1), (NGINX + "denylist-source-range", "0.0.0.0/0,::/0", 1),
    ("haproxy-ingress.github.io/allowlist-source-range", "0.0.0.0/0,!10.0.0.0/8", 1)])
def test_only_a_list_that_allows_everyone_restricts_nothing(minke, key, value, status):
    minke("compile", minke.write("in.yaml", ingress("a", "Prefix / web", annotations={key: value})),
          "-o", "out.minke", "--target", "portable", status=status)


@pytest.mark.parametrize("key, value, closed", [
    (NGINX + "force-ssl-redirect", "true", True), (NGINX + "force-ssl-redirect", "false", False),
    (NGINX + "ssl-redirect", "true", True), ("kubernetes.io/ingress.allow-http", "false", True),
    ("kubernetes.io/ingress.allow-http", "true", False), ("konghq.com/protocols", "https", True),
    ("konghq.com/protocols", "http,https", False), ("alb.ingress.kubernetes.io/listen-ports", '[{"HTTPS":443}]', True)])
@pytest.mark.parametrize("path", ["Prefix /", "Regex /.*"])
def test_an_ingress_that_forbids_plain_http_is_https_only(minke, key, value, closed, path):
    source = minke.write("in.yaml", ingress("a", f"{path} web", annotations={key: value}, tls=tls("cert")))
    urls = ["http://example.com/", "https://example.com/", f"http://example.com{TOKEN}",
            f"http://example.com{TOKEN}/../../x"]
    refused = 426 if closed else None
    served = (source, "--profile", "minke")
    assert [minke.json("explain", url, *served)["status"] for url in urls] == [refused, None, None, refused]
    assert minke.json("explain", urls[0], *served, "--ignore-annotation", key)["status"] is None


@pytest.mark.parametrize("older, younger, url, stays", [
    ("Exact /login", "Prefix /", "/login", False), ("Prefix /", "Prefix /", "/", False),
    ("Exact /login", "Prefix /login", "/login", False), ("Prefix /cart", "Regex /.*/admin", "/cart/admin", False),
    ("Prefix /", "Regex /", "/", False), ("Prefix /cart", "Regex /.*a.{30}", "/cart/" + "a" * 31, False),
    ("Prefix /", "Prefix /api", "/api", True), ("Prefix /api", "Exact /api", "/api", True),
    ("Prefix /api", "Regex /api/v[0-9]", "/api/v1", True), ("Prefix /api", "Prefix /apiary", "/apiary", True)])
def test_a_younger_namespace_wins_only_with_a_more_specific_path(minke, older, younger, url, stays):
    first = {"minke.org/priority": "1"}
    source = dump(minke, ingress("shop/web", f"{older} web"),
                  ingress("tenant/app", f"{younger} app", "Exact /own app", annotations=first))
    assert winner(minke, f"example.com{url}", source) == ("tenant/app" if stays else "shop/web")
    assert winner(minke, "example.com/own", source) == "tenant/app"
    expected = [] if stays else [("Ingress/tenant/app", "spec.rules[0].http.paths[0].path")]
    assert found(minke, source, "namespace-takeover") == expected
    assert winner(minke, f"example.com{url}", source, "--host-owner", "example.com=shop,tenant") == "tenant/app"


def test_no_request_of_an_older_route_goes_to_a_path_that_is_not_inside_it(minke):
    """Each host has one pair of rules, and Python's regexes say which of some paths each matches."""
    texts = {"Exact /a": "/a$", "Exact /a/b": "/a/b$", "Prefix /": "/", "Prefix /a": "/a(/|$)",
             "Prefix /a/b": "/a/b(/|$)", "Regex /a": "/a", "Regex /a/": "/a/", "Regex /[ab]/b": "/[ab]/b",
             "Regex /.*b$": "/.*b$", "Regex /a$": "/a$"}
    paths = ["/", "/a", "/a/", "/ab", "/ax", "/a/b", "/a/bx", "/a/b/x", "/a/x", "/b/b", "/b", "/x"]
    takes = {rule: {path for path in paths if re.match(regex, path)} for rule, regex in texts.items()}
    pairs = list(itertools.product(texts, texts))
    random.Random(1).shuffle(pairs)
    objects = [ingress(f"{space}/{name}{i}", f"{pair[side]} web", host=f"h{i}.test")
               for side, (space, name) in enumerate([("shop", "z"), ("tenant", "a")]) for i, pair in enumerate(pairs)]
    left_out = {name for name, _ in found(minke, dump(minke, *objects), "namespace-takeover")}
    assert left_out == {f"Ingress/tenant/a{i}" for i, (old, new) in enumerate(pairs)
                        if takes[old] & takes[new] and not takes[new] < takes[old]}


def test_every_kind_of_rule_yields_to_an_older_namespace(minke):
    shop = ingress("shop/web", "Regex /v[0-9] web", default="web")
    source = dump(minke, shop, stream("shop/z", port=5432), stream("tenant/a", port=5432),
                  ingress("tenant/a", default="app"), point("tenant/b"), service("tenant/web"),
                  kong_service("tenant/k", "web"), kong_route("tenant/r", "k", "/"),
                  stream("tenant/c", host="example.com", tlsMode="Passthrough"),
                  ingress("tenant/broken", "Prefix / app", annotations={"minke.org/priority": "x"}))
    assert [winner(minke, f"https://example.com{path}", source) for path in ("/v1", "/")] == ["shop/web"] * 2
    assert [entry["object"] for entry in minke.json("routes", source)["streams"]] == ["IngressPoint/shop/z"]
    assert found(minke, source, "stream-conflict") == []


@pytest.mark.parametrize("older_hosts", ["example.com", "*.com"])
def test_a_younger_namespace_does_not_replace_a_certificate(minke, older_hosts):
    source = dump(minke, ingress("shop/web", "Prefix / web", tls=tls("old-pair", older_hosts)),
                  ingress("tenant/app", "Prefix /app app", tls=tls("new-pair")),
                  secret("shop/old-pair", *key_pair()), secret("tenant/new-pair", *key_pair()))
    assert served_certificates(minke, source) == ["old-pair"]
    assert found(minke, source, "namespace-takeover") == [("Ingress/tenant/app", "spec.tls[0].hosts[0]")]
    assert "new-pair" in served_certificates(minke, source, "--host-owner", "example.com=shop,tenant")


@pytest.mark.parametrize("first", [[], [secret("shop/new-pair", key_pair()[0], key_pair()[1])]],
                         ids=["missing", "mismatched"])
def test_a_secret_that_cannot_serve_displaces_none_that_can(minke, first):
    issued = {"cert-manager.io/cluster-issuer": "letsencrypt"}
    source = dump(minke, ingress("shop/api", "Prefix /api web", tls=tls("new-pair"), annotations=issued),
                  ingress("shop/web", "Prefix / web", tls=tls("old-pair")),
                  secret("shop/old-pair", *key_pair()), *first)
    assert served_certificates(minke, source) == ["old-pair"]
    blamed = [("Ingress/shop/api", "spec.tls[0].secretName")]
    assert found(minke, source, "key-mismatch" if first else "missing-secret") == blamed
    assert found(minke, source, "competing-secrets") == blamed


@pytest.mark.parametrize("classes, served", [
    ([ingress_class("minke", OURS)], ["minke"]),
    ([ingress_class("public", OURS, default=True)], ["minke", "none", "public"]),
    ([ingress_class("public", OURS), ingress_class("nginx", "k8s.io/ingress-nginx", default=True)],
     ["minke", "public"]),
    ([ingress_class("public", OURS), ingress_class("minke", "example.com/other")], ["public"])])
def test_a_cluster_says_which_classes_are_minkes(minke, classes, served):
    named = [ingress(name, "Prefix / web", host=f"{name}.test", ingressClassName=name)
             for name in ("minke", "nginx", "public")]
    source = dump(minke, *classes, *named, ingress("none", "Prefix / web", host="none.test"), own=False)
    assert [entry["name"] for entry in minke.json("status", source)["objects"]] == served


def test_what_a_server_has_accepted_is_valid(minke):
    live = ingress("a", "Prefix / 2fa", ingressClassName="nginx", annotations={"kubernetes.io/ingress.class": "minke"})
    assert minke.json("lint", dump(minke, live, service("2fa"), kong_service("k", "2fa")))["findings"] == []
    written = minke.json("lint", minke.write("in.yaml", live), status=1)["findings"]
    assert sorted(rules(written)) == ["conflicting-fields", "invalid-value"]


def test_a_dump_answers_as_sync_serves(minke):
    guarded = ingress("a", "Prefix /a web", annotations={NGINX + "auth-url": "http://auth"})
    far = point("p", "/p/*", target={"name": "web", "namespace": "other", "port": 80})
    source = dump(minke, guarded, ingress("b", "Regex /b/( web"), far, service("web"),
                  service("other/web") | {"spec": {"clusterIP": "10.0.0.1", "ports": [{"port": 80}]}})
    assert [minke.json("explain", f"example.com/{name}/", source)["status"] for name in "abp"] == [403, 503, 503]
    assert minke.json("explain", "example.com/p", source, "--allow-cross-namespace")["status"] is None


def many_hosts(*paths):
    made = ingress("tenant/t", *paths)
    rule = made["spec"]["rules"][0]
    made["spec"]["rules"] = [json.loads(json.dumps(rule).replace("/t/", f"/t/{i}")) | {"host": f"h{i}.test"}
                             for i in range(1, 60)] + [rule]
    return made


@pytest.mark.parametrize("costly, limit", [
    (ingress("tenant/t", *(f"Regex /t/{i}{'.{1000}' * 100} web" for i in range(40))), "instructions"),
    (many_hosts("Regex /t/[!-~]{200}[!-~]{400} web"), "2 MiB"),
    (kong_route("tenant/t", "k", *(f"/t/{i}" for i in range(150)),
                hosts=["example.com", *(f"h{i}.test" for i in range(70))], methods=["GET"]), "routes")],
    ids=["program", "bytes", "routes"])
def test_a_costly_object_is_closed_alone(minke, costly, limit):
    source = dump(minke, ingress("z/web", "Prefix / web"), costly, kong_service("tenant/k", "web"),
                  service("tenant/web"))
    status = {entry["object"]: entry["reason"] for entry in minke.json("status", source, status=1)["objects"]}
    assert limit in status[f"{costly['kind']}/tenant/t"] and status["Ingress/z/web"] is None
    minke("compile", source, "-o", "out.minke", "--skip-invalid", "--target", "portable")
    assert (minke.folder / "out.minke").stat().st_size < 100_000


def test_a_large_real_object_is_within_the_limits(minke):
    paths = [f"Regex /api/v[0-9]+/thing{i}/[^/]+/(parts|owners)(/|$) web" for i in range(500)]
    minke("status", dump(minke, ingress("a", *paths), service("web")), status=0)


def endpoints_of(minke, spec, *flags):
    slice_ = {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4",
              "metadata": {"name": "web-1", "labels": {"kubernetes.io/service-name": "web"}},
              "ports": [{"port": 8080}], "endpoints": [{"addresses": ["192.0.2.7"]}]}
    source = minke.write("in.yaml", ingress("a", "Prefix / web"), service("web") | {"spec": spec}, slice_)
    known = r"10\.0\.0\.1|192\.0\.2\.7|far\.test|web\.default\.svc\.cluster\.local"
    hosts, said = compiled(minke, source, known, *flags)
    return hosts, "guessed-port" in said


def test_compile_stores_addresses_that_outlive_a_rollout(minke):
    plain = {"clusterIP": "10.0.0.1", "ports": [{"port": 80, "targetPort": "http"}]}
    assert endpoints_of(minke, plain) == (["10.0.0.1"], False)
    assert endpoints_of(minke, plain, "--endpoints", "pods") == (["192.0.2.7"], False)
    assert endpoints_of(minke, plain | {"clusterIP": "None"}) == (["web.default.svc.cluster.local"], False)
    moved = {"type": "ExternalName", "externalName": "far.test", "ports": [{"port": 80, "targetPort": 8080}]}
    assert endpoints_of(minke, moved, "--endpoints", "pods") == (["far.test"], True)
    headless = service("web") | {"spec": plain | {"clusterIP": "None"}}
    source = minke.write("in.yaml", ingress("a", "Prefix / web"), headless)
    assert "guessed-port" in minke("compile", source, "-o", "out.minke", "--target", "portable").stderr
