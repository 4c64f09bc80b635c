"""Changes that reach a route by a way that no render shows. Each passes unchanged, and fails once N is another."""

import pytest
import yaml

from gateway_api.objects import route, rule
from lint_support import service, thing
from support import ingress, program

BASE = ("diff", "--base", "HEAD", ".")
NGINX = "nginx.ingress.kubernetes.io/"
WEB = ingress("web", "Prefix / web")
CHANGING = yaml.safe_dump(ingress("web", "Prefix / web-@N"))
SERVICE = thing("v1", "Service", "api", spec={"selector": {"app": "api-@N"}, "ports": [{"port": 80}]})
PROXY = thing("projectcontour.io/v1", "HTTPProxy", "shop", spec={"routes": [{"services": [{"name": "api"}]}]})
SOPS = thing("v1", "Secret", "flux-system/vars", stringData={"D": "ENC[AES256_GCM,data:@N]"}, sops={"mac": "x"})
SEALED = thing("bitnami.com/v1alpha1", "SealedSecret", "flux-system/vars",
               spec={"encryptedData": {"D": "x@N", "values.yaml": "x@N"}})


def chart(template=yaml.safe_dump(ingress("web", "Prefix / web", host="{{ .Values.host }}"))):
    return {"shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n", "shop/values.yaml": "host: a.test\n",
            "shop/templates/web.yaml": template}


def flux(*others, path="./apps", variables=None, variables_name="vars", host="a.test", **source):
    spec = {"path": path, "sourceRef": {"kind": "GitRepository", "name": "git"}}
    if variables:
        spec["postBuild"] = {"substituteFrom": [{"kind": variables, "name": variables_name}]}
    return {"apps/web.yaml": [ingress("web", "Prefix / web", host=host)], "clusters/prod/all.yaml": [
        thing("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux-system/apps", spec=spec),
        thing("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system/git",
              spec={"url": "https://git.test/fleet", **source}), *others]}


def argo(kind="Application", **spec):
    source = {"source": {"repoURL": "https://git.test/fleet", "path": "shop"}}
    return {"argo/app.yaml": [thing("argoproj.io/v1alpha1", kind, "shop", spec=spec or source)]}


CASES = {
    "values by a chart's keys": {**chart(), "deploy/prod.yaml": "host: p@N.test\n"},
    "values in a plain folder": {"web.yaml": [WEB], "values.yaml": "host: p@N.test\n"},
    "values by their ingress": {"web.yaml": [WEB], "prod.yaml": "ingress: {host: p@N.test}\n"},
    "helmfile's second document": {"web.yaml": [WEB], "helmfile.yaml": "a: b\n---\nreleases: [{name: r@N}]\n"},
    "helmfile's template": {**chart(), "helmfile.yaml.gotmpl": "releases: [{name: r@N}]\n"},
    "jsonnet": {"web.yaml": [WEB], "more.jsonnet": "{kind: 'Ingress', spec: @N}\n"},
    "jsonnet's library": {"web.yaml": [WEB], "more.jsonnet": "{kind: 'Gateway'}\n", "lib/a.libsonnet": "{port: @N}\n"},
    "terraform's variables": {"web.yaml": [WEB], "main.tf": 'resource "helm_release" "a" {}\n', "a.tfvars": "h = @N\n"},
    "template of envsubst": {"web.yaml": [WEB], "more.yaml.tpl": CHANGING},
    "values of a template that is off": {
        **chart("{{ if .Values.enabled }}\nkind: HTTPRoute\nspec: {{ .Values.route.host }}\n{{ end }}\n"),
        "shop/values.yaml": "route: {host: p@N.test}\n"},
    "source of a variable": flux(variables="Secret", variables_name="vars-@N", host="a.${D}"),
    "template that is off": chart("{{ if .Values.enabled }}\n" + CHANGING + "{{ end }}\n"),
    "template that asks the cluster": {
        **argo(), **chart('{{ if .Capabilities.APIVersions.Has "a.test/v1" }}\n' + CHANGING + "{{ end }}\n")},
    "argocd-source": {**argo(), **chart(),
                      "shop/.argocd-source.yaml": "helm: {parameters: [{name: host, value: p@N.test}]}\n"},
    "generator's file": {"envs/prod.json": '{"h": @N}', **argo("ApplicationSet", template={"a": "{{ .h | lower }}"},
                         generators=[{"git": {"files": [{"path": "envs/*.json"}]}}])},
    "variable of a remote source": flux(thing("v1", "ConfigMap", "flux-system/vars", data={"D": "d@N"}),
                                        path="./far", variables="ConfigMap"),
    "operation on ciphertext": flux(SOPS, variables="Secret", host="${D/./-}.test"),
    "sealed variable": flux(SEALED, variables="Secret", host="a.${D}"),
    "sealed values": {"all.yaml": [SEALED, thing("helm.toolkit.fluxcd.io/v2", "HelmRelease", "flux-system/far",
                                                 spec={"valuesFrom": [{"kind": "Secret", "name": "vars"}]})]},
    "source's repository": flux(url="https://git.test/fleet@N"),
    "source's ignore": flux(ignore="web@N.yaml"),
    "sourceignore": {**flux(), ".sourceignore": "web@N.yaml\n"},
    "plugin's file": {"app/kustomization.yaml": "resources: [web.yaml]\ngenerators: [ksops.yaml]\n",
                      "app/web.yaml": [WEB], "app/hidden.yaml": CHANGING,
                      "app/ksops.yaml": [thing("viaduct.ai/v1", "ksops", "all", files=["hidden.yaml"])]},
    "service of another kind": {"all.yaml": [PROXY, SERVICE]},
    "renamed service of another kind": {"all.yaml": [PROXY, SERVICE],
                                        "kustomization.yaml": "resources: [all.yaml]\nnamePrefix: prod-\n"},
    "service of an annotation": {"all.yaml": [
        ingress("web", "Prefix / web", annotations={NGINX + "default-backend": "api"}), SERVICE]},
    "headers of an annotation": {"all.yaml": [
        ingress("web", "Prefix / web", annotations={NGINX + "auth-proxy-set-headers": "default/headers"}),
        thing("v1", "ConfigMap", "headers", data={"X-Team": "t@N"})]},
    "policy": {"all.yaml": [WEB, thing("networking.gke.io/v1", "GCPBackendPolicy", "iap", spec={"a": "@N"})]},
}


def write(repo, files, number):
    program("helm")
    for name, content in files.items():
        text = content if isinstance(content, str) else yaml.safe_dump_all(content)
        repo.minke.write(name, text.replace("@N", str(number)))


@pytest.mark.parametrize("name", CASES)
def test_diff_does_not_pass(minke, repo, name):
    write(repo, CASES[name], 1)
    repo.commit()
    minke(*BASE)
    write(repo, CASES[name], 2)
    minke(*BASE, status=1)


@pytest.mark.parametrize("files", [
    {**chart(), "mkdocs.yaml": "site_name: s@N\nhost: a\nnav: []\n", "main.tf": "ingress { port = @N }\n"},
    {**chart("{{/* @N */}}{{ if .Values.enabled }}\n" + yaml.safe_dump(WEB) + "{{ end }}\n"),
     "shop/values-prod.yaml": "enabled: true\n"},
    {**chart("{{ if .Values.app.enabled }}\n" + yaml.safe_dump(WEB) + "{{ end }}\n"),
     "shop/values.yaml": "app: {enabled: false, image: i@N}\n"},
    {"all.yaml": [PROXY, {**SERVICE, "metadata": {"name": "database"}}]}])
def test_what_reaches_no_route_passes(minke, repo, files):
    write(repo, files, 1)
    repo.commit()
    write(repo, files, 2)
    minke(*BASE)


RELEASE = {"flux/all.yaml": [
    thing("helm.toolkit.fluxcd.io/v2", "HelmRelease", "default/shop",
          spec={"chart": {"spec": {"chart": "./shop", "sourceRef": {"kind": "GitRepository", "name": "git"}}}}),
    thing("source.toolkit.fluxcd.io/v1", "GitRepository", "default/git", spec={"url": "https://git.test/fleet"})]}


@pytest.mark.parametrize("deployer, files", [
    (argo(), chart()), (argo(), {"shop/web.yaml": [WEB]}), (RELEASE, chart()),
    (argo(), {"shop/web.yaml": [WEB], "shop/kustomization.yaml": "resources: [web.yaml]\n"}),
    ({"app.yaml": argo()["argo/app.yaml"]}, {"shop/web.yaml": [WEB]}),
    ({"clusters/prod/all.yaml": flux()["clusters/prod/all.yaml"]}, {"apps/web.yaml": [WEB]})])
def test_files_that_lose_their_only_deployer_are_not_unchanged(minke, repo, deployer, files):
    write(repo, deployer | files, 1)
    repo.commit()
    minke(*BASE)
    rendered = [one for one in yaml.safe_load_all(minke("render", ".").stdout) if one["kind"] == "Ingress"]
    minke("diff", ".", "-", stdin=yaml.safe_dump_all(rendered))
    (repo.folder / next(iter(deployer))).unlink()
    assert "nothing deploys its files" in minke(*BASE, status=1).stdout


@pytest.mark.parametrize("values", ["host: [", "just words"])
def test_values_that_do_not_parse_fail_the_render(minke, repo, values):
    source = {"repoURL": "https://git.test/fleet", "path": "shop", "helm": {"values": values}}
    write(repo, argo(source=source) | chart(), 1)
    assert [one["rule"] for one in minke.json("lint", ".", status=1)["findings"]] == ["render-failed"]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_proof_says_that_it_holds_only_for_what_was_read(minke, repo, form):
    write(repo, {"all.yaml": [PROXY]}, 1)
    repo.commit()
    assert "proven unchanged, in what was read" in minke(*BASE, "--format", form).stdout


def test_a_chart_that_was_not_read_may_bring_an_http_routes_service(minke, repo):
    release = thing("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop/far", spec={})
    write(repo, {"all.yaml": [release, service("shop/other"), route("shop/a", rule("/", "web"))]}, 1)
    assert minke.json("explain", "shop.test", ".")["backend"]["name"] == "web"


@pytest.mark.parametrize("command", [("routes",), ("explain", "example.com")])
def test_an_answer_over_a_dump_names_what_was_not_read(minke, repo, command):
    write(repo, {"k8s/all.yaml": [WEB, PROXY], "dump.yaml": [service("web")]}, 1)
    words = (*command, "k8s", "--onto", "dump.yaml")
    assert [entry["object"] for entry in minke.json(*words, status=0)["unread"]] == ["HTTPProxy/default/shop"]
    write(repo, {"k8s/more/kustomization.yaml": "resources: [absent.yaml]\n"}, 1)
    assert "cannot render" in minke(*words, status=1).stderr


def test_lint_names_what_it_cannot_run(minke, repo):
    write(repo, CASES["jsonnet"] | CASES["values in a plain folder"], 1)
    assert {entry["file"] for entry in minke.json("lint", ".")["unread"]} == {"more.jsonnet", "values.yaml"}
