"""HTTP/1 on both sides: what is forwarded, and how messages are framed."""

import os
import threading

import pytest

from gateway.harness import echoed, run
from gateway.wire import head, request, response

CHUNKED = "Transfer-Encoding: chunked"


def test_both_connections_are_kept(backend, client):
    client.send(request("/a?b=%2f", "X-Mine:  spaced  ", "X-Empty:"))
    upstream = backend.accept()
    seen = upstream.answer("one", "Set-Cookie: a", "Set-Cookie: b", status="201 Made It")
    assert (seen.line, seen["host"]) == ("GET /a?b=%2f HTTP/1.1", "example.com")
    assert (seen["x-mine"], seen["x-empty"], seen["via"]) == ("spaced", "", "1.1 minke")
    got = client.read_message()
    assert (got.line, got.body, got.all("set-cookie")) == ("HTTP/1.1 201 Made It", b"one", ["a", "b"])
    assert got["server"] == "minke" and got["date"].endswith(" GMT")

    client.send(request(method="POST", body="hello"))
    assert upstream.answer("two", "Server: theirs", "Date: then").body == b"hello"
    got = client.read_message()
    assert (got.body, got["server"], got["date"]) == (b"two", "theirs", "then")


def test_hop_by_hop_fields_stop_here(backend, client):
    hop = ["Keep-Alive: 5", "Proxy-Connection: x", "Proxy-Authorization: x", "Proxy-Authenticate: x", "Upgrade: x",
           "TE: gzip", "X-Named: x", "Connection: x-NAMED, host, content-length, x-forwarded-for"]
    client.send(request("/", *hop, method="POST", body="abc"))
    seen = backend.accept().answer("ok", *hop)
    assert sorted(name for name, _ in seen.fields) == [
        "content-length", "host", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"]
    assert seen.body == b"abc"
    assert sorted(name for name, _ in client.read_message().fields) == ["content-length", "date", "server"]


CLAIMS = ["X-Forwarded-For: 192.0.2.1", "X-Forwarded-For: 192.0.2.2", "X-Forwarded-Host: other",
          "X-Forwarded-Proto: https", "X-Forwarded-Port: 1", "X_Forwarded_For: x", "X-Real-IP: x", "Forwarded: for=x"]


def test_a_stranger_cannot_say_where_a_request_came_from(stage):
    gateway = stage.gateway(stage.echo(), "--trusted-proxies", "10.0.0.0/8,::1")
    assert echoed(gateway.get("/", *CLAIMS))["fields"] == {
        "host": "example.com", "x-forwarded-for": "127.0.0.1", "x-forwarded-host": "example.com",
        "x-forwarded-proto": "http", "via": "1.1 minke"}


def test_nor_can_it_in_trailers(backend, client):
    client.send(post(CHUNKED), head("0", *CLAIMS, "X-Sum: 1"))
    assert backend.accept().read_message().trailers == [("x-sum", "1")]


def test_a_trusted_proxy_can(stage, backend):
    stage.gateway(backend, "--trusted-proxies", "127.0.0.0/8").connect().send(request("/", *CLAIMS))
    seen = backend.accept().read_message()
    assert seen["x-forwarded-for"] == "192.0.2.1, 192.0.2.2, 127.0.0.1"
    assert (seen["x-forwarded-host"], seen["x-forwarded-proto"], seen["forwarded"]) == ("other", "https", "for=x")


def test_targets_and_methods_that_real_clients_send(stage):
    client = stage.gateway(stage.echo()).connect()
    for method, sent, forwarded, host in [
            ("QUERY", "/caf\xc3\xa9?q={|}", "/caf\xc3\xa9?q={|}", "example.com"),
            ("GET", "/a//b/%41", "/a//b/%41", "example.com"),
            ("GET", "/a/%2e%2e/b", "/b", "example.com"),
            ("GET", "HTTP://other:81/p?q", "/p?q", "other:81"),
            ("GET", "http://other?q", "/?q", "other")]:
        seen = echoed(client.send("\r\n").ask(sent, method=method))
        assert (seen["line"], seen["fields"]["host"]) == (f"{method} {forwarded} HTTP/1.1", host)
    got = client.ask("*", method="OPTIONS")
    assert (got.status, got.body) == (200, b"")


def post(*fields):
    return head("POST / HTTP/1.1", "Host: a", *fields)


REFUSED = [
    (400, post("Content-Length: 1", CHUNKED)), (400, post(CHUNKED, "Content-Length: 1")),
    (400, post("Content-Length: 1", "Content-Length: 1")), (400, post("Content-Length: 1, 1")),
    (400, post("Content-Length: +1")), (400, post("Content-Length: 0x1")), (400, post("Content-Length:")),
    (400, post("Content-Length: 1 1")), (400, post("Content-Length: 18446744073709551615")),
    (400, post("Transfer-Encoding:", "Content-Length: 1")), (400, post("Transfer-Encoding: gzip")),
    (400, post("Transfer-Encoding: chunked, gzip")), (400, post(CHUNKED, CHUNKED)),
    (400, post("Transfer-Encoding: xchunked")), (400, head("POST / HTTP/1.0", CHUNKED)),
    (400, post("Content-Length : 1")), (400, post("Transfer-Encoding : chunked")), (400, post("A\t: b")),
    (400, post("A : b")), (400, post("A B: c")), (400, post(": b")), (400, post("A")),
    (400, post("A: b", " folded")), (400, post("A:", "\tfolded")), (400, post("A: b\rC: d")),
    (400, post("A:\rb")), (400, post("A: b\r")), (400, post("\rA: b")), (400, post("A: b\nC: d")),
    (400, post("A: \0")), (400, "GET / HTTP/1.1\nHost: a\n\n"), (400, "GET / HTTP/1.1\r\nHost: a\r\n\n"),
    (400, post("Host: a")), (400, head("GET / HTTP/1.1")), (400, request(host="a b")), (400, request(host="a/b")),
    (400, request(host="a:x")), (400, request(host="")), (400, request("*")), (400, request("*x", method="OPTIONS")),
    (400, request("/a#b")), (400, request("/?a#b")), (400, request("/a\rb")), (400, request("/a b")),
    (400, request("http://user@a/")), (400, request("ftp://a/")), (400, request("a")), (400, request(method="G(T")),
    (400, head("GET /", "Host: a")), (400, head("GET / RTSP/1.0", "Host: a")), (400, "\x16\x03\x01"),
    (405, request("a:443", method="CONNECT")), (417, post("Expect: miracles")),
    (431, request("/", "A: " + "x" * 65536)), (431, request("/", *["A: b"] * 100)),
    (501, post("Transfer-Encoding: gzip, chunked")), (505, head("GET / HTTP/2.0", "Host: a")),
]


def test_an_ambiguous_request_is_refused_and_ends_its_connection(backend, gateway):
    for status, text in REFUSED:
        client = gateway.connect().send(text, request("/smuggled"))
        got = client.read_message()
        assert (got.status, got["connection"]) == (status, "close"), text[:200]
        assert client.read_to_end() == b""
    assert gateway.has_not_dialled(backend)


def test_a_path_that_backends_read_differently_is_refused(gateway, backend, client):
    for target in ["/%zz", "/%00", "/a/..%2Fb", "/a/..;/b"]:
        assert client.ask(target).status == 400
    assert gateway.has_not_dialled(backend)


def test_a_bad_chunk_never_reaches_the_backend_as_a_whole_request(backend, gateway):
    for rest in ["x\r\n", "\r\n", "1\r\nab\r\n", "1\r\naXX0\r\n\r\n", "1\na\r\n", "1\r\na\n0\r\n\r\n", "-1\r\n",
                 "1;a\nb\r\n", "1\rXa\r\n", "f" * 17 + "\r\n", "1;" + "x" * 70000, "0\r\nA : b\r\n\r\n", "0\r\n\n"]:
        client = gateway.connect().send(post(CHUNKED), "2\r\nok\r\n")
        upstream = backend.accept()
        seen = upstream.read_head()
        assert client.send(rest).read_message().status == 400, rest[:20]
        with pytest.raises(EOFError):
            upstream.read_body(seen)


def test_a_malformed_response_is_502_and_ends_its_connection(backend, client):
    ok = "HTTP/1.1 200 OK"
    for text in ["nonsense", head("HTTP/1.1 20 OK"), head("HTTP/1.1 2000 OK"), head("HTTP/2.0 200 OK"),
                 head("HTTP/1.1 200 O\rK"), head(ok, "Content-Length: 1", CHUNKED), head(ok, "Content-Length: x"),
                 head(ok, "Content-Length: 1", "Content-Length: 2"), head(ok, "A: b", " c"), head(ok, "A B: c"),
                 head(ok, "Transfer-Encoding: gzip"), head("HTTP/1.0 200 OK", CHUNKED), head(ok, "A: " + "x" * 70000),
                 head("HTTP/1.1 101 Switching", "Connection: upgrade", "Upgrade: websocket")]:
        client.send(request())
        upstream = backend.accept()
        upstream.read_message()
        upstream.send(text)
        assert client.read_message().status == 502, text[:80]
        assert upstream.is_closed()


def test_chunks_and_trailers_go_both_ways_as_they_come(backend, client):
    client.send(post(CHUNKED, "TE: trailers"), "3;ext=1\r\nabc\r\n")
    upstream = backend.accept()
    seen = upstream.read_head()
    assert (seen["te"], upstream.read_chunk()) == ("trailers", b"abc")
    client.send("0\r\nX-Sum: 1\r\nHost: other\r\nContent-Length: 9\r\n\r\n")
    assert upstream.read_body(seen).trailers == [("x-sum", "1")]

    upstream.send(head("HTTP/1.1 200 OK", CHUNKED))
    got = client.read_head()
    upstream.send("A\r\n01234")
    assert client.read_chunk() == b"01234"
    upstream.send("56789\r\n0\r\nX-Sum: 2\r\n\r\n")
    client.read_body(got)
    assert (got.body, got.trailers) == (b"56789", [("x-sum", "2")])


def test_a_request_may_come_a_byte_at_a_time(gateway, backend, client):
    for byte in post(CHUNKED) + "3\r\nabc\r\n0\r\nA: b\r\n\r\n":
        client.send(byte)
        gateway.catch_up()
    seen = backend.accept().read_message()
    assert (seen.body, seen.trailers) == (b"abc", [("a", "b")])


def test_responses_that_have_no_body_whatever_they_say(backend, client):
    upstream = None
    for method, status, field, length in [("HEAD", 200, "Content-Length: 5", "5"), ("HEAD", 200, CHUNKED, None),
                                          ("GET", 304, "Content-Length: 5", "5"), ("GET", 204, CHUNKED, None),
                                          ("GET", 204, "Content-Length: 5", None),
                                          ("GET", 200, "Content-Length: 0", "0")]:
        client.send(request(method=method))
        upstream = upstream or backend.accept()
        upstream.read_message()
        upstream.send(head(f"HTTP/1.1 {status}", field))
        got = client.read_head()
        assert (got.status, got["content-length"], got["transfer-encoding"]) == (status, length, None)


def test_the_gateways_own_answer_to_head_has_no_body(stage):
    client = stage.gateway(stage.dead_backend()).connect()
    assert client.send(request(method="HEAD")).read_head().status == 502
    assert client.ask().line == "HTTP/1.1 502 Bad Gateway"


def test_interim_responses_and_expect(backend, client):
    client.send(post("Expect: 100-continue", "Content-Length: 2"))
    upstream = backend.accept()
    assert upstream.read_head()["expect"] == "100-continue"
    upstream.send(head("HTTP/1.1 103 Early Hints", "Link: </a>", "Content-Length: 3"), head("HTTP/1.1 100 Continue"))
    assert client.read_head().fields == [("link", "</a>")]
    assert client.read_head().status == 100
    client.send("hi")
    assert upstream.read(2) == b"hi"
    upstream.send(response("done"))
    assert client.read_message().body == b"done"


def test_an_http_1_0_client_gets_no_chunks_or_interim_responses(backend, client):
    client.send(head("GET / HTTP/1.0", "Connection: keep-alive", "Expect: 100-continue"))
    upstream = backend.accept()
    seen = upstream.answer("one")
    assert (seen.line, seen["host"], seen["expect"]) == ("GET / HTTP/1.1", "web", None)
    assert client.read_message()["connection"] == "keep-alive"
    client.send(head("GET / HTTP/1.0", "Connection: keep-alive"))
    upstream.read_message()
    upstream.send(head("HTTP/1.1 103 Hints"), head("HTTP/1.1 200 OK", CHUNKED), "3\r\ntwo\r\n0\r\nA: b\r\n\r\n")
    got = client.read_head()
    assert (got.status, got["connection"], got["transfer-encoding"]) == (200, "close", None)
    assert client.read_to_end() == b"two"


def test_a_response_that_runs_until_close_is_chunked_onward(backend, client):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    upstream.send(head("HTTP/1.0 200 OK"), "all of it").close()
    got = client.read_message()
    assert (got.body, got["transfer-encoding"], got["connection"]) == (b"all of it", "chunked", None)


def test_pipelined_requests_are_answered_in_order_even_after_a_half_close(stage):
    client = stage.gateway(stage.echo()).connect()
    client.send(*[request(f"/{i}", method="POST", body="x" * i) for i in range(50)], request("/%", body="abc"),
                request("/last")).half_close()
    assert [echoed(client.read_message())["size"] for _ in range(50)] == list(range(50))
    assert client.read_message().status == 400
    assert echoed(client.read_message())["line"] == "GET /last HTTP/1.1"
    assert client.read_to_end() == b""


def test_bytes_after_a_response_are_never_taken_for_the_next(backend, client):
    client.send(request(), request())
    first = backend.accept()
    first.read_message()
    first.send(response("one"), response("planted"))
    backend.accept().answer("two")
    assert [client.read_message().body for _ in range(2)] == [b"one", b"two"]


@pytest.mark.parametrize("backend_closes", [False, True])
def test_an_early_response_survives_the_upload_that_it_interrupts(backend, client, backend_closes):
    client.send(post("Content-Length: 1000000000"))
    upstream = backend.accept()
    upstream.read_head()
    client.send_until_blocked()
    upstream.send(response("too big", status="413 Too Large"))
    if backend_closes:
        upstream.close()
    client.send(bytes(8 << 20))
    got = client.read_message()
    assert (got.status, got.body, got["connection"]) == (413, b"too big", "close")
    assert client.read_to_end() == b""


@pytest.mark.parametrize("leave", ["close", "reset"])
def test_a_client_that_leaves_cancels_its_request(backend, client, leave):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    getattr(client, leave)()
    assert upstream.is_closed()


def test_a_slow_reader_holds_the_sender_back_and_loses_nothing(backend, client):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    sent = upstream.send(head("HTTP/1.1 200 OK")).send_until_blocked()
    tail = os.urandom(3 << 20)
    threading.Thread(target=lambda: upstream.send(tail).close()).start()
    assert client.read_message().body == bytes(sent) + tail


def test_curl_uploads_to_nginx_and_downloads_again(stage):
    nginx = stage.nginx(f"root {stage.folder}; dav_methods PUT; client_max_body_size 0;")
    url, data = stage.gateway(nginx).url("/file"), os.urandom(5 << 20)
    run("curl", "-sSf", "-T", "-", url, stdin=data)
    assert run("curl", "-sSf", url) == data


def test_a_spare_line_after_a_body_does_not_hide_that_the_client_left(backend, client):
    client.send(request(method="POST", body="x"), "\r\n")
    upstream = backend.accept()
    upstream.read_message()
    client.close()
    assert upstream.is_closed()
