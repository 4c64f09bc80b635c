"""Kills, full disks, read-only folders and broken streams lose nothing, and leave no pile of files."""

import contextlib
import errno
import fcntl
import itertools
import os
import signal
import subprocess
from pathlib import Path

import pytest

from cluster.controller import Sync, eventually
from cluster.fake_cluster import FakeCluster
from cluster.objects import secret
from gateway.harness import Stage
from support import BUILD, git, ingress, program

OLD = ingress("a", "Regex /a/* old", ingressClassName="minke")
NEW = ingress("a", "Regex /b/* new", "Regex /c/* new", tls=[{"secretName": "a"}], ingressClassName="minke")
WRITERS = {"artifact": ["compile", "-o"], "baseline": ["lint", "--write-baseline"]}


@pytest.fixture
def stage(tmp_path):
    with contextlib.closing(Stage(tmp_path)) as made:
        made.minke.write("old.yaml", OLD)
        made.minke.write("new.yaml", NEW)
        (tmp_path / "out").mkdir()
        yield made


@pytest.fixture
def fake(stage):
    return stage.own(FakeCluster(stage.folder))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def allowed(*command):
    """Containers may forbid tracing and namespaces."""
    if subprocess.run([program(command[0]), *command[1:], "true"], capture_output=True).returncode != 0:
        pytest.skip(f"this system does not allow {command[0]}")
    return command


def killed_at(call, stage, *args, when=1, tracing=(), env=None):
    """Runs minke, and kills it as it enters a system call. False if it makes no such call."""
    strace = allowed("strace", "-o", os.devnull)
    # LeakSanitizer cannot run under a tracer.
    env = {**os.environ, **(env or {}), "LSAN_OPTIONS": "detect_leaks=0"}
    done = subprocess.run([*strace, *tracing, "-e", f"inject={call}:signal=KILL:when={when}", BUILD / "minke", *args],
                          cwd=stage.folder, env=env, capture_output=True, timeout=300)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return done.returncode != 0


@pytest.mark.parametrize("writer", WRITERS)
def test_a_writer_killed_at_each_step_leaves_the_old_file_or_the_new(stage, writer):
    file = stage.folder / "out/file"
    command, tracing = [*WRITERS[writer], file], ["-P", file.parent, "-P", file.with_name(".file.tmp")]
    stage.minke(*command, "new.yaml")
    new = file.read_bytes()
    stage.minke(*command, "old.yaml")
    old, seen = file.read_bytes(), set()
    for call in ("flock", "fchmod", "write", "fsync", "/^rename"):
        for when in itertools.count(1):
            file.write_bytes(old)
            if not killed_at(call, stage, *command, "new.yaml", when=when, tracing=tracing):
                break
            assert contents(file.parent).keys() <= {"file", ".file.tmp"}
            seen.add(file.read_bytes())
        assert contents(file.parent) == {"file": new} and when > 1, call
    assert seen == {old, new}


def test_a_cache_that_a_kill_cut_short_changes_no_byte(stage):
    stage.minke("compile", "new.yaml", "-o", "plain", "--no-cache")
    command = ["compile", "new.yaml", "-o", "cached", "--cache-dir", "out"]
    stage.minke(*command)
    [entry] = stage.folder.glob("out/objects/*")
    os.truncate(entry, entry.stat().st_size // 2)
    stage.minke(*command)
    assert (stage.folder / "cached").read_bytes() == (stage.folder / "plain").read_bytes()


def test_sync_killed_within_each_write_leaves_the_old_artifact_and_then_recovers(stage, fake):
    out = stage.folder / "out"
    stage.minke("compile", "old.yaml", "-o", "out/file")
    old = (out / "file").read_bytes()
    fake.apply(NEW, secret("a"))
    flags = ["--tls-dir", out / "tls", "--target", "portable", "--no-write-back"]
    for draft in ("tls/.incoming/.tls.key.tmp", "tls/.incoming/.tls.crt.tmp", ".file.tmp"):
        assert killed_at("fsync", stage, "sync", "-o", out / "file", *flags, env=fake.env,
                         tracing=["-f", "--detach-on=execve", "-P", out / draft])
        assert [name for name in contents(out) if name.endswith(".tmp")] == [draft]
        assert (out / "file").read_bytes() == old
    Sync(stage, fake.env, *flags, artifact=out / "file").until_logged("published")
    assert contents(out).keys() == {"file", "tls/.written-by-sync", "tls/default/a/tls.crt", "tls/default/a/tls.key"}


def test_killed_diffs_leave_one_copy_of_the_revision_and_the_next_removes_it(stage):
    for step in (["init"], ["add", "old.yaml"], ["commit", "-m", "Start"]):
        git(stage.folder, *step)
    command, scratch = ["diff", "--base", "HEAD", "old.yaml"], stage.folder / "out"
    for _ in range(2):
        assert killed_at("chdir", stage, *command, env={"TMPDIR": str(scratch)})
    [left] = scratch.iterdir()
    lock = os.open(left, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)  # As a diff that still runs holds it.
    stage.minke(*command, env={"TMPDIR": str(scratch)})
    assert list(scratch.iterdir()) == [left] and list(left.rglob("old.yaml"))
    os.close(lock)
    stage.minke(*command, env={"TMPDIR": str(scratch)})
    assert not list(scratch.iterdir())


class Disk:
    """A small file system, mounted in the namespace of a shell of its own."""

    def __init__(self, folder):
        self.shell = subprocess.Popen([*allowed("unshare", "--map-root-user", "--mount"), "sh", "-s", folder], cwd="/",
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        self.path = Path(f"/proc/{self.shell.pid}/root{folder}")

    def mount(self, options):
        self.shell.stdin.write(f'mount -t tmpfs -o {options} tmpfs "$1"; echo $?\n')
        return self.shell.stdout.readline() == "0\n"

    def spoil(self, fault):
        if fault == "read-only":
            assert self.mount("remount,ro")
            return os.strerror(errno.EROFS)
        with pytest.raises(OSError) as full:
            (self.path / "ballast").write_bytes(bytes(2 << 20))
        return full.value.strerror

    def close(self):
        self.shell.communicate()


@pytest.fixture
def disk(stage):
    made = stage.own(Disk(stage.folder / "out"))
    if not made.mount("size=1m"):
        pytest.skip("this system does not allow mount")
    return made


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_disk_that_takes_nothing_keeps_the_old_files(stage, fake, disk, fault):
    commands = [[*command, disk.path / name] for name, command in WRITERS.items()]
    for command in commands:
        stage.minke(*command, "old.yaml")
    (disk.path / "dump").write_text("kind: List\n")
    reason = disk.spoil(fault)
    before = contents(disk.path)
    for command in [[*command, "new.yaml"] for command in commands] + [["dump", "-o", disk.path / "dump"]]:
        assert reason in stage.minke(*command, status=2, env=fake.env).stderr
    assert contents(disk.path) == before

    # The cache is only a help.
    stage.minke("compile", "new.yaml", "-o", "plain", "--no-cache")
    for _ in range(2):
        stage.minke("compile", "new.yaml", "-o", "cached", "--cache-dir", disk.path)
        assert (stage.folder / "cached").read_bytes() == (stage.folder / "plain").read_bytes()


def test_sync_outlasts_a_full_disk(stage, fake, disk):
    fake.apply(OLD, secret("a"))
    sync = Sync(stage, fake.env, "--tls-dir", disk.path / "tls", "--target", "portable", artifact=disk.path / "file")
    sync.until_logged("published")
    old = sync.artifact.read_bytes()
    reason = disk.spoil("full")
    fake.apply(NEW)
    sync.until_logged(reason)
    assert sync.artifact.read_bytes() == old
    (disk.path / "ballast").unlink()
    key = disk.path / "tls/default/a/tls.key"
    sync.until(lambda: sync.artifact.read_bytes() != old and key.with_suffix(".crt").exists())
    sync.stop()
    assert key.read_text() == "key" and not list(disk.path.rglob("*.tmp"))


PRINTERS = [
    "--help", "--version", "serve --help", "completions bash", "lint old.yaml", "lint old.yaml --format sarif",
    "lint --list-rules", "explain example.com/a old.yaml", "routes old.yaml", "test --generate old.yaml",
    "test cases.yaml old.yaml", "diff old.yaml new.yaml", "inspect file", "status old.yaml", "dump"]


@pytest.mark.parametrize("line", PRINTERS)
def test_a_lost_result_is_an_error_but_a_reader_may_leave(stage, fake, line):
    stage.minke("compile", "old.yaml", "-o", "file", "--target", "portable")
    stage.minke.write("cases.yaml", {"cases": [{"url": "example.com/a", "expect": {"backend": "old"}}]})

    def run(**streams):
        return subprocess.run([BUILD / "minke", *line.split()], cwd=stage.folder, env={**os.environ, **fake.env},
                              stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **streams)
    with open("/dev/full", "w") as full:
        done = run(stdout=full)
    assert done.returncode == 2 and "cannot write to standard output" in done.stderr

    reader, writer = os.pipe()
    os.close(reader)
    done = run(stdout=writer)
    os.close(writer)
    assert done.returncode == (1 if line.startswith("diff") else 0) and "error:" not in done.stderr


def test_a_pipe_that_does_not_block_gets_the_whole_result(minke):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    command = ["lint", "--list-rules", "--format", "json"]
    with subprocess.Popen([BUILD / "minke", *command], stdout=writer) as process, open(reader) as output:
        os.close(writer)
        assert output.read() == minke(*command).stdout
    assert process.returncode == 0


def test_nothing_takes_the_place_of_a_closed_stream(stage):
    stage.minke("compile", "old.yaml", "-o", "file", "--target", "portable")
    closed = ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", BUILD / "minke"]
    assert subprocess.run([*closed, "inspect", "file"], cwd=stage.folder).returncode == 2
    serve = ["serve", "file", "--listen", "127.0.0.1:0", "--admin", "off", "--workers", "1", "--access-log", "log"]
    with subprocess.Popen([*closed, *serve], cwd=stage.folder) as gateway:
        try:
            eventually((stage.folder / "log").exists)
            assert [os.readlink(f"/proc/{gateway.pid}/fd/{fd}") for fd in range(3)] == [os.devnull] * 3
        finally:
            gateway.terminate()
