"""Finds what the tests need, runs minke, and writes small manifests."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MINKE_BUILD", ROOT / "build")).absolute()


def absent(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is absent, and CI needs it")
    pytest.skip(f"{what} is absent")


def shared(relative):
    """A path under ../shared, where other people's test files are kept."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        absent(f"../shared/{relative}")
    return path


def program(name):
    """A program that may not be installed, such as one from conda-forge."""
    return shutil.which(name) or absent(f"the program {name}")


def with_minke():
    """The environment, with the built programs on PATH."""
    return {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}


def git(folder, *args):
    command = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com", *args]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True).stdout


class Minke:
    """Runs the built program in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, status=0, stdin=None, env=None):
        """Runs a command, and checks its exit status unless that is None."""
        done = subprocess.run(
            [BUILD / "minke", *map(str, args)], cwd=self.folder, input=stdin or "",
            env={**os.environ, **(env or {})}, capture_output=True, text=True, timeout=300)
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def json(self, *args, status=None, **options):
        done = self(*args, "--format", "json", status=status, **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def write(self, name, *documents):
        """Writes objects or YAML texts as one file, and returns its name."""
        texts = [d if isinstance(d, str) else yaml.safe_dump(d, sort_keys=False) for d in documents]
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("---\n".join(texts))
        return name


def backend(service):
    """From "web" or "web:8080" or "web:http"."""
    name, _, port = service.partition(":")
    port = port or "80"
    return {"service": {"name": name, "port": {"number": int(port)} if port.isdigit() else {"name": port}}}


def ingress(name, *paths, host="example.com", default=None, annotations=None, labels=None, **spec):
    """An Ingress called "name" or "namespace/name". A path reads "Prefix /api web:8080"."""
    namespace, _, name = name.rpartition("/")
    metadata = {"name": name, "namespace": namespace, "annotations": annotations, "labels": labels}
    entries = []
    for path in paths:
        kind, rest = path.split(" ", 1)
        text, service = rest.rsplit(" ", 1)
        kind = "ImplementationSpecific" if kind == "Regex" else kind
        entries.append({"path": text, "pathType": kind, "backend": backend(service)})
    rule = {**({"host": host} if host else {}), **({"http": {"paths": entries}} if entries else {})}
    if rule:
        spec["rules"] = [rule]
    if default:
        spec["defaultBackend"] = backend(default)
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
            "metadata": {k: v for k, v in metadata.items() if v}, "spec": spec}
