import datetime
import json
import os
import signal

from gateway.harness import echoed, point, wait_until
from gateway.wire import PATIENCE, free_port, request, response
from observe.tools import Scrape, admin_json, conforming, scrape_when
from support import ingress


def lines_of(path, count):
    wait_until(lambda: path.exists() and path.read_bytes().count(b"\n") >= count, f"{count} lines")
    return [conforming(json.loads(line), "access-log") for line in path.read_text().splitlines()]


def test_what_a_line_says(stage):
    web, dead, log = stage.echo(), stage.dead_backend(), stage.new_path("jsonl")
    artifact = stage.compile(ingress("shop/api", "Prefix /api web", "Prefix /down dead"), web=web, dead=dead)
    client = stage.serve(artifact, "--access-log", log).connect()
    fields = [f"b3: {'a' * 16}-{'b' * 16}", 'User-Agent: a\t"\\']
    size = len(client.ask('/api/"\xff?a=1&sig=secret', *fields, body="abc").body)
    client.ask("/down")
    client.ask("/nowhere")
    client.send(request("/nowhere", method="HEAD")).read_head()
    client.send("nonsense\r\n\r\n").read_message()

    served, failed, unrouted, bodiless, malformed = lines_of(log, 5)
    assert served.items() >= {
        "client": "127.0.0.1", "protocol": "HTTP/1.1", "method": "GET", "host": "example.com", "path": r'/api/"\xff',
        "query": "a=1&sig=REDACTED", "status": 200, "object": "Ingress/shop/api", "route": "/api",
        "endpoint": web.address, "tries": 1, "request_bytes": 3, "response_bytes": size, "user_agent": 'a\\x09"\\',
        "backend": "shop/web:80", "trace_id": "0" * 16 + "a" * 16}.items()
    assert "cause" not in served and served["connect_ms"] <= served["first_byte_ms"] <= served["duration_ms"]
    age = datetime.datetime.now(datetime.timezone.utc) - datetime.datetime.fromisoformat(served["time"])
    assert 0 <= age.total_seconds() < 3 * PATIENCE
    assert failed.items() >= {"status": 502, "cause": "connect_failed", "endpoint": dead.address}.items()
    assert (unrouted["cause"], "object" in unrouted) == ("no_route", False)
    assert (unrouted["response_bytes"], bodiless["response_bytes"]) == (len("502 Bad Gateway\n"), 0)
    assert (malformed["status"], malformed["cause"]) == (400, "bad_request")


def test_routes_that_are_served_alike_keep_their_own_names_and_counts_past_their_table(stage):
    backend, log = stage.backend(), stage.new_path("jsonl")
    gateway = stage.serve(stage.compile(ingress("web", "Prefix /one web", "Prefix /two web"), web=backend),
                          "--access-log", log)
    waiting = [(gateway.connect().send(request(path)), backend.accept()) for path in ["/one", "/two", "/two"]]
    gateway.reload(ingress("web", "Prefix /one web", "Prefix /two web", "Prefix /three web"), web=backend)
    for client, upstream in waiting:
        upstream.read_message()
        upstream.send(response())
        assert client.read_message().status == 200
    assert [line["route"] for line in lines_of(log, 3)] == ["/one", "/two", "/two"]
    counted = {row["path"]: row["requests"] for row in admin_json(gateway, "/debug/routes")["routes"]}
    assert counted == {"/one": 1, "/two": 2, "/three": 0}


def test_standard_output_has_the_forwarded_trace_id_and_is_flushed_at_the_end(stage):
    log = stage.new_path("jsonl")
    gateway = stage.gateway(stage.echo(), "--access-log", "-", "--trace-otlp", stage.dead_backend().address,
                            prefix=["sh", "-c", 'exec "$@" > "$0"', log])
    trace = echoed(gateway.get())["fields"]["traceparent"].split("-")[1]
    gateway.process.send_signal(signal.SIGTERM)
    assert gateway.process.wait(PATIENCE) == 0
    assert json.loads(log.read_text())["trace_id"] == trace


def test_what_the_end_of_the_drain_cuts_off_is_logged(stage):
    backend, port, log = stage.backend(), free_port(), stage.new_path("jsonl")
    artifact = stage.compile(ingress("web", "Prefix / web"), point("db", port=port), web=backend, db=backend)
    gateway = stage.serve(artifact, "--access-log", log, "--drain-timeout", "10ms")
    for listener in ["HTTP", port]:
        gateway.connect(listener).send(request())
        backend.accept().read_message()
    gateway.process.terminate()
    assert gateway.process.wait(PATIENCE) == 0
    assert sorted((line["protocol"], line["cause"], line["endpoint"]) for line in lines_of(log, 2)) == [
        ("HTTP/1.1", "shutdown", backend.address), ("TCP", "shutdown", backend.address)]


def test_a_password_in_a_refused_request_is_not_logged(stage):
    log = stage.new_path("jsonl")
    gateway = stage.gateway(stage.echo(), "--access-log", log)
    gateway.get("http://me:secret@example.com/")
    gateway.get("ftp://me:secret@example.com/")
    gateway.get("me:secret@example.com:443", method="CONNECT")
    gateway.get(host="me:secret@example.com")
    gateway.get("/@me?to=a@b")
    assert lines_of(log, 5)[-1].items() >= {"path": "/@me", "query": "to=a@b"}.items()
    assert "secret" not in log.read_text()


def test_a_rotated_file_is_made_anew(stage):
    log = stage.new_path("jsonl")
    gateway = stage.gateway(stage.echo(), "--access-log", log)
    gateway.get("/before")
    lines_of(log, 1)
    log.rename(stage.new_path("old"))
    gateway.get("/after")
    assert [line["path"] for line in lines_of(log, 1)] == ["/after"]


def test_a_blocked_pipe_stalls_no_request_nor_the_exit(stage):
    os.mkfifo(pipe := stage.new_path("fifo"))
    reader = stage.own(os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb"))
    artifact = stage.compile(ingress("web", "Prefix /other web"), web=stage.dead_backend())
    gateway = stage.serve(artifact, "--access-log", "-", prefix=["sh", "-c", 'exec "$@" > "$0"', pipe])
    client = gateway.connect()
    for _ in range(100):
        client.send("GET / HTTP/1.1\r\nHost: a\r\n\r\n" * 100)
        assert {client.read_message().status for _ in range(100)} == {502}
    assert Scrape(gateway)("minke_access_log_lines_dropped_total") > 0
    client.close()
    gateway.process.send_signal(signal.SIGTERM)
    assert gateway.process.wait(PATIENCE) == 0
    assert {json.loads(line)["status"] for line in reader.read().splitlines()} == {502}
    assert "still blocked at exit" in gateway.log


def test_a_pipe_that_closes_costs_only_counted_drops(stage):
    os.mkfifo(pipe := stage.new_path("fifo"))
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb"):
        gateway = stage.gateway(stage.echo(), "--access-log", pipe)
    for count in (1, 2):
        assert gateway.get().status == 200
        scrape_when(gateway, "minke_access_log_lines_dropped_total", count)
    assert gateway.log.count("Broken pipe") == 1


def test_a_pipe_with_no_reader_is_named(minke, tmp_path):
    os.mkfifo(pipe := tmp_path / "fifo")
    assert "nothing reads" in minke("serve", "routes.minke", "--access-log", pipe, status=2).stderr


def test_standard_error_is_shared_with_the_gateways_own_log(stage):
    gateway = stage.gateway(stage.echo(), "--access-log", "/dev/stderr")
    gateway.get("/kept")
    gateway.wait_for_log('"/kept"')
    gateway.reload(ingress("new", "Prefix / web"), web=stage.dead_backend())
    assert [json.loads(line)["path"] for line in gateway.log.splitlines() if line.startswith("{")] == ["/kept"]


def test_a_full_disk_is_told_once_and_counted(stage):
    gateway = stage.gateway(stage.echo(), "--access-log", "/dev/full")
    for count in (1, 2):
        assert gateway.get().status == 200
        scrape_when(gateway, "minke_access_log_lines_dropped_total", count)
    assert gateway.log.count("No space left") == 1


def test_a_tcp_stream_is_logged_and_counted(stage):
    backend, port, log = stage.backend(), free_port(), stage.new_path("jsonl")
    gateway = stage.serve(stage.compile(point("db", port=port), db=backend), "--access-log", log)
    client, server = gateway.connect(port).send("ping"), backend.accept()
    assert server.read(4) == b"ping" and Scrape(gateway)("minke_stream_open_connections") == 1
    server.send("pong!").close()
    assert client.read_to_end() == b"pong!"
    client.close()
    [line] = lines_of(log, 1)
    assert line.items() >= {"protocol": "TCP", "object": "IngressPoint/default/db", "request_bytes": 4,
                            "response_bytes": 5, "endpoint": backend.address, "tries": 1}.items()
    scrape = Scrape(gateway)
    names = ("connections_total", "open_connections", "received_bytes_total", "sent_bytes_total")
    assert [scrape(f"minke_stream_{name}", object="IngressPoint/default/db") for name in names] == [1, 0, 4, 5]
    assert [stream["port"] for stream in admin_json(gateway, "/debug/routes")["streams"]] == [port]
