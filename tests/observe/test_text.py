"""Control characters, quotes and bytes that are not UTF-8 stay text in all that a gateway writes."""

import json
import re

from gateway.harness import TLS_FLAGS, run, wait_until
from observe.tools import admin, admin_json, scrape_when
from support import ingress

NASTY = 'a\x1b[2J\n"\\\x9b\u202e'


def assert_plain(text):
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text), text


def test_from_manifests_file_names_and_requests(stage):
    routes = ingress("web", "Regex /x|" + NASTY.replace("[", "").replace("\\", "") + " web",
                     tls=[{"hosts": ["example.com"], "secretName": "absent"}])
    routes["spec"]["rules"][0]["http"]["paths"][0]["backend"] = {"resource": {"kind": NASTY, "name": NASTY}}
    artifact, log = stage.compile(routes, output=stage.folder / NASTY), stage.new_path("jsonl")
    gateway = stage.serve(artifact, *TLS_FLAGS, "--access-log", log)
    assert gateway.get("/x", "User-Agent: \xc2\x9b\t\xff").status == 503
    assert gateway.get("/\x1b[2J").status == gateway.get(host="\xc2\x9b").status == 400
    with gateway.reloading("reload failed"):
        artifact.unlink()

    metrics = scrape_when(gateway, "minke_requests_total", 3).text
    assert run("promtool", "check", "metrics", stdin=metrics.encode()) == b""
    wait_until(lambda: log.read_text().count("\n") == 3)
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert r"\x1b" in lines[0]["route"] and r"\x1b[2J" in gateway.log
    assert all(re.match(r"\d{4}-\S+ (info|warning|error): ", line) for line in gateway.log.splitlines())
    for text in [metrics, gateway.log, *(str(value) for line in lines for value in line.values())]:
        assert_plain(text)
    assert NASTY in admin_json(gateway, "/status")["reloads"]["last_error"]
    assert b"\x1b" not in admin(gateway, "/debug/routes").body
