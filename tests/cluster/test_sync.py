"""`minke sync` against a fake kubectl: the protocol's rare cases, and what is written when."""

import itertools
import json
import os
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cluster.controller import eventually
from cluster.fake_cluster import FORBIDDEN, NOT_FOUND, REFUSED, refusal
from cluster.objects import claim, endpoint_slice, kong_route, kong_service, make, point, secret, service
from lint_support import key_pair
from support import ingress

GONE = json.dumps({"type": "ERROR", "object": {"kind": "Status", "code": 410, "message": "too old"}}) + "\n"


@pytest.fixture
def sync(fake, start_sync):
    fake.apply(ingress("web", "Prefix / web"), service("web"), endpoint_slice("web", 8000))
    return watching(fake, start_sync())


def watching(fake, sync):
    sync.until(lambda: len(fake.watches) >= 11 and "info: published" in sync.log)
    return sync


def catch_up(fake, sync):
    """Returns once sync has published a change that comes after all those so far."""
    host = f"v{fake.version}.example.com"
    fake.apply(ingress("marker", "Prefix / missing", host=host))
    sync.until_routed(host, 503)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_nothing_is_published_until_every_kind_is_listed(fake, start_sync):
    fake.fault = lambda call: FORBIDDEN if call.plural == "endpointslices" else None
    sync = start_sync()
    sync.until(lambda: len(fake.watches) == 10 and len(fake.called("list", "endpointslices")) >= 3)
    assert not sync.artifact.exists()
    assert sync.log.count('without the permission "list" on endpointslices.discovery.k8s.io') == 1
    fake.fault = lambda call: None
    sync.until_routed("example.com", 502)


def test_lists_stand_in_for_a_forbidden_watch(fake, start_sync):
    fake.fault = lambda call: FORBIDDEN if (call.verb, call.plural) == ("watch", "ingresses") else None
    sync = start_sync()
    sync.until(lambda: len(fake.called("watch", "ingresses")) >= 3)
    catch_up(fake, sync)
    assert sync.log.count('without the permission "watch" on ingresses') == 1


@pytest.mark.parametrize("answer", [
    {"out": GONE.replace("410", "500")}, refusal(400, "no streams here")])
def test_lists_stand_in_for_a_watch_that_always_fails(fake, start_sync, answer):
    fake.fault = lambda call: answer if (call.verb, call.plural) == ("watch", "ingresses") else None
    sync = start_sync()
    sync.until(lambda: fake.called("watch", "ingresses"))
    catch_up(fake, sync)
    sync.until(lambda: len(fake.called("watch", "ingresses")) >= 5)
    assert sync.log.count("cannot watch ingresses") == 1


def test_a_server_that_comes_back_from_a_backup_is_listed_again(fake, sync):
    fake.fault = lambda call: REFUSED if call.plural == "ingresses" else None
    fake.end_watches("ingresses")
    sync.until_logged("cannot list ingresses")
    fake.delete("Ingress", "web", silently=True)
    fake.fault = lambda call: None
    sync.until_routed("example.com", 502)


def test_a_closed_watch_resumes_from_its_bookmark(fake, sync):
    fake.version += 100
    bookmark = {"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": str(fake.version)}}}
    fake.end_watches("ingresses", out=json.dumps(bookmark) + "\n")
    catch_up(fake, sync)
    assert [call.query["resourceVersion"] for call in fake.called("watch", "ingresses")] == ["5", "105"]
    assert len(fake.called("list", "ingresses")) == 1


def test_a_cut_line_is_dropped_and_asked_for_again(fake, sync):
    with fake.lock:
        fake.end_watches("ingresses", out='{"type":"DELETED","obj')
        fake.delete("Ingress", "web")
    sync.until_routed("example.com", 502)
    assert len(fake.called("list", "ingresses")) == 1


@pytest.mark.parametrize("last_line", [GONE, "not JSON\n", '{"type": "ADDED", "object": []}\n'])
def test_a_new_list_replaces_what_a_lost_watch_knew(fake, sync, last_line):
    fake.delete("Ingress", "web", silently=True)
    fake.end_watches("ingresses", out=last_line)
    sync.until_routed("example.com", 502)


def test_the_artifact_stays_while_the_server_is_away(fake, sync):
    before = sync.artifact.stat()
    fake.fault = lambda call: REFUSED
    fake.end_watches(None, out=GONE)
    sync.until(lambda: len(fake.called("list", "ingresses")) >= 3)
    fake.fault = lambda call: None
    watching(fake, sync)
    assert sync.artifact.stat().st_mtime_ns == before.st_mtime_ns
    assert sync.log.count("cannot list ingresses") == 1


def test_a_kind_that_is_denied_for_a_moment_keeps_its_routes(fake, sync):
    fake.apply(point("p"))
    sync.until_routed("point.example.com", "web")
    answers = [NOT_FOUND, NOT_FOUND]  # For the watch, and for the list that follows it.
    fake.fault = lambda call: answers.pop() if call.plural == "ingresspoints" and answers else None
    fake.end_watches("ingresspoints")
    sync.until_logged("no longer has ingresspoints")
    catch_up(fake, sync)
    assert sync.fate("point.example.com") == "web"
    sync.until(lambda: ": 3 routes" in sync.log)
    assert re.findall(r"published .*: (\d+) route", sync.log) == ["1", "2", "3"]


def test_a_crd_is_followed_once_it_is_installed(fake, start_sync):
    fake.installed = set()
    sync = start_sync()
    sync.until_routed("point.example.com", 502)
    fake.installed = {"minke.org"}
    fake.apply(point("p"))
    sync.until_routed("point.example.com", 503)


def test_a_burst_is_merged(fake, sync):
    fake.apply(*(ingress(f"i{i}", "Prefix / web", host=f"h{i}.example.com") for i in range(200)))
    sync.until_routed("h199.example.com", "web")
    assert sync.log.count("published") < 50


def test_a_stream_of_changes_holds_back_no_route_and_no_event(fake, sync):
    done = threading.Event()

    def churn():
        for port in itertools.cycle(range(1000, 60000)):
            if done.wait(0.002):
                return
            fake.apply(endpoint_slice("web", port))

    with ThreadPoolExecutor() as pool:
        churning = pool.submit(churn)
        try:
            sync.until(lambda: sync.log.count("published") > 2)
            catch_up(fake, sync)
            sync.until(lambda: fake.events)
        finally:
            done.set()
        churning.result()


def test_new_addresses_outlast_a_failed_write(minke, fake, sync):
    before = sync.artifact.read_bytes()
    obstacle = sync.artifact.with_name(f".{sync.artifact.name}.tmp")
    obstacle.mkdir()
    fake.apply(endpoint_slice("web", 8001))
    sync.until_logged("will try again")
    assert sync.artifact.read_bytes() == before
    obstacle.rmdir()
    minke("compile", "--cluster", "--endpoints", "pods", "--target", "portable", "-o", "whole.minke", env=fake.env)
    sync.until(lambda: sync.artifact.read_bytes() == (minke.folder / "whole.minke").read_bytes())


def test_an_unchanged_artifact_is_not_written_again(fake, sync, start_sync):
    before = sync.artifact.stat()
    sync.stop()
    again = start_sync(artifact=sync.artifact)
    again.until_logged("kept ")
    fake.apply(service("unused"), ingress("foreign", "Prefix / web", ingressClassName="other"))
    again.until_logged("left out by class")
    assert sync.artifact.stat().st_mtime_ns == before.st_mtime_ns


def test_a_damaged_artifact_is_repaired(sync):
    whole = sync.artifact.read_bytes()
    os.truncate(sync.artifact, 100)
    sync.until(lambda: sync.artifact.read_bytes() == whole)


def test_tables_come_first_and_endpoints_need_no_compiler(minke, fake, start_sync):
    fake.apply(ingress("web", "Prefix / web"), service("web"), endpoint_slice("web", 8000))
    sync = watching(fake, start_sync("--no-cache", target=()))
    sync.until(lambda: sync.log.count("published") == 2)
    fake.apply(endpoint_slice("web", 8001))
    sync.until(lambda: sync.log.count("published") == 3)
    assert ["native code follows" in line for line in sync.log.splitlines() if "published" in line] == [
        True, False, False]
    minke("compile", "--cluster", "--endpoints", "pods", "-o", "whole.minke", env=fake.env)
    assert sync.artifact.read_bytes() == (minke.folder / "whole.minke").read_bytes()

    sync.stop()
    again = start_sync("--no-cache", target=(), artifact=sync.artifact)
    again.until_logged("kept ")
    assert "published" not in again.log


def test_bad_objects_are_closed_and_stop_nobody_else(fake, sync):
    deep = []
    for _ in range(300):
        deep = [deep]
    twin = make("apim.cdiscount.com/v1alpha1", "KongRoute", "twin", spec={"service": "s", "paths": ["/twin"]})
    guarded = {"nginx.ingress.kubernetes.io/auth-url": "http://auth.example.com"}
    fake.apply(kong_route("deep", "s", nested=deep), twin, kong_route("twin", "s"),
               ingress("a-regex", "Regex /bad/(x web"), ingress("a-guarded", "Prefix /admin web", annotations=guarded))
    sync.until_logged("KongRoute/default/deep")
    sync.until_logged("duplicate-object")
    catch_up(fake, sync)
    assert [sync.fate("example.com" + path) for path in ("/", "/bad/x", "/admin")] == ["web", 503, 403]


@pytest.mark.parametrize("flags, fate", [([], 503), (["--allow-cross-namespace"], "web")])
def test_another_namespace_is_reached_only_if_allowed(fake, start_sync, flags, fate):
    fake.apply(point("shop/p", backend={"name": "web", "namespace": "lib", "port": 80}), service("lib/web"),
               endpoint_slice("lib/web", 8000))
    assert watching(fake, start_sync("-n", "shop", *flags)).fate("point.example.com") == fate


def test_a_killed_sync_leaves_no_kubectl(fake, sync):
    pids = fake.kubectl_log("pids")
    assert all(map(is_alive, pids))
    sync.kill()
    eventually(lambda: not any(map(is_alive, pids)))


def test_kubectl_is_started_again_if_it_dies_or_its_credentials_do(fake, sync):
    os.kill(int(fake.kubectl_log("pids")[0]), signal.SIGKILL)
    sync.until(lambda: fake.end_watches("ingresses") or len(fake.kubectl_log("pids")) == 2)
    fake.fault = lambda call: refusal(401, "Unauthorized") if len(fake.kubectl_log("pids")) < 3 else None
    fake.end_watches("ingresses")
    catch_up(fake, sync)
    assert len(fake.kubectl_log("pids")) >= 3


def test_only_its_user_can_reach_the_proxy(fake, sync):
    folder = Path(fake.kubectl_log("args")[1].partition("=")[2]).parent
    assert folder.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("may_list_all", [True, False])
def test_many_namespaces_share_a_watch_if_they_may(fake, start_sync, may_list_all):
    def refuse(call):
        return call.verb == "list" and call.plural == "ingresses" and not call.namespace and FORBIDDEN

    fake.fault = fake.fault if may_list_all else refuse
    fake.apply(*(ingress(f"n{i}/web", "Prefix / web", host=f"h{i}.test") for i in (1, 20)))
    sync = start_sync(*(f"--namespace=n{i}" for i in range(20)))
    sync.until_routed("h1.test", 503)
    fake.apply(*(ingress(f"n{i}/web", "Prefix / web", host=f"h{i}.test") for i in (21, 19)))
    sync.until_routed("h19.test", 503)
    assert (sync.fate("h20.test"), sync.fate("h21.test")) == (502, 502) and "cannot" not in sync.log
    assert len(fake.called("watch", "ingresses")) == (1 if may_list_all else 20)


def test_only_named_secrets_are_written_and_only_those_are_removed(stage, fake, start_sync):
    folder = stage.folder / "tls"
    (folder / "default/own").mkdir(parents=True)
    (folder / "default/own/tls.key").write_text("the user's")

    def keys():
        return {path.parent.name: path.read_text() for path in folder.glob("[!.]*/*/tls.key")}  # Not .incoming.

    def with_tls(name, **spec):
        return ingress(name, "Prefix / web", host=f"{name}.example.com", tls=[{"secretName": name}], **spec)

    fake.apply(with_tls("a"), with_tls("b"), with_tls("foreign", ingressClassName="other"),
               secret("a", key="1"), secret("b", key="2", type="Opaque"), secret("foreign"), secret("unused"))
    sync = watching(fake, start_sync("--tls-dir", folder))
    assert keys() == {"own": "the user's", "a": "1", "b": "2"}
    assert {path.stat().st_mode & 0o777 for path in (folder / "default/a").iterdir()} == {0o600}

    fake.apply(secret("a", key="rotated"))
    sync.until(lambda: keys()["a"] == "rotated")
    (folder / "default/a/tls.key").write_text("damaged")
    sync.until(lambda: keys()["a"] == "rotated")
    fake.delete("Secret", "a")
    sync.until_logged("removed Secret default/a")
    sync.kill()
    fake.delete("Ingress", "b")
    start_sync("--tls-dir", folder).until_logged("removed Secret default/b")
    assert keys() == {"own": "the user's"}


def test_a_pair_changes_in_one_step_and_never_to_a_broken_one(stage, fake, start_sync):
    first, second = ([text.decode() for text in key_pair()] for _ in range(2))
    folder = stage.folder / "tls/default/a"
    fake.apply(ingress("web", "Prefix / web", tls=[{"secretName": "a"}]), secret("a", *first))
    sync = watching(fake, start_sync("--tls-dir", stage.folder / "tls"))
    before = folder.stat().st_ino
    fake.apply(secret("a", first[0], second[1]))
    sync.until_logged("key-mismatch")
    assert [(folder / name).read_text() for name in ("tls.crt", "tls.key")] == first
    fake.apply(secret("a", *second))
    sync.until(lambda: sync.log.count("wrote Secret") == 2)
    assert [(folder / name).read_text() for name in ("tls.crt", "tls.key")] == second
    assert folder.stat().st_ino != before and not (stage.folder / "tls/.incoming").exists()


def test_a_missing_secret_gets_an_event_if_secrets_are_read(stage, fake, start_sync):
    fake.apply(ingress("web", "Prefix / web", tls=[{"secretName": "gone"}]), service("web"))
    without = start_sync()
    catch_up(fake, without)
    assert "missing-secret" not in without.log
    sync = start_sync("--tls-dir", stage.folder / "tls")
    sync.until(lambda: any(event["reason"] == "MissingSecret" for event in list(fake.events.values())))


def test_addresses_are_written_once_and_only_to_our_class(fake, start_sync):
    fake.apply(*(ingress(f"i{i}", "Prefix / web") for i in range(60)), service("web"),
               ingress("foreign", "Prefix / missing", ingressClassName="other"))
    sync = start_sync("--publish-address", "192.0.2.1")
    sync.until(lambda: all(fake.status("Ingress", f"i{i}") for i in range(60)))
    catch_up(fake, sync)
    sync.until(lambda: fake.status("Ingress", "marker"))
    assert fake.status("Ingress", "i0") == {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}
    assert len(fake.called("patch")) == 61 and len(fake.kubectl_log("pids")) == 1
    assert not fake.status("Ingress", "foreign")
    assert [call.body["involvedObject"]["name"] for call in fake.called("create")] == ["marker"]


def test_a_refused_write_is_tried_again_and_delays_no_route(fake, start_sync):
    fake.fault = lambda call: FORBIDDEN if call.verb in ("patch", "create") else None
    fake.apply(claim("edge", "192.0.2.7"), point("p", claim="edge"))
    sync = start_sync("--claim", "edge")
    sync.until_logged("cannot write status: no rule allows this (status 403)")
    assert sync.fate("point.example.com") == 503
    fake.fault = lambda call: None
    sync.until(lambda: fake.status("IngressPoint", "p") == fake.status("Claim", "edge") == {"address": "192.0.2.7"})
    sync.until(lambda: fake.events)


def test_no_write_back(fake, start_sync):
    fake.apply(kong_route("api", "missing"))
    catch_up(fake, start_sync("--no-write-back", "--publish-address", "192.0.2.1"))
    assert {call.command for call in fake.calls} == {"GET"}


def test_updated_at_moves_only_with_the_compiled_result(fake, start_sync):
    def updated_at():
        return fake.status("KongRoute", "api").get("updatedAt")

    def settle(name):
        fake.apply(kong_route(name, "backend", paths=[f"/{name}"]))
        sync.until(lambda: fake.status("KongRoute", name))

    fake.apply(kong_route("api", "backend"), kong_service("backend"), service("web"), endpoint_slice("web", 8000))
    sync = start_sync()
    first = sync.until(updated_at)
    fake.apply(kong_route("api", "backend", {"example.com/note": "x"}), endpoint_slice("web", 8001))
    settle("second")
    sync.stop()
    sync = start_sync()
    settle("third")
    assert updated_at() == first
    fake.apply(kong_service("backend", retries=1))
    sync.until(lambda: updated_at() > first)
