#!/usr/bin/python3
"""Times `minke convert`, with its proof, beside lint on the same 10,000 Ingresses, and prints a table.

First: cmake --build build --target minke

Runs alternate, and each figure is the least of its runs. The target is judged on CPU time. The exit status is 1 if it
is missed, or if an Ingress is not proven the same.
"""

import sys
from pathlib import Path

import generate
from lint import BUILD, Row, lint, main

USUAL = [word for cause in ("odd-paths", "redirect-slash", "controller-endpoints", "tuning")
         for word in ("--accept", cause)]


def prepare(folder: Path) -> list[Row]:
    path = folder / "ingresses.yaml"
    generate.write_ingresses(path, 10_000)
    path.write_text(path.read_text().replace("ingressClassName: minke", "ingressClassName: nginx"))
    return [Row("convert 10,000 Ingresses of ingress-nginx", path, "lint of the same", lint(path), 6, None,
                [BUILD / "minke", "convert", path, *USUAL])]


if __name__ == "__main__":
    sys.exit(main(__doc__, prepare))
