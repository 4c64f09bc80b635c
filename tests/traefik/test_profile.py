"""What the model of Traefik says beyond single requests: findings, settings, proofs and their limits."""

import json

import pytest

from lint_support import NGINX, ingress_class, lint, rules, service, thing
from route_samples import valid
from support import ingress
from traefik.tables import OWN, own_kind


def web(name, *paths, annotations=None, **more):
    notes = {OWN + key: value for key, value in (annotations or {}).items()}
    return ingress(name, *paths, annotations=notes, ingressClassName="traefik", **more)


def route(match, *middlewares, name="r", services=("web",), **more):
    return own_kind("IngressRoute", name, routes=[{
        "match": match, "middlewares": [{"name": one} for one in middlewares],
        "services": [{"name": one, "port": 80} for one in services], **more}])


def middleware(name, **spec):
    return own_kind("Middleware", name, **spec)


def explain(minke, url, *objects, flags=()):
    answer = minke.json("explain", url, minke.write("in.yaml", *objects), *flags)
    valid(answer, "explain")
    return answer


def diff(minke, old, new, *flags):
    report = minke.json("diff", minke.write("old.yaml", *old), minke.write("new.yaml", *new), *flags)
    valid(report, "diff")
    return report


def configure(minke, **settings):
    valid({"traefik": settings}, "config")
    minke.write(".minke.yaml", json.dumps({"traefik": settings}))


ROOT_RULE = "Host(`example.com`)"
GUARD = middleware("guard", ipAllowList={"sourceRange": ["10.0.0.0/8"]})


@pytest.mark.parametrize("rule, wrong, right", [
    ("traefik-tie", [web("a", "Prefix /a one"), web("b", "Prefix /a two")],
     [web("a", "Prefix /a one"), web("b", "Prefix /b two")]),
    ("traefik-tie",
     [route("PathPrefix(`/a`)", priority=5), route("Method(`GET`)", name="s", services=["x"], priority=5)],
     [route("PathPrefix(`/a`)", priority=5), route("Method(`GET`)", name="s", priority=5)]),
    ("traefik-beaten-path", [web("a", "Prefix / one", "Exact /api two")],
     [web("a", "Prefix / one"), web("b", "Exact /api two", annotations={"priority": "99"})]),
    ("traefik-beaten-path", [web("a", "Exact /a/long/path/for/all/of/the/hosts one"),
                             web("b", "Prefix /a two", host=None, annotations={"priority": "99"})],
     [web("a", "Exact /a/long/path/for/all/of/the/hosts one"), web("b", "Prefix /a two", host=None)]),
    ("traefik-sibling-prefix", [web("a", "Prefix /app one", "Prefix /apple/ two")],
     [web("a", "Prefix /app one", "Prefix /apple two")]),
    ("traefik-name-collision", [web("a-b/c", "Prefix /x/z one"), web("a/b-c", "Prefix /x-z two")],
     [web("a-b/c", "Prefix /x/z one"), web("a/b-d", "Prefix /x-z two")]),
    ("traefik-removed-router", [web("a", "Prefix / web", annotations={"middlewares": "guard"}), GUARD],
     [web("a", "Prefix / web", annotations={"middlewares": "default-guard@kubernetescrd"}), GUARD]),
    ("traefik-removed-router", [route(ROOT_RULE, "gaurd"), GUARD], [route(ROOT_RULE, "guard"), GUARD]),
    ("traefik-removed-router", [route("Host(`a.com`, `b.com`)")], [route("Host(`a.com`, `b.com`)", syntax="v2")]),
    ("traefik-removed-router", [web("a", "Prefix / web", annotations={"tls": "true", "entrypoints": "web"})],
     [web("a", "Prefix / web", annotations={"tls": "true", "entrypoints": "websecure"})]),
    ("traefik-ignored-access-control",
     [ingress("a", "Prefix / web", ingressClassName="traefik", annotations={NGINX + "auth-url": "http://a"})],
     [ingress("a", "Prefix / web", ingressClassName="traefik", annotations={NGINX + "proxy-body-size": "1m"})]),
])
def test_a_trap_gets_one_rules_finding_and_its_nearest_fix_none(minke, rule, wrong, right):
    assert set(rules(lint(minke, *wrong))) - {"unproven-route"} == {rule}
    assert lint(minke, *right) == []


def test_a_missing_service_lets_requests_fall_through(minke):
    objects = [web("a", "Prefix / web", "Prefix /admin absent"), service("web")]
    assert explain(minke, "example.com/admin", *objects)["backend"]["name"] == "web"
    assert set(rules(lint(minke, *objects))) == {"missing-service", "traefik-removed-router"}


def test_a_tie_is_unknown_only_where_both_match_and_says_between_what(minke):
    objects = [route("PathRegexp(`\\.png$`)", priority=5),
               route("PathPrefix(`/a`)", name="s", services=["x"], priority=5)]
    tied = explain(minke, "example.com/a.png", *objects)
    assert tied["unknown"] and "IngressRoute/default/r to web" in tied["reason"] and "default/s to x" in tied["reason"]
    assert [explain(minke, "example.com" + path, *objects)["backend"]["name"] for path in ("/b.png", "/a")] == ["web",
                                                                                                                "x"]
    assert diff(minke, objects[:1], objects)["unproven"]


@pytest.mark.parametrize("objects", [
    [route("ClientIP(`10.0.0.0/8`)")],
    [route("Path(`/{id:[0-9]*}`)", syntax="v2")],
    [route(ROOT_RULE, "auth@file")],
    [route(ROOT_RULE, "p"), middleware("p", plugin={"any": {}})],
    [web("a", "Prefix / web", annotations={"middlewares": "other-guard@kubernetescrd"}), service("web")],
    [web("a", "Prefix / web", annotations={"entrypoints": "https"})],
    [route(ROOT_RULE, services=[]), own_kind("IngressRoute", "child", parentRefs=[{"name": "r"}], routes=[])],
    [route(" && ".join(["(Path(`/`) || Method(`GET`))"] * 40))],
    [own_kind("IngressRoute", "twice", routes=[route(ROOT_RULE, *names)["spec"]["routes"][0]
                                               for names in ([], ["absent"])]), GUARD],
    [route("(" * 5000 + ROOT_RULE + ")" * 5000)],
])
def test_what_the_input_does_not_tell_is_unknown(minke, objects):
    assert explain(minke, "example.com/", *objects)["unknown"]


@pytest.mark.parametrize("spec", [
    {"basicAuth": {"secret": "users"}}, {"forwardAuth": {"address": "http://a/?token=hush"}}, GUARD["spec"],
    {"headers": {"allowedHosts": ["a"]}}, {"plugin": {"any": {"key": "hush"}}}])
def test_losing_a_middleware_that_restricts_is_a_change_of_access(minke, spec):
    chain = [middleware("guard", **spec), middleware("all", chain={"middlewares": [{"name": "guard"}]})]
    report = diff(minke, [route(ROOT_RULE, "all"), *chain], [route(ROOT_RULE), *chain])
    assert {(one["cause"], one["new"]) for one in report["settings"]} == {("access", None)}
    assert "hush" not in json.dumps(report)


def test_a_change_inside_a_middleware_is_seen(minke):
    wider = middleware("guard", ipAllowList={"sourceRange": ["0.0.0.0/0"]})
    [setting] = diff(minke, [route(ROOT_RULE, "guard"), GUARD], [route(ROOT_RULE, "guard"), wider])["settings"]
    assert setting["cause"] == "access" and "0.0.0.0/0" in setting["new"]


def test_the_deny_list_that_traefik_ignores_is_a_change_of_access(minke):
    objects = [ingress("a", "Prefix / web", annotations={NGINX + "denylist-source-range": "10.0.0.0/8",
                                                         NGINX + "whitelist-source-range": "10.0.0.0/7"})]
    [setting] = diff(minke, objects, objects, "--old-profile", "ingress-nginx", "--new-profile",
                     "traefik-nginx")["settings"]
    assert (setting["setting"], setting["cause"], setting["new"]) == (NGINX + "denylist-source-range", "access", None)


def test_an_ingress_and_the_ingress_route_that_does_the_same_are_proven_so(minke):
    shared = [middleware("strip", stripPrefix={"prefixes": ["/api"]}),
              middleware("https", redirectScheme={"scheme": "https"})]
    notes = {"middlewares": "default-https@kubernetescrd, default-strip@kubernetescrd"}
    old = [web("a", "Prefix /api web", annotations=notes), *shared]
    report = diff(minke, old, [route(ROOT_RULE + " && PathPrefix(`/api`)", "https", "strip"), *shared])
    assert (report["changes"], report["settings"], report["unproven"]) == ([], [], [])
    new = [route(ROOT_RULE + " && PathPrefix(`/api`) && !Path(`/api/x`)", "https", "strip"), *shared]
    assert {one["example"]["url"].split("example.com")[1] for one in diff(minke, old, new)["changes"]} == {"/api/x"}


def test_regex_replacements_that_agree_on_every_example_stay_unproven(minke):
    def swapping(regex):
        return [route(ROOT_RULE, "swap"), middleware("swap", replacePathRegex={"regex": regex, "replacement": "/b"})]
    assert diff(minke, swapping("^/deep/down$"), swapping("^/deep/under$"))["unproven"]
    assert not diff(minke, swapping("^/deep/down$"), swapping("^/deep/down$"))["unproven"]


def test_a_redirects_status_for_other_methods_than_get_is_compared(minke):
    objects = [ingress("a", "Prefix / web", annotations={NGINX + "force-ssl-redirect": "true"})]
    new = [route(ROOT_RULE, "https"), middleware("https", redirectScheme={"scheme": "https", "permanent": True})]
    report = diff(minke, objects, new, "--old-profile", "traefik-nginx", "--new-profile", "traefik")
    assert [(one["methods"], one["old"]["status"], one["new"]["status"])
            for one in report["changes"]] == [(["GET"], 308, 301)]


def test_one_traefik_serves_classless_ingresses_beside_its_routes(minke):
    objects = [ingress("a", "Prefix /a/longer/path one"), route(ROOT_RULE),
               ingress_class("main", "traefik.io/ingress-controller")]
    for flags in ([], ["--profile", "traefik"]):
        listing = minke.json("routes", minke.write("in.yaml", *objects), *flags)
        valid(listing, "routes")
        assert [len(one["routes"]) for one in listing["sets"]] == [2]


def test_no_other_controller_is_taken_to_read_an_ingress_route(minke):
    own = ingress("a", "Prefix / web", ingressClassName="minke", host="own.test")
    done = minke("compile", minke.write("in.yaml", own, route(ROOT_RULE)), "--all-classes", "-o", "routes.minke")
    assert "IngressRoute (1 object), which only traefik reads" in done.stderr
    assert diff(minke, [own, route(ROOT_RULE)], [own, route(ROOT_RULE, services=["x"])], "--profile",
                "kubernetes")["unproven"]
    assert "model" in minke("compile", "in.yaml", "--profile", "traefik", "-o", "routes.minke", status=2).stderr


def test_traefiks_other_kinds_are_no_misspellings(minke):
    others = [own_kind(kind, "a") for kind in ("IngressRouteTCP", "MiddlewareTCP", "TLSOption", "ServersTransport")]
    assert lint(minke, route(ROOT_RULE), *others, thing("traefik.containo.us/v1alpha1", "Middleware", "a")) == []


def test_settings_change_the_answers(minke):
    objects = [web("a", "Prefix /app one"), web("b", "Prefix /app two", annotations={"entrypoints": "https"})]
    configure(minke, strictPrefixMatching=True,
              entryPoints={"https": {"port": 443, "tls": True}, "web": {"asDefault": True}})
    assert explain(minke, "example.com/apple", *objects)["status"] == 404
    assert [explain(minke, f"{scheme}://example.com/app", *objects)["backend"]["name"]
            for scheme in ("http", "https")] == ["one", "two"]


@pytest.mark.parametrize("text, message", [
    ("strictPrefixMatchng: true", '1:11: traefik has no setting "strictPrefixMatchng"; did you mean'),
    ("strictPrefixMatching: 1", "takes true or false"), ("entryPoints: [web]", "takes a map"),
    ("entryPoints: {web: {port: 0}}", "from 1 to 65535"), ("entryPoints: {web: {address: ':80'}}", 'no "address"'),
])
def test_a_bad_setting_is_refused_with_its_place(minke, text, message):
    minke.write(".minke.yaml", f"traefik: {{{text}}}\n")
    assert message in minke("lint", minke.write("in.yaml", route(ROOT_RULE)), status=2).stderr


def converted(minke, *objects):
    report = minke.json("convert", minke.write("in.yaml", *objects), "-o", "out", "--accept", "odd-paths")
    return {one["object"].rsplit("/")[-1]: (one["verdict"], one["causes"]) for one in report["objects"]}


def test_convert_keeps_what_it_can_prove_and_blocks_what_is_guarded(minke):
    def on(host, *middlewares, **more):
        return route(f"Host(`{host}.test`) && (Path(`/a`) || PathPrefix(`/a/`))", *middlewares, name=host, **more)
    elsewhere = on("elsewhere")
    elsewhere["spec"]["routes"][0]["middlewares"] = [{"name": "auth", "namespace": "other"}]
    guarded = web("annotated", "Prefix / web", annotations={"middlewares": "default-guard@kubernetescrd"})
    verdicts = converted(minke, on("split", services=["one", "two"]), on("stripped", "strip"), on("guarded", "guard"),
                         on("unread", "auth@file"), elsewhere, guarded, GUARD,
                         middleware("strip", stripPrefix={"prefixes": ["/a"]}))
    for name in ("guarded", "unread", "elsewhere", "annotated"):
        assert verdicts[name][0] == "blocked" and "access" in verdicts[name][1], name
    assert {verdicts[name][0] for name in ("split", "stripped")} <= {"same", "differs"}


def test_lint_counts_the_routes_of_an_ingress_route(minke):
    objects = [route(ROOT_RULE), route("Host(`other.example.com`)", name="s"), service("web")]
    done = minke("lint", minke.write("in.yaml", *objects))
    assert "in 2 routes" in done.stdout + done.stderr
