"""/metrics, as promtool and a real Prometheus read it, and the rules and dashboard that rest on it."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import yaml

from gateway.harness import TLS_FLAGS, run, wait_until
from gateway.wire import free_port, head, request, response
from observe.tools import Scrape, admin_json, scrape_when
from support import ROOT, ingress, program

MONITORING = ROOT / "deploy/monitoring"


def test_requests_bytes_and_causes(stage):
    objects = [ingress("shop/api", "Prefix /api web", "Prefix /down dead"), ingress("idle", "Prefix /idle web")]
    artifact = stage.compile(*objects, web=stage.echo(), dead=[stage.dead_backend(), stage.dead_backend()])
    gateway = stage.serve(artifact)
    client = gateway.connect()
    sent = sum(len(client.ask(f"/api/secret{i}", method="POST", body="x" * 10).body) for i in range(3))
    assert [client.ask(path).status for path in ("/down", "/secret")] == [502, 502]

    scrape = scrape_when(gateway, "minke_requests_total", 5)
    api = {"object": "Ingress/shop/api", "backend": "shop/web:80", "status_class": "2xx"}
    assert scrape("minke_requests_total", **api) == scrape("minke_request_duration_seconds_count", **api) == 3
    assert (scrape("minke_request_bytes_total", **api), scrape("minke_response_bytes_total", **api)) == (30, sent)
    assert scrape("minke_requests_total", object="", status_class="5xx") == 1
    assert scrape("minke_backend_errors_total", backend="shop/dead:80", cause="connect_failed") == 2
    assert scrape("minke_backend_retries_total", backend="shop/dead:80", cause="connect_failed") == 1
    assert scrape("minke_request_failures_total", cause="no_route") == 1
    assert (scrape("minke_open_connections"), scrape("minke_open_requests")) == (1, 0)
    assert scrape("minke_artifact_info", hash=stage.minke.json("inspect", artifact)["hash"], matcher="native") == 1
    assert abs(scrape("process_open_fds") - gateway.descriptors()) <= 4
    assert 0.5 < scrape("process_resident_memory_bytes") / gateway.memory() < 2
    assert "secret" not in scrape.text and "idle" not in scrape.text
    assert run("promtool", "check", "metrics", stdin=scrape.text.encode()) == b""


def test_a_request_in_progress_and_one_that_is_given_up(stage):
    backend = stage.backend()
    gateway = stage.gateway(backend)
    client = gateway.connect().send(request())
    backend.accept().read_message()
    assert Scrape(gateway)("minke_open_requests") == 1
    client.reset()
    scrape = scrape_when(gateway, "minke_requests_total", 1, status_class="none")
    assert (scrape("minke_open_requests"), scrape("minke_request_failures_total", cause="client_gone")) == (0, 1)
    assert scrape("minke_backend_errors_total") is None


def test_counts_survive_reloads_and_go_after_their_object(stage):
    web = stage.echo()
    stays, goes = ingress("stays", "Prefix /stays web"), ingress("goes", "Prefix /goes web")
    artifact = stage.compile(stays, goes, web=web)
    patient, hasty = stage.serve(artifact), stage.serve(artifact, "--metrics-retention", "0s")
    for gateway in (patient, hasty):
        assert gateway.get("/stays").status == gateway.get("/goes").status == 200
    with hasty.reloading():
        patient.reload(ingress("first", "Prefix /first web"), stays, web=web)

    for gateway, left in ((patient, 1), (hasty, None)):
        scrape_when(gateway, "minke_requests_total", left, object="Ingress/default/goes")
        assert gateway.get("/stays").status == 200
        scrape = scrape_when(gateway, "minke_requests_total", 2, object="Ingress/default/stays")
        assert scrape("minke_reloads_total", result="success") == 1
        assert [route["requests"] for route in admin_json(gateway, "/debug/routes")["routes"]] == [0, 2]


def test_a_request_that_outlasts_its_object_is_scraped_and_then_goes(stage):
    backend = stage.backend()
    gateway = stage.serve(stage.compile(ingress("goes", "Prefix / web"), web=backend), "--metrics-retention", "100ms")
    client = gateway.connect().send(request())
    (server := backend.accept()).read_message()
    gateway.reload(ingress("comes", "Prefix / web"), web=backend)
    server.send(response())
    assert client.read_message().status == 200
    wait_until(lambda: admin_json(gateway, "/status")["traffic"]["requests"] == 1)
    assert Scrape(gateway)("minke_requests_total", object="Ingress/default/goes") == 1
    scrape_when(gateway, "minke_requests_total", None, object="Ingress/default/goes")


def test_a_failed_reload_shows_until_one_succeeds(stage):
    gateway = stage.gateway(stage.echo())
    with gateway.reloading("reload failed"):
        (junk := stage.new_path("junk")).write_text("no artifact")
        junk.replace(gateway.artifact)
    scrape = Scrape(gateway)
    assert scrape("minke_last_reload_successful") == 0 and scrape("minke_reloads_total", result="failure") >= 1
    assert gateway.artifact.name in admin_json(gateway, "/status")["reloads"]["last_error"]
    gateway.reload(ingress("new", "Prefix / web"), web=stage.dead_backend())
    assert Scrape(gateway)("minke_last_reload_successful") == 1


def test_certificates_and_failed_handshakes(stage):
    stage.certificate("good", "example.com")
    tls = [{"hosts": ["example.com"], "secretName": "good"}, {"hosts": ["other.example.com"], "secretName": "absent"}]
    gateway = stage.serve(stage.compile(ingress("web", "Prefix / web", tls=tls), web=stage.echo()), *TLS_FLAGS)
    gateway.connect("TLS").send(b"\x16\x03\x01\x00\x04\x02\x00\x00\x00")
    scrape = scrape_when(gateway, "minke_tls_handshake_failures_total", 1)
    assert [scrape("minke_certificate_loaded", certificate=f"default/{name}") for name in ("good", "absent")] == [1, 0]
    days = (scrape("minke_certificate_expiry_timestamp_seconds") - scrape("process_start_time_seconds")) / 86400
    assert round(days) == 30
    assert {each["name"]: each["loaded"] for each in admin_json(gateway, "/status")["certificates"]} == {
        "default/good": True, "default/absent": False}
    assert run("promtool", "check", "metrics", stdin=scrape.text.encode()) == b""


def test_a_websocket_counts_as_1xx(stage):
    backend = stage.backend()
    gateway = stage.gateway(backend)
    upgrade = ("Connection: upgrade", "Upgrade: websocket")
    client = gateway.connect().send(request("/", *upgrade))
    server = backend.accept()
    server.read_head()
    server.send(head("HTTP/1.1 101 Switching Protocols", *upgrade), "hello").close()
    assert client.read_head().status == 101 and client.read_to_end() == b"hello"
    client.close()
    assert scrape_when(gateway, "minke_requests_total", 1, status_class="1xx")("minke_response_bytes_total") == 5


def test_the_alert_rules():
    run("promtool", "check", "rules", MONITORING / "alerts.yaml")
    run("promtool", "test", "rules", MONITORING / "alerts_test.yaml")
    names = re.findall(r"alert: (\w+)", (MONITORING / "alerts.yaml").read_text())
    assert set(names) == set(re.findall(r"alertname: (\w+)", (MONITORING / "alerts_test.yaml").read_text()))


def dashboard_queries():
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    return [re.sub(r"\$\w+", ".*", target["expr"].replace("$__rate_interval", "1m"))
            for panel in panels for target in panel.get("targets", [])]


def test_the_rules_the_dashboard_and_the_manual_name_real_metrics(stage):
    families = set(re.findall(r"^# TYPE (\w+)", Scrape(stage.gateway(stage.dead_backend())).text, re.MULTILINE))

    def named_in(path):
        return set(re.findall(r"\b((?:minke|process)_\w+?)(?:_bucket)?\b", path.read_text()))

    assert named_in(MONITORING / "alerts.yaml") | named_in(MONITORING / "dashboard.json") <= families
    assert named_in(ROOT / "docs/observability.md") == families


def start_prometheus(stage, gateway):
    """Returns a function that evaluates a query."""
    job = {"job_name": "minke", "static_configs": [{"targets": [f"127.0.0.1:{gateway.ports['admin']}"]}]}
    config, port = stage.new_path("yaml"), free_port()
    config.write_text(yaml.safe_dump({"global": {"scrape_interval": "500ms"}, "scrape_configs": [job]}))
    address = stage.start([program("prometheus"), f"--config.file={config}", f"--web.listen-address=127.0.0.1:{port}",
                           "--storage.tsdb.path=data", "--log.level=error"], port)

    def ask(path):
        return subprocess.run([program("curl"), "-sS", "--noproxy", "*", f"http://{address}{path}"],
                              capture_output=True, text=True).stdout

    def evaluate(query):
        answer = json.loads(ask("/api/v1/query?" + urlencode({"query": query})))
        assert answer["status"] == "success", answer
        return [float(each["value"][1]) for each in answer["data"]["result"]]

    wait_until(lambda: "Ready" in ask("/-/ready"), "Prometheus")
    return evaluate


def test_prometheus_counts_what_was_sent(stage):
    gateway = stage.gateway(stage.echo(), workers=3)
    evaluate = start_prometheus(stage, gateway)

    def send(count):
        client = gateway.connect()
        return sum(client.ask().status == 200 for _ in range(count))

    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(send, [50] * 20)) == 1000
    # A scrape that times out hides every series until the next.
    for query, value in [('sum(minke_requests_total{status_class="2xx"})', 1000), ("minke_connections_total", 20),
                         ('minke_request_duration_seconds_bucket{le="+Inf"}', 1000)]:
        wait_until(lambda: evaluate(query) == [value], f"{query} to be {value}")
    assert len(dashboard_queries()) > 20
    wait_until(lambda: any([evaluate(query) for query in dashboard_queries()]), "data for the dashboard")
