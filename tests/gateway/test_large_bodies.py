"""Bodies that are large enough for the kernel to move them between the sockets."""

import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway.harness import wait_until
from gateway.wire import head, request, response

SIZE = 12 << 20  # More than the sockets' buffers hold.


def noise(seed, size=SIZE):
    return random.Random(seed).randbytes(size)


@pytest.fixture
def pool():
    with ThreadPoolExecutor(8) as threads:
        yield threads


def test_they_arrive_whole_each_way_and_what_follows_is_read_as_a_request(gateway, backend, client, pool):
    pool.submit(client.send, request("/up", method="POST", body=noise(1)), request("/next"))
    upstream = backend.accept()
    assert upstream.read_message().body == noise(1)
    pool.submit(upstream.send, response(noise(2)))
    assert client.read_message().body == noise(2)
    following = upstream.answer("ok")
    assert (following.target, following["x-forwarded-for"]) == ("/next", "127.0.0.1")
    assert client.read_message().body == b"ok"

    def counted(name):
        lines = gateway.get("/metrics", listener="admin", host="localhost").body.decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name + "{"))
    wait_until(lambda: counted("minke_response_bytes_total") == SIZE + 2)
    assert counted("minke_request_bytes_total") == SIZE


def test_clients_that_stall_get_their_own_bytes(gateway, backend, pool):
    clients = []
    for seed in range(3):
        clients.append(gateway.connect().send(request()))
        upstream = backend.accept()
        upstream.read_message()
        pool.submit(upstream.send, response(noise(seed)))
    time.sleep(0.2)
    assert [client.read_head()["content-length"] for client in clients] == [str(SIZE)] * 3
    turns = [[client.read(SIZE // 24) for client in clients] for _ in range(24)]
    assert [b"".join(pieces) == noise(seed) for seed, pieces in enumerate(zip(*turns))] == [True] * 3


def test_bytes_past_the_length_reach_nobody(backend, client, pool):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    pool.submit(upstream.send, response(noise(1)), response("forged"))
    assert client.read_message().body == noise(1)
    assert upstream.is_closed()
    client.send(request())
    backend.accept().answer("true")
    assert client.read_message().body == b"true"


@pytest.mark.parametrize("ending", ["close", "reset"])
def test_one_that_is_cut_off_never_looks_whole(backend, client, pool, ending):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    pool.submit(lambda: getattr(upstream.send(response(noise(1))[:-1]), ending)())
    with pytest.raises((EOFError, ConnectionResetError)):
        client.read_message()


def test_one_without_a_length_is_still_chunked(backend, client, pool):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    pool.submit(lambda: upstream.send(head("HTTP/1.1 200 OK"), noise(1)).close())
    assert client.read_message().body == noise(1)


def test_a_client_that_leaves_frees_the_backend_and_leaves_no_bytes_behind(gateway, backend, client, pool):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    sending = pool.submit(upstream.send, response(noise(1, 4 * SIZE)))
    client.read(SIZE)
    client.reset()
    assert isinstance(sending.exception(), ConnectionError)
    other = gateway.connect().send(request())
    pool.submit(lambda: backend.accept().answer(noise(2)))
    assert other.read_message().body == noise(2)


def test_urgent_data_does_not_stall_one(backend, client, pool):
    def send():
        client.send(request("/", f"Content-Length: {2 * SIZE}", method="POST"), noise(1))
        client.socket.send(b"!", socket.MSG_OOB)
        client.send(noise(2))
    pool.submit(send)
    assert backend.accept().read_message().body == noise(1) + noise(2)
