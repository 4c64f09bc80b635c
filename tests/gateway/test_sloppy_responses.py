"""Responses that bend the syntax. Those that leave no doubt are passed on in clean form."""

import pytest

from gateway.h2peer import H2Peer
from gateway.wire import head, request, response

OK, CHUNKED = "HTTP/1.1 200 OK", "Transfer-Encoding: chunked"
ACCEPTED = [
    "HTTP/1.1 200 OK\nA: b\nContent-Length: 5\n\nhello",
    "HTTP/1.1 200 OK\r\nA: b\nContent-Length: 5\r\n\nhello",
    head(OK, "A : b", "Content-Length\t: 5") + "hello",
    head(OK, "A: b", "Content-Length: 5", "content-length:5 ") + "hello",
    head(OK, "A: b", "Content-Length: 5, 5") + "hello",
    head("HTTP/1.1 103 Hints", "Link : a") + head(OK, "A: b", "Content-Length: 5") + "hello",
    head(OK, "A: b", CHUNKED) + "2 \r\nhe\r\n3\t  ;x=y\r\nllo\r\n0 \r\n\r\n",
    head(OK, "A: b", CHUNKED) + "5\r\nhello\r\n0\r\nT : v\n\n"]


@pytest.mark.parametrize("bytewise", [False, True])
def test_a_sloppy_response_is_cleaned_and_ends_its_connection(gateway, backend, client, bytewise):
    for text in ACCEPTED:
        client.send(request())
        upstream = backend.accept()
        upstream.read_message()
        for piece in text if bytewise else [text]:
            upstream.send(piece)
            gateway.catch_up()
        while (got := client.read_message()).status == 103:
            assert got["link"] == "a"
        assert (got.line, got["a"], got.body) == (OK, "b", b"hello"), text
        assert got["content-length"] in (None, "5") and got.trailers == ([("t", "v")] if "T :" in text else [])
        assert upstream.is_closed(), text


def test_an_ambiguous_head_is_still_refused(backend, client):
    for text in [head(OK, "Content-Length: 1", "Content-Length : 2"), head(OK, "Content-Length: 1, 2"),
                 head(OK, "Content-Length: 1,"), head(OK, "Content-Length : 1", CHUNKED), head(OK, " : b"),
                 head(OK, "Content-Length: 1", "Content-Length:"), f"{OK}\nA: b\n c\n\n", f"{OK}\nA: b\rC: d\n\n",
                 f"{OK}\nA: b\r\r\n\n", f"{OK}\nA\r: b\n\n"]:
        client.send(request())
        backend.accept().send(text, "x")
        assert client.read_message().status == 502, text


def test_an_ambiguous_chunk_cuts_the_response_off(gateway, backend):
    for chunks in ["1 0\r\n" + "x" * 16, " 1\r\nx", "1 x\r\nx", "1 \nx", " \r\nx", "1\r\nx "]:
        client = gateway.connect().send(request())
        backend.accept().send(head(OK, CHUNKED), chunks, "\r\n0\r\n\r\n")
        pytest.raises(EOFError, client.read_message)


def test_a_request_gets_no_such_leniency(gateway):
    for chunks in ["1 \r\nx\r\n0\r\n\r\n", "0\r\nT: v\n\n"]:
        assert gateway.connect().send(request("/", CHUNKED, method="POST"), chunks).read_message().status == 400


def test_a_clean_response_keeps_its_connection(backend, client):
    client.send(request(), request())
    upstream = backend.accept()
    for _ in range(2):
        upstream.read_message()
        upstream.send(response("ok", "A:b "))
        assert client.read_message()["a"] == "b"


def test_blanks_around_an_http2_value_are_dropped(stage, backend):
    client = H2Peer(stage.gateway(backend, h2c=True).connect())
    stream = client.request()
    upstream = H2Peer(backend.accept(), client=False)
    upstream.respond(upstream.read_message().stream, b"ok", ("a", " b\t"))
    assert client.read_message(stream)["a"] == "b"
    assert client.reset_code(client.request("/", ("a", "b "))) != 0
