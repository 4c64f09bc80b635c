"""A real API server on loopback, and its verdicts."""

import ast
import contextlib
import os
import re
import subprocess
from pathlib import Path

from cluster.controller import eventually
from support import ROOT, program

SCRIPT = ROOT / "tests/tools/kube-apiserver.sh"
FAULTS = "Invalid value|Required value|Unsupported value|Too long|Too many|Forbidden|Duplicate value"


class ApiServer:
    def __init__(self, folder):
        # The client of the server's own release: an older one earlier on PATH reads files differently.
        beside = Path(program("kube-apiserver")).with_name("kubectl")
        self.program = beside if beside.exists() else program("kubectl")
        self.kubeconfig = folder / "kubeconfig"
        self.cache = folder / "cache"

    def kubectl(self, *args, stdin="", check=True, cwd=None):
        done = subprocess.run([self.program, "--kubeconfig", self.kubeconfig, "--cache-dir", self.cache, *args],
                              input=stdin, capture_output=True, text=True, errors="replace", timeout=600, cwd=cwd)
        assert not check or done.returncode == 0, done.stderr
        return done

    def refusals(self, folder):
        """The complaint about each refused file of a folder. Files are called like case-12.yaml."""
        done = self.kubectl("create", "--dry-run=server", "--validate=strict", "-f", ".", check=False, cwd=folder)
        _, *parts = re.split(r"(case-\d+\.yaml)", done.stderr)
        complaints = {}
        for name, text in zip(parts[::2], parts[1::2]):
            complaints[name] = complaints.get(name, "") + text
        return complaints


def install_crds(server, *source):
    server.kubectl("create", *source)
    defined = set(server.kubectl("get", "crd", "-o", "jsonpath={.items[*].metadata.name}").stdout.split())
    # Discovery, by which kubectl finds a kind, follows some time after the kind is established.
    eventually(lambda: defined <= set(server.kubectl("api-resources", "-o", "name", check=False).stdout.split()))


def blamed_fields(complaint):
    unknown = [ast.literal_eval(name) for name in re.findall(r'unknown field ("(?:\\.|[^"])*")', complaint)]
    return set(unknown or re.findall(rf"([a-z][\w.\[\]/]*): (?:{FAULTS})", complaint))


def start_api_server(folder, **variables):
    """Another server may take a port first, and on a busy machine one gives up waiting for etcd."""
    command, env = [SCRIPT, "start", folder], {**os.environ, **variables}
    assert any(subprocess.run(command, env=env, stdout=subprocess.DEVNULL).returncode == 0 for _ in range(3))


@contextlib.contextmanager
def running_api_server(folder, **variables):
    for name in ("etcd", "kube-apiserver", "kubectl"):
        program(name)
    start_api_server(folder, **variables)
    try:
        yield ApiServer(folder)
    finally:
        subprocess.run([SCRIPT, "stop", folder], check=True)
