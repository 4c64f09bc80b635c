"""A Gateway's matches, weights, filters and timeouts, on the wire."""

import collections
import http.client
import signal
import threading

import grpc
import pytest

from gateway.grpc_peer import GrpcBackend, grpc_channel
from gateway.h2peer import H2Peer
from gateway.harness import TLS_FLAGS, echoed, service, wait_until
from gateway.test_websocket import SWITCH, UPGRADE
from gateway.wire import head, request, response
from gateway_api import objects as api
from gateway_api.objects import match, rule, with_filter
from observe.tools import Scrape, scrape_when


def routed(*rules, listeners=(), kind="HTTPRoute"):
    return [api.gateway(*listeners, name="default/edge"),
            api.route("default/r", *rules, hosts=[], parents=[api.parent("edge")], kind=kind)]


def serving(stage, *rules, flags=(), **backends):
    return stage.serve(stage.compile(*routed(*rules), **backends), *flags)


def edits(side, set=None, add=None, remove=()):
    return with_filter(f"{side}HeaderModifier", set=api.pairs(set or {}), add=api.pairs(add or {}), remove=list(remove))


def prefix(value):
    return {"type": "ReplacePrefixMatch", "replacePrefixMatch": value}


def mirror(name, **share):
    return with_filter("RequestMirror", backendRef=api.backend(name), **share)


@pytest.mark.parametrize("matcher", ["native", "table"])
def test_conditions_choose_among_the_routes_of_a_path(stage, matcher):
    gateway = serving(stage, rule(match("/a", headers={"X-V": "1,2"}), "header"), rule(match("/a", "PUT"), "method"),
                      rule(match("/a/b", query={"id": r"~\d+ x"}), "query"), rule("/", "rest"),
                      flags=["--matcher", matcher],
                      **{name: stage.echo(name) for name in ["header", "method", "query", "rest"]})
    assert f"{matcher} matcher" in gateway.log
    for expected, target, fields, method in [
            ("header", "/a/b", ["x-v: 1", "X-V: 2"], "GET"), ("rest", "/a", ["X-V: 1"], "GET"),
            ("method", "/a", ["X-V: 1,2"], "PUT"), ("query", "/a/b?x&%69d=12%20x&id=no", [], "PUT"),
            ("rest", "/a/b?id=no&id=12%20x", [], "GET"), ("rest", "/a/b?id=12%20xy", [], "GET")]:
        assert echoed(gateway.get(target, *fields, method=method))["name"] == expected, target


def test_listeners_are_isolated(stage):
    stage.certificate("cert", "a.test", "b.test")
    listeners = [api.listener("http-a", "a.test"), api.listener("http"),
                 api.listener("https-a", "a.test"), api.listener("https-b", "b.test")]
    routes = [api.route(f"default/{name}", rule(path, name), hosts=[],
                        parents=[api.parent("edge", sectionName=section) for section in sections])
              for name, path, sections in [("a", "/a", ["http-a", "https-a"]), ("b", "/", ["http", "https-b"])]]
    gateway = stage.serve(stage.compile(api.gateway(*listeners, name="default/edge"), *routes,
                                        a=stage.echo("a"), b=stage.echo("b")), *TLS_FLAGS)
    assert echoed(gateway.get("/a", host="b.test"))["name"] == "b"
    assert gateway.get("/other", host="a.test").status == 404
    client = gateway.connect_tls("a.test")
    assert [client.ask("/a", host=host).status for host in ["a.test", "b.test", "c.test", "A.test:443"]] == [
        200, 421, 404, 200]


def test_weights_and_the_share_of_a_missing_backend(stage):
    shares = [api.backend("a", weight=6), api.backend("b", weight=3), api.backend("gone", weight=1),
              api.backend("idle", weight=0)]
    backends = {name: stage.echo(name) for name in ["a", "b", "idle"]}
    client = stage.serve(stage.compile(*routed(rule("/", *shares)), *map(service, backends), **backends)).connect()
    answers = [client.ask() for _ in range(1000)]
    counts = collections.Counter(echoed(one)["name"] if one.status == 200 else one.status for one in answers)
    assert counts == pytest.approx({"a": 600, "b": 300, 500: 100}, abs=90)


class TestHeaders:
    def test_a_rule_edits_and_then_its_backend(self, stage, backend):
        own = [edits("Request", set={"X-Set": "backend"}), edits("Response", add={"X-Tag": "backend"})]
        filters = [edits("Request", {"X-Set": "rule", "X-Forwarded-Proto": "https"}, {"X-Add": "2"}, ["x-GONE"]),
                   edits("Response", {"X-Tag": "rule"}, {"Set-Cookie": "b=2"}, ["Server"])]
        client = serving(stage, rule("/", api.backend("web", filters=own), filters=filters), web=backend).connect()
        client.send(request("/", "x-set: a", "X-SET: b", "X-Add: 1", "X-Gone: 1", "Connection: X-Set"))
        seen = backend.accept().answer("", "X-Tag: old", "Set-Cookie: a=1", "Server: secret/1.0")
        assert [seen[name] for name in ["x-set", "x-add", "x-gone", "x-forwarded-proto"]] == [
            "backend", "1,2", None, "https"]
        answer = client.read_message()
        assert (answer["x-tag"], answer.all("set-cookie"), answer["server"]) == ("rule,backend", ["a=1", "b=2"], None)

    def test_framing_cannot_be_forged(self, stage, backend):
        forged = {"Content-Length": "1", "Transfer-Encoding": "chunked", "Connection": "upgrade", "Upgrade": "h2c"}
        filters = [edits("Request", forged | {"Host": "inner"}, remove=["Via"]), edits("Response", add=forged)]
        client = serving(stage, rule("/", "web", filters=filters), web=backend).connect()
        client.send(request(method="POST", body="hello"))
        seen, answer = backend.accept().answer("world"), client.read_message()
        assert (seen.body, seen["host"], seen["via"], answer.body) == (b"hello", "inner", "1.1 minke", b"world")
        for message in seen, answer:
            assert [message[name] for name in forged] == ["5", None, None, None]

    @pytest.mark.parametrize("value", ["a\r\nX-Evil: 1", "a\nb", "a\0b"])
    def test_a_value_that_breaks_its_line_closes_its_rule(self, stage, value):
        gateway = serving(stage, rule("/in", "web", filters=[edits("Request", {"X": value})]),
                          rule("/out", "web", filters=[edits("Response", add={"X": value})]),
                          rule("/host", "web", filters=[edits("Request", {"Host": value})]), rule("/", "web"),
                          web=stage.echo())
        assert [gateway.get(path).status for path in ["/in", "/out", "/host", "/"]] == [500, 500, 500, 200]

    def test_a_removed_header_does_not_return_as_a_trailer(self, stage, backend):
        client = serving(stage, rule("/", "web", filters=[edits("Request", remove=["X-User"])]), web=backend).connect()
        client.send(request("/", "Transfer-Encoding: chunked", method="POST"), head("0", "X-User: root", "X-Sum: 1"))
        assert backend.accept().read_message().trailers == [("x-sum", "1")]

    @pytest.mark.parametrize("http2", [False, True])
    @pytest.mark.parametrize("kept", [[], [("x-sum", "1")]])
    def test_a_removed_header_is_in_no_part_of_the_response(self, stage, backend, http2, kept):
        wire = serving(stage, rule("/", "web", filters=[edits("Response", remove=["X-Node"])]), web=backend).connect()
        client = H2Peer(wire) if http2 else wire
        client.request("/", ("te", "trailers")) if http2 else client.send(request("/", "TE: trailers"))
        fields = ["X-Node: db1", *map(": ".join, kept)]
        upstream = backend.accept()
        upstream.read_head()
        upstream.send(head("HTTP/1.1 103 Early Hints", *fields))
        if not http2:
            assert client.read_head().fields == kept
        upstream.send(head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked", *fields), "2\r\nhi\r\n", head("0", *fields))
        answer = client.read_message()
        assert (answer["x-node"], answer.body, answer.trailers) == (None, b"hi", kept)

    def test_a_rule_holds_its_edits_once_for_all_its_matches_backends_and_mirrors(self, stage):
        large = edits("Request", {f"X-{i}": "v" * 4096 for i in range(16)})
        filters = [large, with_filter("CORS", allowOrigins=["*"]), *[mirror("web")] * 14]
        paths = [f"/{i}" for i in range(64)]
        wide = rule("/", *["web"] * 16, filters=filters) | {"matches": [match(path) for path in paths]}
        gateway = serving(stage, wide, web=stage.dead_backend())
        client, before = gateway.connect(), gateway.memory()
        for path in paths:  # A preflight loads the route, and leaves no buffers behind.
            assert client.ask(path, "Origin: null", "Access-Control-Request-Method: GET",
                              method="OPTIONS").status == 204
        assert gateway.memory() - before < 32 << 20


def test_a_redirect_stays_on_its_host(stage):
    gateway = serving(stage, rule("/", filters=[with_filter("RequestRedirect", scheme="https", statusCode=308)]),
                      rule("/old", filters=[with_filter("RequestRedirect", path=prefix("/"))]),
                      rule("/odd", filters=[with_filter("RequestRedirect", path=prefix("@evil.test/a b\r\n"))]))
    for target, location in [("//evil.test/?a=%0d%0a", "https://example.com//evil.test/?a=%0d%0a"),
                             ("/old//evil.test", "http://example.com//evil.test"),
                             ("/odd/x", "http://example.com/@evil.test/a%20b%0D%0A/x")]:
        assert gateway.get(target, host="Example.com:8080")["location"] == location
    assert gateway.get().line == "HTTP/1.1 308 Permanent Redirect"
    assert gateway.connect().send(head("GET //evil.test HTTP/1.0")).read_head().status == 400


def test_a_rewrite_stays_in_its_prefix(stage):
    rewrite = with_filter("URLRewrite", hostname="inner.test", path=prefix("/public"))
    gateway = serving(stage, rule("/files", "web", filters=[rewrite]), web=stage.echo())
    seen = echoed(gateway.get("/%66iles/a/../b%20c?q"))
    assert (seen["line"], seen["fields"]["host"]) == ("GET /public/b%20c?q HTTP/1.1", "inner.test")
    for target, status in [("/files/../x", 404), ("/files/%2e%2e/x", 404), ("/files..", 404), ("/files/..%2fx", 400),
                           ("/files/..;/x", 400), ("/files/..\\x", 400)]:
        assert gateway.get(target).status == status, target


def test_cors(stage):
    cors = with_filter("CORS", allowOrigins=["https://*.a.test"], allowMethods=["PUT"], allowHeaders=["*"],
                       allowCredentials=True)
    web = stage.echo()
    gateway = serving(stage, rule("/", "web", filters=[cors]), rule("/down", "down", filters=[cors]),
                      web=web, down=stage.dead_backend())
    asks = ["Access-Control-Request-Method: PUT", "Access-Control-Request-Headers: x-one"]
    answer = gateway.get("/", "Origin: https://x.a.test", *asks, method="OPTIONS")
    assert (answer.status, web.requests) == (204, 0)
    assert [answer[f"access-control-allow-{name}"] for name in ["origin", "methods", "headers", "credentials"]] == [
        "https://x.a.test", "PUT", "x-one", "true"]
    for path, status in [("/", 200), ("/down", 502)]:
        for origin, allowed in [("https://x.a.test", True), ("https://evila.test", False), ("http://x.a.test", False)]:
            answer = gateway.get(path, f"Origin: {origin}")
            assert (answer.status, answer["access-control-allow-origin"], answer["vary"]) == (
                status, origin if allowed else None, "Origin")


@pytest.mark.parametrize("origin, allowed", [("https://a.test", "https://a.test"), ("https://b.test", None)])
def test_a_backend_cannot_widen_what_cors_allows(stage, backend, origin, allowed):
    cors = with_filter("CORS", allowOrigins=["https://a.test"])
    client = serving(stage, rule("/", "web", filters=[cors]), web=backend).connect()
    client.send(request("/", f"Origin: {origin}"))
    backend.accept().answer("", "Access-Control-Allow-Origin: https://b.test", "Access-Control-Allow-Credentials: true")
    answer = client.read_message()
    assert (answer["access-control-allow-origin"], answer["access-control-allow-credentials"]) == (allowed, None)


class TestMirrors:
    def test_each_gets_the_edited_request_but_no_backends_own_header(self, stage, backend):
        one, two = stage.backend(), stage.backend()
        primary = api.backend("web", filters=[edits("Request", {"X-Key": "secret"})])
        filters = [mirror("one"), mirror("two"), edits("Request", {"X-Rule": "1"}),
                   with_filter("URLRewrite", path=prefix("/v2"))]
        client = serving(stage, rule("/a", primary, filters=filters), web=backend, one=one, two=two).connect()
        client.send(request("/a/x", "Transfer-Encoding: chunked", method="POST"), "2\r\nhe\r\n")
        wires = [port.accept() for port in (backend, one, two)]
        client.send("3\r\nllo\r\n", head("0", "X-Sum: 1"))
        for wire, key in zip(wires, ["secret", None, None]):
            seen = wire.answer("real" if key else "copy")
            assert (seen.target, seen.body, seen.trailers, seen["x-rule"], seen["x-key"]) == (
                "/v2/x", b"hello", [("x-sum", "1")], "1", key)
        assert client.read_message().body == b"real"

    def test_a_percentage(self, stage):
        some, every = stage.echo(), stage.echo()
        gateway = serving(stage, rule("/", "web", filters=[mirror("some", percent=25), mirror("every")]),
                          web=stage.echo(), some=some, every=every)
        client = gateway.connect()
        assert {client.ask().status for _ in range(400)} == {200}
        wait_until(lambda: every.requests == 400)
        assert 50 < some.requests < 150

    def test_a_dead_or_stalled_one_costs_the_request_nothing(self, stage):
        filters = [mirror(name) for name in ["dead", "deaf", "lost"]]
        gateway = serving(stage, rule("/", "web", filters=filters), flags=["--connect-timeout", "60s"],
                          web=stage.echo(), dead=stage.dead_backend(), deaf=stage.backend(),
                          lost=stage.dead_backend().ignore_connections())
        assert echoed(gateway.get(method="POST", body=bytes(32 << 20)))["size"] == 32 << 20
        for name, result in [("dead", "failed"), ("deaf", "dropped"), ("lost", "dropped")]:
            scrape_when(gateway, "minke_mirrored_requests_total", 1, backend=f"default/{name}:80", result=result)

    def test_copies_that_hang_leave_descriptors_for_real_requests(self, stage):
        artifact = stage.compile(*routed(rule("/", "web", filters=[mirror("deaf")])),
                                 web=stage.echo(), deaf=stage.backend())
        gateway = stage.serve(artifact, prefix=["prlimit", "--nofile=256"])
        client = gateway.connect()
        assert {client.ask().status for _ in range(300)} == {200}
        assert Scrape(gateway)("minke_mirrored_requests_total", result="dropped") >= 300 - 256 // 8

    def test_a_cut_off_body_is_cut_off_there_too(self, stage, backend):
        copy = stage.backend()
        client = serving(stage, rule("/", "web", filters=[mirror("copy")]), web=backend, copy=copy).connect()
        client.send(request("/", "Transfer-Encoding: chunked", method="POST"), "2\r\nhe\r\n")
        wire = copy.accept()
        assert wire.read_head() and wire.read_chunk() == b"he"
        client.reset()
        assert wire.is_closed()


class TestTimeouts:
    @pytest.mark.parametrize("which", ["request", "backendRequest"])
    def test_silence_gets_504_and_a_trickle_is_cut_off(self, stage, backend, which):
        gateway = serving(stage, rule("/", "web", timeouts={which: "400ms"}), web=backend)
        assert gateway.get().status == 504
        backend.accept()
        client = gateway.connect().send(request())
        upstream = backend.accept().send(head("HTTP/1.1 200 OK", "Content-Length: 100000"))
        assert client.read_head().status == 200
        with pytest.raises((EOFError, OSError)):
            for _ in range(1000):
                upstream.send("x")
                client.read(1)
                threading.Event().wait(0.02)

    @pytest.mark.parametrize("timeout", ["0s", "1h"])
    def test_a_route_may_wait_longer_than_the_gateway(self, stage, backend, timeout):
        gateway = serving(stage, rule("/", "web", timeouts={"request": timeout}),
                          flags=["--response-timeout", "50ms"], web=backend)
        client = gateway.connect().send(request())
        threading.Timer(0.2, backend.accept().send, [response()]).start()
        assert client.read_message().status == 200

    def test_a_slow_client_is_not_held_against_the_backend(self, stage, backend):
        gateway = serving(stage, rule("/", "web", timeouts={"request": "400ms"}), web=backend)
        assert gateway.connect().send(request("/", "Content-Length: 1", method="POST")).read_head().status == 504
        counted = scrape_when(gateway, "minke_request_failures_total", 1, cause="route_timeout")
        assert counted("minke_backend_errors_total") is None

    def test_a_websocket_outlives_them(self, stage, backend):
        upgrades = rule(match("/", headers={"Upgrade": "websocket"}), "web", timeouts={"request": "400ms"})
        client = serving(stage, upgrades, web=backend).connect().send(request("/", *UPGRADE))
        upstream = backend.accept().send(SWITCH)
        assert client.read_head().status == 101
        threading.Timer(0.6, upstream.send, ["late"]).start()
        assert client.read(4) == b"late"


def test_a_grpc_route(stage):
    rules = [{"matches": [{"method": {"service": "test", "method": "Echo"}, "headers": api.pairs({"v": "2"})}],
              "filters": [edits("Response", {"X-Via": "route"}), mirror("copy")], "backendRefs": [api.backend("rpc")]},
             {"matches": [{"method": {"method": "Spell"}}]}]
    artifact = stage.compile(*routed(*rules, kind="GRPCRoute"), rpc=stage.own(GrpcBackend()),
                             copy=stage.own(GrpcBackend()))
    channel = stage.own(grpc_channel(gateway := stage.serve(artifact)))
    answer, call = channel.unary_unary("/test/Echo").with_call(b"hi", metadata=[("v", "2")])
    assert answer == b"hi" and ("x-via", "route") in call.initial_metadata()
    scrape_when(gateway, "minke_mirrored_requests_total", 1, result="answered")
    for method, code in [("Echo", grpc.StatusCode.UNIMPLEMENTED), ("Spell", grpc.StatusCode.UNAVAILABLE)]:
        with pytest.raises(grpc.RpcError) as error:
            channel.unary_unary(f"/test/{method}")(b"")
        assert error.value.code() == code


def test_a_thousand_changes_of_backends_and_weights_fail_no_request(stage):
    backends = {name: stage.nginx(f"return 200 {name};") for name in "abc"}
    tables = [stage.compile(*routed(rule("/", *(api.backend(name, weight=w) for name, w in weights.items()))),
                            **{name: backends[name] for name in weights}).read_bytes()
              for weights in [{"a": 1}, {"a": 9, "b": 1}, {"a": 1, "b": 9}, {"c": 1}]]
    served, coming = stage.new_path("minke"), stage.new_path("minke")
    served.write_bytes(tables[0])
    gateway = stage.serve(served, workers=2)
    done, answers = threading.Event(), []

    def load():
        client = http.client.HTTPConnection("127.0.0.1", gateway.ports["HTTP"], timeout=20)
        try:
            while not done.wait(0.001):
                client.request("POST", "/", "body")  # A POST is never sent twice, so no retry hides a failure.
                answers.append(client.getresponse().read())
        except (OSError, http.client.HTTPException) as error:
            answers.append(error)

    clients = [threading.Thread(target=load) for _ in range(3)]
    stage.cleanup.callback(done.set)
    for client in clients:
        client.start()
    for change in range(1, 1001):
        table = tables[change % len(tables)]
        coming.write_bytes(table)
        coming.rename(served)
        gateway.process.send_signal(signal.SIGHUP)
        checksum = table[8:16][::-1].hex()
        wait_until(lambda: gateway.log.rpartition(", hash ")[2].startswith(checksum), "the new table")
    done.set()
    for client in clients:
        client.join()
    assert set(answers) == {b"a", b"b", b"c"} and len(answers) > 1000
