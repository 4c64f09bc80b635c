#!/usr/bin/python3
"""Times `minke lint` beside programs that only parse the same file, and prints a table.

First: cmake --build build --target minke bench_parse

Runs alternate, and each figure is the least of its runs. Targets are judged on CPU time, summed over all
threads, so that more cores do not flatter minke. The exit status is 1 if one is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import generate

BUILD = Path(os.environ.get("MINKE_BUILD", Path(__file__).resolve().parent.parent / "build"))


@dataclass
class Cost:
    cpu: float
    wall: float
    mebibytes: float


def measure(command: list[str | Path]) -> Cost:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024)


def least(costs: tuple[Cost, ...]) -> Cost:
    return Cost(min(c.cpu for c in costs), min(c.wall for c in costs), min(c.mebibytes for c in costs))


def lint(path: Path) -> list[str | Path]:
    return [BUILD / "minke", "lint", "--fail-on", "warning", path]


def parse(path: Path) -> list[str | Path]:
    return [BUILD / "bench/bench_parse", path.suffix[1:], path]


@dataclass
class Row:
    title: str
    path: Path
    peer_name: str
    peer: list[str | Path]
    most_ratio: float
    most_mebibytes: int | None
    command: list[str | Path] | None = None  # In place of lint.

    def run(self, runs: int) -> bool:
        command = self.command or lint(self.path)
        ours, peer = map(least, zip(*[(measure(command), measure(self.peer)) for _ in range(runs)]))
        ratio = ours.cpu / peer.cpu
        met = ratio <= self.most_ratio and (not self.most_mebibytes or ours.mebibytes < self.most_mebibytes)
        target = f"{self.most_ratio}" + (f", {self.most_mebibytes} MiB" if self.most_mebibytes else "")
        print(f"| {self.title} | {ours.cpu:.2f} | {ours.wall:.2f} | {ours.mebibytes:.0f} | {self.peer_name} "
              f"| {peer.cpu:.2f} | {peer.wall:.2f} | {ratio:.2f} | {ours.wall / peer.wall:.2f} "
              f"| {target}: {'met' if met else 'MISSED'} |", flush=True)
        return met


def prepare(folder: Path) -> list[Row]:
    few, many, as_yaml, as_json = (folder / name for name in ("few.yaml", "many.yaml", "dump.yaml", "dump.json"))
    generate.write_ingresses(few, 10_000)
    routes = folder / "routes.yaml"
    generate.write_http_routes(routes, 10_000)
    generate.write_ingresses(many, 100_000)
    generate.write_dump(as_yaml, 100)
    generate.write_dump(as_json, 100)
    return [Row("10,000 Ingresses", few, "yaml-cpp events", parse(few), 1.3, 200),
            Row("100,000 Ingresses", many, "lint of 10,000", lint(few), 12, None),
            Row("10,000 HTTPRoutes", routes, "lint of 10,000 Ingresses", lint(few), 1.5, None),
            Row("100 MiB dump, YAML", as_yaml, "yaml-cpp events", parse(as_yaml), 0.7, 500),
            Row("100 MiB dump, JSON", as_json, "nlohmann parse", parse(as_json), 1, 500)]


def main(description: str | None, make_rows: Callable[[Path], list[Row]]) -> int:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    print("| input | CPU s | wall s | MiB | peer | its CPU s | its wall s | CPU ratio | wall ratio | target |")
    print("| --- " * 10 + "|")
    with tempfile.TemporaryDirectory() as folder:
        met = [row.run(runs) for row in make_rows(Path(folder))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(__doc__, prepare))
