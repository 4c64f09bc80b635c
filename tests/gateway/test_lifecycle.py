"""Starting, reloading and stopping."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gateway import h2peer
from gateway.h2peer import H2Peer
from gateway.harness import TLS_FLAGS, echoed, is_listening, run, wait_until
from gateway.wire import PATIENCE, free_port, request, response
from support import BUILD, ingress

EVERYTHING = ingress("all", default="web", host=None)


@pytest.fixture
def tables(stage):
    return [stage.compile(EVERYTHING, web=stage.echo(name)) for name in ("one", "two")]


def serving(gateway):
    return echoed(gateway.get())["name"]


def test_what_stops_it_from_starting(stage, tables, backend):
    (stage.folder / "junk").write_text("junk")
    loopback = ["--listen", "127.0.0.1:0", "--admin", "off"]
    tls = [tables[0], *loopback, "--listen-tls", "127.0.0.1:0"]
    running = stage.serve(tables[0]).ports["HTTP"]
    for args, message in [(["junk", *loopback], "junk"), (["absent", *loopback], "absent"),
                          ([tables[0], "--listen", f"127.0.0.1:{running}"], "Address already in use"),
                          ([tables[0], "--listen", "127.0.0.1:0", "--admin", backend.port], "Address already in use"),
                          ([tables[0], "--listen", "nonsense"], "HOST:PORT"),
                          ([*tls, "--trusted-proxies", "10.0.0.0/33"], "10.0.0.0/33"),
                          ([*tls, "--default-cert", "junk"], "no PEM certificate"),
                          ([*tls, "--tls-dir", "absent"], "not a folder")]:
        assert message in stage.minke("serve", *args, status=2).stderr


@pytest.mark.parametrize("matcher", ["native", "table"])
def test_the_log_names_the_matcher_and_the_addresses(stage, tables, matcher):
    gateway = stage.serve(tables[0], "--matcher", matcher)
    assert f"{matcher} matcher" in gateway.log and "listening for admin on 127.0.0.1:" in gateway.log
    assert serving(gateway) == "one"


def test_a_rename_a_copy_and_sighup_each_reload(stage, tables):
    gateway = stage.serve(shutil.copy(tables[0], stage.folder / "served"), workers=2)
    with gateway.reloading():
        shutil.copy(tables[1], stage.folder / "new").replace(gateway.artifact)
    assert serving(gateway) == "two"
    with gateway.reloading():
        shutil.copy(tables[0], gateway.artifact)
    assert serving(gateway) == "one"
    with gateway.reloading():
        gateway.process.send_signal(signal.SIGHUP)


def test_a_config_maps_symlink_swap_and_a_write_behind_the_link(stage, tables):
    def publish(version):
        (stage.folder / f"..v{version}").mkdir()
        shutil.copy(tables[version], stage.folder / f"..v{version}/routes")
        (stage.folder / "..new").symlink_to(f"..v{version}")
        (stage.folder / "..new").replace(stage.folder / "..data")

    publish(0)
    (stage.folder / "routes").symlink_to("..data/routes")
    gateway = stage.serve("routes")
    with gateway.reloading():
        publish(1)
    assert serving(gateway) == "two"
    with gateway.reloading():
        shutil.copy(tables[0], stage.folder / "..v1/routes")
    assert serving(gateway) == "one"


def test_a_bad_file_leaves_the_last_good_table(stage, tables):
    gateway, good = stage.serve(tables[0]), tables[1].read_bytes()
    for damage in [lambda path: os.truncate(path, 0), lambda path: path.write_bytes(good[:100]),
                   lambda path: path.write_bytes(good[:-1] + b"?"), lambda path: path.unlink()]:
        with gateway.reloading("reload failed"):
            damage(tables[0])
        assert serving(gateway) == "one"
    with gateway.reloading():
        tables[0].write_bytes(good)
    assert serving(gateway) == "two"


def test_a_reload_that_lacked_descriptors_is_tried_again(stage, tables):
    gateway = stage.serve(tables[0])
    with gateway.reloading(), gateway.without_descriptors(), gateway.reloading("Too many open files"):
        tables[1].replace(tables[0])
    assert serving(gateway) == "two"


def test_it_needs_no_privilege(stage, tables):
    stage.certificate("any", "example.com")
    for path in [stage.folder, *stage.folder.rglob("*")]:
        path.chmod(0o755)
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
    gateway = stage.serve(tables[0].name, *TLS_FLAGS, "--default-cert", "tls/default/any", workers=2, prefix=nobody)
    assert re.search(r"CapEff:\s+0+\n", Path(f"/proc/{gateway.pid}/status").read_text())
    assert echoed(gateway.connect_tls().ask())["name"] == "one" and "native matcher" in gateway.log
    with gateway.reloading():
        tables[1].replace(tables[0])
    assert serving(gateway) == "two"


def test_reloads_under_traffic_on_every_worker(stage, tables):
    stage.certificate("any", "example.com")
    versions = [table.read_bytes() for table in tables]
    gateway = stage.serve(tables[0], *TLS_FLAGS, "--default-cert", "tls/default/any", "--access-log", "access.log",
                          "--trace-otlp", stage.echo().address, workers=3)
    done = threading.Event()

    def visit(once):
        seen = {once()}
        while not done.is_set():
            seen.add(once())
        return seen

    def over_tls():
        with contextlib.closing(gateway.connect_tls()) as wire:
            return echoed(H2Peer(wire).ask())["name"]

    def watch():
        paths = ["/metrics", "/status", "/debug/routes", "/debug/backends", "/debug/explain?url=a/"]
        return max(gateway.get(path, listener="admin", host="localhost").status for path in paths)

    with ThreadPoolExecutor() as pool:
        plain, secure, admin = (pool.submit(visit, once) for once in (lambda: serving(gateway), over_tls, watch))
        try:
            for turn in range(1, 31):
                with gateway.reloading():
                    (stage.folder / "next").write_bytes(versions[turn % 2])
                    (stage.folder / "next").replace(tables[0])
                assert serving(gateway) == ("one", "two")[turn % 2]
        finally:
            done.set()
    assert plain.result() | secure.result() <= {"one", "two"} and admin.result() == {200}
    wait_until(lambda: gateway.mapped_tables() == 1, "old tables to go")


def test_requests_and_pools_outlive_the_table_and_do_not_keep_it(stage, backend, gateway, client):
    client.send(request())
    upstream = backend.accept()
    upstream.read_message()
    gateway.reload(ingress("renamed", "Prefix / web"), web=backend)
    assert gateway.mapped_tables() == 1
    upstream.send(response("old"))
    assert client.read_message().body == b"old"
    client.send(request())
    upstream.answer("same pool")
    assert client.read_message().body == b"same pool"
    gateway.reload(EVERYTHING, web=stage.echo())
    assert upstream.is_closed() and echoed(client.ask())


def test_sigterm_goes_unready_then_drains(stage, backend):
    gateway = stage.gateway(backend, "--shutdown-delay", "2s")
    assert gateway.get("/readyz", listener="admin").status == 200
    idle = gateway.connect()
    idle.ask("/%")
    gateway.process.terminate()
    wait_until(lambda: gateway.get("/readyz", listener="admin").status == 503)
    late = gateway.connect().send(request())
    upstream = backend.accept()
    assert idle.is_closed() and not is_listening(gateway.ports["HTTP"])
    assert gateway.get("/livez", listener="admin").status == 200
    upstream.answer("finished")
    got = late.read_message()
    assert (got.body, got["connection"]) == (b"finished", "close")
    assert gateway.process.wait(PATIENCE) == 0 and "warning" not in gateway.log


def test_http2_is_drained_with_two_goaways(backend, gateway):
    client = H2Peer(gateway.connect())
    stream = client.request()
    upstream = backend.accept()
    gateway.process.terminate()
    last_streams = [int.from_bytes(h2peer.skip_to_frame(client.wire, h2peer.GOAWAY)[:4], "big") for _ in range(2)]
    assert last_streams == [2**31 - 1, stream]
    upstream.answer("finished")
    assert h2peer.skip_to_frame(client.wire, h2peer.DATA) == b"finished"
    assert gateway.process.wait(PATIENCE) == 0


def test_the_drain_has_an_end(stage, backend):
    gateway = stage.gateway(backend, "--drain-timeout", "200ms")
    client = gateway.connect().send(request())
    backend.accept()
    gateway.process.terminate()
    assert gateway.process.wait(PATIENCE) == 0 and client.is_closed()
    assert "closing 1 connection" in gateway.log


def test_it_outlives_the_reader_of_its_log(stage):
    old, new, port = stage.echo("old"), stage.echo("new"), free_port()
    artifact = stage.compile(EVERYTHING, web=old)
    command = [BUILD / "minke-serve", artifact, "--listen", f"127.0.0.1:{port}", "--admin", "0", *stage.flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("ready: " in line for line in process.stderr)
            process.stderr.close()
            stage.compile(EVERYTHING, web=new, output=artifact)
            wait_until(lambda: json.loads(run("curl", "-sS", f"http://127.0.0.1:{port}"))["name"] == "new")
            process.terminate()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
