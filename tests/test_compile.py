"""The artifact: reproducible, written in one step, and verified."""

import contextlib
import json
import os
import random
import resource
import subprocess

import pytest

from gateway.harness import Stage, run
from route_samples import valid
from support import BUILD, ingress, shared

GOOD = ingress("a", "Prefix /a web", "Regex /b[0-9]+ api")


@pytest.fixture
def old_artifact(minke):
    """An earlier artifact at "out", which must be whole and alone when the test ends."""
    minke("compile", minke.write("good.yaml", GOOD), "-o", "out")
    before = (minke.folder / "out").read_bytes()
    yield
    assert (minke.folder / "out").read_bytes() == before
    assert [path.name for path in minke.folder.iterdir() if path.suffix != ".yaml"] == ["out"]


def test_inspect_describes_what_was_compiled(minke):
    minke.write("in.yaml", GOOD, ingress("b", "Prefix / web", host="*.example.org"))
    minke("compile", "in.yaml", "-o", "out", "--target", "x86_64", "--target", "aarch64")
    answer = valid(minke.json("inspect", "out", status=0), "inspect")
    assert [answer[key] for key in ("format_version", "routes", "hosts", "targets")] == [1, 3, 2, ["x86_64", "aarch64"]]
    assert answer["native_code_bytes"] > 0
    minke("compile", "in.yaml", "-o", "out", "--target", "portable")
    answer = minke.json("inspect", "out", status=0)
    assert (answer["targets"], answer["native_code_bytes"]) == ([], 0)


def test_the_same_input_gives_the_same_bytes_whatever_the_order_cores_or_cache(minke):
    rules = [ingress(f"i{n}", f"Prefix /p{n} s{n}", f"Regex /r[0-{n}]+ web", host=f"h{n % 4}.org") for n in range(10)]
    files = [minke.write(f"{n}.yaml", rule) for n, rule in enumerate(rules)]
    minke("compile", *files, "-o", "first", "--no-cache")
    random.Random(1).shuffle(files)
    minke("compile", *files, "-o", "cold", "--cache-dir", "cache")
    subprocess.run([BUILD / "minke", "compile", *files, "-o", "warm", "--cache-dir", "cache"], cwd=minke.folder,
                   check=True, preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert len({(minke.folder / name).read_bytes() for name in ("first", "cold", "warm")}) == 1


@pytest.mark.parametrize("bad, words", [
    ("kind: [Ingress\n", "invalid-syntax"),
    (ingress("a", "Prefix a web"), "must start with /"),
    (ingress("a", "Regex /a( web"), "missing )"),
    (ingress("a", "Regex /(?!admin) web"), "look-around"),
    (ingress("a", r"Regex /(a)\1 web"), "back-reference"),
])
def test_bad_input_gets_an_error_with_its_place(minke, old_artifact, bad, words):
    done = minke("compile", minke.write("bad.yaml", bad), "-o", "out", status=1)
    assert "bad.yaml:" in done.stderr and words in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("args, words", [
    (["absent.yaml"], "absent.yaml"),
    ([], "--allow-empty"),
    (["good.yaml", "-n", "nobody"], "--allow-empty"),
    (["good.yaml", "--profile", "ingress-nginx"], "kubernetes"),
    (["good.yaml", "--backend", "web=nowhere"], "HOST:PORT"),
    (["good.yaml", "-l", "a in b"], "--selector"),
    (["good.yaml", "--profil", "minke"], "did you mean --profile?"),
    (["good.yaml", "--default-namespace", ""], "the value is empty"),
    (["good.yaml", "--default-namespace", "Shop/.."], "default namespace"),
    (["good.yaml", "--claim", "egde"], "joins the Claim egde"),
    (["out"], "both an input and the output"),
])
def test_wrong_usage_exits_with_2(minke, old_artifact, args, words):
    assert words in minke("compile", *args, "-o", "out", status=2).stderr


def test_a_write_that_fails_leaves_the_old_artifact(minke, old_artifact):
    minke.write("new.yaml", ingress("b", "Prefix /b web"))
    done = subprocess.run([BUILD / "minke", "compile", "new.yaml", "-o", "out"], cwd=minke.folder, capture_output=True,
                          text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert done.returncode == 2 and "cannot write out" in done.stderr


def test_what_a_killed_writer_left_is_taken_over(minke, old_artifact):
    (minke.folder / ".out.tmp").write_bytes(b"half an artifact" * 1000)
    minke("compile", "good.yaml", "-o", "out")


def test_writers_at_the_same_time_take_turns(minke, old_artifact):
    command = [BUILD / "minke", "compile", "good.yaml", "-o", "out"]
    assert [p.wait() for p in [subprocess.Popen(command, cwd=minke.folder) for _ in range(6)]] == [0] * 6


def test_only_a_regular_file_is_replaced(minke):
    os.mkfifo(minke.folder / "pipe")
    assert "not a regular file" in minke("compile", minke.write("in.yaml", GOOD), "-o", "pipe", status=2).stderr


def test_an_empty_table_is_written_when_asked_for(minke):
    minke("compile", "-o", "out", "--allow-empty")
    assert minke.json("explain", "example.com", "out", status=1)["status"] == 502


@pytest.mark.parametrize("command", [["inspect"], ["explain", "example.com"], ["serve", "--listen", "127.0.0.1:0"]])
def test_a_damaged_artifact_is_refused_with_the_reason(minke, command):
    minke("compile", minke.write("in.yaml", GOOD), "-o", "out")
    good = (minke.folder / "out").read_bytes()
    for damaged, reason in [(good[:-9], "truncated"), (good[:500] + b"\xff" * 8 + good[508:], "checksum")]:
        (minke.folder / "out").write_bytes(damaged)
        assert reason in minke(*command, "out", status=2).stderr


def test_a_link_is_followed_and_the_file_keeps_its_mode(minke):
    link, target = minke.folder / "out", minke.folder / "kept/routes"
    target.parent.mkdir()
    link.symlink_to("kept/routes")
    minke("compile", minke.write("in.yaml", GOOD), "-o", "out")
    target.chmod(0o640)
    owner = 12345 if os.geteuid() == 0 else os.geteuid()
    os.chown(target, owner, -1)
    minke("compile", "-o", "out", "--allow-empty")
    assert link.is_symlink() and minke.json("inspect", target)["routes"] == 0
    assert (target.stat().st_mode & 0o777, target.stat().st_uid) == (0o640, owner)


@pytest.mark.parametrize("line", [
    "compile k8s -o k8s/a.yaml", "compile -o k8s/a.yaml k8s/b.yaml", "compile k8s -o link", "sync -o k8s/a.yaml",
    "lint --write-baseline k8s/a.yaml k8s/b.yaml"])
def test_a_manifest_is_never_overwritten(minke, line):
    (minke.folder / "link").symlink_to("k8s/a.yaml")
    kept = minke.folder / minke.write("k8s/a.yaml", GOOD)
    minke.write("k8s/b.yaml", ingress("b", "Prefix /b web"))
    before = kept.read_text()
    assert "overwritten" in minke(*line.split(), status=2, env={"PATH": ""}).stderr
    assert kept.read_text() == before


def test_a_piped_artifact_is_named_as_one(minke):
    minke("compile", minke.write("in.yaml", GOOD), "-o", "out")
    done = subprocess.run([BUILD / "minke", "explain", "example.com"], input=(minke.folder / "out").read_bytes(),
                          cwd=minke.folder, capture_output=True)
    assert done.returncode == 2 and b"compiled artifact" in done.stderr


@pytest.mark.parametrize("dump", ["cluster.yaml", "cluster.json"])
def test_curl_reaches_the_backends_of_a_real_dump(tmp_path, dump):
    expected = {"shop.example.com/": "shop/web", "shop.example.com/api/v2/x": "shop/api",
                "shop.example.com/cart/1": "shop/cart", "shop.example.com/blog": "blog/web"}
    with contextlib.closing(Stage(tmp_path)) as stage:
        overrides = [f"--backend={name}={stage.echo(name).address}" for name in expected.values()]
        stage.minke("compile", shared(f"cases/dumps/{dump}"), "-o", "out", *overrides)
        gateway = stage.serve("out")
        assert "native" in gateway.log
        for url, name in expected.items():
            host, path = url.split("/", 1)
            assert json.loads(run("curl", "-s", "-H", f"Host: {host}", gateway.url("/" + path)))["name"] == name
