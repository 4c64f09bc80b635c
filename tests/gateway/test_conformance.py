"""The Kubernetes Ingress conformance cases, against a running gateway."""

import json
import re
import ssl
from urllib.parse import urlsplit

import pytest
import yaml

from gateway.harness import TLS_FLAGS, echoed, service
from support import ingress, shared

USER_AGENT = "Go-http-client/1.1"
FEATURES = {"default_backend": 6, "host_rules": 6, "load_balancing": 1, "path_rules": 16}


def cases_of(feature):
    cases = map(json.loads, shared("cases/conformance/cases.jsonl").read_text().splitlines())
    return [case for case in cases if case["feature"] == feature]


def manifest(feature):
    return shared(f"cases/conformance/{feature}.yaml").read_text()


def send(stage, gateway, case):
    url = urlsplit(case["url"])
    if url.scheme == "https":
        trust = ssl.create_default_context(cafile=stage.folder / "tls/default/conformance-tls/tls.crt")
        client = gateway.connect_tls(url.hostname, context=trust)
    else:
        client = gateway.connect()
    return client.ask(url.path, f"User-Agent: {USER_AGENT}", method=case["method"], host=url.hostname)


def facts_about(case, got):
    """All that is true of an exchange, in the words of the cases' `also` lists."""
    seen = echoed(got)
    method, path, protocol = seen["line"].split(" ")
    present = [name for name in ("Content-Length", "Content-Type", "Date", "Server") if got[name]]
    facts = {f"response proto {got.line.split(' ')[0]}", f"response has {', '.join(present)}",
             f"backend sees method {method}", f"backend sees path {path}", f"backend sees proto {protocol}",
             f"backend sees User-Agent: {seen['fields']['user-agent']}", f"backend sees Host {seen['fields']['host']}"}
    if seen["fields"]["host"] == "127.0.0.1":
        facts.add("no host given: Host is the address of the proxy")
    if case["url"].startswith("https"):  # The handshake verified it.
        facts.add(f"certificate is valid for {urlsplit(case['url']).hostname}")
    return facts


@pytest.mark.parametrize("feature", FEATURES)
def test_feature(stage, feature):
    text, pods = manifest(feature), 10 if feature == "load_balancing" else 1
    names = set(re.findall(r"service:\s+name: ([\w-]+)", text))
    backends = {name: [stage.echo(f"{name}/{pod}") for pod in range(pods)] for name in names}
    services = [{**service(name, 8080), "spec": {"ports": [{"name": "http", "port": 8080}]}} for name in names]
    stage.certificate("conformance-tls", "foo.bar.com")
    artifact = stage.compile(text, *services, options=["--profile", "kubernetes"], **backends)
    gateway = stage.serve(artifact, *TLS_FLAGS, workers=2)
    assert len(cases_of(feature)) == FEATURES[feature]
    for case in cases_of(feature):
        got = send(stage, gateway, case)
        assert got.status == case["status"], case["name"]
        assert (echoed(got)["name"].split("/")[0] if got.status == 200 else None) == case["service"], case["name"]
        if pods > 1:
            # The case sends 100, in which a random choice misses a pod once in 3,800 runs.
            assert len({echoed(send(stage, gateway, case))["name"] for _ in range(200)}) == pods
        elif case["also"]:
            assert set(case["also"]) <= facts_about(case, got), case["name"]


def test_an_unknown_class_is_not_served(stage):
    text = manifest("ingress_class")
    rule = yaml.safe_load(text)["spec"]["rules"][0]
    artifact = stage.compile(text, ingress("ours", "Prefix / web"), web=stage.echo(),
                             options=["--profile", "kubernetes"])
    assert stage.serve(artifact).get(rule["http"]["paths"][0]["path"], host=rule["host"]).status == 404
