"""minke test, and its files of cases."""

import re
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml

from route_samples import AWKWARD, OTHER_KINDS, SHOP, UNDER_NGINX, valid
from support import ROOT, ingress

API = "https://shop.example.com/api/billing?x=1"


def run(minke, cases, *flags, status=None, objects=SHOP):
    text = cases if isinstance(cases, str) else {"cases": cases}
    return minke("test", minke.write("cases.yaml", text), minke.write("k8s/a.yaml", *objects), *flags, status=status)


@pytest.mark.parametrize("expect", [
    {"backend": "api"}, {"backend": "api:8000"}, {"backend": "shop/api"}, {"backend": "shop/api:8000"},
    {"object": "api"}, {"object": "shop/api"}, {"object": "Ingress/shop/api"}, {"path": "/api"},
    {"upstream": {"host": "shop.example.com", "path": "/api/billing", "query": "x=1"}}])
def test_a_true_expectation_passes(minke, expect):
    run(minke, valid({"cases": [{"url": API, "expect": expect}]}, "cases")["cases"], status=0)


@pytest.mark.parametrize("expect, key", [
    ({"backend": "api:80"}, "backend"), ({"backend": "billing/api"}, "backend"), ({"backend": "ap"}, "backend"),
    ({"object": "KongRoute/shop/api"}, "object"), ({"path": "/api/billing"}, "path"), ({"status": 200}, "status"),
    ({"upstream": {"host": "api"}}, "upstream.host"), ({"upstream": {"path": "/billing"}}, "upstream.path"),
    ({"upstream": {"query": ""}}, "upstream.query"), ({"location": "/x"}, "location"), ({"canary": "api"}, "canary")])
def test_a_false_expectation_fails(minke, expect, key):
    run(minke, [{"url": API, "expect": expect}], status=1)
    report = valid(minke.json("test", "cases.yaml", "k8s"), "test")
    assert [mismatch["key"] for mismatch in report["cases"][0]["mismatches"]] == [key]


def test_a_backends_status_cannot_be_expected(minke):
    assert "expect a backend" in run(minke, [{"url": API, "expect": {"status": 200}}], status=1).stdout


def test_a_backend_must_get_the_request_unless_a_status_is_expected(minke):
    case = {"url": "http://kong.example.org/k", "method": "POST", "expect": {"backend": "web"}}
    assert "status: expected none, got 426" in run(minke, [case], objects=[OTHER_KINDS], status=1).stdout
    case["expect"]["status"] = 426
    run(minke, [case], objects=[OTHER_KINDS], status=0)


def test_no_case_passes_on_an_unknown_or_refused_outcome(minke):
    nginx = "--profile", "ingress-nginx"
    run(minke, [{"url": "r.test/q", "expect": {"object": "r"}}], *nginx, objects=UNDER_NGINX, status=1)
    twins = [ingress("a", "Prefix /a a", "Prefix /a/ a")]
    assert "nginx refuses" in run(minke, [{"url": "a/", "expect": {"status": 404}}], *nginx, objects=twins,
                                  status=1).stdout
    minke("test", "--generate", "k8s", *nginx, status=1)


def test_the_manuals_example(minke):
    blocks = re.findall(r"```\w*\n(.*?)```", (ROOT / "docs/route-tests.md").read_text(), re.S)
    cases, report = (next(b for b in blocks if b.startswith(start)) for start in ("cases:", "FAIL"))
    valid(yaml.safe_load(cases), "cases")
    assert run(minke, cases, status=1).stdout == report


def test_coverage_counts_written_paths_that_can_be_reached(minke):
    run(minke, [{"url": API, "expect": {"backend": "api"}}], status=0)
    coverage = minke.json("test", "cases.yaml", "k8s", "--require-coverage", status=1)["coverage"]
    assert (coverage["routes"], coverage["covered"], coverage["dead"]) == (5, 1, 1)
    assert {route["path"] for route in coverage["uncovered"]} == {"/login", None, "/t/[0-9]+", "/status"}


@pytest.mark.parametrize("objects, profile", [
    (SHOP, "minke"), (SHOP, "kubernetes"), (SHOP, "ingress-nginx"), ([OTHER_KINDS], "minke"),
    (UNDER_NGINX[:2], "ingress-nginx"),
    ([ingress("no", f"Regex {AWKWARD} v", "Exact /a:b/%25/é x", "Exact /😀\u2028 w", "Regex  z")], "minke")])
def test_generated_cases_pass_and_cover_every_route(minke, objects, profile):
    flags = minke.write("k8s/a.yaml", *objects), "--profile", profile
    generated = minke("test", "--generate", *flags).stdout
    minke("test", minke.write("cases.yaml", generated), *flags, "--require-coverage")
    routes = [route for listed in minke.json("routes", *flags)["sets"] for route in listed["routes"]]
    cases = valid(yaml.safe_load(generated), "cases")["cases"]
    if profile != "ingress-nginx":
        assert len(cases) == sum(route["reach"] == "reachable" for route in routes)


def test_generated_cases_notice_a_change_and_outlive_a_renaming(minke):
    generated = minke("test", "--generate", minke.write("old.yaml", *UNDER_NGINX), "--profile", "ingress-nginx")
    assert "no case for" in generated.stderr
    run(minke, generated.stdout, "--profile", "ingress-nginx", objects=UNDER_NGINX, status=0)
    assert "upstream.path" in run(minke, generated.stdout, "--profile", "kubernetes", "--skip-invalid",
                                  objects=UNDER_NGINX, status=1).stdout
    generated = minke("test", "--generate", minke.write("old.yaml", ingress("old", "Prefix /a a"))).stdout
    run(minke, generated, objects=[ingress("new", "Prefix /a/ a")], status=0)


def test_junit(minke):
    cases = [{"name": AWKWARD, "url": API, "expect": {"backend": "<x>"}}, {"url": API, "expect": {"backend": "api"}}]
    suite = ElementTree.fromstring(run(minke, cases, "--format", "junit", status=1).stdout).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    failed, passed = suite.findall("testcase")
    assert failed.get("name").startswith(AWKWARD[:30]) and passed.get("name") == "GET " + API and len(passed) == 0
    assert failed.find("failure").get("message") == "backend: expected <x>, got shop/api:8000"
    assert "WINS" in failed.find("failure").text and "no case covers" in suite.find("system-out").text
    required = ElementTree.fromstring(run(minke, cases[1:], "--format", "junit", "--require-coverage", status=1).stdout)
    assert (required.get("tests"), len(required.findall(".//failure"))) == ("2", 1)


def test_a_failure_in_a_large_set_shows_only_the_routes_that_match(minke):
    many = ingress("a", *(f"Prefix /p{i} s{i}" for i in range(100)))
    shown = run(minke, [{"url": "example.com/p50", "expect": {"backend": "x"}}], objects=[many], status=1).stdout
    assert "WINS" in shown and shown.count("no match") == 1


@pytest.mark.parametrize("case, message, column", [
    ("{url: a/, expcet: {status: 404}}", 'did you mean "expect"?', 13),
    ("{url: a/, expect: {backnd: x}}", 'did you mean "backend"?', 22),
    ("{url: a/, expect: {upstream: {pth: /}}}", 'did you mean "path"?', 33),
    ("{url: a/, backend: x}", "indent it under expect", 13),
    ("{url: a/}", "expects nothing", 3),
    ("{url: a/, expect: {}}", "asserts nothing", 13),
    ("{url: a/, expect: }", "asserts nothing", 13),
    ("{url: a/, expect: {upstream: {}}}", "asserts nothing", 22),
    ("{url: a/, expect: {backend: }}", "backend has no value", 22),
    ("{url: a/, expect: {backend: ''}}", "backend has no value", 31),
    ("{url: a/, expect: {backend: {name: x}}}", "must be a string", 22),
    ("{url: a/, expect: {status: ok}}", "from 100 to 599", 30),
    ("{url: a/, expect: {status: 200, upstream: {path: /}}}", "both a status and an upstream", 35),
    ("{url: a/, expect: web}", "must be a map", 21),
    ("{expect: {status: 404}}", "has no url", 3),
    ("text", "must be a map", 3),
])
def test_a_wrong_case_is_refused_by_minke_and_by_the_schema(minke, case, message, column):
    done = run(minke, f"cases:\n- {case}\n", status=2)
    assert message in done.stderr and f"cases.yaml:2:{column}" in done.stderr and not done.stdout
    with pytest.raises(jsonschema.ValidationError):
        valid(yaml.safe_load(f"cases:\n- {case}\n"), "cases")


@pytest.mark.parametrize("text, message", [
    ("", "holds no case"), ("cases: []\n", "holds no case"), ("cases:\n", "holds no case"),
    ("case: []\n", 'did you mean "cases"?'), ("- url: a/\n", "must be a map"), ("cases: {url: a}\n", "must be a list"),
    ("cases: [\n", "cases.yaml:"), ("cases: [{url: /a, expect: {status: 404}}]\n", "names no valid host"),
    ("cases: [{url: a/, method: post, expect: {status: 404}}]\n", "not an HTTP method"),
    ("cases:\n- url: a/\n  expect: {status: 1}\n  expect: {status: 502}\n", "already given on line 3"),
    ("{apiVersion: v1, kind: Secret, data: {k: c2VjcmV0}}\n", "name the cases first"),
])
def test_a_wrong_file_is_refused(minke, text, message):
    errors = run(minke, text, status=2).stderr
    assert message in errors and "c2VjcmV0" not in errors


def test_a_file_as_people_save_it(minke):
    text = "\ufeff# ours\ncases:\n- &first {name: no, url: a.test/, expect: {status: '502'}}\n" \
           "- {<<: *first, name: 404}\n---\n---\ncases: [{url: b.test, expect: {status: 502}}]\n"
    assert "3 passed" in run(minke, text.replace("\n", "\r\n"), status=0).stdout


def test_where_the_cases_and_the_input_may_come_from(minke):
    cases = yaml.safe_dump({"cases": [{"url": API, "expect": {"backend": "api"}}]})
    minke("test", minke.write("k8s/cases.yaml", cases), minke.write("k8s/a.yaml", *SHOP).split("/")[0])
    minke("test", "-", "k8s", stdin=cases)
    minke("test", "k8s/cases.yaml", stdin=yaml.safe_dump_all(SHOP))
    minke("compile", "k8s", "-o", "a.minke", "--target", "portable")
    minke("test", "k8s/cases.yaml", "a.minke")
    piped = minke("test", "--generate", stdin=yaml.safe_dump_all(SHOP)).stdout
    assert minke("test", "--generate", "a.minke").stdout == piped
    for args, message in [((), "name a file of cases"), (("k8s",), "name the cases first"), (("-",), "not both"),
                          (("new.yaml", "k8s", "--generate"), "takes no CASES"),
                          (("k8s", "--generate", "--format", "json"), "no meaning")]:
        assert message in minke("test", *args, status=2).stderr
