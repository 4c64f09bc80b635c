"""The lint rules that are about ingress-nginx."""

import pytest

from lint_support import NGINX, lint
from support import ingress


def nginx(name, *paths, day=None, host="example.com", default=None, **settings):
    made = ingress(name, *paths, host=host, default=default, ingressClassName="nginx",
                   annotations={NGINX + key.replace("_", "-"): value for key, value in settings.items()})
    if day:
        made["metadata"]["creationTimestamp"] = f"2024-01-0{day}T00:00:00Z"
    return made


def rules(minke, *objects, flags=()):
    return [finding["rule"] for finding in lint(minke, *objects, flags=flags)]


@pytest.mark.parametrize("setting", [{"rewrite_target": "/"}, {"use_regex": "true"}])
@pytest.mark.parametrize("path", ["Exact /hello", "Prefix /hello", "Prefix /hello/", "Regex /hello"])
def test_regex_mode_is_reported_with_a_request_that_shows_it(minke, setting, path):
    other = nginx("two", path + " hello")
    [finding] = lint(minke, nginx("one", "Exact /assets assets", **setting), other)
    assert (finding["rule"], finding["severity"], finding["object"]) == ("nginx-regex-mode", "warning",
                                                                         "Ingress/default/one")
    explain = "explain", finding["example"], "--profile", "ingress-nginx"
    assert minke.json(*explain, "in.yaml")["backend"]["name"] == "hello"
    assert minke.json(*explain, minke.write("alone.yaml", other))["status"] == 404


@pytest.mark.parametrize("objects", [
    [nginx("a", "Exact /a a", day=1), nginx("b", "Prefix /a b", day=2), nginx("c", "Prefix /a c", day=3)],
    [nginx("a", "Prefix /a a", "Prefix /a/ b")],
    [nginx("a", "Exact / a"), nginx("b", "Exact / b")],
    [nginx("a", "Regex /news/( a", use_regex="true")],
])
def test_a_refused_configuration_is_an_error(minke, objects):
    errors = [finding for finding in lint(minke, *objects, status=1) if finding["severity"] == "error"]
    assert [finding["rule"] for finding in errors] == ["nginx-refused-configuration"]
    assert errors[0]["field"].endswith(".path")


def test_a_refusal_is_shown_to_whoever_brings_it_about(minke):
    minke.write("cluster.yaml", nginx("theirs", "Regex /a( a"))
    assert "nginx-refused-configuration" in rules(minke, nginx("ours", "Regex /b b", use_regex="true"),
                                                  flags=("--onto", "cluster.yaml"))


@pytest.mark.parametrize("objects, rule", [
    ([nginx("a", "Regex /api/.* a")], "nginx-missing-use-regex"),
    ([nginx("a", "Regex /* a")], "nginx-missing-use-regex"),
    ([nginx("a", "Prefix /a a", day=1), nginx("b", "Prefix /b b", day=2, default="d")], "nginx-unused-default-backend"),
    ([nginx("a", "Prefix /a a", default="c"), nginx("b", "Prefix /b b", default="d")], "nginx-unused-default-backend"),
    ([nginx("a", "Prefix /a a"), nginx("b", "Exact /a b", canary="true")], "nginx-unused-canary"),
    ([nginx("a", "Prefix /a a", server_snippet="return 403;")], "nginx-snippet"),
    ([nginx("a", "Prefix /a a", host=None, default="d")], "nginx-unused-default-backend"),
    ([nginx("a", "Prefix /a a", "Prefix /b a"), nginx("b", "Prefix /a b", canary="true"),
      nginx("c", "Prefix /b c", canary="true")], "nginx-unused-canary"),
    ([nginx("a", "Prefix / a", day=1), nginx("b", "Prefix / b", day=2, canary="true"),
      nginx("c", "Prefix / b", day=3, host="new.com")], "nginx-dropped-path"),
    ([nginx("a", "Regex /a/(?:x|[(])(.*) a", rewrite_target="/$2")], "nginx-missing-group"),
    ([nginx("a", "Prefix /a(/|$)(.*) a", rewrite_target="/$2")], "nginx-refused-by-webhook"),
    ([nginx("a", "Exact /a a"), nginx("b", "Prefix /a b")], "nginx-refused-by-webhook"),
    ([nginx("a", "Prefix /a a", proxy_read_timeout="60s")], "nginx-invalid-annotation"),
    ([nginx("a", "Prefix /a a", temporal_redirect="https://b$uri")], "nginx-invalid-annotation"),
    ([nginx("a", "Prefix /a a"), nginx("b", "Prefix /a b")], "unreachable-route"),
    ([nginx("a", "Exact / a", use_regex="true")], "unreachable-route"),
])
def test_each_trap_has_one_finding(minke, objects, rule):
    assert rules(minke, *objects) == [rule]


@pytest.mark.parametrize("objects", [
    [nginx("a", "Regex /a(/|$)(.*) a", rewrite_target="/$2")],
    [nginx("a", "Regex /a(/|$)(.*) a", rewrite_target="/$2"), nginx("b", "Prefix / b")],
    [nginx("a", "Regex /a(/|$)(.*) a", rewrite_target="/$2"), nginx("b", "Regex /b$ b", use_regex="true")],
    [nginx("a", "Regex /a/.* a", use_regex="true"), nginx("b", "Exact /b b", host="other.com")],
    [nginx("a", "Prefix /a a", use_regex="false"), nginx("b", "Exact /b b")],
    [nginx("a", "Prefix / a"), nginx("b", "Prefix / b", canary="true", canary_weight="10")],
    [nginx("b", "Prefix / b", canary="true", canary_weight="10")],
    [nginx("a", "Exact /a a", "Prefix /a b", "Prefix /b/ b", "Regex /v1.0 c", "Prefix / d", default="d",
           server_alias="b.com")],
    [nginx("a", "Prefix /a a", default="d"), nginx("b", "Prefix /b b", default="d")],
])
def test_correct_manifests_get_no_finding(minke, objects):
    assert rules(minke, *objects) == []


def test_a_look_ahead_is_no_error_and_hides_nothing(minke):
    assert set(rules(minke,
                     nginx("a", "Regex /(?!api)(.*) web", "Regex /api api", use_regex="true"))) <= {"unproven-route"}


def test_the_rules_are_silent_for_other_controllers(minke):
    twins = ingress("a", "Prefix /a a", "Prefix /a/ b", "Regex /c.* c")
    assert not [rule for rule in rules(minke, twins) if rule.startswith("nginx")]


def test_a_named_port_and_an_alb_action_are_no_missing_references(minke):
    legacy = {"apiVersion": "extensions/v1beta1", "kind": "Ingress", "metadata": {"name": "old"},
              "spec": {"backend": {"serviceName": "web", "servicePort": "http"}}}
    web = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
           "spec": {"ports": [{"name": "http", "port": 80}]}}
    assert "reference" not in [finding["group"] for finding in lint(minke, legacy, web)]
    assert rules(minke, ingress("a", "Prefix / ssl-redirect:use-annotation", ingressClassName="alb"), web) == []


def test_a_deleted_canary_is_reported_on_each_path(minke):
    canary = nginx("b", "Prefix /a b", "Prefix /stray b", canary="true")
    assert rules(minke, nginx("a", "Prefix /a a"), canary) == ["nginx-unused-canary"] * 2


def test_a_controller_with_no_model_may_name_its_certificate_as_it_likes(minke):
    def tailscale(**entry):
        return ingress("a", "Prefix / a", host="app.net.example", ingressClassName="tailscale", tls=[entry])
    assert rules(minke, tailscale(hosts=["app"])) == []
    assert rules(minke, tailscale(hosts=["ap.net.example"], secretName="s")) == ["tls-host-without-rule"]
