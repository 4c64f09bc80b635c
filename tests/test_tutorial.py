"""The tutorial and the README's examples run as they are written, and print what they show."""

import contextlib
import os
import re
import shutil
import signal
import subprocess

from gateway.wire import free_port
from support import ROOT, git, program, with_minke

# A reader takes a moment after starting a server. This waits, for a minute at most, until each port takes connections.
WAIT_FOR = """
wait_for() {
  for port; do
    for _ in {1..1200}; do (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null && continue 2; sleep 0.05; done
    return 1
  done
}
"""


def blocks_in(text):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text)


def exchanges_in(session):
    """Each command of a console block, with the output that is shown for it."""
    return [entry.split("\n", 1) for entry in re.split(r"(?m)^\$ ", session)[1:]]


def test_the_tutorial_installs_this_version(minke):
    named = re.findall(r"minke-([\d.]+)-linux", (ROOT / "docs/tutorial.md").read_text())
    assert set(named) == {minke("--version").stdout.split()[1]}


def test_the_tutorial_ends_in_a_served_route(tmp_path):
    program("curl")
    moved = {port: str(free_port()) for port in ("3001", "3002", "8080", "9901")}
    page = re.sub("|".join(moved), lambda port: moved[port[0]], (ROOT / "docs/tutorial.md").read_text())

    # The first block unpacks the archive, which test_release.py covers. This takes the page's way for a checkout.
    script, shown = [WAIT_FOR, "set -e"], []
    for language, block in blocks_in(page)[1:]:
        if language == "console":
            for command, output in exchanges_in(block):
                script.append(f"{{ {command}; }} > {tmp_path}/output{len(shown)} || [ $? = 1 ]")
                shown.append(output)
        else:
            servers = re.findall(r"(?m)^.* &$", block)
            script += [block, "wait_for " + " ".join(port for port in moved.values() if port in "".join(servers))]
    script.append("wait")  # It ends only if the last step has stopped every server.

    environment = {**with_minke(), "examples": str(ROOT / "examples"), "no_proxy": "*"}
    with subprocess.Popen(["bash", "-c", "\n".join(script)], cwd=tmp_path, env=environment,
                          start_new_session=True) as shell:
        try:
            assert shell.wait(timeout=300) == 0
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert [(tmp_path / f"output{number}").read_text() for number in range(len(shown))] == shown
    assert shown[-1] == "invoices answers /api/billing/42\n"


def test_the_readme_shows_real_output(minke):
    def check(session):
        [(command, shown)] = exchanges_in(session)
        printed = minke(*command.split()[1:], status=None).stdout
        assert printed.startswith(shown.removesuffix("…\n")) if shown.endswith("…\n") else printed == shown, printed

    lint, diff, convert = (text for kind, text in blocks_in((ROOT / "README.md").read_text()) if kind == "console")
    shutil.copytree(ROOT / "examples/shop", minke.folder, dirs_exist_ok=True)
    check(lint)

    for step in (["init"], ["add", "."], ["commit", "-m", "Start"], ["branch", "origin/main"]):
        git(minke.folder, *step)
    billing = minke.folder / "billing.yaml"
    billing.write_text(billing.read_text().replace("metadata:", 'metadata:\n  annotations: {minke.org/priority: "1"}'))
    check(diff)

    guide = blocks_in((ROOT / "docs/migrating.md").read_text())
    minke.write("k8s/shop.yaml", next(text for kind, text in guide if kind == "yaml"))
    check(convert)
