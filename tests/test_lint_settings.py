"""Suppressions, baselines and .minke.yaml."""

import json
import re

import jsonschema
import pytest
import yaml

from lint_support import lint, rules, schema
from support import ROOT, Minke, ingress

GLOB = ingress("a", "Regex /a/* web")
TWO_GLOBS = yaml.safe_dump(ingress("a", "Regex /a/* web", "Regex /b/* web"), sort_keys=False)


@pytest.mark.parametrize("old, new, left", [
    ("/a/*", "/a/*  # minke: ignore glob-as-regex", "b c"),
    ("      - path: /b", "      # minke: ignore tls, glob-as-regex -- it is meant\n\n      - path: /b", "a c"),
    ("      paths:", "      # minke: ignore routing\n      paths:", "c"),
    ("apiVersion", "# minke: ignore glob-as-regex\napiVersion", "c"),
    ("spec:", "spec: # minke: ignore-file glob-as-regex", ""),
    ("  name: a", "  name: a\n  annotations: {minke.org/ignore: 'tls,glob-as-regex'}", "c"),
    ("/a/*", "/a/*  # minke: ignore missing-service", "a b c"),
    ("kind:", "# minke: ignore glob-as-regex\nkind:", "a b c"),
])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_suppression_covers_its_place_and_no_more(minke, old, new, left, newline):
    found = lint(minke, TWO_GLOBS.replace(old, new).replace("\n", newline), ingress("c", "Regex /c/* web"))
    assert " ".join(finding["message"][2] for finding in found) == left


def test_a_misspelt_suppression_is_reported(minke):
    found = lint(minke, TWO_GLOBS.replace("/a/*", "/a/* # minke: ignore glob-as-regx"))
    assert rules(found) == ["glob-as-regex", "invalid-suppression", "glob-as-regex"]
    assert found[1]["notes"] == ['did you mean "glob-as-regex"?']


class TestBaseline:
    @pytest.fixture(autouse=True)
    def accepted(self, minke):
        minke("lint", minke.write("old.yaml", TWO_GLOBS + "kind: Ingress\n"), "--write-baseline", "known.json")

    def test_it_fits_its_schema(self, minke):
        written = json.loads((minke.folder / "known.json").read_text())
        jsonschema.validate(written, schema("baseline"))
        assert sorted(rules(written["findings"])) == ["duplicate-key", "glob-as-regex", "glob-as-regex"]

    def test_it_survives_moved_lines_paths_and_files(self, minke):
        moved = ingress("a", "Exact /new web", "Regex /b/* web", "Regex /a/* web")
        text = yaml.safe_dump(moved, indent=4).replace("/a/*", '"/a/*"') + "kind: Ingress\n"
        assert lint(minke, "# A comment.\n", text, flags=["--baseline", "known.json", "--fail-on", "note"],
                    status=0) == []

    def test_new_findings_are_reported(self, minke):
        grown = ingress("a", "Regex /a/* web", "Regex /c/* web")
        grown["spec"]["rules"] += ingress("a", "Regex /a/* web", host="b.test")["spec"]["rules"]
        found = lint(minke, grown, ingress("b", "Regex /b/* web"), flags=["--baseline", "known.json"])
        assert [finding["message"][2] for finding in found] == ["c", "a", "b"]

    @pytest.mark.parametrize("text", ["", "[]", "{", '{"version": 2, "findings": []}',
                                      '{"version": 1, "findings": [1]}'])
    def test_a_damaged_one_is_refused(self, minke, text):
        done = minke("lint", "old.yaml", "--baseline", minke.write("bad.json", text), status=2)
        assert "bad.json is no baseline" in done.stderr

    def test_a_merge_conflict_is_located(self, minke):
        done = minke("lint", "old.yaml", "--baseline", minke.write("bad.json", "{\n<<<<<<< HEAD\n"), status=2)
        assert "line 2, column 1" in done.stderr


class TestSettings:
    def test_severities(self, minke):
        minke.write(".minke.yaml", "rules:\n  routing: off\n  glob-as-regex: error\n")
        found = lint(minke, GLOB, ingress("b", "Regex /( web"), status=1)
        assert [(finding["rule"], finding["severity"]) for finding in found] == [("glob-as-regex", "error")]
        assert lint(minke, GLOB, flags=["--severity", "glob-as-regex=off"]) == []
        lint(minke, GLOB, flags=["--no-config"], status=0)

    def test_defaults_reach_every_command_and_yield_to_flags(self, minke):
        minke.write(".minke.yaml", "\ufeffprofile: kubernetes  # As before.\r\nclass: [edge]\r\nformat: github\r\n")
        name = minke.write("in.yaml", ingress("a", "Prefix / web", "Prefix /api api", ingressClassName="edge"),
                           ingress("b", "Prefix / other"))
        assert "default/api:80" in minke("explain", "example.com/api", name).stdout.splitlines()[0]
        assert minke.json("explain", "example.com/api", name, "--profile", "minke")["backend"]["name"] == "web"
        assert minke.json("explain", "example.com/", name, "--class", "minke")["backend"]["name"] == "other"
        assert minke("lint", name).stdout == ""
        assert minke("lint", name, "--profile", "minke").stdout.startswith("::warning ")

    def test_paths_are_relative_to_the_file(self, minke):
        root = minke.folder / "re[p]o"
        for name in ("k8s/old/a.yaml", "k8s/b.draft.yaml", "k8s/k8s/old/c.yaml", "k8s/d.yaml", "k8s/e.yaml"):
            letter = name.split("/")[-1][0]
            minke.write(f"{root}/{name}", ingress(letter, "Regex /* web", host=f"{letter}.test"))
        minke("lint", root / "k8s/d.yaml", "--write-baseline", root / "known.json")
        minke.write(f"{root}/.minke.yaml", "exclude: [k8s/old, '*.draft.yaml']\nbaseline: known.json\n")
        for found in (Minke(root / "k8s").json("lint", ".", "--exclude", "e.yaml"),
                      minke.json("lint", root, "--config", root / ".minke.yaml", "--exclude", "e.yaml")):
            assert [finding["object"] for finding in found["findings"]] == ["Ingress/default/c"]

    @pytest.mark.parametrize("text, message", [
        ("profil: minke", '1:1: there is no setting "profil"; did you mean "profile"?'),
        ("\nprofile: kubernets",
         '2:10: profile takes one of minke, kubernetes, ingress-nginx, traefik, traefik-nginx, '
         'not "kubernets"; did you'),
        ("rules:\n  missing-servce: off", '2:3: there is no rule or group "missing-servce"; did you mean'),
        ("rules: {tls: warn}", "1:9: tls takes off, note, warning or error"),
        ("rules: [tls]", "rules takes a map"),
        ("profile: [minke]", "profile takes one string"),
        ("skip-invalid: maybe", "1:15: skip-invalid takes true or false"),
        ("host-owner: example.com", "1:13: host-owner: "),
        ("class: a\nclass: b", "2:1: class is also set on line 1"),
        ("class: [a", ".minke.yaml:"),
        ("- a", "settings are a map"),
    ])
    def test_a_mistake_is_located(self, minke, text, message):
        minke.write(".minke.yaml", text + "\n")
        assert message in minke("lint", minke.write("in.yaml", GLOB), status=2).stderr

    def test_an_empty_file_is_fine_and_a_missing_one_is_not(self, minke):
        minke.write(".minke.yaml", "# Nothing yet.\n")
        lint(minke, GLOB, status=0)
        minke("lint", "in.yaml", "--config", "absent.yaml", status=2)

    def test_the_schema_and_the_manual_have_every_setting(self, minke):
        minke.write(".minke.yaml", "zzzzzz: 1\n")
        known = minke("lint", status=2).stderr.split("the settings are ")[1].strip().split(", ")
        page = (ROOT / "docs/configuration.md").read_text()
        assert known == list(schema("config")["properties"]) and all(f"`{key}`" in page for key in known)
        example = re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
        jsonschema.validate(yaml.safe_load(example), schema("config"))
        minke.write(".minke.yaml", example)
        minke("lint", minke.write("in.yaml", GLOB), "--write-baseline", "known.json")
