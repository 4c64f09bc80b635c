"""What the rules do to compile and explain: errors stop them, or close routes under --skip-invalid."""

import pytest

from lint_support import NGINX, key_pair, kong_route, kong_service, secret, service, stream, thing, tls
from support import ingress

WIDE = ingress("z", "Prefix / web")
GUARDED = ingress("a", "Prefix /admin web", annotations={NGINX + "auth-url": "http://auth"})


def compile_(minke, *documents, flags=(), status=0):
    done = minke("compile", minke.write("in.yaml", *documents), "-o", "out.minke", "--target", "portable", *flags,
                 status=status)
    assert (minke.folder / "out.minke").exists() == (status == 0)
    return done.stderr


def fate(minke, url, source="out.minke", *flags):
    outcome = minke.json("explain", url, source, *flags)
    return outcome["status"] or outcome["backend"]["name"]


@pytest.mark.parametrize("status, documents", [
    (403, [GUARDED]),
    (403, [ingress("a", "Regex /admin( web", annotations={NGINX + "auth-url": "x", "minke.org/priority": "x"})]),
    (403, [ingress("a", "Prefix /admin private"), service("private", {"konghq.com/plugins": "key-auth"})]),
    (503, [ingress("a", "Regex /admin(?=/) web")]),
    (503, [ingress("a", "Prefix /admin web", annotations={"minke.org/priority": "first"})]),
    (503, [ingress("a", "Prefix /admin secure"), service("secure", appProtocol="https")]),
    (503, [ingress("a", "Prefix /other web"), ingress("a", "Prefix /admin web")]),
    (503, [ingress("a", "Prefix /admin twice"), service("twice"), service("twice", targetPort=81)]),
])
def test_an_error_stops_compile_or_closes_its_object(minke, status, documents):
    assert "error[" in compile_(minke, WIDE, *documents, status=1)
    assert "error[" in compile_(minke, WIDE, *documents, flags=["--skip-invalid"])
    assert [fate(minke, f"example.com{path}") for path in ("/admin/x", "/x")] == [status, "web"]
    assert fate(minke, "example.com/admin/x", "in.yaml", "--skip-invalid", "--profile", "minke") == status


def test_a_kong_service_closes_its_routes(minke):
    guarded = kong_service("k", "web")
    guarded["metadata"]["annotations"] = {"konghq.com/plugins": "key-auth"}
    compile_(minke, guarded, kong_route("r", "k", "/r"), flags=["--skip-invalid"])
    assert fate(minke, "example.com/r") == 403


@pytest.mark.parametrize("method", ["post", "GET,POST", ""])
def test_a_route_with_an_invalid_method_is_closed_to_every_method(minke, method):
    route = kong_route("r", "k", "/r", methods=[method])
    wide = ingress("z", "Prefix / web", host=None)
    compile_(minke, wide, kong_service("k", "web"), route, flags=["--skip-invalid"])
    assert [fate(minke, f"example.com{path}", "out.minke", "-X", "POST") for path in ("/r", "/x")] == [503, "web"]


def test_only_ignore_annotation_lets_a_guarded_object_through(minke):
    hidden = ingress("a", "Prefix / web", annotations={NGINX + "auth-url": "x", "minke.org/ignore": "annotation"})
    minke.write(".minke.yaml", "rules: {foreign-access-control: off, annotation: note}\n")
    compile_(minke, "# minke: ignore-file foreign-access-control\n", hidden, status=1)
    assert "[" not in compile_(minke, hidden, flags=["--ignore-annotation", NGINX + "auth-url"])


def test_a_warning_can_be_silenced(minke):
    assert "warning[glob-as-regex]" in compile_(minke, ingress("a", "Regex /* web"))
    assert "warning" not in compile_(minke, ingress("a", "Regex /* web", annotations={"minke.org/ignore": "routing"}))


def test_errors_outside_the_selection_do_not_count(minke):
    other = ingress("a", "Regex /( private", ingressClassName="other")
    compile_(minke, WIDE, other, service("private", {"konghq.com/plugins": "x"}), service("private"), service("web"))


def test_explain_is_quiet_on_what_only_a_gateway_cannot_do(minke):
    name = minke.write("in.yaml", GUARDED, ingress("b", "Regex /* web:443"), service("web", appProtocol="https"))
    done = minke("explain", "example.com/admin", name)
    assert done.stderr == "" and "default/web:80" in done.stdout


def test_explain_warns_of_what_changes_its_answer(minke):
    name = minke.write("in.yaml", ingress("a", "Prefix / web", annotations={"minke.org/priorty": "1"}))
    assert "warning[misspelt-annotation]" in minke("explain", "example.com/", name).stderr


def test_pcre_is_no_error_under_ingress_nginx(minke):
    name = minke.write("in.yaml", WIDE, ingress("a", "Regex /(?!a) web", host="b.test"))
    assert "error[invalid-regex]" in minke("explain", "example.com/", name, status=1).stderr
    assert "error" not in minke("explain", "example.com/", name, "--profile", "ingress-nginx").stderr


def test_host_owner_drops_only_the_refused_rules(minke):
    intruder = ingress("evil/a", "Prefix /pay thief", tls=tls("cert"))
    intruder["spec"]["rules"] += ingress("a", "Prefix / own", host="evil.test")["spec"]["rules"]
    flags = ["--host-owner", "example.com=default"]
    compile_(minke, WIDE, intruder, flags=flags, status=1)
    compile_(minke, WIDE, intruder, flags=[*flags, "--skip-invalid"])
    assert [fate(minke, url) for url in ("example.com/pay", "evil.test/")] == ["web", "own"]


@pytest.mark.parametrize("pattern, host", [("a-rather-long-name.*", "a-rather-long-name.example.com"),
                                           ("checkout.example.*", "checkout.example.com")])
def test_host_owner_keeps_a_name_star_from_beating_the_owners_wildcard(minke, pattern, host):
    documents = [kong_service("shop/k", "web"), kong_route("shop/r", "k", "/", hosts=["*.example.com"]),
                 kong_service("evil/k", "thief"), kong_route("evil/r", "k", "/", hosts=[pattern, "checkout.other.*"])]
    flags = ["--host-owner", "*.example.com=shop"]
    assert "--host-owner gives *.example.com to shop" in compile_(minke, *documents, flags=flags, status=1)
    compile_(minke, *documents, flags=[*flags, "--skip-invalid"])
    assert [fate(minke, url) for url in (host, "checkout.other.com")] == ["web", "thief"]
    compile_(minke, *documents, flags=[*flags, "--host-owner", f"{pattern}=evil"])
    assert fate(minke, host) == "thief"


def test_a_later_stream_does_not_take_an_https_host(minke):
    compile_(minke, ingress("a", "Prefix / web", tls=tls("cert")), stream("b", host="example.com",
                                                                          tlsMode="Passthrough"),
             flags=["--skip-invalid"])
    assert fate(minke, "https://example.com/") == "web"


def test_copies_must_be_identical(minke):
    minke.write("first.yaml", ingress("z", "Prefix / web", ingressClassName="other"))
    errors = compile_(minke, WIDE, ingress("b", "Prefix /y web"), flags=["first.yaml"], status=1)
    assert "in.yaml:4" in errors and "first.yaml:4" in errors
    assert "duplicate" not in compile_(minke, WIDE, WIDE)


def test_unrendered_files_are_one_note_to_lint_and_stop_compile(minke):
    minke.write(".minke.yaml", {"no-render": True})
    minke.write("k8s/chart/Chart.yaml", "name: shop\n")
    minke.write("k8s/chart/templates/a.yaml", "kind: Ingress\nmetadata: {{ .Values.x }}\n")
    minke.write("k8s/prod/kustomization.yaml", "patches: [{path: auth.yaml}]\n")
    minke.write("k8s/prod/auth.yaml", thing("networking.k8s.io/v1", "Ingress", "z", {NGINX + "auth-url": "x"}))
    minke.write("k8s/base.yaml", WIDE)
    [note] = minke.json("lint", "k8s", status=0)["findings"]
    assert note["severity"] == "note"
    assert "helm template k8s/chart" in note["fix"] and "kustomize build k8s/prod" in note["fix"]
    assert "error[unrendered-input]" in minke("compile", "k8s", "-o", "out.minke", "--skip-invalid", status=1).stderr


def test_a_port_name_without_its_service_is_a_warning(minke):
    assert "warning[unresolved-port-name]" in compile_(minke, ingress("a", "Prefix / web:http"))
    assert fate(minke, "example.com/") == 503


def test_an_expired_certificate_changes_nothing(minke):
    said = compile_(minke, ingress("a", "Prefix / web", tls=tls("cert")), secret("cert", *key_pair(days=(-9, -1))))
    assert "expir" not in said and fate(minke, "https://example.com/") == "web"
