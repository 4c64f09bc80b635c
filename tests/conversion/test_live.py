"""Real nginx on the old side, minke's gateway on the new, and `minke test --against`."""

import json
import random
import re
from urllib.parse import unquote

import pytest

from conversion.converting import convert, nginx
from gateway_api.edge import serve
from route_samples import valid
from test_nginx_oracle import ask_nginx, has_twins, locations_of, random_host, running_nginx, server_block

SEGMENTS = ["a", "a", "a", "b", "b", "A", "ab", "a-b", "a.b", "axb", "%61", "a%20b", "a;b"]


def ask_gateway(wire, host, target):
    answer = wire.ask(target, host=host)
    if answer.status != 200:
        return f"{answer.status} {answer['location'] or ''}"
    seen = json.loads(answer.body)
    return f"{seen['name']} {seen['line'].split()[1]}"


def test_what_is_the_same_answers_as_real_nginx_does(stage, tmp_path_factory):
    rng = random.Random(1)
    hosts = {f"h{i}.test": random_host(rng, f"h{i}.test") for i in range(120)}
    hosts = {host: objects for host, objects in hosts.items() if not has_twins(locations_of(objects))}
    converted = convert(stage.minke, *sum(hosts.values(), []), flags=["--profile", "ingress-nginx"])
    same = {host: objects for host, objects in hosts.items()
            if all(converted.verdicts[one["metadata"]["name"]] == "same" for one in objects)}
    assert len(hosts) / 2 < len(same) < len(hosts)
    names = set(re.findall(r"name: (s\d\d|default\d)\n", converted.text))
    wire = serve(stage, [converted.text], ports=[80], **{name: stage.echo(name) for name in names}).connect("80")
    statuses = set()
    blocks = "".join(server_block(host, locations_of(objects)) for host, objects in same.items())
    with running_nginx(tmp_path_factory.mktemp("n"), blocks) as old:
        for host in same:
            for _ in range(25):
                path = "".join("/" + one for one in rng.choices(SEGMENTS, k=rng.randint(0, 3)))
                target = path + rng.choice(["", "", "/"] if path else ["/"]) + rng.choice(["", "", "?q=1"])
                expected = ask_nginx(old, host, target)
                # nginx spells a rewritten path anew, and so writes %61 as a.
                assert unquote(ask_gateway(wire, host, target)) == unquote(expected), (target, same[host])
                statuses.add(expected[:3] if expected[0].isdigit() else "200")
    assert statuses >= {"200", "301", "404"}


@pytest.fixture
def site(stage):
    """Gives the backend, and the flags that name a gateway which serves the converted Ingress."""
    stage.certificate("cert", "example.com")
    web = stage.echo()
    converted = convert(stage.minke, nginx("a", "Prefix /app web", "Prefix /docs/ web", tls="cert"))
    ports = serve(stage, [converted.text], web=web).ports
    return web, ["--against", f"127.0.0.1:{ports['80']}", "--against", f"https://127.0.0.1:{ports['443']}"]


TRUST = ("--ca-file", "tls/default/cert/tls.crt")


def test_cases_from_the_old_side_pass_against_the_new_gateway(stage, site):
    minke, (web, against) = stage.minke, site
    minke.write("cases.yaml", minke("test", "--generate", "old.yaml").stdout)
    report = valid(minke.json("test", "cases.yaml", *against, *TRUST, status=0), "test")
    assert report["passed"] >= 3 and web.requests >= 2
    minke("test", "cases.yaml", *against, "--insecure")
    assert "certificate is refused" in minke("test", "cases.yaml", *against, status=1).stdout
    assert "add --against https://" in minke("test", "cases.yaml", *against[:2], status=1).stdout


def test_what_a_client_sees_is_checked(stage, site):
    cases = [("http://example.com/app", {"status": 301}, "status"),
             ("http://example.com/app", {"backend": "web"}, "status"),
             ("https://example.com/lost", {"backend": "web"}, "status"),
             ("https://example.com/docs", {"location": "https://example.com/other"}, "location"),
             ("https://example.com/app", {"response_headers": {"x-frame-options": "DENY"}},
              "response_headers.x-frame-options")]
    stage.minke.write("cases.yaml", {"cases": [{"url": url, "expect": expect} for url, expect, _ in cases]})
    report = stage.minke.json("test", "cases.yaml", *site[1], *TRUST, status=1)
    assert [[one["key"] for one in case["mismatches"]] for case in report["cases"]] == [[key] for *_, key in cases]
    assert 'failures="5"' in stage.minke("test", "cases.yaml", *site[1], *TRUST, "--format", "junit", status=1).stdout


def test_only_safe_methods_are_sent_unasked(stage, site):
    minke, (web, against) = stage.minke, site
    case = {"url": "https://example.com/app", "expect": {"backend": "web"}}
    minke.write("cases.yaml", {"cases": [{**case, "method": method} for method in ("HEAD", "DELETE")]})
    assert "1 passed, 0 failed, 1 not sent" in minke("test", "cases.yaml", *against, *TRUST).stdout
    assert web.requests == 1
    assert "2 passed" in minke("test", "cases.yaml", *against, *TRUST, "--unsafe-methods").stdout
