"""lint's formats, exit statuses and help."""

import json
import re
import urllib.parse
import xml.etree.ElementTree as ElementTree

import jsonschema
import pytest

from lint_support import key_pair, schema, secret, tls
from support import ROOT, ingress

FORMATS = ["text", "json", "sarif", "junit", "github", "gitlab"]
NASTY = "<a>&\"'\x1b[31m\n::error::%0A,]]>{0}[x](y)\uffff\u202e"
NASTY_FILE = "a b,c:%<é>\n.yaml"


def flow(path, name="a"):
    return ("{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %s}, spec: {rules: [{http: {paths: [\n"
            "%s, pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 80}}}}]}}]}}\n"
            % (name, path))


def test_text_reads_as_documented(minke):
    minke.write("teams/api.yaml", ingress("shop/api", "Prefix /api web", host="shop.example.com"))
    minke.write("teams/billing.yaml", ingress("billing/invoices", "Prefix /api/billing invoices",
                                              host="shop.example.com"))
    done = minke("lint", "teams/")
    assert done.stdout == """\
warning[unreachable-route]: no request can reach this path
  --> teams/billing.yaml:11:15
   |
11 |       - path: /api/billing
   |               ^^^^^^^^^^^^
   = Ingress shop/api (teams/api.yaml:11) comes first by name, and its /api takes them all
   = try: minke explain http://shop.example.com/api/billing teams/
   = fix: set minke.org/priority: "1" on billing/invoices, or use --profile kubernetes

1 warning in 2 routes
"""
    assert done.stdout in (ROOT / "docs/lint.md").read_text()


@pytest.mark.parametrize("line, shown, carets", [
    ("{\tpath:\t/*", "{    path:    /*,", " " * 14 + "^^"),
    ("{path: /é/e\u0301/漢/*", "{path: /é/e\u0301/漢/*,", " " * 7 + "^" * 9),
    ("{" + " " * 100_000 + "path: /*", "..." + " " * 54 + "path: /*,", " " * 63 + "^^"),
], ids=["tabs", "accents", "long"])
def test_carets_stand_under_the_value(minke, line, shown, carets):
    lines = minke("lint", minke.write("in.yaml", flow(line))).stdout.splitlines()
    assert lines[3].startswith(" 2 | " + shown) and len(lines[3]) < 150
    assert lines[4] == "   | " + carets


def test_helm_output_names_its_template(minke):
    text = minke("lint", stdin="---\n# Source: shop/templates/ingress.yaml\n" + flow("{path: /*")).stdout
    assert "--> <stdin>:4:8" in text and "= rendered from shop/templates/ingress.yaml" in text


@pytest.fixture
def nasty(minke):
    minke.write(NASTY_FILE, json.dumps(ingress("a", "Regex /* web", annotations={"minke.org/priority": NASTY})))
    return lambda form: minke("lint", "./" + NASTY_FILE, "--format", form, status=1).stdout


@pytest.mark.parametrize("form", ["text", "sarif", "junit", "github"])
def test_no_control_character_gets_through(nasty, form):
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", nasty(form))


def test_json_keeps_the_text_as_it_is(nasty):
    first = json.loads(nasty("json"))["findings"][0]
    assert NASTY in first["message"] and first["file"] == "./" + NASTY_FILE


def test_sarif(nasty):
    log = json.loads(nasty("sarif"))
    [run] = log["runs"]
    assert log["version"] == "2.1.0" and [result["level"] for result in run["results"]] == ["error", "warning"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert re.fullmatch(r"[\w.%]+", uri, re.ASCII) and urllib.parse.unquote(uri) == NASTY_FILE
    assert r"{{0}}\[x\](y)" in run["results"][0]["message"]["text"]


def test_junit_fails_what_the_exit_status_fails(nasty, minke):
    suite = ElementTree.fromstring(nasty("junit")).find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert "<a>&\"'" in suite.find("testcase/failure").get("message")
    clean = minke("lint", minke.write("in.yaml", ingress("a", "Prefix / web")), "--format", "junit").stdout
    assert ElementTree.fromstring(clean).get("tests") == "1"


def test_github_has_one_command_for_each_finding(nasty):
    error, warning = nasty("github").splitlines()
    assert error.startswith("::error file=a b%2Cc%3A%25<é>\\n.yaml,line=1,") and "::error::%250A" in error
    assert warning.startswith("::warning ") and "%0Afix: " in warning


def test_gitlab_fingerprints_are_unique_and_outlive_moved_lines(minke):
    twice = ingress("a", "Regex /* web")
    twice["spec"]["rules"] += ingress("a", "Regex /* web", host="b.test")["spec"]["rules"]
    before, after = (json.loads(minke("lint", minke.write("in.yaml", *lead, twice), "--format", "gitlab").stdout)
                     for lead in ([], ["\n\n"]))
    assert before[0]["location"] == {"path": "in.yaml", "lines": {"begin": 10}} and before[0]["severity"] == "minor"
    assert before[0]["fingerprint"] != before[1]["fingerprint"]
    assert [issue["fingerprint"] for issue in before] == [issue["fingerprint"] for issue in after]


@pytest.mark.parametrize("form", FORMATS)
def test_no_output_holds_a_secrets_contents(minke, form):
    stored = secret("cert", key_pair("hidden.test")[0], key_pair()[1])
    items = [stored, ingress("a", "Prefix / web", tls=tls("cert")), stored]
    name = minke.write("one-line.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    done = minke("lint", name, "--format", form, status=1)
    assert "key-mismatch" in done.stdout and "hidden.test" not in done.stdout
    for value in stored["data"].values():
        assert not any(value[at:at + 12] in done.stdout + done.stderr for at in range(len(value) - 12))


@pytest.mark.parametrize("level, status", [("error", 0), ("warning", 1), ("note", 1), ("never", 0)])
def test_fail_on(minke, level, status):
    minke("lint", "--fail-on", level, stdin=flow("{path: /*"), status=status)


def test_empty_and_unreadable_inputs(minke):
    assert "--allow-empty" in minke("lint", stdin="a: 1\n", status=2).stderr
    assert minke.json("lint", "--allow-empty", status=0) == {"findings": [], "unread": []}
    minke("lint", stdin="apiVersion: v1\nkind: ConfigMap\n")
    minke("lint", "absent.yaml", status=2)


def test_a_bad_document_does_not_hide_the_next(minke):
    found = minke.json("lint", minke.write("in.yaml", "kind: [\n", ingress("a", "Regex /* web")), status=1)["findings"]
    assert [finding["rule"] for finding in found] == ["invalid-syntax", "glob-as-regex"]


def test_every_rule_is_listed_and_explained(minke):
    listed = minke.json("lint", "--list-rules")
    jsonschema.validate(listed, schema("lint-rules"))
    written = {(name, group.lower()) for path in (ROOT / "compiler").rglob("*.cc")
               for name, group in re.findall(r'\.name = "(.+?)",\s+\.group = Group::k(\w+)', path.read_text())}
    assert written == {(r["rule"], r["group"]) for r in listed["rules"] if r["group"] not in ("syntax", "schema")}
    assert "apiVersion: networking.k8s.io/v1" in minke("lint", "--explain", "unknown-kind").stdout
    assert "did you mean glob-as-regex?" in minke("lint", "--explain", "glob-as-regx", status=2).stderr


def test_the_page_of_rules_is_current(minke):
    generated = minke("lint", "--list-rules", "--format", "markdown").stdout
    assert generated == (ROOT / "docs/rules.md").read_text(), "run minke lint --list-rules --format markdown"
