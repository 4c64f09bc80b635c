"""Seeded random objects for each of Traefik's providers, and requests for them. Table N has the hosts *.tN.test."""

from lint_support import thing
from support import ingress

OWN, NGINX = "traefik.ingress.kubernetes.io/router.", "nginx.ingress.kubernetes.io/"
SERVICES = ["u", "v", "w", "x"] * 4 + ["absent", "unready", "u:81"]
PATHS = ["/", "/", "/a", "/a", "/a/", "/ab", "/a/b", "/a/b/", "/a-b", "/A", "/b", "/a/b/a/b/a", "/abababab"]
REGEXES = ["/a(/|$)(.*)", "/(a|b)/(.+)", "/a$", "/a|/b", "/[ab]+/", "/(.*)", "/a/(.*)", r"/a\.b", "/(?<x>b)(.*)",
           "/(?!a)"]
SEGMENTS = ["a"] * 6 + ["b"] * 3 + ["A", "ab", "a-b", "abababab", ""]
ODD_SEGMENTS = [".", "..", "%61", "a%2Fb", "a%2fb", "%2e%2E", "a%20b", "a%25", "a%0A", "a;b", "a%3Bb", "%", "a.b",
                "a..",
                "a.", "a|b", "a|%2F", "a(b", "%C3%A9", "a[b"]

MIDDLEWARES = {
    "strip": {"stripPrefix": {"prefixes": ["/a"]}},
    "strip-slash": {"stripPrefix": {"prefixes": ["/a/"]}},
    "strip-two": {"stripPrefix": {"prefixes": ["/a/b", "/b", "/a"]}},
    "strip-regex": {"stripPrefixRegex": {"regex": ["/[ab]+"]}},
    "add": {"addPrefix": {"prefix": "/p"}},
    "add-slash": {"addPrefix": {"prefix": "/p/"}},
    "replace": {"replacePath": {"path": "/r"}},
    "swap": {"replacePathRegex": {"regex": "^/a/(.*)", "replacement": "/s/$1"}},
    "each": {"replacePathRegex": {"regex": "(a)(b?)", "replacement": "${2}y$1x"}},
    "empty": {"replacePathRegex": {"regex": "^/a", "replacement": ""}},
    "https": {"redirectScheme": {"scheme": "https"}},
    "https-for-good": {"redirectScheme": {"scheme": "https", "port": "443", "permanent": True}},
    "https-port": {"redirectScheme": {"scheme": "https", "port": "8443"}},
    "move": {"redirectRegex": {"regex": "^https?://([^/]+)/a(/.*)?$", "replacement": "https://new.${1}/n${2}"}},
    "slash": {"redirectRegex": {"regex": "/b$", "replacement": "/b/", "permanent": True}},
    "chain": {"chain": {"middlewares": [{"name": "https"}, {"name": "strip"}, {"name": "add"}]}},
    "headers": {"headers": {"customResponseHeaders": {"X-Seen": "1"}}},
    "allow": {"ipAllowList": {"sourceRange": ["127.0.0.0/8"]}},
    "broken": {"replacePathRegex": {"regex": "(", "replacement": "/"}},
}


def own_kind(kind, name, **spec):
    return thing("traefik.io/v1alpha1", kind, name, spec=spec)


def shared_objects():
    weighted = {"services": [{"name": "u", "port": 80, "weight": 2}, {"name": "v", "port": "http"}]}
    return [*(own_kind("Middleware", name, **spec) for name, spec in MIDDLEWARES.items()),
            own_kind("TraefikService", "split", weighted=weighted)]


def random_host(rng, number):
    return rng.choice(["a", "a", "a", "a-much-longer-name", "*"]) + f".t{number}.test"


def some_middlewares(rng):
    return rng.sample([*MIDDLEWARES, "strip", "strip", "add", "absent"], rng.choice([0, 0, 1, 1, 2]))


def random_paths(rng, regexes):
    kinds = rng.choices(["Exact", "Prefix", "Prefix", "Regex"], k=rng.randint(1, 3))
    return [f"{kind} {rng.choice(PATHS + regexes if kind == 'Regex' else PATHS)} {rng.choice(SERVICES)}"
            for kind in kinds]


def ingresses(rng, number, namespace):
    for name in "abc":
        notes = {key: rng.choice(values) for key, chance, values in [
            ("priority", 0.2, ["0", "1", "45", "100", "-1", "0x30", "055"]),
            ("pathmatcher", 0.3, ["Path", "PathRegexp", "PathRegexp"]),
            ("entrypoints", 0.2, ["web", "websecure", "web, websecure", "inner"]),
            ("tls", 0.15, ["true", "true", "false"]),
            ("tls.certresolver", 0.03, [""]),
            ("misspelt", 0.03, ["true"])] if rng.random() < chance}
        if middlewares := some_middlewares(rng):
            notes["middlewares"] = ",".join(f"{namespace}-{one}@kubernetescrd" for one in middlewares)
        yield ingress(f"t{number}-{name}", *random_paths(rng, REGEXES * 2 * (notes.get("pathmatcher") == "PathRegexp")),
                      host=random_host(rng, number), default="x" if rng.random() < 0.1 else None,
                      annotations={OWN + key: value for key, value in notes.items()})


def random_expression(rng, depth):
    if depth == 0 or rng.random() < 0.35:
        return rng.choice([f"PathPrefix(`{rng.choice(PATHS)}`)"] * 5 + [f'Path("{rng.choice(PATHS)}")'] * 2 + [
            f"pathregexp(`{rng.choice(['', '^'])}{rng.choice(REGEXES)}`)", "Method(`post`)", "Header(`X`, `1`)",
            "HeaderRegexp(`x`, `^[12]$`)", "Query(`q`, `1`)", rng.choice(["Query(`q`)", "QueryRegexp(`q`, `2| `)"]),
            rng.choice(["PathPrefix(`/a%3Bb`)", "Path(`/a b`)", "PathRegexp(`^/.$`)", "Path(`/a`, `/b`)",
                        "Path(`a`)"])])
    left, right = random_expression(rng, depth - 1), random_expression(rng, depth - 1)
    return rng.choice([f"{left} && {right}", f"({left} || {right})", f"{left} && !({right})", f"!({left})"])


def ingress_routes(rng, number, namespace):
    def route():
        host = rng.choice([f"Host(`{random_host(rng, number)}`)"] * 5 + [
            f"(Host(`a.t{number}.test`) || HOST(`B.t{number}.test`))", rf"HostRegexp(`^.+\.t{number}\.test$`)",
            rf"HostRegexp(`^[ab]\.t{number}\.test$`)", f"Host(`*.t{number}.test`) && !Host(`b.t{number}.test`)"])
        services = [{"name": name, "port": int(port or 80), "weight": rng.randint(0, 3)}
                    for name, _, port in (one.partition(":") for one in rng.sample(SERVICES, rng.choice([1, 1, 1, 2])))]
        if rng.random() < 0.1:
            services.append({"name": rng.choice(["split", "split", "absent"]), "kind": "TraefikService"})
        made = {"kind": "Rule", "match": f"{host} && {random_expression(rng, 2)}", "services": services,
                "priority": rng.choice([0] * 6 + [1, 50, -5]),
                "middlewares": [{"name": one} for one in some_middlewares(rng)]}
        if rng.random() < 0.08:
            made.update(syntax="v2", match=f"Host(`a.t{number}.test`, `b.t{number}.test`) && PathPrefix(`/a/`, `/b`)")
        return made
    for name in "ab":
        more = rng.choice([{}, {}, {}, {"tls": {}}, {"entryPoints": ["web"]}, {"entryPoints": ["websecure", "inner"]}])
        yield own_kind("IngressRoute", f"t{number}-{name}", routes=[route() for _ in range(rng.randint(1, 4))], **more)


def nginx_ingresses(rng, number, namespace):
    """A canary follows its primary's Service to every path, so a table that has one has a Service of its own."""
    has_canary = number % 3 == 0
    for name in "abc":
        notes = {key: rng.choice(values) for key, chance, values in [
            ("use-regex", 0.1, ["true"]),
            ("rewrite-target", 0.25,
             ["/", "/$1", "/$2", "/$2", "/a", "/x/$1/$2", "$3", "/n?z=1", "https://example.org/$1"]),
            ("x-forwarded-prefix", 0.15, ["/p", "/$1"]),
            ("server-alias", 0.15,
             [f"{name}{name}.t{number}.test", f"b.t{number}.test, *.a.t{number}.test" * (name == "a")]),
            ("app-root", 0.1, ["/home"]),
            ("permanent-redirect", 0.06,
             ["https://example.org/", "https://example.org$request_uri", f"http://a.t{number}.test/a"]),
            ("permanent-redirect-code", 0.3, ["308", "200"]),
            ("temporal-redirect", 0.03, ["https://example.org/t"]),
            ("force-ssl-redirect", 0.08, ["true"]),
            ("ssl-redirect", 0.2, ["false", "true"]),
            ("from-to-www-redirect", 0.1, ["true"]),
            ("upstream-vhost", 0.08, ["inner.test"]),
            ("denylist-source-range", 0.1, ["127.0.0.0/8"]),
            ("configuration-snippet", 0.03, ["return 418;"])] if rng.random() < chance}
        has_regexes = "use-regex" in notes or "rewrite-target" in notes
        paths, host = random_paths(rng, REGEXES * 3 * has_regexes), random_host(rng, number)
        if has_canary:
            paths = [f"{path.rsplit(' ', 1)[0]} own{number}" if path.endswith(" x") or (name, i) == ("a", 0) else path
                     for i, path in enumerate(paths)]
        more = {"tls": [{"hosts": [host]}]} if rng.random() < 0.15 else {}
        yield ingress(f"t{number}-{name}", *paths, host=host, default="x" if rng.random() < 0.15 else None,
                      annotations={NGINX + key: value for key, value in notes.items() if value}, **more)
        if name == "a" and has_canary:
            canary = {"canary": "true", "canary-weight": rng.choice(["0", "30", "100"]), **rng.choice([
                {}, {"canary-by-header": "X"}, {"canary-by-header": "X", "canary-by-header-value": "1"},
                {"canary-by-header": "X", "canary-by-header-pattern": "[12]"}, {"canary-by-cookie": "c"},
                {"canary-by-header": "X", "canary-by-cookie": "c"}])}
            yield ingress(f"t{number}-canary", paths[0].rsplit(" ", 1)[0] + " z", host=host,
                          annotations={NGINX + key: value for key, value in canary.items()})


def random_request(rng, number):
    segments = SEGMENTS * 2 + ODD_SEGMENTS if rng.random() < 0.25 else SEGMENTS
    name = rng.choice(["a"] * 12 + ["a-much-longer-name"] * 3 + ["b", "b", "c.a", "aa", "www.a", "A"])
    return {"method": rng.choice(["GET", "GET", "GET", "POST"]), "https": rng.random() < 0.35,
            "host": f"{name}.t{number}.test" + rng.choice([""] * 12 + [".", ":80", ":443", ":9"]),
            "target": "/" + "/".join(rng.choices(segments, k=rng.choice([0, 1, 1, 1, 2, 2, 3])))
                      + rng.choice([""] * 8 + ["?q=1", "?q=1", "?q", "?q=2&q=1", "?z;q=1", "?q=a+b"]),
            "headers": rng.choice([{}] * 4 + [{"x": "1"}, {"x": "12"}, {"x": "always"},
                                              {"x": "never", "cookie": "c=always"},
                                              {"cookie": "d=1; c=always"}, {"cookie": "c=never"}])}
