"""The debug page finds the present failure: on a large table, after a rollout, and on a phone."""

import re
from urllib.parse import parse_qs, urlsplit

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from cluster.controller import Sync
from cluster.objects import DEFAULT_CLASS, endpoint_slice, service
from cluster.real_cluster import running_cluster
from gateway.harness import TLS_FLAGS, held_up, point, wait_until
from observe.tools import admin_json, scrape_when
from support import ROOT, ingress

HOSTS = "#list td[data-label=Host]"
PATHS = "#list td[data-label=Path] code"


def test_a_search_puts_first_what_serves_a_host_or_url(stage, page):
    names = {**{f"a{i}.shop.example.com": "other" for i in range(37)},
             "example.com": "apex", "shop.example.com": "shop", "*.apps.example.com": "apps"}
    objects = [ingress(f"i{i}", f"Prefix /Cart {name}", f"Prefix /help {name}", host=host)
               for i, (host, name) in enumerate(names.items())]
    dead = stage.dead_backend()
    artifact = stage.compile(*objects, ingress("rest", host=None, default="rest"), rest=dead,
                             **dict.fromkeys(names.values(), dead))
    page.open(gateway := stage.serve(artifact))
    for host in ["shop.example.com", "example.com"]:
        page.paste("#search", host.upper())
        wait_until(lambda: page.texts(HOSTS)[:3] == [host, host, "any host"], host)
    assert page.texts(".group") == ["Serves what you searched for", "Next in line for it", "Other matches"]
    page.paste("#search", "https://shop.example.com:443/Cart/7?a=b")
    page.wait_for_all(PATHS, ["/Cart", "any other path"])
    page.paste("#search", "blue.apps.example.com")
    page.wait_for_all(HOSTS, ["*.apps.example.com", "*.apps.example.com", "any host"])
    page.find("[value=backends]").click()
    wait_until(lambda: [text.split(":")[0] for text in page.texts("td[data-label=Backend]")] == [
        "default/apps", "default/rest"])
    assert [admin_json(gateway, "/debug/routes", q=q)["matched"] for q in ("unknown.test", "nothing", "10.0.0.1")] == [
        1, 0, 0]


def test_what_fails_now_comes_before_what_failed_more(stage, page):
    routes = ingress("web", *(f"Exact /old{i} old" for i in range(60)), "Exact /now now")
    dead = stage.dead_backend()
    gateway = stage.serve(stage.compile(routes, old=dead, now=dead))
    for i in [*range(60)] * 2:
        gateway.get(f"/old{i}")
    scrape_when(gateway, "minke_requests_total", 120)
    page.open(gateway)

    def first(kind, sort):
        return admin_json(gateway, f"/debug/{kind}", sort=sort, limit=1)[kind][0]

    wait_until(lambda: first("routes", "errors")["error_rate"] < 0.19, "two errors to weigh less than a new one")
    gateway.get("/now")
    gateway.get("/nowhere")
    Select(page.find("#sort")).select_by_visible_text("Failing now")
    wait_until(lambda: page.texts(PATHS)[:1] == ["/now"])
    page.wait_for_all(".unrouted [data-label=Requests]", ["1"])
    assert first("routes", "total_errors")["path"] == "/old0"

    gateway.reload(ingress("web", *(f"Exact /old{i} now" for i in range(60)), "Exact /now now"), now=dead)
    assert [(each["path"], each["errors"]) for each in admin_json(gateway, "/debug/routes")["routes"]
            if each["requests"]] == [("/now", 1)]


def test_new_endpoints_come_before_those_that_were_removed(stage, page):
    gateway = stage.gateway([stage.dead_backend() for _ in range(10)])

    def endpoints():
        return admin_json(gateway, "/debug/backends")["backends"][0]["endpoints"]

    wait_until(lambda: gateway.get() and all(each["failures"] for each in endpoints()))
    bad = stage.dead_backend()
    gateway.reload(*stage.catch_all(), web=[*(stage.echo() for _ in range(9)), bad])
    wait_until(lambda: gateway.get() and f"{bad.address} of default/web:80 is ejected" in gateway.log)
    page.open(gateway, "#tab=backends")
    page.wait_for_all(".endpoints .bad", [f"{bad.address} ejected"])
    assert page.texts(".endpoints .badge")[0] == f"{bad.address} ejected"
    assert page.texts(".endpoints button") == ["Show 2 more and 10 removed"]
    page.find(".endpoints button").send_keys(Keys.ENTER)
    wait_until(lambda: ["removed" in text for text in page.texts(".endpoints .badge")] == [False] * 10 + [True] * 10)
    assert page.driver.switch_to.active_element.text == "Show fewer"


def test_a_rollout_through_an_api_server(stage, page, tmp_path_factory):
    old, new = stage.dead_backend(), stage.echo()
    with running_cluster(tmp_path_factory.mktemp("apiserver")) as cluster:
        cluster.install_minke()
        cluster.apply(DEFAULT_CLASS, ingress("default/web", "Prefix / web"), service("default/web"),
                      endpoint_slice("default/web", old.port))
        sync = Sync(stage, cluster.env_for("minke"), "--target", "portable")
        sync.until_routed("example.com", "web")
        gateway = stage.serve(sync.artifact, "--allow-local-backends")
        page.open(gateway, "#tab=backends&q=example.com")
        sync.until(lambda: gateway.get().status == 502)
        page.wait_for(".endpoints .bad", old.address)
        cluster.apply(endpoint_slice("default/web", new.port))
        sync.until(lambda: gateway.get().status == 200)
        page.wait_for_all(".endpoints .badge", [new.address])
        assert page.texts(".endpoints .bad") == [] and page.texts(".endpoints button") == ["Show 1 removed"]
        new.resetting = True
        gateway.get()
        page.wait_for(".endpoints .bad", new.address)
        sync.stop()


def test_streams_are_paged_from_the_keyboard_and_the_link_keeps_the_view(stage, page):
    names, dead = [f"s{i:02}" for i in range(60)], stage.dead_backend()
    streams = [point(name, host=f"{name}.test", tlsMode="Passthrough") for name in names]
    page.open(stage.serve(stage.compile(*streams, **dict.fromkeys(names, dead)), *TLS_FLAGS))
    page.wait_for("#range", "1 to 50 of 60 streams")
    seen = page.texts(".stream code")
    page.driver.execute_script("scrollTo(0, document.body.scrollHeight)")
    page.find("#next").send_keys(Keys.ENTER)
    page.wait_for("#range", "51 to 60 of 60 streams")
    assert sorted(seen + page.texts(".stream code")) == [f"{name}.test" for name in names]
    assert page.driver.switch_to.active_element.text == "Next"
    assert page.driver.execute_script("return document.querySelector('.stream').getBoundingClientRect().top") > 0

    page.find("[value=routes]").send_keys(Keys.ARROW_RIGHT)
    page.paste("#search", "https://s07.test/")
    Select(page.find("#sort")).select_by_value("errors")
    page.driver.refresh()
    page.wait_for("#range", "1 backend found among 60")
    page.wait_for("#list small", "L4, 0 connections")
    assert "http/1.1" not in page.find("#list").text and page.find("#sort").get_property("value") == "errors"


def test_a_paused_gateway_shows_no_old_answer(stage, page):
    gateway = stage.serve(stage.compile(ingress("web", "Exact /a web", "Exact /b web"), web=stage.dead_backend()))
    page.open(gateway, "#url=example.com/a")
    page.wait_for(".wins", "/a")
    with held_up(gateway):
        page.paste("#url", "example.com/b")
        page.paste("#search", "/b")
        page.wait_for_all("#explanation, #list", ["Waiting for the gateway…"] * 2)
        page.wait_for("#alerts", "does not answer")
    page.wait_for(".wins", "/b")
    page.wait_for_all(".alert", [])

    page.driver.set_network_conditions(offline=True, latency=0, throughput=-1)
    try:
        page.paste("#url", "example.com/a")
        page.wait_for("#explanation", "does not answer")
    finally:
        page.driver.delete_network_conditions()
    page.wait_for(".wins", "/a")


def test_the_query_is_shown_and_the_link_has_no_credentials(stage, page):
    page.open(stage.gateway(stage.dead_backend()))
    page.paste("#url", "https://user:hush@example.com/a?page=2&access_token=hush")
    page.wait_for(".outcome", "sent as example.com/a?page=2&access_token=hush")
    listed = re.search(r"become `REDACTED`:(.*?)\.", (ROOT / "docs/observability.md").read_text(), re.DOTALL)[1]
    hidden = "a.test/?" + "&".join(f"{name}=REDACTED" for name in re.findall("`(.*?)`", listed))
    for typed, shared in [(hidden.replace("REDACTED", "hush"), hidden),
                          ("https://user:hu@sh@a.test/?b=1", "https://a.test/?b=1"),
                          ("https://user:hu/sh@a.test/", "https://a.test/"),
                          ("a.test/#ACCESS_TOKEN=hush", "a.test/#ACCESS_TOKEN=REDACTED"),
                          ("http://a.test:80/@me?to=a@b", "http://a.test:80/@me?to=a@b")]:
        page.paste("#url", typed)
        page.paste("#search", typed)
        assert parse_qs(urlsplit(page.driver.current_url).fragment) == {"url": [shared], "q": [shared]}


def test_near_misses_come_first_and_the_rest_can_be_opened(stage, page):
    paths = [*(f"Exact /page{i} web" for i in range(122)), "Exact /api/orders web", "Exact /app/order web",
             "Prefix /api web"]
    gateway = stage.serve(stage.compile(ingress("web", *paths), web=stage.dead_backend()))
    page.open(gateway, "#url=example.com/api/order")
    page.wait_for(".wins", "/api")
    assert page.texts("#explanation .path code")[:3] == ["/api", "/api/orders", "/app/order"]
    page.find("#explanation button").click()
    wait_until(lambda: len(page.texts("#explanation .path")) == 125)


def test_long_names_push_nothing_off_the_screen(stage, page):
    host, path, name = ".".join(["h" * 60] * 3), "/" + "p" * 200, "n" * 60
    routes = ingress(name, f"Prefix {path} {name}", host=host)
    gateway = stage.serve(stage.compile(routes, **{name: stage.dead_backend()}))
    gateway.get(path, host=host)
    page.open(gateway, f"#url={host}{path}")
    page.wait_for(".wins", ".yaml:")
    try:
        for tab, text in [("routes", path), ("backends", "connect failed"), ("gateway", "Artifact")]:
            page.find(f"[value={tab}]").click()
            page.wait_for("#list", text)
            for width in (390, 920, 1280):
                page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                            {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
                assert page.driver.execute_script("""return [...document.querySelectorAll("td, dd, input, header *")]
                    .filter((each) => each.getBoundingClientRect().right > innerWidth - 10)
                    .map((each) => each.innerText)""") == [], (tab, width)
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
