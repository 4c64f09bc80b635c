"""Where findings point, and what is said of the things that were not read."""

import os
import shutil

import pytest
import yaml

from lint_support import secret, thing, tls
from support import git, ingress, program

BASE = ("diff", "--base", "HEAD", ".")
PROXY = thing("projectcontour.io/v1", "HTTPProxy", "shop/api", spec={"virtualhost": {"fqdn": "a.test"}})


@pytest.mark.parametrize("layout, name, old, new, environments", [
    ("overlays", "base/ingress.yaml", "pathType: Prefix", "pathType: Prefex", 2),
    ("overlays", "overlays/staging/host.yaml", "value: staging.example.com", "value: Staging.example.com", 1),
    ("umbrella", "charts/shop/values-prod.yaml", "host: www.example.com", "host: www_example.com", 1),
    ("umbrella", "charts/web/templates/ingress.yaml", "pathType: Prefix", "pathType: Prefex", 3),
    ("flux", "apps/base/releases.yaml", "path: /posts", "path: posts", 2),
    ("flux", "apps/base/web.yaml", "host: www.${DOMAIN}", "host: WWW.${DOMAIN}", 2),
    ("argo", "values/blog-prod.yaml", "host: blog.prod.example.com", "host: blog..example.com", 1)])
def test_a_fault_is_one_finding_at_the_line_that_was_edited(minke, repo, layout, name, old, new, environments):
    repo.take(layout)
    repo.edit(name, old, new)
    [found] = minke.json("lint", ".", status=1)["findings"]
    assert (found["file"], repo.line(found).lstrip("- "), len(found["environments"])) == (name, new, environments)


def test_a_comment_in_a_base_or_a_patch_suppresses(minke, repo):
    repo.take("overlays")
    repo.edit("base/ingress.yaml", "Prefix", "Prefex  # minke: ignore invalid-value")
    repo.edit("overlays/staging/host.yaml", "staging.example.com", "A.test  # minke: ignore invalid-value")
    assert minke("lint", ".").stdout.startswith("no findings")


def test_paths_in_ci_formats_start_at_the_top(minke, repo):
    repo.take("overlays")
    repo.edit("base/ingress.yaml", "Prefix", "Prefex")
    minke.folder /= "overlays"
    assert minke("lint", "prod", "--format", "github", status=1).stdout.startswith("::error file=base/ingress.yaml,")


def test_a_failed_render_hides_nothing_else_and_is_unproven_alone(minke, repo):
    repo.take("overlays")
    repo.edit("overlays/staging/kustomization.yaml", "host.yaml", "gone.yaml")
    repo.edit("components/login/login.yaml", "path: /", "path: /in")
    [found] = minke.json("lint", ".", status=1)["findings"]
    assert (found["rule"], repo.line(found)) == ("render-failed", "- path: gone.yaml")
    routes = minke("routes", ".", status=1)
    assert "gone.yaml does not exist" in routes.stderr and "login.example.com" in routes.stdout
    diff = minke.json(*BASE, status=1)
    assert {change["environment"] for change in diff["changes"]} == {"overlays/prod"}
    assert [(doubt["environment"], doubt["scope"]) for doubt in diff["unproven"]] == [("overlays/staging", "unread")]


def test_a_missing_tool_is_named_and_the_files_are_still_checked(minke, repo):
    repo.take("overlays")
    repo.edit("base/ingress.yaml", "Prefix", "Prefex")
    output = minke("lint", ".", env={"PATH": ""}, status=1).stdout
    assert "base/ingress.yaml:11" in output and "2 kustomizations (neither kustomize nor kubectl is on PATH)" in output


def test_a_chart_that_cannot_be_fetched_is_unproven_alone_and_only_if_it_could_differ(minke, repo):
    repo.take("flux")
    repo.edit("apps/base/web.yaml", "web:v1", "web:v2")
    assert minke(*BASE).stdout.endswith("not read: 1 HelmRelease (remote: add --fetch)\n")
    repo.edit("apps/base/releases.yaml", "search.${DOMAIN}", "find.${DOMAIN}")
    diff = minke.json(*BASE, status=1)
    assert {(doubt["scope"], doubt["object"]) for doubt in diff["unproven"]} == {("unread", "HelmRelease/shop/search")}
    assert diff["unchanged_hosts"] == 6 and repo.server.requests == []


def test_values_that_a_missing_subchart_cannot_see_are_proven_harmless(minke, repo):
    repo.take("umbrella")
    repo.edit("charts/shop/values.yaml", "tag: v1", "tag: v2")
    minke(*BASE)
    repo.edit("charts/shop/values.yaml", "/find", "/search")
    assert {doubt["object"] for doubt in minke.json(*BASE, status=1)["unproven"]} == {"shop/charts/search"}


def test_new_ciphertext_for_a_host_is_unproven(minke, repo):
    repo.take("flux")
    repo.edit("clusters/prod/secrets.sops.yaml", "b25l", "bmV3")
    [doubt] = minke.json(*BASE, status=1)["unproven"]
    assert "${ADMIN_DOMAIN}" in doubt["reason"]


def test_a_variable_with_no_value_equals_only_itself(minke, repo):
    minke.write("kustomization.yaml", {"resources": ["web.yaml"]})
    minke.write("web.yaml", *[ingress(name, f"Prefix / {name}", host=host)
                              for name, host in [("a", "${ONE}"), ("b", "${TWO}"), ("c", "${ONE}")]])
    [found] = minke.json("lint", ".")["findings"]
    assert (found["rule"], found["object"]) == ("unreachable-route", "Ingress/default/c")
    assert "${ONE}" in found["example"]
    minke("compile", ".", "-o", "routes.minke", status=1)


def test_equal_results_are_told_once(minke, repo):
    repo.take("umbrella")
    repo.edit("charts/shop/values.yaml", "/find", "/search")
    names = "charts/shop, charts/shop:prod, charts/shop:staging"
    assert minke(*BASE, "--fetch", status=1).stdout.startswith(f"environments {names}\nsearch.example.com: ")
    assert minke(*BASE, "--fetch", "--format", "markdown", status=1).stdout.count("### Routing") == 1


def test_only_what_a_change_touches_is_rendered(minke, repo, tmp_path_factory):
    repo.take("overlays")
    repo.edit("overlays/staging/host.yaml", "staging.", "next.")
    tools = tmp_path_factory.mktemp("tools")
    (tools / "kustomize").write_text(f'#!/bin/sh\necho "$3" >> {tools}/log\nexec {program("kustomize")} "$@"\n')
    (tools / "kustomize").chmod(0o755)
    output = minke(*BASE, env={"PATH": f"{tools}:{os.environ['PATH']}"}, status=1).stdout
    assert output.endswith("proven unchanged: 1 other environment (overlays/prod)\n")
    assert (tools / "log").read_text().split() == ["./repository/overlays/staging"] * 2


def test_the_base_of_one_overlay_comes_from_the_revision_too(minke, repo):
    repo.take("overlays")
    repo.edit("base/ingress.yaml", "path: /", "path: /shop")
    assert minke.json("diff", "--base", "HEAD", "overlays/prod", status=1)["changes"]


def test_an_environment_may_come_and_go(minke, repo):
    repo.take("overlays")
    shutil.move(repo.folder / "overlays/staging", repo.folder / "overlays/next")
    changes = minke.json(*BASE, status=1)["changes"]
    assert {(c["environment"], c["new"]["route"] is None) for c in changes} == {
        ("overlays/staging", True), ("overlays/next", False)}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_another_users_checkout_is_read_and_none_of_its_commands_runs(minke, repo):
    minke.write(".gitattributes", "* filter=mark\n")
    repo.take("overlays")
    git(repo.folder, "config", "filter.mark.smudge", f"touch {repo.folder}/ran; cat")
    for path in [repo.folder, *repo.folder.rglob("*")]:
        os.chown(path, 1001, 1001)
    minke(*BASE, env={"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
    assert not (repo.folder / "ran").exists()


@pytest.mark.parametrize("line", [
    *(f"lint --format {name}" for name in ("text", "json", "sarif", "junit", "github", "gitlab")),
    *(f"routes --format {name}" for name in ("text", "json", "dot", "mermaid")),
    *(f"diff k8s --format {name}" for name in ("text", "json", "markdown")), "explain example.com/"])
def test_every_format_names_what_was_not_read(minke, line):
    minke.write("k8s/all.yaml", ingress("web", "Prefix / web"), PROXY)
    output = minke(*line.split(), "k8s").stdout
    assert "HTTPProxy" in output and "minke does not read this kind" in output


def test_a_kind_that_is_not_read_is_unproven_if_it_differs(minke):
    minke.write("old/a.yaml", PROXY)
    minke.write("new/a.yaml", {**PROXY, "spec": {"virtualhost": {"fqdn": "b.test"}}})
    [doubt] = minke.json("diff", "old", "new", status=1)["unproven"]
    assert doubt["object"] == "HTTPProxy/shop/api"


def test_ciphertext_is_no_finding(minke):
    encrypted = {**secret("cert"), "data": {"tls.crt": "ENC[AES256_GCM,data:YQ==]"}, "sops": {"mac": "ENC[]"}}
    minke.write("k8s/all.yaml", ingress("web", "Prefix / web", tls=tls("cert")), encrypted, secret("other"))
    assert minke("lint", "k8s").stdout == "no findings in 1 route\n"


def test_what_helm_says_around_the_manifests_is_passed_over(minke):
    pulled = "Pulled: registry.example.com/shop:1.0.0\nDigest: sha256:ab\n"
    a, b = ("---\n# Source: a.yaml\n" + yaml.safe_dump(ingress(name, f"Prefix /{name} web")) for name in "ab")
    text = f"{pulled}NAME: shop\nMANIFEST:\n{a}\nNOTES:\n1. Go: to: it\n---\n  - {{\n{pulled}{b}{pulled}"
    assert minke("lint", stdin=text).stdout == "no findings in 2 routes\n"


def test_a_byte_order_mark_after_a_comment_is_part_of_the_key(minke):
    text = "# A comment.\n\ufeffapiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: a}\n"
    [found] = minke.json("lint", stdin=text, status=1)["findings"]
    assert found["message"] == "this object has no apiVersion" and "byte order mark" in found["fix"]
