"""A request that met a guard reaches no backend, and `same` holds for every request."""

import itertools
import random

import pytest

from conversion.converting import convert, fates, nginx, outcomes, summary

SITE = "http://example.com"
WIDE = nginx("web", "Prefix / web")
AUTH = {"auth-url": "http://auth.test/check"}


def settings(**data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ingress-nginx-controller"},
            "data": {key.replace("_", "-"): value for key, value in data.items()}}


@pytest.mark.parametrize("notes, cause", [
    (AUTH, "access"), ({"auth-type": "basic", "auth-secret": "users"}, "access"),
    ({"whitelist-source-range": "10.0.0.0/8"}, "access"), ({"denylist-source-range": "10.0.0.0/8"}, "access"),
    ({"configuration-snippet": "deny all;"}, "access"), ({"backend-protocol": "HTTPS"}, "backend-tls"),
    ({"nginx.com/jwt-key": "key"}, "access"),
])
def test_a_guarded_path_keeps_its_place_and_answers_an_error(minke, notes, cause):
    admin = nginx("admin", "Prefix /admin web", notes=notes)
    converted = convert(minke, WIDE, admin, nginx("open", "Prefix /admin/p p"))
    assert (converted.verdicts["admin"], converted.status) == (f"blocked {cause}", 1)
    paths = ["/admin", "/admin/x", "/admin%2Fx", "/%2fadmin", "/.%2Fadmin/", "//admin", "/x/../admin"]
    assert fates(minke, *(SITE + path for path in paths)) == ["500"] * len(paths)
    assert fates(minke, SITE + "/x%2Fy", SITE + "/admin/p") == ["web /x%2Fy", "p /admin/p"]


def test_a_list_that_allows_everyone_is_no_guard(minke):
    converted = convert(minke, nginx("a", "Prefix / web", notes={"whitelist-source-range": "0.0.0.0/0,::/0"}))
    assert converted.verdicts == {"a": "differs access"} and fates(minke, SITE) == ["web /"]


def test_only_naming_the_annotation_opens_the_route(minke):
    guarded = nginx("a", "Prefix / web", notes=AUTH)
    assert convert(minke, guarded, flags=["--accept", "access"]).verdicts == {"a": "blocked access"}
    ignored = ["--ignore-annotation", "nginx.ingress.kubernetes.io/auth-url"]
    assert convert(minke, guarded, flags=ignored).verdicts == {"a": "differs access"}


@pytest.mark.parametrize("more", [
    settings(whitelist_source_range="10.0.0.0/8"), settings(global_auth_url="http://auth.test"),
    settings(http_snippet="deny all;"), nginx("b", "Prefix /b b", tls="cert", notes={"auth-tls-secret": "default/ca"}),
    nginx("b", "Prefix / b", notes={"canary": "true", "canary-weight": "5", **AUTH}),
    nginx("a", "Prefix / web", notes=AUTH),
    nginx("b", "Prefix /b b", notes={"server-snippet": "deny all;"}),
])
def test_a_guard_from_elsewhere_closes_the_path_too(minke, more):
    assert convert(minke, WIDE, more).verdicts["web"] != "same"
    assert not {"web /", "web:95 b:5 /"} & set(fates(minke, SITE, "https://example.com"))


def test_the_settings_of_a_usual_installation_block_nothing(minke):
    assert convert(minke, WIDE, settings(allow_snippet_annotations="true", hsts="false")).verdicts == {"web": "same"}


@pytest.mark.parametrize("name, wide", [("minke", "same"), ("acme", "blocked access")])
def test_other_letters_do_not_get_past_a_guard(minke, name, wide):
    admin = nginx("admin", "Regex /admin(/|$)(.*) web", notes={"rewrite-target": "/admin/$2", **AUTH})
    assert convert(minke, WIDE, admin, flags=["--gateway-class", name]).verdicts["web"] == wide
    assert fates(minke, SITE + "/ADMIN/x") == ["500"]


TRAEFIK = """\
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: auth}
spec: {basicAuth: {secret: users}}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: web}
spec:
  routes:
  - {kind: Rule, match: "Host(`a.test`)", services: [{name: web, port: 80}]}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: admin}
spec:
  routes:
  - kind: Rule
    match: Host(`a.test`) && PathPrefix(`/admin`)
    middlewares: [{name: auth}]
    services: [{name: web, port: 80}]
"""


def test_a_middleware_is_a_guard_too(minke):
    assert convert(minke, TRAEFIK).verdicts == {"admin": "blocked access", "web": "same"}
    assert fates(minke, "http://a.test/adminx", "http://a.test/x") == ["500", "web /x"]


def test_a_file_that_cannot_be_read_stops_it(minke):
    minke.write("old.yaml", WIDE, "kind: Ingress\napiVersion: networking.k8s.io/v1\nmetadata: {name: admin\n")
    assert minke("convert", "old.yaml", status=2).stdout == ""


HOSTS = ["a.test", "a.test", "a.test", "*.test", None]
PATHS = ["/", "/a", "/a/", "/ab", "/a/b", "/b", "/A"]
REGEXES = ["/a(/|$)(.*)", "/[ab]+$", "/a|/b", "/a.b", "/(.*)", "/b/(.+)"]
NOTES = [{}] * 6 + [
    {"use-regex": "true"}, {"rewrite-target": "/x"}, {"rewrite-target": "/x/$2"}, {"rewrite-target": "/$1"},
    {"app-root": "/a"}, {"server-alias": "b.test"}, {"ssl-redirect": "false"}, {"upstream-vhost": "inner.test"},
    {"canary": "true", "canary-weight": "10"}, {"from-to-www-redirect": "true"}, AUTH, AUTH,
    {"use-regex": "true", **AUTH}]
TARGETS = ["/" + "".join(letters) for length in range(4) for letters in itertools.product("abA/", repeat=length)
           if "//" not in "/" + "".join(letters)]


def random_objects(rng):
    objects = []
    for number in range(rng.randint(1, 4)):
        notes, host = rng.choice(NOTES), rng.choice(HOSTS)
        paths = [f"{kind} {rng.choice(PATHS + REGEXES * 2 * (kind == 'Regex' and bool(notes)))} s{number}{i}"
                 for i, kind in enumerate(rng.choices(["Exact", "Prefix", "Regex"], k=rng.randint(1, 3)))]
        objects.append(nginx(f"i{number}", *paths, host=host, notes=notes, tls=host and rng.random() < 0.4 and "cert",
                             default=f"d{number}" if rng.random() < 0.2 else None))
    return objects


def seen(outcome):
    return summary(outcome).removesuffix("/" if outcome["status"] else ""), outcome["upstream"], \
        outcome.get("response_headers")


@pytest.mark.parametrize("seed", range(16))
def test_random_ingresses(minke, seed):
    rng = random.Random(seed)
    objects = random_objects(rng)
    converted = convert(minke, *objects, flags=["--gateway-class", rng.choice(["minke", "minke", "istio", "acme"])])
    guarded = {one["metadata"]["name"] for one in objects if "auth-url" in str(one)}
    assert all(converted.verdicts[name].startswith("blocked") for name in guarded)
    urls = [f"{scheme}://{host}{target}" for scheme in ("http", "https")
            for host in ("a.test", "b.test", "c.b.test", "other.example") for target in TARGETS]
    for url, old, new in zip(urls, outcomes(minke, "old.yaml", urls), outcomes(minke, "new.yaml", urls), strict=True):
        name = old["route"] and old["route"]["object"].split("/")[2]
        if name in guarded and old["upstream"]:
            assert not new["upstream"], url
        if (converted.verdicts[name] == "same" if name else converted.status == 0) and not new.get("closed"):
            assert seen(old) == seen(new), url
