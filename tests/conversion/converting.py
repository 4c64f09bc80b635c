"""Runs minke convert, and asks both sides about requests."""

import json
from dataclasses import dataclass

import yaml

from route_samples import NGINX
from support import ingress

USUAL = [word for cause in ("odd-paths", "redirect-slash", "controller-endpoints", "tuning")
         for word in ("--accept", cause)]


def nginx(name, *paths, tls=None, notes=None, **options):
    """An Ingress of ingress-nginx. A key of `notes` gets that controller's prefix, unless it has one."""
    annotations = {(key if "/" in key else NGINX + key): value for key, value in (notes or {}).items()}
    if tls:
        options["tls"] = [{"hosts": [options.get("host", "example.com")], "secretName": tls}]
    return ingress(name, *paths, annotations=annotations, ingressClassName="nginx", **options)


@dataclass
class Converted:
    text: str
    report: dict
    status: int

    @property
    def verdicts(self):
        """By the object's name, such as "differs letter-case"."""
        return {one["object"].split("/")[2]: " ".join([one["verdict"], *one["causes"]])
                for one in self.report["objects"]}

    def of_kind(self, kind):
        return [one for one in yaml.load_all(self.text, yaml.CSafeLoader) if one["kind"] == kind]


def convert_file(minke, source, *flags):
    """Leaves the result in new.yaml."""
    done = minke("convert", source, *USUAL, "--format", "json", *flags, status=None)
    assert done.returncode in (0, 1), done.stderr
    (minke.folder / "new.yaml").write_text(done.stdout)
    return Converted(done.stdout, json.loads(done.stderr[done.stderr.index('{\n  "objects"'):]), done.returncode)


def convert(minke, *objects, flags=()):
    return convert_file(minke, minke.write("old.yaml", *objects), *flags)


def outcomes(minke, side, requests, *flags):
    """A request is a URL, or the keys of a case."""
    cases = [{**({"url": one} if isinstance(one, str) else one), "expect": {"status": 599}} for one in requests]
    (minke.folder / "asked.json").write_text(json.dumps({"cases": cases}))
    return [case["outcome"] for case in minke.json("test", "asked.json", side, *flags)["cases"]]


def summary(outcome):
    if outcome.get("closed"):
        return "closed"
    if not outcome["upstream"]:
        return f"{outcome['status']} {outcome.get('location', '')}".strip()
    shares = outcome.get("shares", [])
    total = sum(share["weight"] for share in shares)
    split = " ".join(f"{share['backend']['name']}:{100 * share['weight'] // total}" for share in shares)
    return f"{split or outcome['backend']['name']} {outcome['upstream']['path']}"


def fates(minke, *requests):
    return [summary(outcome) for outcome in outcomes(minke, "new.yaml", requests)]
