"""Each layout is found with no set-up, and rendered as its own tools render it."""

import shutil
import subprocess

import pytest
import yaml

from support import git, ingress, program

from .conftest import LAYOUTS

ENVIRONMENTS = {
    "overlays": ["overlays/prod", "overlays/staging"],
    "umbrella": ["charts/shop", "charts/shop:prod", "charts/shop:staging"],
    "flux": ["clusters/prod", "clusters/staging"],
    "argo": ["clusters/prod", "clusters/staging"],
}


def objects(text):
    return sorted(filter(None, yaml.safe_load_all(text)), key=lambda found: (found["kind"], found["metadata"]["name"]))


def output_of(repo, tool, *words):
    done = subprocess.run([program(tool), *words], cwd=repo.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return objects(done.stdout)


def hosts(minke, *flags):
    return {(found["environment"], found["host"]) for found in minke.json("routes", ".", *flags, status=0)["sets"]}


@pytest.mark.parametrize("layout", ENVIRONMENTS)
def test_a_layout_is_clean_and_each_commit_is_told_where_it_changes_a_route(minke, repo, layout):
    repo.take(layout)
    summary = minke("lint", ".", "--fetch").stdout
    assert summary.startswith("no findings in ") and summary.endswith(f" of {len(ENVIRONMENTS[layout])} environments\n")
    for commit in yaml.safe_load((LAYOUTS / layout / "history.yaml").read_text()):
        for edit in commit["edits"]:
            repo.edit(*edit)
        repo.commit(commit["message"])
        expected = set(commit.get("changes", []))
        diff = minke.json("diff", "--base", "HEAD~", ".", "--fetch", status=1 if expected else 0)
        assert {change["environment"] for change in diff["changes"]} == expected, commit["message"]
        assert (diff["unproven"], diff["unread"], diff["environments"]) == ([], [], ENVIRONMENTS[layout])
    assert repo.server.requests.count("/search-1.0.0.tgz") == (layout != "overlays")


def test_render_equals_kustomize(minke, repo):
    repo.take("overlays")
    for name in minke("render", ".", "--list").stdout.split():
        assert objects(minke("render", ".", "--env", name).stdout) == output_of(repo, "kustomize", "build", name)


def test_render_equals_helm(minke, repo):
    repo.take("umbrella")
    ours = objects(minke("render", ".", "--env", "charts/shop:prod", "--fetch").stdout)
    subprocess.run(["helm", "dependency", "update", "charts/shop"], cwd=repo.folder, check=True, capture_output=True)
    theirs = output_of(repo, "helm", "template", "shop", "charts/shop", "--values", "charts/shop/values-prod.yaml")
    assert len(ours) == 6 and ours == theirs
    # The archives that helm has now put into charts/ need no download.
    assert objects(minke("render", ".", "--env", "charts/shop:prod").stdout) == theirs


def test_render_equals_flux(minke, repo):
    repo.take("flux")
    # With no cluster, flux takes only the variables that a Kustomization itself holds.
    repo.edit("clusters/staging/apps.yaml", "  postBuild:\n", "  postBuild:\n    substitute: {DOMAIN: a.example}\n")
    for cluster, name, path in [("prod", "status", "apps/status"), ("staging", "apps", "apps/staging")]:
        theirs = output_of(repo, "flux", "build", "kustomization", name, "--dry-run", "--path", path,
                           "--kustomization-file", f"clusters/{cluster}/{name}.yaml")
        ours = [found for found in objects(minke("render", ".", "--env", f"clusters/{cluster}").stdout)
                if found["metadata"].get("labels", {}).get("kustomize.toolkit.fluxcd.io/name") == name]
        assert theirs and ours == theirs


def test_kubectl_serves_where_there_is_no_kustomize(minke, repo, tmp_path_factory):
    repo.take("overlays")
    (tools := tmp_path_factory.mktemp("tools")).joinpath("kubectl").symlink_to(program("kubectl"))
    assert minke("render", ".", env={"PATH": str(tools)}).stdout == minke("render", ".").stdout


def test_flux_gives_each_cluster_its_variables_namespaces_and_values(minke, repo):
    repo.take("flux")
    assert hosts(minke, "--env", "clusters/prod") == {("clusters/prod", host) for host in [
        "www.example.com", "blog.example.com", "status.west.example.com", "admin.${ADMIN_DOMAIN}"]}
    answer = minke.json("explain", "blog.staging.example.com/posts/1", ".", status=0)
    assert (answer["environment"], answer["route"]["object"]) == ("clusters/staging", "Ingress/press/press-news-blog")
    minke("explain", "admin.${ADMIN_DOMAIN}/", ".")
    minke("explain", "admin.secret.example/", ".", "--var", "ADMIN_DOMAIN=secret.example")


def test_the_applications_of_one_cluster_are_checked_together(minke, repo):
    repo.take("argo")
    repo.edit("tools/mail/mail.yaml", "mail.example.com", "www.example.com")
    found = minke.json("lint", ".")["findings"]
    assert ("unreachable-route", ["clusters/staging"]) in [(f["rule"], f["environments"]) for f in found]
    assert all(f["environments"] == ["clusters/staging"] for f in found)


def test_applications_for_two_clusters_never_clash(minke, repo):
    minke.write("web/web.yaml", ingress("web", "Prefix / web"))
    minke.write("argo/apps.yaml", *[
        {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name},
         "spec": {"source": {"path": "web"}, "destination": {"name": name}}} for name in ("east", "west")])
    assert hosts(minke) == {("argo:east", "example.com"), ("argo:west", "example.com")}
    assert minke.json("lint", ".", status=0)["findings"] == []


def test_a_kustomization_inflates_a_chart(minke, repo):
    shutil.copytree(LAYOUTS / "remote/search", repo.folder / "app/charts/search")
    minke.write("app/kustomization.yaml", {"namePrefix": "a-", "helmCharts": [
        {"name": "search", "releaseName": "r", "valuesInline": {"ingress": {"host": "a.test"}}}]})
    assert objects(minke("render", ".").stdout) == output_of(repo, "kustomize", "build", "--enable-helm", "app")


def test_a_remote_base_needs_fetch(minke, repo):
    (repo.server.folder / "web.yaml").write_text(yaml.safe_dump(ingress("web", "Prefix / web")))
    minke.write("app/own.yaml", ingress("own", "Prefix / web", host="own.test"))
    minke.write("app/kustomization.yaml", {"resources": ["own.yaml", f"{repo.server.url}/web.yaml"]})
    assert minke("lint", ".").stdout.endswith("1 route of 1 environment; not read: 1 base (remote: add --fetch)\n")
    assert "--fetch" in minke("compile", ".", "-o", "routes.minke", status=2).stderr
    assert repo.server.requests == []
    assert hosts(minke, "--fetch") == {("app", "own.test"), ("app", "example.com")}


def test_a_base_in_another_git_repository_is_fetched_and_checked_like_our_own(minke, repo):
    other = repo.server.folder / "team/base"
    shutil.copytree(LAYOUTS / "overlays/files", other)
    (other / "kustomization.yaml").write_text("resources: [../../elsewhere]\n")
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["tag", "v1.0.0"]):
        git(other, *words)
    patch = {"target": {"kind": "Ingress"}, "patch": "- {op: replace, path: /spec/rules/0/host, value: a.test}"}
    minke.write("own.yaml", ingress("own", "Prefix / web", host="own.test"))
    minke.write("kustomization.yaml", {"resources": [f"{repo.server.url}/team/base//base?ref=v1.0.0", "own.yaml"],
                                       "patches": [patch]})
    repo.commit()
    assert "name: web" in minke("render", ".", "--fetch").stdout
    repo.edit("kustomization.yaml", "a.test", "b.test")
    [doubt] = minke.json("diff", "--base", "HEAD", ".", status=1)["unproven"]
    assert "/team/base" in doubt["reason"]
    repo.edit("kustomization.yaml", "//base?", "?")
    assert "outside the repository" in minke("render", ".", "--fetch", status=1).stderr


def test_settings_say_what_minke_cannot_guess(minke, repo):
    for app in "ab":
        minke.write(f"apps/{app}/prod/kustomization.yaml", {"resources": ["web.yaml"]})
        minke.write(f"apps/{app}/prod/web.yaml", ingress(app, "Prefix / web", host=f"{app}.${{DOMAIN}}"))
    shutil.copytree(LAYOUTS / "remote/search", repo.folder / "search")
    minke.write("live/values.yaml", {"ingress": {"host": "find.${DOMAIN}"}})
    assert "1 values file (no release" in minke("lint", ".").stdout
    minke.write(".minke.yaml", {"environments": {"prod": {"vars": {"DOMAIN": "test"}, "paths": [
        "apps/*/prod", {"chart": "search", "values": "live/values.yaml", "namespace": "find"}]}}})
    assert hosts(minke) == {("prod", "a.test"), ("prod", "b.test"), ("prod", "find.test")}
    assert ("prod", "a.other") in hosts(minke, "--var", "DOMAIN=other")
    assert minke("lint", ".").stdout.endswith(" in 3 routes of 1 environment\n")


@pytest.mark.parametrize("settings, words", [
    ({"environments": {"prod": "gone"}}, "gone does not exist"),
    ({"environments": {"prod": {"path": "a"}}}, ".minke.yaml:3:5: an environment has paths"),
    ({"environments": ["prod"]}, "takes a map"), ({"fetch": True}, "cannot turn on the network")])
def test_wrong_settings_are_named(minke, settings, words):
    minke.write(".minke.yaml", settings)
    assert words in minke("lint", ".", status=2).stderr


def test_a_command_that_needs_one_table_asks_which(minke, repo):
    repo.take("overlays")
    assert "overlays/prod, overlays/staging" in minke("compile", ".", "-o", "a.minke", status=2).stderr
    assert "overlays/prod, overlays/staging" in minke("lint", ".", "--env", "prod", status=2).stderr
    minke("compile", ".", "--env", "overlays/staging", "-o", "a.minke", "--target", "portable")
    minke("explain", "staging.example.com/", "a.minke")
    assert minke("diff", "a.minke", "overlays/staging").stdout.startswith("proven unchanged")
