#!/usr/bin/python3
"""Times compile, lint and diff on large tables, and prints each figure beside its target.

    scaling.py [compile] [prove] [--minke PROGRAM]

Build the targets minke and bench_reach first.
"""

import argparse
import random
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from generate import WORDS

PATHS_PER_INGRESS = 10


@dataclass(order=True)
class Cost:
    cpu: float
    wall: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s of CPU)"


def manifests(routes: int, hosts: int, regex_every: int = 0, edited: bool = False) -> str:
    """No two hosts have the same paths. The edit renames one path, halfway down."""
    generator = random.Random(1)
    lines = []
    for number in range(routes):
        group = number // PATHS_PER_INGRESS
        if number % PATHS_PER_INGRESS == 0:
            lines.append(f"---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: app{group}\n"
                         f"  namespace: team{group % 20}\nspec:\n  rules:\n  - host: h{group % hosts}.example.com\n"
                         "    http:\n      paths:")
        path, kind = f"/{generator.choice(WORDS)}{number}/{generator.choice(WORDS)}", "Prefix"
        if edited and number == routes // 2:
            path += "/v2"
        if regex_every and number % regex_every == 1:
            path, kind = path + "/[^/]+/x$", "ImplementationSpecific"
        lines.append(f"      - path: {path}\n        pathType: {kind}\n        backend:\n          service:\n"
                     f"            name: app{group}\n            port:\n              number: 80")
    return "\n".join(lines) + "\n"


class Runner:
    def __init__(self, minke: Path, folder: Path) -> None:
        self.minke = minke.resolve()
        self.folder = folder

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def run(self, *args: str, status: int = 0) -> Cost:
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([self.minke, *args], cwd=self.folder, capture_output=True, text=True)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode != status:
            raise SystemExit(f"minke {' '.join(args)}: exit {done.returncode}\n{done.stdout[:999]}{done.stderr[:999]}")
        return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall)

    def best(self, *args: str, status: int = 0) -> Cost:
        return min(self.run(*args, status=status) for _ in range(5))

    def proof_seconds(self, name: str) -> float:
        command = [str(self.minke.parent / "bench/bench_reach"), name]
        return min(float(subprocess.check_output(command, cwd=self.folder)) for _ in range(5))

    def compile(self, text: str, cache: str) -> Cost:
        return self.run("compile", self.write("in.yaml", text), "-o", "out.minke", "--cache-dir", cache)


def measure_compile(runner: Runner) -> None:
    for hosts in (1000, 1):
        small = runner.compile(manifests(1000, max(1, hosts // 10)), f"small{hosts}")
        cold = runner.compile(manifests(10_000, hosts), f"cache{hosts}")
        edit = runner.compile(manifests(10_000, hosts, edited=True), f"cache{hosts}")
        print(f"compile, 10,000 routes on {hosts} hosts")
        print(f"  cold               {cold}; target 5 s")
        print(f"  one route changed  {edit}; target 1 s")
        print(f"  beside 1,000       {cold.cpu / small.cpu:.1f} times the CPU; target 12")


def measure_prove(runner: Runner) -> None:
    for hosts, regex_every in ((1000, 0), (1, 0), (1000, 10), (1, 10)):
        old = runner.write("old.yaml", manifests(10_000, hosts, regex_every))
        new = runner.write("new.yaml", manifests(10_000, hosts, regex_every, edited=True))
        lint = runner.best("lint", old)
        proofs = runner.proof_seconds(old)
        diff = runner.best("diff", old, new, status=1)
        print(f"10,000 routes on {hosts} hosts, {100 // regex_every if regex_every else 0}% regexes: lint takes {lint}")
        print(f"  its proofs add     {proofs / (lint.cpu - proofs):.0%} to its CPU; target 50%")
        print(f"  diff               {diff.cpu / lint.cpu:.2f} times its CPU; target 2.5")


def main() -> None:
    parts = {"compile": measure_compile, "prove": measure_prove}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--minke", type=Path, default=Path(__file__).parent.parent / "build/minke")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(parts):
        parser.error("a part is compile or prove")
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts:
            parts[part](Runner(arguments.minke, Path(folder)))


if __name__ == "__main__":
    main()
