"""Random small Gateways, and a plain reading of Gateway API's rules to hold minke to."""

import itertools
import json
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from gateway_api.objects import match, parent, route, rule

PATHS = ["/", "/a", "/a/", "/a/b", "/a/b/c", "/ab", "/b"]


class Request(NamedTuple):
    method: str
    url: str
    headers: tuple


def requests(schemes, hosts):
    return [Request(method, f"{scheme}://{host}{path}{query}", headers)
            for scheme, host, path, query, method, headers in itertools.product(
                schemes, hosts, PATHS, ["", "?q=1"], ["GET", "POST"],
                [(), (("x", "1"),), (("x", "12"),), (("x", "2"), ("z", "1"))])]


def random_match(rng, paths=("/", "/", "/a", "/a/", "/a/b", "=/a", "=/a/b", "~/a.*", "~/a?b")):
    return match(rng.choice(paths), rng.choice([None, None, None, "GET", "POST"]),
                 rng.choice([None, None, None, {"x": "1"}, {"X": "~[12]"}, {"x": "2", "z": "1"}]),
                 rng.choice([None, None, None, {"q": "1"}]))


def random_route(rng, name, sections):
    section = rng.choice([None, None, *sections])
    return route(name, *(rule(random_match(rng), rng.choice("uvw")) for _ in range(rng.randint(1, 3))),
                 hosts=rng.choice([[], ["a.s.test"], ["a.s.test"], ["*.s.test"], ["*.test", "b.s.test"]]),
                 parents=[parent(**({"sectionName": section} if section else {}))],
                 created=rng.choice(["2025-01-01T00:00:00Z", "2024-01-01T00:00:00Z"]))


def covers(pattern, host):
    return not pattern or pattern == host or (pattern[0] == "*" and host.endswith(pattern[1:]))


def exactness(pattern):
    return (0 if pattern.startswith("*") else len(pattern), len(pattern))


def all_hold(wanted, values, fold=str):
    return all(fold(one["name"]) in values and re.fullmatch(one["value"], values[fold(one["name"])]) for one in wanted)


def rank(matched, request):
    """Higher is better. None if it does not match."""
    url = urlsplit(request.url)
    kind, text = matched["path"]["type"], matched["path"]["value"]
    if kind == "PathPrefix":
        text = text.rstrip("/")
    fits = {"Exact": url.path == text, "PathPrefix": (url.path + "/").startswith(text + "/"),
            "RegularExpression": kind == "RegularExpression" and re.fullmatch(text, url.path)}[kind]
    headers, query = matched.get("headers", []), matched.get("queryParams", [])
    if not (fits and matched.get("method", request.method) == request.method
            and all_hold(headers, dict(request.headers), str.lower) and all_hold(query, dict(parse_qsl(url.query)))):
        return None
    return (["PathPrefix", "RegularExpression", "Exact"].index(kind), len(text), "method" in matched, len(headers),
            len(query))


def winner(listeners, routes, request):
    """The route's name, the rule's number and its backend, or None."""
    url = urlsplit(request.url)
    fitting = [one for one in listeners
               if one["protocol"].lower() == url.scheme and covers(one.get("hostname"), url.hostname)]
    if not fitting:
        return None
    chosen = max(fitting, key=lambda one: exactness(one.get("hostname", "")))
    candidates = []
    for one in sorted(routes, key=lambda one: (one["metadata"].get("creationTimestamp"), one["metadata"]["name"])):
        names = [name for name in one["spec"].get("hostnames", [""]) if covers(name, url.hostname)]
        if names and one["spec"]["parentRefs"][0].get("sectionName", chosen["name"]) == chosen["name"]:
            candidates += [((max(map(exactness, names)), score),
                            (one["metadata"]["name"], number, each["backendRefs"][0]["name"]))
                           for number, each in enumerate(one["spec"]["rules"])
                           for score in [rank(each["matches"][0], request)] if score]
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def failures(minke, file, expected, *flags):
    """What `minke test` says, unless each request has the outcome that goes with it."""
    cases = [{"url": request.url, "method": request.method, "expect": expect,
              **({"headers": dict(request.headers)} if request.headers else {})} for request, expect in expected]
    minke.write("cases.json", json.dumps({"cases": cases}))
    done = minke("test", "cases.json", file, *flags, status=None)
    assert done.returncode in (0, 1) and " passed, " in done.stdout, done.stderr
    return done.stdout if done.returncode else ""
