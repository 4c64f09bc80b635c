"""compile and sync on another controller's class lose nothing in silence."""

import pytest

from lint_support import NGINX
from support import ingress

COMPILE = ("compile", "in.yaml", "--class", "nginx", "-o", "out.minke")
TLS = [{"hosts": ["example.com"], "secretName": "s"}]


def nginx(name, *paths, host="example.com", tls=(), **settings):
    return ingress(name, *paths, host=host, ingressClassName="nginx", tls=list(tls),
                   annotations={NGINX + key.replace("_", "-"): value for key, value in settings.items()})


def config_map(**data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ingress-nginx-controller"},
            "data": {key.replace("_", "-"): value for key, value in data.items()}}


def served(minke, url):
    outcome = minke.json("explain", url, "out.minke")
    return outcome["status"] or outcome["backend"]["name"]


@pytest.mark.parametrize("key, value", [
    ("rewrite-target", "/"), ("permanent-redirect", "https://b.test"), ("app-root", "/a"), ("use-regex", "true"),
    ("server-alias", "b.test"), ("backend-protocol", "GRPC"), ("backend-protocol", "FCGI")])
def test_what_would_go_elsewhere_is_an_error_until_it_is_named(minke, key, value):
    minke.write("in.yaml", nginx("a", "Prefix /a a", **{key: value}))
    assert "foreign-routing" in minke(*COMPILE, status=1).stderr
    minke(*COMPILE, "--skip-invalid")
    assert served(minke, "example.com/a") == 503
    minke(*COMPILE, "--ignore-annotation", NGINX + key)
    assert served(minke, "example.com/a") == "a"


@pytest.mark.parametrize("objects", [
    [nginx("a", "Prefix / a", rewrite_target="/", backend_protocol="HTTP", canary="false")],
    [nginx("a", "Prefix / a", tls=TLS, ssl_redirect="false")],
    [nginx("a", "Prefix / a", tls=TLS), config_map(ssl_redirect="false")],
    [nginx("a", "Prefix / a", backend_protocol="GRPC"),
     {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"},
      "spec": {"ports": [{"port": 80, "appProtocol": "kubernetes.io/h2c"}]}}],
])
def test_what_changes_nothing_is_no_error(minke, objects):
    minke.write("in.yaml", *objects)
    minke(*COMPILE)
    assert served(minke, "http://example.com/") == "a"


def test_a_canary_never_takes_its_primarys_requests(minke):
    minke.write("in.yaml", nginx("a", "Prefix / new", canary="true", canary_weight="0"), nginx("b", "Prefix / old"))
    minke(*COMPILE, status=1)
    minke(*COMPILE, "--skip-invalid")
    assert served(minke, "example.com/") == "old"


def test_the_unwritten_redirect_to_https(minke):
    neighbour = nginx("b", "Prefix /b b")
    neighbour["spec"]["rules"].append({**neighbour["spec"]["rules"][0], "host": "plain.test"})
    minke.write("in.yaml", nginx("a", "Prefix /a a", tls=TLS), neighbour)
    urls = ["http://example.com/a", "http://example.com/b", "https://example.com/a", "http://plain.test/b"]
    assert NGINX + "ssl-redirect" in minke(*COMPILE, status=1).stderr
    minke(*COMPILE, "--skip-invalid")
    assert [served(minke, url) for url in urls] == [426, 426, "a", "b"]
    minke(*COMPILE, "--ignore-annotation", NGINX + "ssl-redirect")
    assert [served(minke, url) for url in urls] == ["a", "b", "a", "b"]


def test_a_guard_in_the_config_map_counts(minke):
    minke.write("in.yaml", nginx("a", "Prefix / a"), config_map(global_auth_url="https://auth.test"))
    minke(*COMPILE, "--skip-invalid")
    assert served(minke, "example.com/") == 403
    minke(*COMPILE, "--ignore-annotation", NGINX + "global-auth-url")


def test_tuning_is_one_warning(minke):
    minke.write("in.yaml", *(nginx(name, f"Prefix /{name} a", proxy_body_size="8m", proxy_read_timeout="5")
                             for name in "abc"))
    said = minke(*COMPILE).stderr
    assert said.count("foreign-annotation") == 1 and "proxy-read-timeout, on Ingress default/a and 2 more" in said


def test_a_canary_with_no_class_is_refused_too(minke):
    canary = ingress("a", "Prefix / new", annotations={"nginx.ingress.kubernetes.io/canary": "true"})
    minke.write("in.yaml", canary, ingress("b", "Prefix / old"))
    assert "foreign-routing" in minke("compile", "in.yaml", "-o", "out", status=1).stderr
    minke("compile", "in.yaml", "-o", "out", "--skip-invalid")
    assert minke.json("explain", "example.com", "out")["backend"]["name"] == "old"
