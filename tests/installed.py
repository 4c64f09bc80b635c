"""The main job, as any installed copy of minke must do it."""

import contextlib
import re
import subprocess
import sys

from support import ROOT


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def started(command, awaited, **options):
    """Gives the process, and what it has printed up to a line that holds `awaited`."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options) as process:
        try:
            log = ""
            while awaited not in log:
                line = process.stdout.readline()
                assert line, log
                log += line
            yield process, log
        finally:
            process.kill()  # At SIGTERM, a pod's gateway would serve on for half a minute.


def loopback_address(log):
    return re.search(r"127\.0\.0\.1:\d+", log)[0]


def check_main_job(prefix, folder, launch=lambda *command: command):
    """It lints, converts, compiles and serves. Returns what compile and serve printed."""
    minke, shop = prefix / "bin/minke", prefix / "share/doc/minke/examples/shop"
    assert "unreachable-route" in run(*launch(minke, "lint", shop), cwd=folder)
    accepted = ["--accept", "controller-endpoints", "--accept", "no-route-status"]
    assert "kind: HTTPRoute" in run(*launch(minke, "convert", shop, *accepted), cwd=folder)
    with started([sys.executable, ROOT / "examples/backend.py", "api"], "listening") as (_, backend):
        compiled = subprocess.run(
            launch(minke, "compile", shop, "-o", "shop.minke", "--no-cache",
                   "--backend", f"shop/api={loopback_address(backend)}"), cwd=folder, capture_output=True, text=True)
        assert compiled.returncode == 0, compiled.stderr
        serve = launch(prefix / "bin/minke-serve", "shop.minke", "--listen", "127.0.0.1:0", "--admin", "off")
        with started(serve, "ready", cwd=folder) as (_, log):
            answer = run("curl", "-s", "--noproxy", "*", "-H", "Host: shop.example.com", loopback_address(log) + "/api")
    assert answer == "api answers /api\n"
    return compiled.stderr, log


def check_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), f"{page.name}: {target}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name}: {target}#{anchor}"


def check_installed(prefix, folder):
    """On this machine, which has LLVM."""
    _, log = check_main_job(prefix, folder)
    assert "native matcher" in log
    for path in ("man/man1/minke-lint.1", "man/man1/minke-serve.1", "bash-completion/completions/minke",
                 "minke/schemas/lint.schema.json", "doc/minke-serve/notices/node-llhttp.txt"):
        assert (prefix / "share" / path).stat().st_size > 0
    assert (prefix / "bin/kubectl-minke").samefile(prefix / "bin/minke")
    pages = list((prefix / "share/doc/minke").rglob("*.md"))
    assert {"README.md", "CHANGELOG.md", "tutorial.md"} <= {page.name for page in pages}
    for page in pages:
        check_links(page)
