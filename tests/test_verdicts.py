"""Lint's groups syntax and schema against Kubernetes 1.34: recorded verdicts, then a running server."""

import collections
import json
import random

import pytest
import yaml

import mutations
from apiserver import blamed_fields, install_crds, running_api_server
from support import ROOT, shared


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_api_server(tmp_path_factory.mktemp("kube")) as running:
        yield running


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def refusals(minke, files):
    """The errors that Kubernetes would give too, by file."""
    errors = collections.defaultdict(list)
    for finding in minke.json("lint", *files)["findings"]:
        if finding["severity"] == "error" and finding["group"] in ("syntax", "schema"):
            errors[finding["file"]].append(finding)
    return errors


def write_cases(minke, texts):
    names = [f"case-{number}.yaml" for number in range(len(texts))]
    for name, text in zip(names, texts):
        (minke.folder / name).write_bytes(text.encode())
    return names


def agrees(errors, accepted, fields):
    """The server names no field for a syntax or type error."""
    return accepted == (not errors) and (not fields or set(fields) == {error["field"] for error in errors})


def test_recorded_verdicts(minke):
    cases = records(ROOT / "testdata/apiserver-verdicts.jsonl")
    names = write_cases(minke, [case["manifest"] for case in cases])
    errors = refusals(minke, names)
    assert len(cases) == 195
    assert [case["name"] for name, case in zip(names, cases)
            if not agrees(errors[name], case["accepted"], case["fields"])] == []


def test_public_manifests(minke):
    corpus = shared("corpus")
    cases = records(corpus / "verdicts.jsonl")
    errors = refusals(minke, [corpus / case["file"] for case in cases])
    for case in cases:
        # Only Ingresses were judged, and one file has a broken IngressClass on purpose.
        found = [e for e in errors[str(corpus / case["file"])] if not (e["object"] or "").startswith("IngressClass/")]
        if case["verdict"] == "legacy-api":
            assert "removed-api-version" in {error["rule"] for error in found}, case["file"]
        else:
            fields = [field for ingress in case["ingresses"] for field in ingress["fields"]]
            assert agrees(found, case["verdict"] != "rejected", fields), case["file"]


@pytest.mark.parametrize("make", [mutations.with_odd_values, mutations.with_odd_scalar, mutations.with_odd_syntax])
def test_generated_manifests_get_the_servers_verdict(minke, server, make):
    rng = random.Random(1)
    texts = [make(rng) for _ in range(300)]
    names = write_cases(minke, texts)
    complaints, errors = server.refusals(minke.folder), refusals(minke, names)
    assert 20 < len(complaints) < 280, "the cases should fall on both sides"
    for name, text in zip(names, texts):
        complaint = complaints.get(name)
        assert agrees(errors[name], complaint is None, blamed_fields(complaint or "")), (text, complaint, errors[name])


KONG, APIM, OURS = "k8s.cdiscount.com/v1alpha1", "apim.cdiscount.com/v1alpha1", "minke.org/v1alpha1"
PATH_MAP = {"a.example.com": [{"url": "/a/*", "service": {"name": "web", "namespace": "default", "port": "http"}}]}
# A valid spec, a status with the value that a column shows, and changes that each make the spec invalid.
CUSTOM_KINDS = [
    (KONG, "KongService", {"serviceName": "web", "path": "/a%20b/", "retries": 0, "readTimeout": 5},
     {"kongStatus": "Registered", "createdAt": 1714564800000},
     [{"serviceName": None}, {"serviceName": "Web"}, {"path": "/a//b"}, {"retries": -1}, {"host": "a"}]),
    (APIM, "KongService", {"protocol": "http", "host": "web.default", "port": 8080}, {"url": "web.default:8080/"},
     [{"host": None}, {"port": 65536}, {"protocol": "https"}]),
    (KONG, "KongRoute", {"kongServiceName": "web", "hosts": ["*.a.com", "a.*"], "paths": ["/", "/a/\\d+"]},
     {"kongStatus": "Unregistered", "serviceIdRef": "x"},
     [{"hosts": []}, {"hosts": ["a*b"]}, {"paths": ["a"]}, {"methods": ["get"]}, {"protocols": ["tcp"]}]),
    (APIM, "KongRoute", {"service": "web", "methods": ["GET"], "stripPath": False}, {"kongStatus": "Registered"},
     [{"methods": None}, {"stripPath": "no"}]),
    (OURS, "IngressPoint", {"host": "a.example.com", "tlsMode": "Termination", "secret": "cert", "pathMap": PATH_MAP},
     {"address": "192.0.2.1", "loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}},
     [{"type": "network"}, {"secret": None}, {"tlsMode": "Passthrough", "secret": None}, {"port": 1},
      {"type": "l4", "pathMap": None, "host": None}, {"type": "l4", "pathMap": None, "tlsMode": None, "port": 1}]),
    (OURS, "Claim", {"class": "edge", "address": "192.0.2.1:80"}, {"address": "192.0.2.1:80"},
     [{"class": None}, {"address": "example.com"}]),
]


@pytest.fixture(scope="module")
def server_with_crds(server):
    install_crds(server, "-k", ROOT / "schemas/crds")
    return server


@pytest.mark.parametrize("version, kind, spec, status, faults", CUSTOM_KINDS,
                         ids=[f"{kind}.{version}" for version, kind, *_ in CUSTOM_KINDS])
def test_crds_agree_with_lint_and_keep_status(minke, server_with_crds, version, kind, spec, status, faults):
    kubectl = server_with_crds.kubectl
    specs = [{key: value for key, value in {**spec, **fault}.items() if value is not None} for fault in [{}] + faults]
    names = write_cases(minke, [
        yaml.safe_dump({"apiVersion": version, "kind": kind, "metadata": {"name": "demo"}, "spec": s}) for s in specs])
    assert set(server_with_crds.refusals(minke.folder)) == set(refusals(minke, names)) == set(names[1:])

    resource = f"{kind.lower()}s.{version.partition('/')[0]}"
    kubectl("apply", "-f", minke.folder / names[0])
    kubectl("patch", resource, "demo", "--subresource=status", "--type=merge", "-p", json.dumps({"status": status}))
    assert next(iter(status.values())) in kubectl("get", resource).stdout
    stored = kubectl("get", resource, "-o", "yaml", "--show-managed-fields").stdout
    assert yaml.safe_load(stored)["items"][0]["status"] == status
    assert not refusals(minke, [minke.write("stored.yaml", stored)])
