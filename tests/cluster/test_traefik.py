"""`minke dump`, --cluster and --onto cluster with Traefik's own kinds."""

import json

import pytest

from cluster.fake_cluster import FORBIDDEN, NOT_FOUND, REFUSED, TRAEFIK
from cluster.objects import endpoint_slice, make, service
from support import ingress


def own(kind, name, group="traefik.io", annotations=None, **spec):
    return make(f"{group}/v1alpha1", kind, name, annotations, spec=spec)


def route(host, *middlewares, to=None, **more):
    return own("IngressRoute", f"shop/{host}", routes=[{
        "kind": "Rule", "match": f"Host(`{host}.test`)", "middlewares": [{"name": one} for one in middlewares],
        "services": [to or {"name": "web", "port": 80}]}], **more)


HEADERS = {"customRequestHeaders": {"X-Key": "hush", "X-Gone": ""}, "stsSeconds": 60}
MIDDLEWARES = [
    own("Middleware", "shop/office", ipAllowList={"sourceRange": ["10.0.0.0/8"]}),
    own("Middleware", "shop/strip", stripPrefix={"prefixes": ["/a"]}),
    own("Middleware", "shop/key", annotations={"copy": "hush"}, headers=HEADERS),
    own("Middleware", "shop/sso", forwardAuth={"address": "http://sso.test/?key=hush"}),
    own("Middleware", "shop/jwt", plugin={"jwt": {"keys": [{"value": "hush"}], "required": True}})]
OBJECTS = [*MIDDLEWARES, route("open", "strip"), route("guarded", "office"), route("keyed", "key", "sso"),
           route("plugged", "jwt"), service("shop/web"), endpoint_slice("shop/web", 8080)]


@pytest.fixture
def env(fake):
    fake.installed |= set(TRAEFIK)
    fake.apply(*OBJECTS)
    return fake.env


def verdicts(minke, env, *source):
    report = minke.json("convert", *source, "-o", "out", "--accept", "odd-paths", env=env)
    return {one["object"].rsplit("/")[-1]: (one["verdict"], one["causes"]) for one in report["objects"]}


def test_a_guarded_route_is_seen_in_the_cluster_and_in_its_dump(minke, env):
    minke("dump", "-o", "dump.yaml", env=env)
    live = verdicts(minke, env, "--cluster")
    assert live["guarded"][0] == "blocked" and "access" in live["guarded"][1]
    assert live == verdicts(minke, env, "dump.yaml") == verdicts(minke, env, minke.write("in.yaml", *OBJECTS))
    for onto in ("cluster", "dump.yaml"):
        assert "access" in minke("diff", "--onto", onto, minke.write("new.yaml", route("guarded")), env=env,
                                 status=1).stdout


def test_a_dump_holds_no_token_and_still_tells_when_one_changes(minke, fake, env):
    dump = minke.write("dump.yaml", minke("dump", env=env).stdout)
    fake.apply(own("Middleware", "shop/old", "traefik.containo.us", headers=HEADERS))
    text = minke("dump", env=env).stdout
    assert "hush" not in text and "10.0.0.0/8" in text and "traefik.containo.us" in text
    fake.delete("Middleware", "old")
    for onto in ("cluster", dump):
        minke("diff", "--onto", onto, minke.write("same.yaml", *MIDDLEWARES[:4]), env=env)
        for middleware in MIDDLEWARES[2:]:
            changed = json.loads(json.dumps(middleware).replace("hush", "another"))
            report = minke("diff", "--onto", onto, minke.write("new.yaml", changed), env=env, status=1).stdout
            assert f"middleware {next(iter(middleware['spec']))}" in report
        assert "middleware plugin" not in minke("diff", "--onto", onto, minke.write("same.yaml", MIDDLEWARES[4]),
                                                env=env, status=None).stdout


def test_routes_that_minke_does_not_read_are_named(minke, fake, env):
    fake.apply(own("IngressRouteTCP", "shop/db", routes=[]), route("old", group="traefik.containo.us"),
               own("Middleware", "shop/old", "traefik.containo.us", headers=HEADERS))
    for source in ("--cluster", minke.write("dump.yaml", minke("dump", env=env).stdout)):
        report = minke.json("lint", source, env=env)
        assert {one["object"] for one in report["unread"]} == {"IngressRouteTCP/shop/db", "IngressRoute/shop/old"}
        assert [one for one in report["findings"] if one["group"] == "schema"] == []


def test_one_namespace_brings_the_guards_and_services_of_others(minke, fake, env):
    elsewhere = route("elsewhere")
    elsewhere["metadata"]["namespace"] = "lib"
    fake.apply(elsewhere, service("lib/far"), service("other/unused"),
               route("split", to={"kind": "TraefikService", "name": "far", "namespace": "lib"}),
               own("TraefikService", "lib/far", weighted={"services": [{"name": "far", "port": 80}]}),
               own("TraefikService", "other/unused", weighted={"services": [{"name": "unused", "port": 80}]}))
    items = json.loads(minke("dump", "-n", "shop", "--format", "json", env=env).stdout)["items"]
    names = {f"{item['kind']}/{item['metadata']['name']}" for item in items}
    assert "Service/far" in names and not names & {"Service/unused", "IngressRoute/elsewhere"}
    assert "access" not in verdicts(minke, env, "--cluster", "-n", "shop")["open"][1]
    fake.apply(own("TLSOption", "infra/default", clientAuth={"clientAuthType": "RequireAndVerifyClientCert"}))
    assert "access" in verdicts(minke, env, "--cluster", "-n", "shop")["open"][1]


@pytest.mark.parametrize("plural", ["ingressroutes", "middlewares", "tlsoptions"])
def test_a_missing_permission_gives_no_answer(minke, fake, env, plural):
    fake.fault = lambda call: FORBIDDEN if (call.group, call.plural) == ("traefik.io", plural) else None
    for command in (["dump"], ["lint", "--cluster"], ["diff", "--onto", "cluster", minke.write("a.yaml", route("a"))]):
        done = minke(*command, env=env, status=2)
        assert f'"list" on {plural}.traefik.io' in done.stderr and "--no-gateway-api" not in done.stderr
        assert done.stdout == ""


@pytest.mark.parametrize("plural, answer", [("apis", REFUSED), ("v1alpha1", REFUSED), ("v1alpha1", NOT_FOUND)])
def test_a_failed_discovery_is_not_taken_for_absent_kinds(minke, fake, env, plural, answer):
    fake.fault = lambda call: answer if call.plural == plural and call.group in ("", "traefik.io") else None
    assert "cannot tell which controllers' kinds" in minke("dump", env=env, status=2).stderr


def test_nothing_is_asked_of_a_cluster_without_the_crds(minke, fake):
    minke("dump", env=fake.env)
    assert [call for call in fake.calls if call.group in TRAEFIK] == []


def test_sync_asks_for_none_of_them(fake, env, start_sync):
    fake.apply(ingress("shop/web", "Prefix / web"))
    sync = start_sync()
    sync.until(sync.artifact.exists)
    assert [call for call in fake.calls if call.group in TRAEFIK] == []
