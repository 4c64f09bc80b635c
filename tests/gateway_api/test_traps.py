"""diff finds what another converter got wrong, between Ingresses and its Gateway API."""

import pytest

from support import shared


def compare(minke, name):
    old, new = (shared(f"corpus/migration/traps/{name}.{end}.yaml") for end in ("in", "i2g"))
    return minke.json("diff", old, new, status=1)


def summary(outcome):
    if outcome.get("location"):
        return f"{outcome['status']} {outcome['location']}"
    if outcome.get("shares"):
        total = sum(share["weight"] for share in outcome["shares"])
        return " ".join(f"{share['backend']['name']}:{100 * share['weight'] // total}" for share in outcome["shares"])
    if outcome["upstream"]:
        return f"{outcome['backend']['name']} {outcome['upstream']['path']}"
    return str(outcome["status"])


@pytest.mark.parametrize("name, url, old, new", [
    ("strip-prefix", "shop.example.com/api", "api /", "api /$2"),
    ("trailing-slash", "shop.example.com/docs", "301 ", "docs /docs"),
    ("redirects", "https://shop.example.com/old", "/landing?from=old", "301 "),
    ("redirects", "http://shop.example.com/", "/home", "308 https://"),
    ("redirects", "http://www.shop.example.com/", "308 ", "301 "),
    ("redirects", "http://lb.example.com/", "308 https://", "web /"),
    ("canary", "shop.example.com/", "web:90 web-next:10", "web:50 web-next:50"),
    ("default-backend", "blog.example.com/", "404", " /"),
    ("two-namespaces", "https://shop.example.com/api", "api /api", "web /api"),
])
def test_the_fault_is_among_the_changes(minke, name, url, old, new):
    changes = [(one["example"]["url"], summary(one["old"]), summary(one["new"]))
               for one in compare(minke, name)["changes"]]
    assert any(url in example and old in before and new in after for example, before, after in changes), changes


def test_lost_access_control_and_tls_are_settings(minke):
    assert {"access", "protocol"} <= {setting["cause"] for setting in compare(minke, "access")["settings"]}


@pytest.mark.parametrize("name", ["hostless-regex", "headers"])
def test_an_output_that_the_api_server_refuses(minke, name):
    done = minke("diff", *(shared(f"corpus/migration/traps/{name}.{end}.yaml") for end in ("in", "i2g")), status=1)
    assert "error[" in done.stderr and f"{name}.i2g.yaml" in done.stderr
