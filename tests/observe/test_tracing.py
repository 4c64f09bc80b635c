"""Trace headers towards backends, and spans towards collectors: a real Jaeger, and ones that the tests play."""

import json
import re
import signal
import ssl
import time

import pytest

from gateway.harness import echoed, run, wait_until
from gateway.wire import PATIENCE, Wire, free_port, head, request, response
from observe import otlp
from observe.tools import Scrape, admin_json, otel, scrape_when
from support import ingress, program

TRACE, CALLER = "0123456789abcdef1122334455667788", "00000000000000aa"
TRACEPARENT = f"traceparent: 00-{TRACE}-{CALLER}-01"


def forwarded(gateway, *fields):
    return echoed(gateway.get("/", *fields))["fields"]


def retried_request(stage, *flags, **options):
    """Sends a traced request that needs two tries. Returns the gateway, and what the second try said its parent was."""
    backend = stage.backend()
    gateway = stage.serve(stage.compile(ingress("shop/api", "Prefix /api web"), web=backend), *flags, **options)
    client = gateway.connect().send(request("/api", f"traceparent: 00-{'1' * 32}-{CALLER}-00"))
    pooled = backend.accept()
    pooled.answer()
    client.read_message()
    client.send(request("/api/caf\xe9?a=1&sig=secret", TRACEPARENT, "tracestate: a=1", 'User-Agent: "q\xff'))
    pooled.read_message()
    pooled.close()
    seen = backend.accept().answer(status="404 Not Found")
    assert client.read_message().status == 404
    return gateway, seen["traceparent"].split("-")[2]


def test_without_a_collector_headers_pass_untouched(stage):
    gateway = stage.gateway(stage.echo())
    assert forwarded(gateway, TRACEPARENT)["traceparent"] == TRACEPARENT.split()[1]
    assert "traceparent" not in forwarded(gateway)


def test_each_kind_of_header_is_continued(stage):
    gateway = stage.gateway(stage.echo(), "--trace-otlp", stage.dead_backend().address, "--trace-sample", "0")
    assert re.fullmatch("00-[0-9a-f]{32}-[0-9a-f]{16}-00", forwarded(gateway)["traceparent"])

    fields = forwarded(gateway, TRACEPARENT, "tracestate: a=1", "tracestate: b=2", "baggage: c=3")
    assert re.fullmatch(f"00-{TRACE}-(?!{CALLER})[0-9a-f]{{16}}-01", fields["traceparent"])
    assert (fields["tracestate"], fields["baggage"]) == ("a=1,b=2", "c=3")
    fields = forwarded(gateway, TRACEPARENT + "x", "tracestate: a=1")
    assert TRACE not in fields["traceparent"] and "tracestate" not in fields

    b3_multi = [f"X-B3-TraceId: {TRACE}", f"X-B3-SpanId: {CALLER}", "X-B3-Sampled: 1"]
    for sent, name, form in [([f"b3: {TRACE}-{CALLER}-1"], "b3", TRACE + "-{}-1-[0-9a-f]+"),
                             (b3_multi, "x-b3-spanid", "{}"),
                             ([f"uber-trace-id: {TRACE}:aa:0:1"], "uber-trace-id", TRACE + ":{}:0:1")]:
        fields = forwarded(gateway, *sent)
        _, trace, span, flags = fields["traceparent"].split("-")
        assert (trace, flags) == (TRACE, "01") and span != CALLER and re.fullmatch(form.format(span), fields[name])


def test_only_the_chosen_headers_are_touched(stage):
    variables = otel(EXPORTER_OTLP_ENDPOINT=stage.dead_backend().address, PROPAGATORS="b3")
    gateway = stage.gateway(stage.echo(), prefix=variables)
    fields = forwarded(gateway, TRACEPARENT)
    assert fields["traceparent"] == TRACEPARENT.split()[1] and TRACE not in fields["b3"]


@pytest.mark.parametrize("protocol, content_type", [("", "application/x-protobuf"), ("http/json", "application/json")])
def test_otlp(stage, protocol, content_type):
    collector = stage.backend()
    began = time.time_ns()
    gateway, second_id = retried_request(stage, prefix=otel(
        EXPORTER_OTLP_ENDPOINT=f"http://localhost:{collector.port}", EXPORTER_OTLP_PROTOCOL=protocol,
        EXPORTER_OTLP_HEADERS="x-key=a%20b", SERVICE_NAME="edge",
        BSP_MAX_EXPORT_BATCH_SIZE=3, BSP_SCHEDULE_DELAY=600_000))
    post = collector.accept().answer()
    assert (post.line, post["content-type"], post["x-key"]) == ("POST /v1/traces HTTP/1.1", content_type, "a b")

    [batch] = otlp.decode(content_type, post.body)["resourceSpans"]
    assert otlp.attributes(batch["resource"])["service.name"] == "edge"
    first, second, server = spans = batch["scopeSpans"][0]["spans"]
    assert [(span["name"], span["kind"], span.get("status")) for span in spans] == [
        ("GET", 3, {"code": 2}), ("GET", 3, {"code": 2}), ("GET /api", 2, None)]
    assert {(span["traceId"], span["traceState"]) for span in spans} == {(TRACE, "a=1")}
    assert [span["parentSpanId"] for span in spans] == [server["spanId"], server["spanId"], CALLER]
    assert first["spanId"] != second["spanId"] == second_id
    times = [began, server["startTimeUnixNano"], first["startTimeUnixNano"], first["endTimeUnixNano"],
             second["startTimeUnixNano"], second["endTimeUnixNano"], server["endTimeUnixNano"], time.time_ns()]
    assert list(map(int, times)) == sorted(map(int, times))

    assert otlp.attributes(first)["error.type"] == "stale_connection"
    assert otlp.attributes(second).items() >= {
        "url.full": r"http://example.com/api/caf\xe9?a=1&sig=REDACTED", "http.request.resend_count": 1,
        "error.type": "404", "server.port": 80}.items()
    assert otlp.attributes(server).items() >= {
        "http.request.method": "GET", "http.route": "/api", "http.response.status_code": 404, "url.scheme": "http",
        "client.address": "127.0.0.1", "user_agent.original": r'"q\xff', "minke.object": "Ingress/shop/api"}.items()
    scrape_when(gateway, "minke_spans_exported_total", 3)


def start_jaeger(stage):
    """Every port is on loopback. Returns the addresses that take spans and queries."""
    intake, query = free_port(), free_port()
    others = ["admin.http.", "collector.grpc-server.", "collector.http-server.", "query.grpc-server.", "http-server.",
              *(f"processor.{name}.server-" for name in ("jaeger-binary", "jaeger-compact", "zipkin-compact"))]
    ports = {**{name: free_port() for name in others}, "collector.zipkin.": intake, "query.http-server.": query}
    command = ["env", "JAEGER_DISABLED=true", program("jaeger-all-in-one"), "--log-level=error",
               *(f"--{name}host-port=127.0.0.1:{port}" for name, port in ports.items())]
    return f"127.0.0.1:{intake}", stage.start(command, query)


def test_jaeger_returns_the_trace_with_its_parents(stage):
    intake, query = start_jaeger(stage)
    _, second_id = retried_request(stage, "--trace-zipkin", intake, prefix=otel())

    def whole_trace():
        traces = json.loads(run("curl", "-sS", f"http://{query}/api/traces/{TRACE}"))["data"]
        return traces and len(traces[0]["spans"]) == 3 and traces[0]

    trace = wait_until(whole_trace, "the trace")
    assert {process["serviceName"] for process in trace["processes"].values()} == {"minke"}
    tags = {span["spanID"]: {tag["key"]: tag["value"] for tag in span["tags"]} for span in trace["spans"]}
    parents = {span["spanID"]: [(each["refType"], each["spanID"]) for each in span["references"]]
               for span in trace["spans"]}
    [server] = [span for span in tags if tags[span]["span.kind"] == "server"]
    [first] = set(tags) - {server, second_id}
    assert parents == {server: [("CHILD_OF", CALLER)], first: [("CHILD_OF", server)], second_id: [("CHILD_OF", server)]}
    assert tags[first]["error"] is True and "error" not in tags[server] and tags[server]["http.route"] == "/api"


def unrouted_gateway(stage, collector, **variables):
    """Each request to it makes one span."""
    artifact = stage.compile(ingress("web", "Prefix /other web"), web=stage.dead_backend())
    return stage.serve(artifact, prefix=otel(EXPORTER_OTLP_ENDPOINT=collector, **variables))


def test_what_a_collector_answers(stage):
    collector = stage.backend()
    gateway = unrouted_gateway(stage, collector.address)
    gateway.get()
    before = time.monotonic()
    refused = collector.accept().answer("", "Retry-After: 1", status="503 Busy")
    assert collector.accept().answer().body == refused.body and time.monotonic() - before >= 1

    gateway.get()
    collector.accept().answer(status="400 Bad")
    scrape_when(gateway, "minke_spans_dropped_total", 1, cause="export_failed")
    assert admin_json(gateway, "/status")["tracing"]["last_error"] == "it answered 400"

    gateway.get()
    (wire := collector.accept()).read_message()
    wire.send(head("HTTP/1.1 100 Continue"), head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked"),
              "2\r\n\x0a\x02\r\n2\r\n\x08\x01\r\n0\r\n\r\n")
    assert scrape_when(gateway, "minke_spans_dropped_total", 1, cause="rejected")("minke_spans_exported_total") == 1
    gateway.wait_for_log(" again")
    assert gateway.log.count("spans are being dropped") == gateway.log.count(" again") == 1


def test_given_headers_never_double_minkes_own(stage):
    collector = stage.backend()
    given = "host=traces.test,User-Agent=edge,Content-Type=text/plain,content-length=1,x-key=a"
    unrouted_gateway(stage, collector.address, EXPORTER_OTLP_HEADERS=given).get()
    post = collector.accept().answer()
    assert [post[name] for name in ("host", "user-agent", "content-type", "x-key")] == [
        "traces.test", "edge", "application/x-protobuf", "a"]


def test_a_silent_collector_costs_only_counted_drops(stage):
    collector = stage.backend()
    gateway = unrouted_gateway(stage, collector.address, BSP_MAX_QUEUE_SIZE=10, EXPORTER_OTLP_TIMEOUT=600_000)
    client = gateway.connect()
    client.ask()
    collector.accept().read_message()
    assert {client.ask().status for _ in range(100)} == {502}
    scrape_when(gateway, "minke_spans_dropped_total", 90, cause="queue_full")
    client.close()
    gateway.process.send_signal(signal.SIGTERM)
    assert gateway.process.wait(PATIENCE) == 0


def test_a_dead_collector(stage):
    gateway = unrouted_gateway(stage, stage.dead_backend().address)
    gateway.get()
    scrape_when(gateway, "minke_spans_dropped_total", 1, cause="export_failed")
    gateway.wait_for_log("Connection refused")


def test_spans_are_flushed_at_the_end(stage):
    collector = stage.backend()
    gateway = unrouted_gateway(stage, collector.address, BSP_SCHEDULE_DELAY=600_000)
    gateway.get(method="BREW")
    gateway.process.send_signal(signal.SIGTERM)
    post = collector.accept().answer()
    [span] = otlp.decode(post["content-type"], post.body)["resourceSpans"][0]["scopeSpans"][0]["spans"]
    assert (span["name"], span["status"], "parentSpanId" in span) == ("HTTP", {"code": 2}, False)
    assert otlp.attributes(span).items() >= {"http.request.method": "_OTHER", "error.type": "no_route"}.items()


@pytest.mark.parametrize("host, trusted, refusal", [
    ("localhost", True, None), ("localhost", False, "self-signed"), ("127.0.0.1", True, "IP address mismatch")])
def test_an_https_collector_is_verified(stage, host, trusted, refusal):
    stage.certificate("collector", "localhost")
    folder = stage.folder / "tls/default/collector"
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "tls.crt", folder / "tls.key")
    collector = stage.backend()
    gateway = unrouted_gateway(stage, f"https://{host}:{collector.port}",
                               EXPORTER_OTLP_CERTIFICATE=folder / "tls.crt" if trusted else "")
    gateway.get()
    for _ in range(4 if refusal else 0):
        with pytest.raises(OSError):
            context.wrap_socket(collector.accept().socket, server_side=True)
    if refusal:
        gateway.wait_for_log(refusal)
        assert Scrape(gateway)("minke_spans_exported_total") == 0
    else:
        wire = stage.own(Wire(context.wrap_socket(collector.accept().socket, server_side=True)))
        assert wire.read_message().target == "/v1/traces"
        wire.send(response())
        scrape_when(gateway, "minke_spans_exported_total", 1)


@pytest.mark.parametrize("flags, message", [
    (["--trace-sample", "5"], "from 0 to 1"), (["--trace-otlp", "grpc://localhost"], "http or https"),
    (["--trace-propagators", "xray"], "tracecontext"), (["--access-log", "no/folder"], "cannot open the access log"),
    (["--trace-otlp", "localhost:1", "--trace-zipkin", "localhost:1"], "not both")])
def test_bad_flags(minke, flags, message):
    assert message in minke("serve", "routes.minke", *flags, status=2).stderr
