"""Files and folders as they are in real repositories."""

import json

import pytest
import yaml

from support import ingress

GOOD = ingress("good", "Prefix /café web")
BAD = ingress("Bad", "Prefix / web")
HEAD = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: a}\n"
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"


def findings(minke, *args, **options):
    return [f for f in minke.json("lint", *args, **options)["findings"] if f["group"] in ("syntax", "schema")]


def errors(minke, *args, **options):
    return [(f["file"], f["rule"]) for f in findings(minke, *args, **options) if f["severity"] == "error"]


@pytest.mark.parametrize("dump", [lambda m: yaml.safe_dump(m, allow_unicode=True),
                                  lambda m: json.dumps(m, indent="\t", ensure_ascii=False)], ids=["yaml", "json"])
@pytest.mark.parametrize("encoding, ending", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_file_reads_the_same_however_it_was_saved(minke, dump, encoding, ending):
    text = dump(ingress("a", "Exact /café//x web"))
    clean = findings(minke, minke.write("my file.yaml", text))
    (minke.folder / "my file.yaml").write_bytes(text.replace("\n", ending).encode(encoding))
    assert '"/café//x"' in clean[0]["message"]
    assert findings(minke, "my file.yaml") == clean


@pytest.mark.parametrize("mark", ["\r", "\x85", "\u2028", "\u2029"], ids=ascii)
def test_only_a_line_feed_ends_a_line_of_a_place(minke, mark):
    text = ("apiVersion: networking.k8s.io/v1\r\nkind: Ingress\n"
            f"metadata: {{name: a, annotations: {{note: 'pasted{mark} é{mark} text'}}, odd: 1}}\n"
            "extra: 1\nmore: 1  # minke: ignore unknown-field\n---\n"
            f"a: 'b{mark} c'\nd: e: f\n")
    (minke.folder / "a.yaml").write_bytes(text.encode())
    lines = text.split("\n")
    assert [lines[f["line"] - 1][f["column"] - 1:] for f in findings(minke, "a.yaml")] == ["odd: 1}", "extra: 1", ": f"]


@pytest.mark.parametrize("version, kind, refused", [
    ("k8s.io/v1", "Ingress", True), ("gateway.networking.k8s.io/v1", "Ingress", True),
    ("networking.kubernetes.io/v1", "IngressClass", True), ("networking.k8s.io/v1", "Ｉｎｇｒｅｓｓ", True),
    ("cluster.x-k8s.io/v1", "Ingress", False), ("example.k8s.io/v1", "Claim", False)])
def test_a_type_that_no_server_can_have_is_a_near_miss(minke, version, kind, refused):
    minke.write("a.yaml", GOOD | {"apiVersion": version, "kind": kind})
    assert errors(minke, "a.yaml") == [("a.yaml", "unknown-kind")] * refused


def test_latin_1_matters_only_in_a_value(minke):
    (minke.folder / "a.yaml").write_bytes(("# é\n" + yaml.safe_dump(GOOD, allow_unicode=True)).encode("latin-1"))
    assert [(f["rule"], f["field"]) for f in findings(minke, "a.yaml")] == [
        ("invalid-encoding", "spec.rules[0].http.paths[0].path")]


def test_a_folder_is_searched_and_other_files_are_passed_over(minke):
    for name in ("k8s/a.yml", "k8s/deep/b.YAML", "k8s/c.txt", "k8s/.git/d.yaml", "k8s/node_modules/e.yaml"):
        minke.write(name, BAD)
    minke.write("k8s/tsconfig.json", '{"a": 1, // comment\n "b": ["c": 2}')
    minke.write("k8s/values.yaml", "ingress: {enabled: true}\nkind: Ingress\n")
    minke.write("k8s/playbook.yaml", "- hosts: all\n")
    assert errors(minke, "k8s") == [("k8s/a.yml", "invalid-value"), ("k8s/deep/b.YAML", "invalid-value")]


ONTO = [["lint"], ["diff"], ["routes"], ["status"], ["explain", "example.com/café"]]


@pytest.mark.parametrize("command", ONTO, ids=lambda words: words[0])
@pytest.mark.parametrize("dump, advice", [
    ("", "--allow-empty"), ("error: You must be logged in\n", "--allow-empty"),
    ('{"apiVersion": "v1", "kind": "List", "items": [{"kind": "Serv', "minke dump")])
def test_a_failed_dump_is_no_empty_cluster(minke, command, dump, advice):
    words = [*command, minke.write("a.yaml", GOOD), "--onto", minke.write("dump.yaml", dump)]
    assert advice in minke(*words, status=2).stderr
    assert (minke(*words, "--allow-empty", status=None).returncode == 2) == (advice == "minke dump")


def test_lint_says_what_it_cannot_parse_of_the_state(minke):
    minke.write("state.yaml", GOOD, "a: [\n")
    assert "state.yaml:" in minke("lint", minke.write("a.yaml", GOOD), "--onto", "state.yaml").stderr


def test_an_excluded_dump_is_a_state_and_no_input(minke):
    minke.write(".minke.yaml", {"exclude": ["dumps/", "*.old.yaml"]})
    minke.write("dumps/prod.yaml", ingress("first", "Prefix / web"))
    minke.write("dumps/prod.old.yaml", ingress("a", "Prefix / web"))
    minke.write("a.yaml", GOOD)
    for state in ("dumps/prod.yaml", "dumps"):
        assert minke.json("explain", "example.com/café", ".", "--onto", state)["route"]["file"] == "dumps/prod.yaml"
    assert "left out by --exclude" in minke("lint", "dumps/prod.yaml", status=2).stderr


def test_an_exclusion_cannot_be_taken_back(minke):
    minke.write(".minke.yaml", {"exclude": ["k8s/", "!k8s/a.yaml"]})
    assert ".minke.yaml:3:3: exclude cannot" in minke("lint", minke.write("a.yaml", GOOD), status=2).stderr


def test_a_file_is_read_once_by_whatever_path(minke):
    minke.write("k8s/a.yaml", BAD)
    (minke.folder / "k8s/link.yaml").symlink_to("a.yaml")
    (minke.folder / "k8s/loop").symlink_to("..")
    assert errors(minke, "k8s", "k8s/a.yaml", "./k8s/../k8s") == [("k8s/a.yaml", "invalid-value")]


@pytest.mark.parametrize("text", ["a: [\n---\n" + yaml.safe_dump(BAD), '{"a": "b" "c"}\n' + json.dumps(BAD)])
def test_a_bad_document_hides_nothing_in_the_next(minke, text):
    assert errors(minke, "-", stdin=text) == [("<stdin>", "invalid-syntax"), ("<stdin>", "invalid-value")]


def test_what_kubectl_drops_in_silence_is_a_warning(minke):
    text = yaml.safe_dump(GOOD)
    minke.write("a.yaml", text + "apiVersion: apps/v1\nkind: Deployment\n", text + "...\nmore: 1\n", text + text)
    assert [(f["rule"], f["severity"]) for f in findings(minke, "a.yaml")] == [
        ("duplicate-key", "warning"), ("ignored-text", "warning")] + [("duplicate-key", "warning")] * 4


def test_a_stray_document_is_an_error_only_beside_objects(minke):
    minke.write("a.yaml", "note: of no kind\n", GOOD)
    minke.write("b.yaml", "note: of no kind\n")
    assert errors(minke, "a.yaml", "b.yaml") == [("a.yaml", "unknown-kind")]


@pytest.mark.parametrize("files, passed_over", [
    ({"Chart.yaml": "apiVersion: v2\nname: a\n", "templates/a.yaml": HEAD + 'spec: "{{ .Values.a }}"\n'},
     "templates/a.yaml"),
    ({"a.yaml": "{{- if .Values.a }}\n" + HEAD + "{{- end }}\n"}, "a.yaml"),
    ({"prod/kustomization.yaml": "patches: [{path: ../a.yaml}]\n", "a.yaml": HEAD}, "a.yaml"),
    ({"kustomization.yaml": "patchesStrategicMerge: [a.yaml]\n", "a.yaml": HEAD}, "a.yaml"),
])
def test_unrendered_files_are_passed_over_in_a_folder_but_stop_compile(minke, files, passed_over):
    for name, text in {**files, "good.yaml": GOOD}.items():
        minke.write(f"k8s/{name}", text)
    assert errors(minke, "k8s", "--no-render") == []
    assert errors(minke, f"k8s/{passed_over}") != []
    refused = minke("compile", "k8s", "--no-render", "-o", "out.minke", status=None)
    assert refused.returncode != 0 and passed_over in refused.stderr


def test_braces_in_quotes_do_not_excuse_an_error(minke):
    minke.write("k8s/a.yaml", HEAD + 'note: "{{ a }}"\nspec: [\n')
    assert errors(minke, "k8s") == [("k8s/a.yaml", "invalid-syntax")]


def test_rendered_helm_output_names_its_template(minke):
    minke.write("a.yaml", "", "# Source: shop/templates/ingress.yaml\n" + yaml.safe_dump(BAD))
    assert "shop/templates/ingress.yaml" in minke("lint", "a.yaml", status=1).stdout


@pytest.mark.parametrize("text", [
    SECRET + "data:\n  password: hunter2: x\n",
    SECRET + "data:\n  password: *hunter2\n",
    SECRET + "type: [hunter2]\n",
    SECRET + "data: {password: hunter2}\n" + HEAD,
    SECRET + "---\ndata: {password: hunter2}\n",
    "{apiVersion: v1, kind: secret, metadata: {name: s}, data: {password: hunter2}}",
    '{"apiVersion": "v1", "kind": "Secret", "data": {"password": "hunter2\\q"}}',
    json.dumps({"apiVersion": "v1", "kind": "List",
                "items": [BAD, {**yaml.safe_load(SECRET), "data": {"password": "hunter2"}}]}),
])
def test_no_output_holds_a_secret(minke, text):
    assert findings(minke, minke.write("a.yaml", text))
    for output in ("text", "json", "sarif"):
        done = minke("lint", "a.yaml", "--format", output, status=None)
        assert "a.yaml" in done.stdout and "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("dump", [yaml.safe_dump, json.dumps])
def test_an_api_list_of_another_kind_is_passed_over(minke, dump):
    pods = {"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": {"name": "a"}}, {"apiVersion": "v1"}, {}]}
    assert minke("lint", "-", stdin=dump(pods)).stdout == "no findings in 0 routes\n"


def test_objects_with_one_generate_name_are_no_copies(minke):
    objects = [ingress("a", f"Prefix /{name} {name}") | {"metadata": {"generateName": "web-"}} for name in "ab"]
    assert minke.json("lint", minke.write("a.yaml", *objects))["findings"] == []
    assert minke.json("explain", "example.com/b", "a.yaml")["backend"]["name"] == "b"


@pytest.mark.parametrize("item", [
    '  {\n  "apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"\n  }\n  }',
    '  {\n    "apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}}',
    '\t{\n"apiVersion": "v1", "kind": "Service", "\\u006detadata": {"name": "\\u0061"}\n\t}'])
def test_the_indentation_of_json_means_nothing(minke, item):
    last = '  {\n' + json.dumps(BAD)[1:-1] + '\n  }'
    minke.write("a.json", '{"apiVersion": "v1", "kind": "List", "items": [\n' + f"{item},\n{last}]}}")
    done = minke("lint", "a.json", status=1)
    assert "\n1 error in " in done.stdout and "invalid-value" in done.stdout


@pytest.mark.parametrize("value", ['"a": "b"', '"a" "b"', '"a"b', '"a\tb"', '"a\\q"', '"a'])
def test_a_json_string_is_checked(minke, value):
    good = json.dumps(GOOD)  # Only the first two values of a file get a second chance, as YAML.
    assert errors(minke, "-", stdin=f'{good}\n{good}\n{{"note": {value}}}') == [("<stdin>", "invalid-syntax")]
