"""Each command's JSON follows its schema, and has no key that the schema leaves out."""

import json
import re

import jsonschema
import pytest

from route_samples import OTHER_KINDS, SHOP, UNDER_NGINX, valid
from support import ROOT, ingress

NGINX = " nginx.yaml --profile ingress-nginx"
OUTPUTS = {
    "lint": ["lint all.yaml", "lint" + NGINX],
    "lint-rules": ["lint --list-rules", "lint --explain unreachable-route"],
    "explain": ["explain shop.example.com/api/billing?q all.yaml", "explain kong.example.org/k all.yaml -X POST",
                "explain a/%zz all.yaml",
                *(f"explain {url}{NGINX}" for url in ("https://example.com/b", "m.test", "r.test/q", "r.test/r/x"))],
    "routes": ["routes all.yaml", "routes" + NGINX],
    "test": ["test cases.yaml all.yaml", "test cases.yaml" + NGINX],
    "diff": ["diff all.yaml wild.yaml", "diff nginx.yaml all.yaml --old-profile ingress-nginx"],
    "convert": ["convert all.yaml -o new", "convert -o other" + NGINX],
    "inspect": ["inspect all.minke"],
    "status": ["status all.yaml --publish-address 192.0.2.1 --publish-address example.com"],
}


def keys_in(value):
    if isinstance(value, dict):
        # The keys under these are the names of headers.
        return set(value).union(*(keys_in(inner) for key, inner in value.items() if not key.endswith("headers")))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def described_by(file):
    text = (ROOT / "schemas" / file).read_text()
    return keys_in(json.loads(text)).union(*map(described_by, set(re.findall(r"[\w-]+\.schema\.json", text))))


@pytest.mark.parametrize("path", sorted(ROOT.glob("schemas/*.json")), ids=lambda path: path.name)
def test_a_schema_is_one(path):
    jsonschema.Draft202012Validator.check_schema(json.loads(path.read_text()))


@pytest.mark.parametrize("name", OUTPUTS)
def test_the_schema_describes_all_of_the_output(minke, name):
    minke.write("all.yaml", *SHOP, OTHER_KINDS)
    minke.write("nginx.yaml", *UNDER_NGINX)
    minke.write("wild.yaml", ingress("wild", "Regex /.*a.{30} web"))
    minke.write("cases.yaml", {"cases": [{"url": url, "expect": {"backend": "api"}}
                                         for url in ("shop.example.com/api", "https://example.com/b", "m.test")]})
    minke("compile", "all.yaml", "-o", "all.minke", "--target", "portable")
    found = keys_in([valid(minke.json(*line.split()), name) for line in OUTPUTS[name]])
    assert found - described_by(f"{name}.schema.json") == set()
