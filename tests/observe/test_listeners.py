"""What a gateway says of a Gateway's listeners, conditions, shares and redirects."""

import json

import pytest

from gateway.harness import wait_until
from gateway.test_filters import routed
from gateway_api.objects import backend, listener, match, rule, with_filter
from observe import otlp
from observe.tools import Scrape, admin_json, conforming, otel, scrape_when

RULES = [rule(match("/split", headers={"X-Beta": "<b>"}), backend("a", weight=1), backend("b", weight=3)),
         rule("/old", filters=[with_filter("RequestRedirect", scheme="https")])]


@pytest.fixture
def gateway(stage):
    artifact = stage.compile(*routed(*RULES, listeners=[listener("web"), listener("named", "named.test")]),
                             a=stage.echo("a"), b=stage.echo("b"))
    made = stage.serve(artifact, "--access-log", "access.log", "--metrics-retention", "1ms")
    client = made.connect()
    for _ in range(60):
        client.ask("/split", "X-Beta: <b>")
    client.ask("/old?access_token=secret", host="named.test")
    client.ask("/split")
    scrape_when(made, "minke_listener_requests_total", 62)
    return made


def test_metrics_outlast_a_reload(stage, gateway):
    before = Scrape(gateway)
    assert [before("minke_listener_requests_total", listener=name, status_class=status)
            for name, status in [("web", "2xx"), ("web", "4xx"), ("named", "3xx")]] == [60, 1, 1]
    assert before("minke_request_failures_total") == 1  # A redirect is no failure.
    shares = [before("minke_requests_total", backend=f"default/{name}:80") for name in "ab"]
    assert sum(shares) == 60
    gateway.reload(*routed(*RULES, listeners=[listener("web")]), a=stage.echo("a"), b=stage.echo("b"))
    after = scrape_when(gateway, "minke_listener_requests_total", 61)
    assert [after("minke_requests_total", backend=f"default/{name}:80") for name in "ab"] == shares


def test_the_access_log(stage, gateway):
    log = stage.folder / "access.log"
    wait_until(lambda: log.read_text().count("\n") == 62)
    *splits, redirect, unrouted = [conforming(json.loads(line), "access-log") for line in log.read_text().splitlines()]
    assert {(line["listener"], line["conditions"], line["backend"], line["share"]) for line in splits} == {
        ("web", "header x-beta: <b>", "default/a:80", "1/4"), ("web", "header x-beta: <b>", "default/b:80", "3/4")}
    assert (redirect["listener"], redirect["location"], redirect["status"]) == ("named", "https://named.test/old", 302)
    assert (unrouted["listener"], unrouted["cause"]) == ("web", "no_route")


def test_spans(stage):
    collector = stage.backend()
    artifact = stage.compile(*routed(*RULES), a=stage.echo(), b=stage.echo())
    client = stage.serve(artifact, "--trace-otlp", collector.address,
                         prefix=otel(BSP_MAX_EXPORT_BATCH_SIZE=3, BSP_SCHEDULE_DELAY=600_000)).connect()
    client.ask("/split", "X-Beta: <b>")
    client.ask("/old?sig=secret")
    post = collector.accept().answer()
    spans = otlp.decode(post["content-type"], post.body)["resourceSpans"][0]["scopeSpans"][0]["spans"]
    _, split, redirect = map(otlp.attributes, spans)
    assert (split["minke.listener"], split["minke.conditions"]) == ("http", "header x-beta: <b>")
    assert (split["minke.backend"], split["minke.share"]) in [("default/a:80", "1/4"), ("default/b:80", "3/4")]
    assert redirect["minke.location"] == "https://example.com/old"


def test_the_debug_endpoints(gateway):
    routes = admin_json(gateway, "/debug/routes")["routes"]
    assert {(route["listener"]["name"], route["path"]): route["requests"] for route in routes} == {
        ("web", "/split"): 60, ("web", "/old"): 0, ("named", "/split"): 0, ("named", "/old"): 1}
    assert sum(share["requests"] for share in routes[0]["shares"]) == 60
    assert admin_json(gateway, "/debug/routes", q="x-beta named")["matched"] == 1
    assert admin_json(gateway, "/status")["artifact"]["listeners"] == 2
    assert [admin_json(gateway, "/debug/explain", url="a.test/split", headers=headers)["status"]
            for headers in ["", "Other: 1\nX-Beta: <b>"]] == [404, None]


def test_the_page(gateway, page):
    page.open(gateway)
    for text in ["web · port 80", "header x-beta: <b>", "25%", "https://{host}{path}"]:
        page.wait_for("#list td", text)
    page.find("#url").send_keys("a.test/old")
    page.wait_for(".outcome", "https://a.test/old")
    page.find("#url").clear()
    page.find("#url").send_keys("a.test/split")
    page.wait_for(".reason", "it needs header x-beta")
    page.find("#headers").send_keys("X-Beta: <b>")
    page.wait_for(".outcome", "75% default/b:80")
