#!/usr/bin/python3
"""Times `minke lint` and `minke diff --base` on a repository of overlays, beside kustomize on each in turn.

Runs alternate, and each figure is the least of its runs. Targets are judged on CPU time, with that of child processes,
so that more cores do not flatter minke. The exit status is 1 if one is missed.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MINKE = str(Path(os.environ.get("MINKE_BUILD", ROOT / "build")).absolute() / "minke")
OVERLAYS, APPLICATIONS, ROUNDS = 20, 10, 5


def make_repository(top: Path) -> None:
    sample = ROOT / "testdata/repositories/overlays/files"
    text = (sample / "base/ingress.yaml").read_text() + "---\n" + (sample / "base/workload.yaml").read_text()
    names = ["web", *(f"app{i}" for i in range(1, APPLICATIONS))]
    (top / "base").mkdir()
    for name in names:
        (top / f"base/{name}.yaml").write_text(text.replace("web", name).replace("shop", name))
    (top / "base/kustomization.yaml").write_text("resources:\n" + "".join(f"- {name}.yaml\n" for name in names))
    for i in range(OVERLAYS):
        shutil.copytree(sample / "overlays/staging", top / f"overlays/{i}")
        for file in (top / f"overlays/{i}").iterdir():
            file.write_text(file.read_text().replace("staging", f"site{i}"))
    for words in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a"]):
        subprocess.run(["git", *words], cwd=top, check=True, capture_output=True)
    patch = top / "overlays/0/host.yaml"
    patch.write_text(patch.read_text().replace("site0", "moved"))


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(top: Path, commands: list[list[str]], status: int) -> tuple[float, float]:
    cpu, wall = cpu_of_children(), time.perf_counter()
    for command in commands:
        done = subprocess.run(command, cwd=top, capture_output=True, text=True)
        assert done.returncode == status and "not read" not in done.stdout, done.stdout + done.stderr
    return cpu_of_children() - cpu, time.perf_counter() - wall


def main() -> int:
    jobs = {
        "kustomize on each in turn": ([["kustomize", "build", f"overlays/{i}"] for i in range(OVERLAYS)], 0, 1.0),
        "minke lint": ([[MINKE, "lint", "."]], 0, 1.2),
        "minke diff --base, one overlay changed": ([[MINKE, "diff", "--base", "HEAD", "."]], 1, 0.25),
    }
    with tempfile.TemporaryDirectory() as folder:
        make_repository(Path(folder))
        rounds = [[measure(Path(folder), commands, status) for commands, status, _ in jobs.values()]
                  for _ in range(ROUNDS)]
    best = [(min(cpu for cpu, _ in runs), min(wall for _, wall in runs)) for runs in zip(*rounds)]
    print("| job | s of CPU | s | CPU, to kustomize | time, to kustomize | target |\n" + "| --- " * 6 + "|")
    missed = False
    for (name, (_, _, target)), (cpu, wall) in zip(jobs.items(), best):
        print(f"| {name} | {cpu:.2f} | {wall:.2f} | {cpu / best[0][0]:.2f} | {wall / best[0][1]:.2f} | {target} |")
        missed |= cpu / best[0][0] > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
