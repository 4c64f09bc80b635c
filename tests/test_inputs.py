"""Files and folders as they are in real repositories, and input past the limits."""

import json
import os
import resource
import subprocess

import pytest
import yaml

from support import BUILD, ingress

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
    minke.write("a.yaml", "Pulled: example.com/chart\n", GOOD)
    minke.write("b.yaml", "Pulled: example.com/chart\n")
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
    assert errors(minke, "k8s") == []
    assert errors(minke, f"k8s/{passed_over}") != []
    refused = minke("compile", "k8s", "-o", "out.minke", status=None)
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


def lint_with_caps(minke, *args):
    """With 1 GiB of data and 20 s of CPU. A sanitizer needs more address space than any cap allows."""
    sanitized = "-fsanitize" in (BUILD / "compile_commands.json").read_text()

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (200 if sanitized else 20,) * 2)
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_DATA, (1 << 30,) * 2)

    return subprocess.run([BUILD / "minke", "lint", *args], cwd=minke.folder, preexec_fn=cap, timeout=300,
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)


def alias_bomb(use):
    return "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {use([f'*a{n}'] * 9)}\n" for n in range(30))


PAST_LIMITS = {
    "aliases": (lambda: HEAD + alias_bomb(lambda a: f"[{', '.join(a)}]"), "100 times"),
    "merges": (lambda: HEAD + alias_bomb(lambda a: f"{{<<: [{', '.join(a)}]}}"), "100 times"),
    "brackets": (lambda: HEAD + "spec: " + "[" * 1_000_000, "200 levels"),
    "dashes": (lambda: HEAD + "spec:\n" + "- " * 1_000_000, "200 levels"),
    "json-nesting": (lambda: '{"a":' * 1_000_000, "200 levels"),
    "nesting-by-alias": (lambda: HEAD + f"a: &a {'[' * 150}{']' * 150}\nb: {'[' * 150}*a{']' * 150}", "200 levels"),
    "scalar": (lambda: HEAD + "spec: " + "a" * (20 << 20), "3 MiB"),
    "json-scalar": (lambda: json.dumps({"kind": "a" * (20 << 20)}), "3 MiB"),
    "values": (lambda: HEAD + "spec: [" + "1," * 5_000_000 + "]", "1000000 values"),
    "findings": (lambda: HEAD + "spec:\n" + "".join(f"  k{n}: 1\n" for n in range(100_000)), "1000 findings"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused_by_name(minke, name):
    make, limit = PAST_LIMITS[name]
    done = lint_with_caps(minke, minke.write("a.yaml", make()))
    assert done.returncode == 1 and f"limit of {limit}" in done.stdout, done.stderr


def test_one_ingress_may_have_50000_paths(minke):
    minke.write("a.json", json.dumps(ingress("a", *(f"Exact /{n} web" for n in range(50_000)))))
    assert lint_with_caps(minke, "a.json").returncode == 0


@pytest.mark.parametrize("make, cause", [
    (os.mkfifo, "only regular files"),
    (lambda path: path.symlink_to("/dev/zero"), "only regular files"),
    (lambda path: path.symlink_to(path.name), "symbolic links"),
    (lambda path: path.touch() or os.truncate(path, (1 << 30) + 1), "limit of 1024 MiB"),
])
def test_what_is_no_ordinary_file_is_refused(minke, make, cause):
    minke.write("k8s/good.yaml", GOOD)
    make(minke.folder / "k8s/odd.yaml")
    done = lint_with_caps(minke, "k8s")
    assert done.returncode == 2 and "k8s/odd.yaml" in done.stderr and cause in done.stderr


def test_a_device_is_no_input(minke):
    done = lint_with_caps(minke, "/dev/zero")
    assert done.returncode == 2 and "device" in done.stderr
