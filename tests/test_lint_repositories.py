"""Lint is quiet on correct repositories, and still finds the nearest mistake in each."""

import pytest
import yaml

from lint_support import NGINX, lint, rules, secret, service, thing, tls
from support import ingress

SECURE = ingress("shop/a", "Prefix / web", tls=tls("cert"))
NO_RENDER = {".minke.yaml": {"no-render": True}}
UNRELATED = secret("shop/password")


def makers(secret_name, namespace="shop"):
    named, other = f"{namespace}/{secret_name}", f"{namespace}/other"
    target = {"target": {"name": secret_name}}
    return [
        thing("cert-manager.io/v1", "Certificate", other, spec={"secretName": secret_name}),
        thing("bitnami.com/v1alpha1", "SealedSecret", named, spec={"encryptedData": {"tls.key": "AgB"}}),
        thing("external-secrets.io/v1", "ExternalSecret", named, spec={"target": {}}),
        thing("external-secrets.io/v1", "ExternalSecret", other, spec=target),
        thing("external-secrets.io/v1", "ClusterExternalSecret", other, spec={"externalSecretSpec": target}),
        thing("secrets.hashicorp.com/v1beta1", "VaultPKISecret", other, spec={"destination": {"name": secret_name}}),
        thing("onepassword.com/v1", "OnePasswordItem", named),
        service(f"{namespace}/web", {"service.beta.openshift.io/serving-cert-secret-name": secret_name}),
        ingress(other, "Prefix / web", tls=tls(secret_name), ingressClassName="traefik",
                annotations={"cert-manager.io/issuer": "ca"}),
    ]


def lint_folder(minke, files, folder="."):
    for name, document in files.items():
        minke.write(name, document)
    return rules(minke.json("lint", folder)["findings"])


def rendered(document):
    return "# Source: shop/templates/all.yaml\n" + yaml.safe_dump(document)


@pytest.mark.parametrize("index", range(len(makers("cert"))))
def test_a_secret_that_something_will_make_is_not_missing(minke, index):
    assert lint(minke, SECURE, UNRELATED, makers("cert")[index]) == []
    assert "missing-secret" not in minke("compile", "in.yaml", "-o", "out.minke").stderr
    for maker in makers("another")[index], makers("cert", "elsewhere")[index]:
        assert "missing-secret" in rules(lint(minke, SECURE, UNRELATED, maker))


def test_a_certificate_makes_only_its_secret_name_and_leaves_the_input_partial(minke):
    certificate = thing("cert-manager.io/v1", "Certificate", "shop/cert", spec={"secretName": "another"})
    assert rules(lint(minke, SECURE, UNRELATED, certificate)) == ["missing-secret"]
    assert lint(minke, SECURE, certificate) == []


@pytest.mark.parametrize("kind, name", [("Kibana", "logs-kb-http"), ("Prometheus", "prometheus-operated")])
def test_a_service_that_an_operator_will_make_is_not_missing(minke, kind, name):
    objects = [ingress("shop/a", f"Prefix / {name}"), service("shop/other")]
    maker = thing("example.com/v1", kind, "shop/logs")
    assert lint(minke, *objects, maker) == []
    stored = maker | {"metadata": maker["metadata"] | {"uid": "1"}}
    for other in stored, thing("example.com/v1", kind, "elsewhere/logs"), maker | {"kind": "ServiceMonitor"}:
        assert rules(lint(minke, *objects, other)) == ["missing-service"]


def test_a_dump_may_hold_the_certificate(minke):
    minke.write("state.yaml", {"apiVersion": "v1", "kind": "List", "items": [UNRELATED, makers("cert")[0]]})
    assert lint(minke, SECURE, flags=["--onto", "state.yaml"]) == []


@pytest.mark.parametrize("name, expected", [("cert", []), ("another", ["missing-secret"])])
def test_kustomize_generates_secrets(minke, name, expected):
    files = {"kustomization.yaml": {"secretGenerator": [{"name": name}]}, "a.yaml": SECURE, "b.yaml": UNRELATED}
    assert lint_folder(minke, files | NO_RENDER) == expected


@pytest.mark.parametrize("class_name, annotations, expected", [
    ("istio", None, []), ("contour", {"projectcontour.io/tls-cert-namespace": "certs"}, []),
    ("contour", None, ["missing-secret"])])
def test_some_controllers_take_secrets_from_another_namespace(minke, class_name, annotations, expected):
    user = ingress("shop/a", "Prefix / web", tls=tls("cert"), ingressClassName=class_name, annotations=annotations)
    assert rules(lint(minke, user, secret("certs/cert"))) == expected


class TestKustomizeWithNoRender:
    FILES = {
        **NO_RENDER,
        "k8s/base/kustomization.yaml": {"resources": ["service.yaml"]},
        "k8s/base/service.yaml": service("web"),
        "k8s/dev/kustomization.yaml": {"namespace": "dev", "resources": ["../base", "ingress.yaml"]},
        "k8s/dev/ingress.yaml": ingress("a", "Prefix / web", host="dev.test"),
        "k8s/prod/kustomization.yaml": {"namespace": "prod", "resources": ["../base", "ingress.yaml", "more/b.yaml"]},
        "k8s/prod/ingress.yaml": ingress("a", "Prefix / web", host="prod.test"),
        "k8s/prod/more/b.yaml": ingress("prod/b", "Prefix / web", host="b.test"),
    }

    @pytest.mark.parametrize("folder", [".", "k8s", "k8s/", "./k8s"])
    def test_overlays_share_names_and_give_namespaces(self, minke, folder):
        assert lint_folder(minke, self.FILES, folder) == []

    def test_compile_takes_the_files_as_they_stand(self, minke):
        lint_folder(minke, self.FILES)
        said = minke("compile", "k8s", "-o", "out.minke", status=1).stderr
        assert "error[duplicate-object]" in said and "warning[missing-service]" in said

    @pytest.mark.parametrize("document, expected", [
        (service("web"), "duplicate-object"), (ingress("c", "Prefix / gone", host="c.test"), "missing-service")])
    def test_mistakes_are_still_found(self, minke, document, expected):
        assert lint_folder(minke, self.FILES | {"k8s/base/more/extra.yaml": document}) == [expected]


def test_helm_gives_the_release_namespace_to_objects_that_name_none(minke):
    web = ingress("a", "Prefix / web")
    assert lint(minke, rendered(web), rendered(service("shop/web"))) == []
    assert lint(minke, rendered(ingress("shop/a", "Prefix / web")), rendered(service("web"))) == []
    assert rules(lint(minke, rendered(web), rendered(service("shop/api")))) == ["missing-service"]
    apart = rendered(ingress("blog/a", "Prefix / web")), rendered(service("shop/web"))
    assert rules(lint(minke, *apart)) == ["missing-service"]


def test_a_canary_finds_a_primary_that_has_no_class_and_no_annotation(minke):
    others = ingress("a", "Prefix / web"), ingress("b", "Prefix /b web", annotations={NGINX + "proxy-body-size": "1m"})
    for path, expected in ("/", []), ("/typo", ["nginx-unused-canary"]):
        canary = ingress("c", f"Prefix {path} next", annotations={NGINX + "canary": "true"})
        assert rules(lint(minke, *others, canary)) == expected


def test_a_redirect_needs_no_service(minke):
    for key, expected in ("permanent-redirect", []), ("app-root", ["missing-service"]):
        assert rules(lint(minke, ingress("a", "Prefix / none", annotations={NGINX + key: "/x"}),
                          service("web"))) == expected


@pytest.mark.parametrize("class_name", ["alb", "gce", "tailscale", "haproxy"])
def test_ingresses_with_addresses_of_their_own_do_not_compete(minke, class_name):
    def pair(host):
        return [ingress(name, f"Prefix /x {name}", host=host, default=name, ingressClassName=class_name)
                for name in "ab"]

    rivalry = {"competing-default-backends", "unreachable-route"}
    assert set(rules(lint(minke, *pair(None)))) == (rivalry if class_name == "haproxy" else set())
    assert set(rules(lint(minke, *pair("example.com")))) == rivalry
