"""The JSON endpoints of the admin listener, and minke explain --gateway."""

import collections
import json
import threading

import pytest

from gateway.wire import head, request, response
from observe.tools import admin, admin_json, conforming, scrape_when
from support import ingress

SHOP = [ingress("shop/api", "Prefix /api web", "Exact /login web"),
        ingress("shop/billing", "Prefix /api/billing flaky", "Regex /pay/[0-9]+ dead")]


@pytest.fixture
def shop(stage):
    broken = stage.dead_backend()
    gateway = stage.serve(stage.compile(*SHOP, web=stage.echo(), flaky=stage.echo(), dead=broken), workers=2)
    gateway.broken = broken.address
    return gateway


def test_routes_are_searched_sorted_and_paged(shop):
    for path in ["/login", "/login", "/login", "/pay/1", "/pay/2", "/api"]:
        shop.get(path)
    scrape_when(shop, "minke_requests_total", 6)

    def listed(**query):
        answer = admin_json(shop, "/debug/routes", **query)
        return answer["matched"], [(route["path"], route["requests"], route["errors"]) for route in answer["routes"]]

    assert listed() == (4, [("/api", 1, 0), ("/login", 3, 0), ("/api/billing", 0, 0), ("/pay/[0-9]+", 2, 2)])
    assert listed(q="BILLING example.com/api") == (1, [("/api/billing", 0, 0)])
    assert listed(sort="requests", offset=1, limit=1) == (4, [("/pay/[0-9]+", 2, 2)])
    assert listed(offset=9) == (4, [])
    assert admin_json(shop, "/status")["traffic"].items() >= {"requests": 6, "errors": 2}.items()


def test_each_route_of_a_large_table_keeps_its_own_count(stage):
    def table(hosts):
        return [ingress(f"i{host}", *(f"Exact /{host}/{n} web" for n in range(100)), host=f"h{host}.example.com")
                for host in hosts]

    web = stage.echo()
    gateway = stage.serve(stage.compile(*table(range(3, 9)), web=web), workers=2)
    expected = collections.Counter()
    for hosts in (range(9), range(6, 8)):
        for host, n in [(3, 0), (5, 55), (5, 56), (5, 56), (6, 7), (7, 99), (8, 99)]:
            assert gateway.get(f"/{host}/{n}", host=f"h{host}.example.com").status == 200
            expected[f"/{host}/{n}"] += 1
        scrape_when(gateway, "minke_requests_total", expected.total())
        gateway.reload(*table(hosts), web=web)
        routes = admin_json(gateway, "/debug/routes", limit=1000)["routes"]
        assert {route["path"]: route["requests"] for route in routes if route["requests"]} == {
            path: count for path, count in expected.items() if int(path[1]) in hosts}


def test_backends_show_their_failing_endpoints(shop):
    for _ in range(8):
        shop.get("/pay/1")
    scrape_when(shop, "minke_requests_total", 8)
    worst, *others = admin_json(shop, "/debug/backends", sort="errors")["backends"]
    assert (worst["id"], worst["errors"], worst["failed_tries"]) == ("shop/dead:80", 8, {"connect_failed": 8})
    assert [(each["address"], each["failures"], each["last_cause"]) for each in worst["endpoints"]] == [
        (shop.broken, 8, "connect_failed")]
    assert [backend["endpoints"][0]["failures"] for backend in others] == [0, 0]
    assert admin_json(shop, "/debug/backends", q=shop.broken)["matched"] == 1


def test_routes_backends_the_status_and_metrics_count_the_same_errors(stage):
    backend = stage.backend()
    gateway = stage.gateway(backend)
    for reply in [response("cut short")[:-1], response("", "Connection: close", status="500 Oops"), response()]:
        client = gateway.connect().send(request())
        (server := backend.accept()).read_message()
        server.send(reply).close()
        client.read_head()
    scrape = scrape_when(gateway, "minke_requests_total", 3)
    rows = [*admin_json(gateway, "/debug/routes")["routes"], *admin_json(gateway, "/debug/backends")["backends"],
            admin_json(gateway, "/status")["traffic"]]
    assert [(row["requests"], row["errors"]) for row in rows] == [(3, 2)] * 3
    assert scrape("minke_requests_total", status_class="5xx") == 1
    assert rows[1]["failed_tries"] == {"backend_reset": 1}
    assert scrape("minke_request_failures_total") == scrape("minke_backend_errors_total", cause="backend_reset") == 1


def test_a_gateway_explains_as_its_artifact_does(shop, minke):
    for url, status in [("example.com/api/billing/a+b%2Fc?x=1&y=2", 0), ("https://other.test/", 1)]:
        local = minke("explain", url, shop.artifact, "-X", "PUT", status=status)
        remote = minke("explain", url, "--gateway", shop.url(listener="admin"), "-X", "PUT", status=status)
        assert remote.stdout == local.stdout
    answer = minke.json("explain", "example.com/api", "--gateway", f"localhost:{shop.ports['admin']}")
    conforming(answer, "debug-explain")
    local = minke.json("explain", "example.com/api", shop.artifact)
    assert local.pop("table")["controller"] == "minke" and answer.items() >= local.items()


def test_explain_keeps_to_its_limit_and_follows_a_reload(shop, stage):
    answer = admin_json(shop, "/debug/explain", url="example.com/api/billing", limit=1)
    assert [each["verdict"] for each in answer["candidates"]] == ["wins", "no match", "too late"]
    assert answer["candidates_omitted"] == 1
    shop.reload(ingress("new", "Prefix / web"), web=stage.dead_backend())
    assert admin_json(shop, "/debug/explain", url="example.com/api")["route"]["object"] == "Ingress/default/new"


def test_refusals(shop):
    for path in ["/debug/explain", "/debug/explain?url=ftp://a", "/debug/explain?url=a&method=%00%ff",
                 "/debug/routes?limit=10001", "/debug/routes?offset=-1", "/debug/backends?sort=size"]:
        answer = admin(shop, path)
        assert answer.status == 400 and json.loads(answer.body)["error"]
    assert admin(shop, "/debug").status == 404
    assert [admin(shop, "/status", method=method).status for method in ("POST", "PUT", "DELETE")] == [405] * 3


def test_on_loopback_only_known_names_are_answered(stage):
    gateway = stage.gateway(stage.dead_backend(), "--admin-host", "edge.test")
    hosts = ["127.0.0.1:1", "[::1]:1", "LocalHost", "Edge.test:9", "rebound.test", "localhost.rebound.test"]
    assert [admin(gateway, "/status", host=host).status for host in hosts] == [200, 200, 200, 200, 403, 403]


def test_gateway_takes_the_place_of_the_input(minke, stage):
    dead = stage.dead_backend().address
    assert "not both" in minke("explain", "a/", "k8s", "--gateway", dead, status=2).stderr
    assert "--class" in minke("explain", "a/", "--class", "x", "--gateway", dead, status=2).stderr
    assert "Connection refused" in minke("explain", "a/", "--gateway", dead, status=2).stderr


def explain_from(stage, minke, reply, *flags, status):
    """Asks a server that sends `reply`."""
    server = stage.backend()

    def serve():
        (wire := server.accept()).read_message()
        wire.send(reply).close()

    threading.Thread(target=serve, daemon=True).start()
    return minke("explain", "example.com/", "--gateway", server.address, *flags, status=status)


@pytest.mark.parametrize("reply, message", [
    ("SSH-2.0\n", "not HTTP"),
    (head("HTTP/1.1 200 OK", "Content-Length: 9") + "{", "cut short"),
    (response("<html>"), "admin listener"),
    (response('{"candidates": ' + "[" * 200_000 + "]" * 200_000 + ', "a": 1}'), "admin listener"),
    (response('{"candidates": 5, "request": {"url": ""}}'), "not an explanation"),
    (response('{"error": "\\u001b[2J"}', status="400 Bad"), r"\x1b[2J")], ids=range(6))
def test_an_answer_that_is_no_explanation(stage, minke, reply, message):
    done = explain_from(stage, minke, reply, "--format", "json", status=2)
    assert message in done.stderr and done.stdout == ""


def test_a_gateways_text_cannot_drive_the_terminal(shop, stage, minke):
    def spoil(value):
        if isinstance(value, dict):
            return {key: spoil(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(spoil, value))
        return value + "\x1b[2J" if isinstance(value, str) else value

    answer = spoil(admin_json(shop, "/debug/explain", url="example.com/api/billing"))
    shown = explain_from(stage, minke, response(json.dumps(answer)), status=0).stdout
    assert r"\x1b[2J" in shown and "\x1b" not in shown
