"""Chromium drives the debug page."""

import json

from gateway.harness import wait_until
from observe.tools import admin
from support import ingress

MARKUP = "/<script>document.title='run'</script><img>"


def test_a_url_shows_its_winner_and_losers(stage, page):
    objects = [ingress("shop/api", "Exact /login web", "Prefix /api web"),
               ingress("shop/billing", "Prefix /api/billing web")]
    gateway = stage.serve(stage.compile(*objects, web=stage.echo()))
    page.open(gateway)
    page.find("#url").send_keys("example.com/api/billing/42")
    page.wait_for(".outcome", "sent as example.com/api/billing/42")
    assert page.texts("#explanation .badge") == ["wins", "too late", "no match"]
    page.wait_for(".reason", '"api" sorts before "billing"')

    page.wait_for("#list a", "/login")
    page.find("#list a").click()
    page.wait_for("#explanation .wins", "/login")
    gateway.reload(ingress("new", "Prefix / web"), web=stage.dead_backend())
    page.wait_for("#explanation .wins", "default/new")


def test_rates_failures_and_the_artifact(stage, page):
    dead = stage.dead_backend()
    gateway = stage.gateway(dead)
    page.open(gateway)
    wait_until(lambda: gateway.get().status == 502 and page.texts("#list td.number.bad")[1:], "a rate of errors")
    page.find("[value=backends]").click()
    page.wait_for(".endpoints .bad", dead.address)
    page.wait_for(".endpoints small", "connect failed")
    page.find("[value=gateway]").click()
    page.wait_for(".facts", stage.minke.json("inspect", gateway.artifact)["hash"])
    gateway.stop()
    page.wait_for("#alerts", "does not answer")


def test_markup_stays_text(stage, page):
    gateway = stage.serve(stage.compile(ingress("web", f"Exact {MARKUP} web"), web=stage.dead_backend()))
    page.open(gateway)
    page.wait_for("#list code", MARKUP)
    page.find("#list a").click()
    page.wait_for("#explanation .wins", MARKUP)
    page.wait_for(".outcome", MARKUP)
    assert page.texts("body script, body img") == [] and page.driver.title == "minke"
    assert "default-src 'none'; script-src 'self';" in admin(gateway, "/")["content-security-policy"]
    loaded = page.driver.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert loaded and all(name.startswith(gateway.url(listener="admin")) for name in loaded)


def test_ten_thousand_routes_make_a_small_page(stage, page):
    objects = [ingress(f"app{i:03}", *(f"Prefix /app{i}/part{j} web" for j in range(100))) for i in range(100)]
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    page.open(stage.serve(stage.compile(listed, web=stage.dead_backend(), options=["--target", "portable"])))
    page.wait_for("#range", "1 to 50 of 10,000 routes")
    page.find("#next").click()
    page.wait_for("#list code", "/app0/part99")
    page.find("#search").send_keys("app77/part42")
    page.wait_for("#range", "1 route found among 10,000")
    page.find("#url").send_keys("example.com/app99/part99")
    page.wait_for("#explanation .wins", "/app99/part99")
    page.wait_for("#explanation .note", "9,994 more")
    assert len(page.texts("tr")) < 20
