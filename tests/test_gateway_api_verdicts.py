"""Lint's verdict on objects of Gateway API, against Kubernetes 1.34 with the standard CRDs of release 1.6."""

import json
import os
import random

import pytest

from apiserver import blamed_fields, install_crds, running_api_server
from gateway_api_samples import SAMPLES, gateway_object, with_odd_values
from support import shared
from test_verdicts import agrees, records, refusals, write_cases

BACKEND = "backendRefs: [{name: web, port: 80}]"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    crds = shared("cases/gateway-api/crds")
    with running_api_server(tmp_path_factory.mktemp("kube")) as running:
        install_crds(running, "-f", crds)
        yield running


def test_recorded_verdicts(minke):
    cases = records(shared("cases/gateway-api/apiserver-verdicts.jsonl"))
    names = write_cases(minke, [case["manifest"] for case in cases])
    errors = refusals(minke, names)
    assert len(cases) == 150
    assert [case["name"] for name, case in zip(names, cases)
            if not agrees(errors[name], case["accepted"], case["fields"])] == []


def blames_the_same(errors, fields):
    """The server may say again, of a parent, what it has said of a value. Lint leaves values alone until their
    types are right, and says what is wrong with an address beside the rules that this hides from the server."""
    ours = {error["field"] for error in errors}
    if any(error["rule"] == "wrong-type" for error in errors):
        return ours <= fields or any(error["rule"] == "unknown-field" for error in errors)
    if any(field.startswith("spec.addresses") and field.endswith(".value") for field in fields):
        return bool(ours & fields)
    return ours <= fields and all(any(our.startswith(field) for our in ours) for field in fields)


def test_generated_objects_get_the_servers_verdict(minke, server):
    rng = random.Random(int(os.environ.get("SEED", 1)))
    count = int(os.environ.get("CASES", 600))
    texts = [json.dumps(sample) for sample in SAMPLES] + [with_odd_values(rng) for _ in range(count)]
    names = write_cases(minke, texts)
    complaints, errors = server.refusals(minke.folder), refusals(minke, names)
    assert not complaints.keys() & names[:len(SAMPLES)]
    assert 0.2 * count < len(complaints) < 0.8 * count, "the cases should fall on both sides"
    disagreements = [
        (name, complaints.get(name), [(error["field"], error["message"]) for error in errors[name]])
        for name in names
        if (name in complaints) != bool(errors[name])
        or not blames_the_same(errors[name], blamed_fields(complaints.get(name, "")))]
    assert not disagreements, "\n".join(map(str, disagreements))


def test_rare_shapes_get_the_servers_verdict(minke, server):
    """Chance seldom reaches these."""
    many = ", ".join(["{}"] * 64)
    rewrite = ("{name: web, port: 80, filters: [{type: URLRewrite, urlRewrite: "
               "{path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]}")
    route = gateway_object("HTTPRoute", "{}")
    objects = [gateway_object(kind, f"rules: [{{matches: [{many}]}}, {{matches: [{many}]}}{more}]")
               for kind in ("HTTPRoute", "GRPCRoute") for more in ("", ", {}", ", {matches: []}", ", {matches: [{}]}")]
    objects += [gateway_object("HTTPRoute", f"rules: [{{{matches} backendRefs: [{', '.join([rewrite] * count)}]}}]")
                for matches in ("", "matches: [],", "matches: [{}],", "matches: [{}, {}],") for count in (1, 2)]
    objects += [gateway_object("Gateway", "{gatewayClassName: a, listeners: [{name: a, port: 80, protocol: HTTP}], "
                                          f"infrastructure: {{labels: {{{'a' * length}/b: c}}}}}}")
                for length in (252, 253)]
    objects += [{**route, "status": status} for status in ({"parents": [{"controllerName": 1}]}, {"parent": []})]
    objects += [{**route, "metadata": {"name": "demo", "finalizers": [name]}} for name in ("keep", "a b")]
    names = write_cases(minke, [json.dumps(item) for item in objects])
    assert set(server.refusals(minke.folder)) == set(refusals(minke, names))


@pytest.mark.parametrize("kind, spec, field", [
    ("HTTPRoute", "rules: [{retry: {attempts: 3}}]", "spec.rules[0].retry"),
    ("HTTPRoute", "rules: [{filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP}}]}]",
     "spec.rules[0].filters[0].externalAuth"),
    ("HTTPRoute", "parentRefs: [{name: a, port: 80}, {name: a, port: 443}]", "spec.parentRefs"),
    ("GRPCRoute", "rules: [{sessionPersistence: {type: Cookie}}]", "spec.rules[0].sessionPersistence"),
    ("TCPRoute", f"{{useDefaultGateways: All, rules: [{{{BACKEND}}}]}}", "spec.useDefaultGateways"),
    ("Gateway", "{gatewayClassName: a, defaultScope: All, listeners: [{name: a, port: 80, protocol: HTTP}]}",
     "spec.defaultScope"),
])
def test_an_experimental_field_has_a_rule_of_its_own(minke, kind, spec, field):
    name = minke.write("in.yaml", gateway_object(kind, spec))
    assert [(error["rule"], error["field"]) for error in refusals(minke, [name])[name]] == [
        ("experimental-field", field)]
    minke.write(".minke.yaml", "rules: {experimental-field: off}\n")
    assert not refusals(minke, [name])


def test_an_experimental_field_hides_no_error(minke):
    spec = "{parentRefs: [{name: edge}], rules: [{retry: {attempts: 3}, backendRefs: [{name: web}]}]}"
    name = minke.write("in.yaml", gateway_object("HTTPRoute", spec))
    assert {error["rule"] for error in refusals(minke, [name])[name]} == {"experimental-field", "missing-field"}


def test_an_early_version_is_judged_by_its_own_rules(minke):
    spec = f"rules: [{{{BACKEND}}}, {{{BACKEND}}}]"
    name = minke.write("in.yaml", gateway_object("TCPRoute", spec, version="gateway.networking.k8s.io/v1alpha2"))
    assert [error["rule"] for error in refusals(minke, [name])[name]] == ["removed-api-version"]


def test_a_rule_on_a_list_points_at_the_entry(minke):
    name = minke.write("in.yaml", gateway_object(
        "Gateway", "{gatewayClassName: a, listeners: [{name: a, port: 80, protocol: TCP, hostname: b}]}"))
    [error] = refusals(minke, [name])[name]
    assert error["field"] == "spec.listeners"
    assert error["message"] == "a listener of protocol TCP may not have a hostname"
    assert (minke.folder / name).read_text().splitlines()[error["line"] - 1].strip() == "hostname: b"
