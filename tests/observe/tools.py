"""Reads what a gateway says of itself."""

import json
import re
from urllib.parse import urlencode

import jsonschema

from gateway.harness import wait_until
from support import ROOT


def admin(gateway, path, host="localhost", method="GET", **query):
    target = f"{path}?{urlencode(query)}" if query else path
    return gateway.get(target, listener="admin", host=host, method=method)


def conforming(value, name):
    path = ROOT / "schemas" / f"{name}.schema.json"
    schema = json.loads(path.read_text())
    jsonschema.Draft202012Validator(schema, resolver=jsonschema.RefResolver(path.as_uri(), schema)).validate(value)
    return value


def admin_json(gateway, path, **query):
    """An answer, checked against its schema."""
    answer = admin(gateway, path, **query)
    assert (answer.status, answer["content-type"]) == (200, "application/json"), answer
    return conforming(json.loads(answer.body), "admin-status" if path == "/status" else path[1:].replace("/", "-"))


class Scrape:
    def __init__(self, gateway):
        self.text = admin(gateway, "/metrics").body.decode()
        self.samples = [(name, dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', labels)), float(value))
                        for name, labels, value in re.findall(r"^(\w+)(\{.*\})? (\S+)$", self.text, re.MULTILINE)]

    def __call__(self, name, **labels):
        """The sum of the samples that have these labels, or None if there are none."""
        values = [value for each, its, value in self.samples if each == name and labels.items() <= its.items()]
        return sum(values) if values else None


def scrape_when(gateway, name, value, **labels):
    """A client can have its response a moment before the request is counted."""
    return wait_until(lambda: (scrape := Scrape(gateway))(name, **labels) == value and scrape, f"{name} to be {value}")


def otel(**variables):
    """A prefix for the gateway's command."""
    return ["env", *(f"OTEL_{name}={value}" for name, value in {"BSP_SCHEDULE_DELAY": 20, **variables}.items())]
