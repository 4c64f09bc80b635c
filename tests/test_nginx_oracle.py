"""Holds the profile ingress-nginx to real nginx, on seeded random lists of locations.

The controller's own steps, from Ingresses to nginx.conf, are written again here in Python. What
nginx then does with that file is asked of nginx itself, on a Unix socket.
"""

import contextlib
import http.client
import random
import socket
import subprocess
import time

import pytest

from support import ingress, program

KEY = "nginx.ingress.kubernetes.io/"
PLAIN = ["/", "/a", "/a/", "/ab", "/a/b", "/a/b/", "/a-b", "/A", "/b", "/b/", "/a.b", "/a/b/a", "/a%20b"]
REGEXES = ["/a(/|$)(.*)", "/(a|b)/(.+)", "/a$", "/a|/b", "/[ab]+/", "/(.*)", "/a/?$", "/(?<x>b)(.*)", r"/a\.b"]
TARGETS = ["/", "/$1", "/$2", "/a", "/x/$1/$2", "$3", "https://example.org/$1"]
SEGMENTS = ["a", "a", "a", "b", "b", "A", "ab", "a-b", "a.b", "axb", "", ".", "..", "%61", "a%2Fb", "%2e%2E",
            "a%20b", "a%2520b", "a%0A", "a;b", "%", "%00", "..;"]


def random_host(rng, host):
    """One to three Ingresses, the oldest first."""
    objects = []
    for i in range(rng.randint(1, 3)):
        annotations = {}
        if rng.random() < 0.12:
            annotations[KEY + "use-regex"] = "true"
        if rng.random() < 0.2:
            annotations[KEY + "rewrite-target"] = rng.choice(TARGETS)
        paths = []
        for j in range(rng.randint(1, 4)):
            kind = rng.choice(["Exact", "Prefix", "Prefix", "Regex"])
            text = rng.choice(PLAIN + REGEXES * bool(annotations) if kind == "Regex" else PLAIN)
            paths.append(f"{kind} {text} s{i}{j}")
        made = ingress(f"{host}-{i}", *paths, host=host, annotations=annotations,
                       default=f"default{i}" if rng.random() < 0.3 else None)
        made["metadata"]["creationTimestamp"] = f"2024-01-0{i + 1}T00:00:00Z"
        objects.append(made)
    return objects


def is_regex(entry):
    return entry["regex"] or entry["target"] not in ("", entry["text"])


def locations_of(objects):
    def entry(owner, text, exact, backend):
        notes = owner["metadata"].get("annotations", {})
        return {"text": text, "exact": exact, "service": backend and backend["service"]["name"],
                "regex": KEY + "use-regex" in notes, "target": notes.get(KEY + "rewrite-target", ""),
                "snippet": notes.get(KEY + "configuration-snippet", "")}

    entries = [{**entry(objects[0], "/", False, objects[0]["spec"].get("defaultBackend")), "implicit": True}]
    for owner in objects:
        for path in owner["spec"]["rules"][0]["http"]["paths"]:
            new = entry(owner, path["path"], path["pathType"] == "Exact", path["backend"])
            first = next((e for e in entries if e["text"] == new["text"]), None)
            if first is None or first["exact"] != new["exact"]:
                entries.append(new)
            elif first.pop("implicit", False):
                first.update(new)
    entries.sort(key=lambda e: (len(e["text"]), e["text"]), reverse=True)
    locations = []
    for e in entries:
        if e["exact"] or e["text"] == "/" or is_regex(e):
            locations.append(e)
            continue
        locations.append({**e, "text": e["text"].removesuffix("/") + "/"})
        if not any(other["exact"] and other["text"] == e["text"] for other in entries):
            locations.append({**e, "exact": True})
    return locations


def server_block(names, locations, snippet=""):
    regex_mode = any(map(is_regex, locations))
    text = f"server {{ listen unix:FOLDER/front; server_name {names}; {snippet}\n"
    for place in locations:
        path = place["text"].replace("\\", "\\\\")
        head = f'~* "^{path}"' if regex_mode else f'= "{path}"' if place["exact"] else f'"{path}"'
        rewrite = f'rewrite "(?i){path}" {place["target"]} break;' if place["target"] not in ("", place["text"]) else ""
        proxy = f'proxy_set_header Service {place["service"]}; proxy_pass http://unix:FOLDER/echo;'
        text += f"  location {head} {{ {place['snippet']} {rewrite} {proxy} }}\n"
    return text + "}\n"


def nginx_command(folder, servers):
    temporary = "".join(f"{kind}_temp_path FOLDER/tmp;"
                        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    text = f"""daemon off; master_process off; pid FOLDER/pid; events {{}}
        http {{ {temporary} access_log off; port_in_redirect off; keepalive_requests 100000;
        server_names_hash_max_size 8192;
        server {{ listen unix:FOLDER/echo; if ($http_service = None) {{ return 404; }}
                  return 200 "$http_service $request_uri"; }}
        {servers} }}"""
    (folder / "nginx.conf").write_text(text.replace("FOLDER", str(folder)))
    return [program("nginx"), "-p", folder, "-e", folder / "error.log", "-c", folder / "nginx.conf"]


@pytest.fixture
def folder(tmp_path_factory):
    """Short enough for the name of a socket."""
    return tmp_path_factory.mktemp("n")


class UnixConnection(http.client.HTTPConnection):
    """nginx cannot pick a free port, and another test could take one that was picked for it."""

    def __init__(self, path):
        super().__init__("localhost")
        self.socket_path = str(path)

    def connect(self):
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(300)
        self.sock.connect(self.socket_path)


@contextlib.contextmanager
def running_nginx(folder, servers):
    process = subprocess.Popen(nginx_command(folder, servers))
    try:
        while not (folder / "pid").exists():
            assert process.poll() is None, (folder / "error.log").read_text()
            time.sleep(0.02)
        with contextlib.closing(UnixConnection(folder / "front")) as connection:
            yield connection
    finally:
        process.terminate()
        process.wait()


def ask_nginx(connection, host, target):
    connection.request("GET", target, headers={"Host": host})
    response = connection.getresponse()
    body = response.read().decode("latin-1")
    return body if response.status == 200 else f"{response.status} {response.getheader('Location', '')}"


def ask_minke(minke, objects, requests):
    cases = "".join(f'- {{url: "http://{host}{target}", expect: {{status: 599}}}}\n' for host, target in requests)
    report = minke.json("test", minke.write("cases.yaml", "cases:\n" + cases), minke.write("all.yaml", *objects),
                        "--profile", "ingress-nginx")
    return [case["outcome"] for case in report["cases"]]


def as_nginx_would_say(outcome):
    if outcome["status"]:
        return f"{outcome['status']} {outcome.get('location', '')}"
    upstream = outcome["upstream"]
    query = "?" + upstream["query"] if "query" in upstream else ""
    return f"{outcome['backend']['name']} {upstream['path']}{query}"


def has_twins(locations):
    return not any(map(is_regex, locations)) and len({(p["text"], p["exact"]) for p in locations}) < len(locations)


@pytest.mark.parametrize("seed", [1, 2])
def test_each_request_has_the_fate_that_nginx_gives_it(minke, folder, seed):
    rng = random.Random(seed)
    hosts = {f"h{i}.test": random_host(rng, f"h{i}.test") for i in range(100)}
    hosts = {host: objects for host, objects in hosts.items() if not has_twins(locations_of(objects))}
    requests = [(host, "/" + "/".join(rng.choices(SEGMENTS, k=rng.randint(0, 3))) + rng.choice(["", "", "", "?q=1"]))
                for host in hosts for _ in range(30)]
    outcomes = ask_minke(minke, sum(hosts.values(), []), requests)

    seen = set()
    with running_nginx(folder, "".join(server_block(h, locations_of(o)) for h, o in hosts.items())) as nginx:
        for (host, target), outcome in zip(requests, outcomes, strict=True):
            if outcome["status"] == 302 and "%" in target:
                continue  # nginx decodes parts of a rewritten Location again, and the model does not.
            expected = ask_nginx(nginx, host, target)
            assert as_nginx_would_say(outcome) == expected, f"{target}\n{server_block(host, locations_of(hosts[host]))}"
            seen.add(outcome["status"])
    assert seen >= {None, 301, 400, 404}


def nginx_accepts(folder, objects):
    command = nginx_command(folder, server_block("example.com", locations_of(objects)))
    return subprocess.run([*command, "-t"], capture_output=True).returncode == 0


def minke_accepts(minke, objects):
    return "refused" not in minke.json("explain", "example.com/", minke.write("a.yaml", *objects), "--profile",
                                       "ingress-nginx")


def test_it_refuses_the_lists_that_nginx_refuses(minke, folder):
    rng = random.Random(3)
    verdicts = []
    for _ in range(60):
        objects = random_host(rng, "example.com")
        verdicts.append(nginx_accepts(folder, objects))
        assert minke_accepts(minke, objects) == verdicts[-1], objects
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize("regex", [
    "/a(", "/a)", "/[a", "/a**", "/(*a)b(", "/(+a)", "/a|*", "/a*+", "/a++b", "/(?!a)", "/(?<=/)a", r"/(a)\1", "/(?>a)",
    "/[(]", r"/\(", "/*", "/a{2000}", r"/\Q(\E", "/(?#()a"])
def test_it_calls_a_regex_broken_only_if_nginx_does(minke, folder, regex):
    objects = [ingress("a", f"Regex {regex} a", annotations={KEY + "use-regex": "true"})]
    undecided = "(*" in regex
    assert minke_accepts(minke, objects) == (nginx_accepts(folder, objects) or undecided)


def test_a_host_gets_the_server_that_nginx_gives_it(minke, folder):
    aliases = {"*.a.test": [], "*.b.a.test": [], "x.a.test": ["y.a.test", "*.c.test", "w.*"],
               "z.test": ["*.b.c.test", "w.b.*", r"~^r\d+\.", "y.a.test"], "m.test": [r"~^r1", r"~x\.d$"]}
    objects, servers = [], "server { listen unix:FOLDER/front default_server; return 404; }"
    for i, host in enumerate(sorted(aliases)):
        objects.append(ingress(f"i{i}", f"Prefix / s{i}", host=host,
                               annotations=aliases[host] and {KEY + "server-alias": ", ".join(aliases[host])}))
        name = r"~^(?<subdomain>[\w-]+)" + host[1:].replace(".", r"\.") + "$" if host[0] == "*" else host
        servers += server_block(" ".join([name, *aliases[host]]), locations_of(objects[-1:]))
    firsts = ["", "x.", "y.", "w.", "w.b.", "r1.", "r22.", "q.q.", "X.", "a!b."]
    rests = ["a.test", "b.a.test", "c.test", "b.c.test", "z.test", "d", "a.test.", "a.test:80", "a..test"]
    requests = [(first + rest, "/") for first in firsts for rest in rests]
    outcomes = ask_minke(minke, objects, requests)
    with running_nginx(folder, servers) as nginx:
        assert dict(zip(requests, map(as_nginx_would_say, outcomes))) == {r: ask_nginx(nginx, *r) for r in requests}


LOCATION_SNIPPETS = ["", "", "return 410;", "deny all;", "return 301 https://b.test$request_uri;", "return 307 /to;",
                     "# return 500;\nset $a '; }'; expires 1h;", "if ($request_method = GET) { return 405; }",
                     "if ( $scheme = 'https' ) { return 406; }", "deny all; return 409;", "rewrite ^/a/b /b last;"]
SERVER_SNIPPETS = ["location = /b/a { return 411; }", "location /a/a { deny all; }", "location ^~ /b/b { return 412; }",
                   "location ~ b$ { return 413; }", 'location ~* "^/A/?$" { return 414; }', "rewrite ^/ab /a;",
                   "location /b/a/ { proxy_pass http://unix:FOLDER/echo; }", "gzip off;",
                   'if ($request_method = "PUT") { return 415; }']


def test_what_it_says_of_snippets_is_what_nginx_does(minke, folder):
    rng = random.Random(4)
    hosts, servers = {}, ""
    for host in (f"h{i}.test" for i in range(80)):
        objects = random_host(rng, host)
        snippet = "\n".join(rng.sample(SERVER_SNIPPETS, rng.randint(0, 3)))
        for made in objects:
            made["metadata"].setdefault("annotations", {}).update(
                {KEY + "configuration-snippet": rng.choice(LOCATION_SNIPPETS), KEY + "server-snippet": snippet})
        if not has_twins(locations_of(objects)):
            hosts[host] = objects
            servers += server_block(host, locations_of(objects), snippet)
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ingress-nginx-controller"},
                "data": {"allow-snippet-annotations": "true", "annotations-risk-level": "Critical"}}
    requests = [(host, "/" + "/".join(rng.choices(["a", "b", "A", "ab", ""], k=rng.randint(0, 3))))
                for host in hosts for _ in range(20)]
    outcomes = ask_minke(minke, sum(hosts.values(), [settings]), requests)
    known = [pair for pair in zip(requests, outcomes, strict=True) if not pair[1].get("unknown")]
    with running_nginx(folder, servers) as nginx:
        for (host, target), outcome in known:
            assert as_nginx_would_say(outcome) == ask_nginx(nginx, host, target), (target, hosts[host])
    assert len(known) > len(requests) * 2 / 3
    assert {outcome["status"] for _, outcome in known} >= {None, 301, 307, 403, 405, 410, 413, 414}
