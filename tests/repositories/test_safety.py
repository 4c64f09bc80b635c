"""A pull request can make minke read nothing outside the repository, run nothing, and reach no server."""

import json
import os

import pytest
import yaml

from support import ingress

CHART = {"apiVersion": "v2", "name": "app", "version": "1.0.0"}
OWN = ingress("own", "Prefix / web")


@pytest.fixture
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "private.yaml").write_text(yaml.safe_dump(ingress("a", "Prefix / web", host="hidden.test")))
    (folder / "kustomization.yaml").write_text("resources: [private.yaml]\n")
    return folder


def generator(path):
    return {"apiVersion": "builtin", "kind": "ConfigMapGenerator", "metadata": {"name": "a"}, "files": [path]}


FORMS = {
    "resource": lambda path: {"resources": [path]},
    "field in capitals": lambda path: {"Resources": [path]},
    "field with a long s": lambda path: {"re\u017fources": [path]},
    "generator": lambda path: {"configMapGenerator": [{"name": "a", "files": [f"key={path}"]}]},
    "patch": lambda path: {"resources": ["own.yaml"], "patches": [{"path": path}]},
    "schema": lambda path: {"resources": ["own.yaml"], "openapi": {"path": path}},
    "inline plugin": lambda path: {"generators": [json.dumps(generator(path))]},
    "plugin folder": lambda path: {"generators": ["plugins"]},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_kustomization_cannot_leave_the_repository(minke, repo, outside, form):
    (repo.server.folder / "private.yaml").write_text((outside / "private.yaml").read_text())
    minke.write(".git/private.yaml", (outside / "private.yaml").read_text())
    minke.write("app/own.yaml", OWN)
    (repo.folder / "app/link").symlink_to(outside)
    for path in (f"{outside}/private.yaml", os.path.relpath(outside / "private.yaml", repo.folder / "app"),
                 "link/private.yaml", "../.git/private.yaml", f"{repo.server.url}/private.yaml"):
        minke.write("app/kustomization.yaml", FORMS[form](path))
        if form == "plugin folder":
            minke.write("app/plugins/kustomization.yaml", {"resources": ["a.yaml"]})
            minke.write("app/plugins/a.yaml", generator(path))
        done = minke("render", ".", status=None)
        assert "hidden.test" not in done.stdout + done.stderr
        assert "not read: app/kustomization.yaml" in done.stderr, path
    assert repo.server.requests == []


def test_a_plugin_cannot_be_patched_after_its_check(minke, repo, outside):
    minke.write("app/kustomization.yaml", {"generators": ["plugins"]})
    minke.write("app/a.txt", "a")
    minke.write("app/plugins/a.yaml", generator("a.txt"))
    patch = json.dumps([{"op": "replace", "path": "/files/0", "value": f"{outside}/private.yaml"}])
    minke.write("app/plugins/kustomization.yaml", {"resources": ["a.yaml"]})
    assert "a.txt: a" in minke("render", ".").stdout
    minke.write("app/plugins/kustomization.yaml", {
        "resources": ["a.yaml"], "patches": [{"patch": patch, "target": {"name": "a"}}]})
    done = minke("render", ".", status=1)
    assert "hidden.test" not in done.stdout and "may only list them" in done.stderr


def test_no_program_of_the_repository_runs(minke, repo):
    for name in ("run", "kustomize"):
        minke.write(name, f"#!/bin/sh\ntouch {repo.folder}/ran\n")
        (repo.folder / name).chmod(0o755)
    function = {"config.kubernetes.io/function": "exec: {path: ./run}"}
    minke.write("plugin.yaml", {"apiVersion": "example.com/v1", "kind": "Run",
                                "metadata": {"name": "a", "annotations": function}})
    minke.write("own.yaml", OWN)
    minke.write("kustomization.yaml", {"resources": ["own.yaml"], "transformers": ["plugin.yaml"]})
    output = minke("lint", ".", env={"PATH": f".:{os.environ['PATH']}"}).stdout
    assert output == "no findings in 1 route of 1 environment; not read: 1 plugin (minke runs no plugin)\n"
    assert not (repo.folder / "ran").exists()


def test_a_chart_cannot_leave_the_repository(minke, repo, outside):
    minke.write("app/Chart.yaml", CHART)
    minke.write("app/templates/a.yaml", '{{ .Files.Get "private" }}\n---\n', OWN)
    minke.write("app/values.schema.json", json.dumps({"$ref": f"{repo.server.url}/schema.json"}))
    assert "name: own" in minke("render", ".").stdout and repo.server.requests == []
    (repo.folder / "app/private").symlink_to(outside / "private.yaml")
    assert "outside the repository" in minke("render", ".", status=1).stderr
    (repo.folder / "app/private").unlink()
    minke.write("app/Chart.yaml", {**CHART, "dependencies": [{"name": "a", "repository": f"file://{outside}"}]})
    assert "outside the repository" in minke("render", ".", status=1).stderr


def test_an_application_cannot_leave_the_repository_or_add_a_flag(minke, repo, outside):
    minke.write("chart/Chart.yaml", CHART)
    minke.write("chart/templates/a.yaml", OWN)
    way_out = os.path.relpath(outside, repo.folder / "chart")
    for source in ({"path": f"chart/{way_out}"},
                   {"path": "chart", "helm": {"valueFiles": [f"{way_out}/private.yaml"]}},
                   {"path": "chart", "helm": {"valueFiles": [f"{repo.server.url}/index.yaml"]}},
                   {"path": "chart", "helm": {"releaseName": f"--values={repo.server.url}/index.yaml"}}):
        minke.write("argo/app.yaml", {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
                                      "metadata": {"name": "a"}, "spec": {"source": source}})
        done = minke("render", ".", status=None)
        assert "hidden.test" not in done.stdout and "not read: argo/app.yaml" in done.stderr
    assert repo.server.requests == []


def test_a_link_out_of_a_plain_folder_is_named_and_not_followed(minke, repo, outside):
    minke.write("own.yaml", OWN)
    (repo.folder / "more").symlink_to(outside)
    assert minke("lint", ".").stdout == "no findings in 1 route; not read: 1 link (it leads out of the repository)\n"


def test_a_render_is_bounded_in_time_and_output(minke, repo, tmp_path_factory):
    minke.write("app/Chart.yaml", CHART)
    minke.write("app/templates/a.yaml", "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}")
    minke.write("own.yaml", OWN)
    [found] = minke.json("lint", ".", "--render-timeout", "300ms", status=1)["findings"]
    assert found["rule"] == "render-failed" and "helm did not finish" in found["message"]
    # The real one takes many seconds to print this much.
    (endless := tmp_path_factory.mktemp("tools") / "helm").write_text("#!/bin/sh\nexec yes\n")
    endless.chmod(0o755)
    output = minke("lint", ".", env={"PATH": f"{endless.parent}:{os.environ['PATH']}"}, status=1).stdout
    assert "helm printed more than the limit" in output and "1 error in 1 route" in output


def test_circles_end(minke, repo):
    minke.write("a/kustomization.yaml", {"resources": ["../b"]})
    minke.write("b/kustomization.yaml", {"resources": ["../a"]})
    minke.write("c/Chart.yaml", {**CHART, "dependencies": [{"name": "app", "repository": "file://."}]})
    assert [found["rule"] for found in minke.json("lint", ".", status=1)["findings"]] == ["render-failed"] * 3
